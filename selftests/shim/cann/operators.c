// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The stand-in's operators and models: results, times and lifetimes. */
#include <dlfcn.h>

#include "fixture.h"

static const int64_t one = 1, many = 113001;
static int nested;

/* Interposed as a shim would, to count the calls that cross libraries. */
int rtsLaunchKernelWithHostArgs(void *function, uint32_t blocks, void *stream,
				void *config, void *args, uint32_t size,
				void *places, uint32_t nr_places)
{
	typeof(rtsLaunchKernelWithHostArgs) *real = dlsym(RTLD_NEXT, __func__);

	nested++;
	return real(function, blocks, stream, config, args, size, places,
		    nr_places);
}

static void *tensor(void *data)
{
	return aclCreateTensor(&many, 1, ACL_INT32, NULL, 0, ACL_FORMAT_ND,
			       &one, 1, data);
}

TEST_F(cann, aclnn_nests_and_takes_the_time_of_its_view)
{
	void *x = tensor(self->word), *executor;
	struct vaccel_record *r;
	uint64_t size;

	OK(aclnnConvolutionGetWorkspaceSize(x, NULL, NULL, x, &size,
					    &executor));
	OK(aclnnConvolution(NULL, size, executor, self->stream));
	EXPECT_EQ(ACLNN_ERR_PARAM_INVALID,
		  aclnnConvolution(NULL, size, executor, self->stream));
	OK(aclDestroyTensor(x));
	OK(aclrtSynchronizeStream(self->stream));
	EXPECT_EQ(1, peek(self->word));
	EXPECT_EQ(2, nested);
	r = recorded(_metadata, self->mark, 2);
	EXPECT_EQ(many, r[0].busy_ns + r[1].busy_ns);
	EXPECT_EQ((uintptr_t)self->word, r[1].tag);
}

TEST_F(cann, aclnn_needs_its_arguments_until_the_second_phase)
{
	void *x = tensor(self->word), *executor;
	void *alpha = aclCreateScalar(&(int){ 3 }, ACL_INT32);
	uint64_t size;

	OK(DIGIT(NULL, 1));
	OK(aclnnAddGetWorkspaceSize(x, x, alpha, x, &size, &executor));
	OK(aclSetAclOpExecutorRepeatable(executor));
	OK(aclnnAdd(NULL, size, executor, NULL));
	OK(aclnnAdd(NULL, size, executor, NULL));
	OK(aclDestroyScalar(alpha));
	EXPECT_EQ(ACLNN_ERR_PARAM_INVALID,
		  aclnnAdd(NULL, size, executor, NULL));
	OK(aclrtSynchronizeStream(NULL));
	EXPECT_EQ(16, peek(self->word));
}

TEST_F(cann, compiled_operators)
{
	void *desc = aclCreateTensorDesc(ACL_INT32, 1, &many, ACL_FORMAT_ND);
	void *data = aclCreateDataBuffer(self->word, 4);
	void *attr = aclopCreateAttr();

#define EXECUTE(call) \
	call("Axpy", 1, &desc, &data, 1, &desc, &data, attr, 0, 0, NULL, NULL)
	OK(aclopSetAttrInt(attr, "scale", 10));
	OK(aclopSetAttrInt(attr, "add", 1));
	OK(EXECUTE(aclopCompileAndExecute));
	OK(aclopSetAttrInt(attr, "add", 2));
	OK(EXECUTE(aclopCompileAndExecuteV2));
	EXPECT_EQ(12, peek(self->word));
	EXPECT_EQ(many, recorded(_metadata, self->mark, 2)->busy_ns);
	OK(aclopSetAttrInt(attr, "fault", 1));
	EXPECT_EQ(ACL_ERROR_RT_AICORE_EXCEPTION,
		  EXECUTE(aclopCompileAndExecuteV2));
	aclDestroyTensorDesc(desc);
	EXPECT_EQ(ACL_ERROR_INVALID_PARAM, EXECUTE(aclopCompileAndExecute));
}

TEST_F(cann, offline_models)
{
	const struct cann_kernel model[] = {
		{ .ns = US, .count = 1, .scale = 10, .add = 1 },
		{ .ns = US, .count = 1, .scale = 10, .add = 2 },
	};
	void *set = aclmdlCreateDataset();
	uint32_t id;

	OK(aclmdlAddDatasetBuffer(set, aclCreateDataBuffer(self->word, 4)));
	OK(aclmdlLoadFromMem(model, sizeof(model), &id));
	OK(aclmdlExecuteAsync(id, set, set, NULL));
	OK(aclmdlExecute(id, set, set));
	EXPECT_EQ(1212, peek(self->word));
	OK(aclmdlUnload(id));
	EXPECT_EQ(ACL_ERROR_INVALID_MODEL_ID, aclmdlExecute(id, set, set));
}

TEST_F(cann, the_graph_engines_launches)
{
	struct cann_kernel k = {
		.ns = US,
		.out = self->word,
		.in = self->word,
		.count = 1,
		.scale = 1,
		.add = 1,
	};
	struct rt_args a = { &k, sizeof(k) };
	void *s = self->stream;

	OK(rtKernelLaunch(&k, 1, &k, sizeof(k), NULL, s));
	OK(rtKernelLaunchWithFlagV2(&k, 1, &a, NULL, s, 0, NULL));
	OK(rtKernelLaunchWithHandleV2(&k, 0, 1, &a, NULL, s, NULL));
	OK(rtVectorCoreKernelLaunchWithHandle(&k, 0, 1, &a, NULL, s, NULL));
	OK(rtCpuKernelLaunchWithFlag("so", "op", 1, &a, NULL, s, 0));
	OK(rtAicpuKernelLaunchExWithArgs(0, "op", 1, &a, NULL, s, 0));
	OK(rtFftsPlusTaskLaunch(&k, s));
	OK(rtFftsPlusTaskLaunchWithFlag(&k, s, 0));
	OK(aclrtSynchronizeStream(s));
	EXPECT_EQ(8, peek(self->word));
}

TEST(symbols_are_in_the_real_libraries)
{
	static const char *const homes[][2] = {
		{ "rtKernelLaunch", "libruntime.so" },
		{ "aclrtMemcpyAsync", "libacl_rt.so" },
		{ "aclmdlExecute", "libacl_mdl.so" },
		{ "aclopExecuteV2", "libacl_op_executor.so" },
	};
	void *all = dlopen("libascendcl.so", RTLD_NOW);
	Dl_info info;

	ASSERT_NE(NULL, all);
	for (size_t i = 0; i < ARRAY_SIZE(homes); i++) {
		ASSERT_NE(0, dladdr(dlsym(all, homes[i][0]), &info));
		EXPECT_STREQ(homes[i][1], strrchr(info.dli_fname, '/') + 1);
	}
	EXPECT_EQ(NULL, dlsym(all, "aclnnAdd"));
}

VACCEL_TEST_MAIN("level=1")
