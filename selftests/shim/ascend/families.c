// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Each family of calls is held while an urgent rival runs, and works after. */
#include "fixture.h"
#include "vendor.h"

#define SIZE ((uint32_t)sizeof(struct cann_kernel))
#define KERNEL increment(US)
#define ARGS (&(struct rt_args){ KERNEL, SIZE })
#define OPERANDS "Add", 1, &desc, &buffer, 1, &desc, &buffer, attr
#define H2D ACL_MEMCPY_HOST_TO_DEVICE
#define I32 HCCL_DATA_TYPE_INT32

static const int64_t dims[] = { 1 };
static const uint64_t ones[] = { 1 }, zeros[] = { 0 };
static void *desc, *buffer, *attr, *dataset, *graph, *comm;
static struct acl_location location = { 1, 0 };
static uint32_t model, unpinned = 1, *pinned, *source;

/* Its arguments die as soon as it returns, as they do in torch_npu. */
static int run_operator(typeof(aclnnAdd) *second_phase)
{
	void *tensor = aclCreateTensor(dims, 1, ACL_INT32, NULL, 0,
				       ACL_FORMAT_ND, dims, 1, word);
	void *executor;
	uint64_t size;
	int err = aclnnAddGetWorkspaceSize(tensor, NULL, NULL, tensor, &size,
					   &executor);

	err = err ?: second_phase(NULL, size, executor, stream);
	return err ?: aclDestroyTensor(tensor);
}

static void *look_up(const char *name)
{
	return dlsym(dlopen("libopapi.so", RTLD_LAZY), name);
}

/* Each call, with how many commands it makes. All leave 1 in the word. */
/* clang-format off */
#define CALLS(X) \
X(operator_looked_up, 1, run_operator(look_up("aclnnAdd"))) \
X(operator_looked_up_globally, 2, \
	run_operator(dlsym(RTLD_DEFAULT, "aclnnConvolution"))) \
X(operator_unheard_of, 1, run_operator(look_up("aclnnNotInventedYet"))) \
X(operator_with_another_prefix, 3, run_operator(look_up("aclStft"))) \
X(operator_linked, 2, run_operator(aclnnConvolution)) \
X(compile_and_execute, 1, \
	aclopCompileAndExecute(OPERANDS, 0, 0, NULL, stream)) \
X(compile_and_execute_v2, 1, \
	aclopCompileAndExecuteV2(OPERANDS, 0, 0, NULL, stream)) \
X(execute_v2, 1, aclopExecuteV2(OPERANDS, stream)) \
X(model, 1, aclmdlExecute(model, dataset, dataset)) \
X(model_v2, 1, aclmdlExecuteV2(model, dataset, dataset, stream, NULL)) \
X(model_async, 1, aclmdlExecuteAsync(model, dataset, dataset, stream)) \
X(model_async_v2, 1, \
	aclmdlExecuteAsyncV2(model, dataset, dataset, stream, NULL)) \
X(graph, 1, aclmdlRIExecute(graph, -1)) \
X(graph_async, 1, aclmdlRIExecuteAsync(graph, stream)) \
X(graph_rt, 1, rtModelExecute(graph, stream, 0)) \
X(kernel, 1, launch(stream, US)) \
X(kernel_null_stream, 1, launch(NULL, US)) \
X(kernel_v2, 1, aclrtLaunchKernelV2(NULL, 1, KERNEL, SIZE, NULL, stream)) \
X(kernel_host_args, 1, aclrtLaunchKernelWithHostArgs(NULL, 1, stream, NULL, \
	KERNEL, SIZE, NULL, 0)) \
X(rt_kernel, 1, rtKernelLaunch(NULL, 1, KERNEL, SIZE, NULL, stream)) \
X(rt_flag, 1, \
	rtKernelLaunchWithFlagV2(NULL, 1, ARGS, NULL, stream, 0, NULL)) \
X(rt_handle, 1, \
	rtKernelLaunchWithHandleV2(NULL, 0, 1, ARGS, NULL, stream, NULL)) \
X(rt_vector, 1, rtVectorCoreKernelLaunchWithHandle(NULL, 0, 1, ARGS, NULL, \
	stream, NULL)) \
