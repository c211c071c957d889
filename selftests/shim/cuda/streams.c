// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The CUDA shim: look-ups, default streams, contexts, devices and gates. */
#include <dlfcn.h>
#include <pthread.h>

#include "lib/include/xsched/libxsched.h"
#include "rig.h"
#include "selftests/module/vaccel/test.h"

#define PER_THREAD CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM

static void *entry(const char *name, int version, uint64_t flags)
{
	void *found, *by_v1 = NULL;

	MUST(cuGetProcAddress_v2(name, &found, version, flags, NULL));
	MUST_EQ(cuGetProcAddress(name, &by_v1, version, flags),
		found ? 0 : CUDA_ERROR_NOT_FOUND);
	MUST(found != by_v1);
	return found;
}

TEST(looks_up_the_version_asked_for)
{
	const char *batch = "cuMemcpyBatchAsync";
	void *driver = dlopen("libcuda.so.1", RTLD_NOW);
	typeof(cuMemsetD8Async) *future;

	start(0);
	EXPECT_EQ((void *)cuGetProcAddress_v2,
		  dlsym(driver, "cuGetProcAddress_v2"));
	EXPECT_EQ((void *)cuGetProcAddress,
		  entry("cuGetProcAddress", 11080, 0));
	EXPECT_EQ((void *)cuGetProcAddress_v2,
		  entry("cuGetProcAddress", 12000, 0));
	EXPECT_EQ(NULL, entry(batch, 12060, 0));
	EXPECT_EQ((void *)cuMemcpyBatchAsync, entry(batch, 12090, 0));
	EXPECT_EQ((void *)cuMemcpyBatchAsync_v2, entry(batch, 13000, 0));
	EXPECT_EQ(dlsym(driver, "cuMemcpyBatchAsync_v2_ptsz"),
		  entry(batch, 13000, PER_THREAD));
	EXPECT_EQ(dlsym(driver, "cuMemcpy_ptds"),
		  entry("cuMemcpy", 11030, PER_THREAD));
	EXPECT_EQ((void *)cuStreamDestroy_v2,
		  entry("cuStreamDestroy", 12000, PER_THREAD));
	EXPECT_NE(NULL, entry("cuCtxGetDevice", 12000, 0));

	future = entry("cuMemsetD8Async", 99000, 0);
	EXPECT_NE((void *)cuMemsetD8Async, future);
	OK(future(cells, 1, 1, NULL));
	EXPECT_EQ(0, nr_queues());
	/* The shim has a wrapper for this, but the driver lacks it. */
	EXPECT_EQ(NULL, dlsym(driver, "cuLaunchGridAsync"));
}

TEST(schedules_however_found)
{
	void *stream;

	start(0);
	stream = stream_new(0);
	EXPECT_TRUE(is_scheduled(one_launch, stream));
	launcher = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuLaunchKernel");
	EXPECT_TRUE(is_scheduled(one_launch, stream));
	launcher = entry("cuLaunchKernel", 4000, 0);
	EXPECT_TRUE(is_scheduled(one_launch, stream));

	/* The control: the driver's own function. */
	launcher = standin_entry("cuLaunchKernel");
	ASSERT_NE(NULL, launcher);
	EXPECT_FALSE(is_scheduled(one_launch, stream));
}

static int launch_ex(void *stream)
{
	struct cu_launch_config config = { { 1, 1, 1 },
					   { 1, 1, 1 },
					   .stream = stream };
	uint32_t one = 1;
	void *params[] = { &cells, &one, &one };

	return cuLaunchKernelEx(&config, STANDIN_FOLD, params, NULL);
}

static int copy_async(void *stream)
{
	return cuMemcpyAsync(cells, cells + 1, 4, stream);
}

static int copy_batch(void *stream)
{
	void *to = cells, *from = cells + 1;
	size_t size = 4;

	return cuMemcpyBatchAsync_v2(&to, &from, &size, 1, NULL, NULL, 0,
				     stream);
}

static int copy_blocking(void *unused)
{
	return cuMemcpy(cells, cells + 1, 4);
}