X(rt_cpu, 1, rtCpuKernelLaunchWithFlag("", "", 1, ARGS, NULL, stream, 0)) \
X(rt_aicpu, 1, \
	rtAicpuKernelLaunchExWithArgs(0, "Add", 1, ARGS, NULL, stream, 0)) \
X(rt_ffts, 1, rtFftsPlusTaskLaunch(KERNEL, stream)) \
X(rt_ffts_flag, 1, rtFftsPlusTaskLaunchWithFlag(KERNEL, stream, 0)) \
X(rts_host_args, 1, rtsLaunchKernelWithHostArgs(NULL, 1, stream, NULL, \
	KERNEL, SIZE, NULL, 0)) \
X(copy, 1, aclrtMemcpyAsync(word, 4, pinned, 4, H2D, stream)) \
X(copy_unpinned, 1, aclrtMemcpyAsync(word, 4, &unpinned, 4, H2D, stream)) \
X(copy_condition, 1, \
	aclrtMemcpyAsyncWithCondition(word, 4, pinned, 4, H2D, stream)) \
X(copy_2d, 2, aclrtMemcpy2dAsync(word, 2, pinned, 2, 2, 2, H2D, stream)) \
X(copy_rt, 1, rtMemcpyAsync(word, 4, pinned, 4, H2D, stream)) \
X(fill, 1, aclrtMemsetAsync(word, 4, 1, 1, stream)) \
X(fill_rt, 1, rtMemsetAsync(word, 4, 1, 1, stream)) \
X(prefetch, 2, aclrtMemManagedPrefetchAsync(word, 4, location, 0, stream) ?: \
	launch(stream, US)) \
X(prefetch_batch, 2, aclrtMemManagedPrefetchBatchAsync((const void **)&word, \
	&(size_t){ 4 }, 1, &location, &(size_t){ 0 }, 1, 0, stream) ?: \
	launch(stream, US)) \
X(allreduce, 1, HcclAllReduce(source, word, 1, I32, 0, comm, stream)) \
X(allgather, 1, HcclAllGather(source, word, 1, I32, comm, stream)) \
X(allgatherv, 1, \
	HcclAllGatherV(source, 1, word, ones, zeros, I32, comm, stream)) \
X(reduce, 1, HcclReduce(source, word, 1, I32, 0, 0, comm, stream)) \
X(reduce_scatter, 1, \
	HcclReduceScatter(source, word, 1, I32, 0, comm, stream)) \
X(reduce_scatterv, 1, HcclReduceScatterV(source, ones, zeros, word, 1, I32, \
	0, comm, stream)) \
X(scatter, 1, HcclScatter(source, word, 1, I32, 0, comm, stream)) \
X(alltoall, 1, HcclAlltoAll(source, 1, I32, word, 1, I32, comm, stream)) \
X(alltoallv, 1, HcclAlltoAllV(source, ones, zeros, I32, word, ones, zeros, \
	I32, comm, stream)) \
X(alltoallvc, 1, HcclAlltoAllVC(source, ones, I32, word, I32, comm, stream)) \
X(broadcast, 2, \
	HcclBroadcast(word, 1, I32, 0, comm, stream) ?: launch(stream, US)) \
X(barrier, 2, HcclBarrier(comm, stream) ?: launch(stream, US))
/* clang-format on */

static void prepare(struct __test_metadata *_metadata)
{
	struct hccl_root_info root;
	void *persistent;

	desc = aclCreateTensorDesc(ACL_INT32, 1, dims, ACL_FORMAT_ND);
	buffer = aclCreateDataBuffer(word, 4);
	attr = aclopCreateAttr();
	OK(aclopSetAttrInt(attr, "add", 1));
	dataset = aclmdlCreateDataset();
	OK(aclmdlAddDatasetBuffer(dataset, buffer));
	OK(aclmdlLoadFromMem(KERNEL, SIZE, &model));
	OK(aclrtMallocHost((void **)&pinned, 4));
	*pinned = 1;
	OK(aclrtMalloc((void **)&source, 4, 0));
	OK(aclrtMemcpy(source, 4, pinned, 4, H2D));

	/* Neither building a graph nor making a communicator is held. */
	rival_arrives(_metadata);
	OK(aclrtCreateStreamWithConfig(&persistent, 0, ACL_STREAM_PERSISTENT));
	OK(aclmdlRIBuildBegin(&graph, 0));
	OK(aclmdlRIBindStream(graph, persistent, 0));
	OK(launch(persistent, US));
	OK(aclmdlRIBuildEnd(graph, NULL));
	OK(setenv("STANDIN_SOC", "Ascend910B1", 1));
	OK(HcclGetRootInfo(&root));
	OK(HcclCommInitRootInfo(1, &root, 0, &comm));
	rival_leaves(_metadata);
}