static int fill(void *stream)
{
	return cuMemsetD8Async(cells, 7, 4, stream);
}

static void schedules_each_kind(struct __test_metadata *_metadata)
{
	void *streams[] = { stream_new(0), NULL, CU_STREAM_PER_THREAD };

	for (size_t i = 0; i < ARRAY_SIZE(streams); i++) {
		EXPECT_TRUE(is_scheduled(launch_ex, streams[i]));
		EXPECT_TRUE(is_scheduled(copy_async, streams[i]));
		EXPECT_TRUE(is_scheduled(copy_batch, streams[i]));
		EXPECT_TRUE(is_scheduled(fill, streams[i]));
	}
	EXPECT_TRUE(is_scheduled(copy_blocking, NULL));
	EXPECT_EQ(3, nr_queues());
	EXPECT_EQ(CUDA_ERROR_INVALID_VALUE,
		  cuLaunchKernelEx(NULL, STANDIN_FOLD, NULL, NULL));
}

TEST(holds_each_kind_on_each_stream)
{
	setenv("XSCHED_METHOD", "hold", 1);
	start(0);
	schedules_each_kind(_metadata);
}

TEST(gates_each_kind_on_each_stream)
{
	setenv("XSCHED_METHOD", "gate", 1);
	start(0);
	schedules_each_kind(_metadata);
}

TEST(holds_where_values_cannot_be_waited_for)
{
	setenv("XSCHED_METHOD", "gate", 1);
	setenv("STANDIN_NO_WAIT_VALUE", "1", 1);
	start(0);
	EXPECT_TRUE(is_scheduled(one_launch, stream_new(0)));
	EXPECT_EQ(fold(1, 1), cells[0]);
}

static void *launch_on_own_stream(void *queues)
{
	MUST(cuCtxSetCurrent(context));
	MUST(!is_scheduled(one_launch, NULL));
	*(int *)queues = nr_queues();
	return NULL;
}

TEST(default_streams_are_told_apart)
{
	pthread_t thread;
	int queues;

	start(0);
	OK(one_launch(NULL));
	OK(one_launch(CU_STREAM_LEGACY));
	EXPECT_EQ(1, nr_queues());

	launcher = entry("cuLaunchKernel", 12000, PER_THREAD);
	OK(one_launch(CU_STREAM_LEGACY));
	EXPECT_EQ(1, nr_queues());
	OK(one_launch(NULL));
	OK(one_launch(CU_STREAM_PER_THREAD));
	EXPECT_EQ(2, nr_queues());

	OK(pthread_create(&thread, NULL, launch_on_own_stream, &queues));
	OK(pthread_join(thread, NULL));
	EXPECT_EQ(3, queues);
	EXPECT_TRUE(raw_eventually(nr_queues() == 2));
}

/* The stand-in aborts if the shim touches what has gone. */
static void outlives(struct __test_metadata *_metadata, int (*destroy)(void))
{
	void *destroyed = stream_new(CU_STREAM_NON_BLOCKING);

	OK(launch(destroyed, 1, LONG_NS));
	OK(cuStreamDestroy_v2(destroyed));
	OK(launch(stream_new(CU_STREAM_NON_BLOCKING), 1, LONG_NS));
	OK(launch(NULL, 1, LONG_NS));
	await_polls();
	EXPECT_EQ(3, nr_queues());
	OK(destroy());
	EXPECT_TRUE(raw_eventually(!nr_queues()));

	start(0);
	EXPECT_TRUE(is_scheduled(one_launch, NULL));
}

static int destroy_context(void)
{
	return cuCtxDestroy_v2(context);
}

static int reset_device(void)
{
	return cuDevicePrimaryCtxReset_v2(0);
}

static int release_device(void)
{
	return cuDevicePrimaryCtxRelease_v2(0);
}

TEST(context_destroyed_under_work)
{
	setenv("XSCHED_METHOD", "hold", 1);
	start(0);
	OK(cuCtxCreate_v2(&context, 0, 0));
	outlives(_metadata, destroy_context);
}