#define DEFINE_CALL(name, count, call)                            \
	static const long count_##name = count;                   \
	static int call_##name(void *unused)                      \
	{                                                         \
		return aclrtSetCurrentContext(context) ?: (call); \
	}
CALLS(DEFINE_CALL)

#define CALL_ENTRY(name, ...) { #name, call_##name, &count_##name },
static const struct {
	const char *name;
	int (*call)(void *unused);
	const long *count;
} calls[] = { CALLS(CALL_ENTRY) };

/* In one process, since a case for each would take the guest far longer. */
TEST_F(npu, coverage_every_call_is_held)
{
	const uint32_t zero = 0;

	prepare(_metadata);
	for (size_t i = 0; i < ARRAY_SIZE(calls); i++) {
		TH_LOG("%s", calls[i].name);
		OK(aclrtMemcpy(word, 4, &zero, 4, H2D));
		held(_metadata, calls[i].call, NULL, *calls[i].count);
		ASSERT_EQ(1, peek());
	}
	/* The null stream and the one that was named. */
	EXPECT_EQ(2, queues_of(getpid(), NULL));
	OK(HcclCommDestroy(comm));
}

static int run_vendor_operator(void *second_phase)
{
	return aclrtSetCurrentContext(context) ?:
		       ((typeof(vendor_operator) *)second_phase)(NULL, 0, NULL,
								 stream);
}

static bool is_in_shim(void *function)
{
	Dl_info info;

	return dladdr(function, &info) && strstr(info.dli_fname, "libshim");
}

TEST_F(npu, coverage_more_operators_than_stubs)
{
	void *crowd = dlopen("libcrowd.so", RTLD_NOW), *some[2] = {};
	unsigned int wrapped = 0;

	for (unsigned int i = 0; i < CROWD_OPERATORS; i++) {
		char name[32];
		void *function;

		snprintf(name, sizeof(name), "aclnnCrowd%u", i);
		function = dlsym(crowd, name);
		ASSERT_NE(NULL, function);
		wrapped += is_in_shim(function);
		some[is_in_shim(function)] = function;
	}
	ASSERT_LT(4000, wrapped);
	ASSERT_GT(CROWD_OPERATORS, wrapped);
	held(_metadata, run_vendor_operator, some[true], 2);
	held(_metadata, run_vendor_operator, some[false], 2);
}

TEST_F(npu, lookup_leaves_what_is_no_operator)
{
	EXPECT_TRUE(is_in_shim(look_up("aclnnAdd")));
	EXPECT_EQ((void *)aclnnAddGetWorkspaceSize,
		  look_up("aclnnAddGetWorkspaceSize"));
	EXPECT_EQ((void *)aclnnCalculateMatmulWeightSize,
		  look_up("aclnnCalculateMatmulWeightSize"));
}

static void rival_interrupts(void)
{
	rival_set_busy(&rival, true);
}

/* Were its second kernel a command of its own, that would be held for ever. */
TEST_F(npu, nested_launches_are_one_command)
{
	struct vendor_plan plan = { rival_interrupts };
	typeof(vendor_operator) *second_phase =
		dlsym(RTLD_DEFAULT, "aclnnVendor0");

	OK(second_phase(NULL, 0, &plan, stream));
	OK(aclrtSynchronizeStream(stream));
	recorded(_metadata, record_mark, 2);
	rival_leaves(_metadata);
	held(_metadata, run_vendor_operator, second_phase, 2);
}

static int run_group(void *unused)
{
	int err = aclrtSetCurrentContext(context) ?: HcclGroupStart();

	/* The stand-in refuses these, but they are all the shim goes by. */
	for (int i = 0; i < 5; i++)
		HcclSend(word, 1, I32, 1, comm, stream);
	return err ?: HcclGroupEnd();
}

TEST_F(npu, collectives_group_is_held_at_its_end)
{
	prepare(_metadata);
	held(_metadata, run_group, NULL, 1);
}

ASCEND_TEST_MAIN