TEST(device_reset_under_work_and_gates)
{
	setenv("XSCHED_METHOD", "gate", 1);
	start(0);
	EXPECT_TRUE(is_scheduled(one_launch, NULL));
	outlives(_metadata, reset_device);
}

TEST(only_the_last_release_counts)
{
	start(0);
	OK(one_launch(NULL));
	OK(cuCtxSynchronize());
	OK(cuDevicePrimaryCtxRetain(&context, 0));
	OK(release_device());
	EXPECT_EQ(1, nr_queues());
	outlives(_metadata, release_device);
}

TEST(the_last_release_spares_the_programs_own_contexts)
{
	void *own;

	start(0);
	OK(cuCtxCreate_v2(&own, 0, 0));
	OK(cuMemAlloc_v2((void **)&cells, sizeof(*cells)));
	OK(one_launch(NULL));
	OK(cuCtxSynchronize());
	OK(release_device());
	raw_sleep(100 * RAW_MS);
	EXPECT_EQ(1, nr_queues());
}

TEST(a_green_context_takes_only_its_own_streams)
{
	void *green, *converted, *own, *other;
	struct xsched_info before, after;

	start(0);
	other = stream_new(CU_STREAM_NON_BLOCKING);
	OK(one_launch(other));
	ASSERT_EQ(1, raw_queues_of(&observer, getpid(), &before, 1));
	OK(cuGreenCtxCreate(&green, NULL, 0, 0));
	OK(cuCtxFromGreenCtx(&converted, green));
	OK(cuCtxSetCurrent(converted));
	own = stream_new(CU_STREAM_NON_BLOCKING);
	OK(cuCtxSetCurrent(context));
	OK(launch(own, 1, LONG_NS));
	ASSERT_EQ(2, nr_queues());

	OK(cuGreenCtxDestroy(green));
	OK(one_launch(other));
	ASSERT_TRUE(raw_eventually(nr_queues() == 1));
	ASSERT_EQ(1, raw_queues_of(&observer, getpid(), &after, 1));
	EXPECT_EQ(before.id, after.id);
}

TEST(streams_belong_to_their_own_device)
{
	void *stream;

	start(1);
	stream = stream_new(0);
	start(0);
	OK(one_launch(stream));
	EXPECT_EQ(1, raw_attr_get("pci:0000:cb:00.0", "queues"));
	OK(cuCtxGetCurrent(&stream));
	EXPECT_EQ(context, stream);
}

TEST(mig_instances_have_a_suffix)
{
	setenv("STANDIN_MIG", "1", 1);
	start(0);
	OK(one_launch(NULL));
	EXPECT_EQ(1, raw_attr_get(KEY0 ":mig-abababab", "queues"));
}

TEST(a_waiter_lends_its_urgency)
{
	void *source, *waiter, *event;
	struct raw_queue rival;

	setenv("XSCHED_METHOD", "gate", 1);
	start(0);
	source = stream_new(CU_STREAM_NON_BLOCKING);
	waiter = stream_new(CU_STREAM_NON_BLOCKING);
	OK(launch(source, 0, 0));
	OK(launch(waiter, 0, 0));
	OK(cuCtxSynchronize());
	OK(xsched_set_hint(waiter, XSCHED_HINT_PRIORITY, 2));
	OK(raw_create(&observer, &rival, KEY0, 1));
	OK(raw_attr_set(KEY0, "stall_ms", 600000));
	ASSERT_LE(0, raw_submit(&rival));

	OK(launch(source, 3, 1000));
	OK(cuEventCreate(&event, 0));
	OK(cuEventRecord(event, source));
	raw_sleep(10 * RAW_MS);
	EXPECT_EQ(CUDA_ERROR_NOT_READY, cuEventQuery(event));
	OK(cuStreamWaitEvent(waiter, event, 0));
	OK(launch(waiter, 4, 1000));
	OK(cuStreamSynchronize(waiter));
	EXPECT_EQ(fold(3, 4), cells[0]);
	raw_unpin(KEY0);
}

VACCEL_TEST_MAIN("devices=2")
