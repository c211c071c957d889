// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What is peculiar to HIP: its ways in, its default streams, its last error. */
#include <dlfcn.h>

#include "selftests/lib/contention.h"
#include "selftests/lib/held.h"
#include "tools/testbed/standin/hip/standin.h"

#define SLOW_NS (200 * MS)
#define LAUNCH(function, stream, ns) \
	function(fold, grid(ns), one, args, 0, stream)

static const dim3 one = { 1, 1, 1 };
static uint32_t *cell, value = 1;
static void *args[] = { &cell, &value };

static dim3 grid(uint32_t ns)
{
	return (dim3){ ns + 1, 1, 1 };
}

/* Its queue exists. */
static hipStream_t used_stream(void)
{
	hipStream_t stream;

	if (!cell)
		MUST(hipMalloc((void **)&cell, sizeof(*cell)));
	MUST(hipStreamCreate(&stream));
	MUST(LAUNCH(hipLaunchKernel, stream, 0));
	MUST(hipStreamSynchronize(stream));
	return stream;
}

TEST(every_way_in_is_held)
{
	typeof(hipLaunchKernel) *found;
	hipStream_t stream = used_stream();
	hipPitchedPtr bytes = { cell, 2, 2, 2 };
	struct hip_launch_config config = { one, one, .stream = stream };
	hipExtent size = { 2, 2, 1 };

	ASSERT_HELD(hipMemset3DAsync(bytes, 1, size, stream));
	ASSERT_HELD(hipExtModuleLaunchKernel(NULL, 1, 1, 1, 1, 1, 1, 0, stream,
					     args, NULL, NULL, NULL, 0));
	ASSERT_HELD(hipLaunchKernelExC(&config, NULL, args));
	found = dlsym(dlopen("libamdhip64.so", RTLD_NOW), "hipLaunchKernel");
	ASSERT_HELD(LAUNCH(found, stream, 0));
	OK(hipGetProcAddress("hipLaunchKernel", (void **)&found, 600, 0, NULL));
	ASSERT_HELD(LAUNCH(found, stream, 0));
	OK(hipStreamSynchronize(stream));
	EXPECT_EQ(fold(fold(fold(fold(0x01010101, 1), 1), 1), 1), *cell);
	EXPECT_EQ(NULL, dlsym(RTLD_DEFAULT, "hipMemcpyAtoA"));
}

TEST(null_stream_is_held)
{
	uint32_t copy = 0;

	used_stream();
	OK(LAUNCH(hipLaunchKernel, NULL, 0));
	EXPECT_EQ(2, count_queues());
	ASSERT_HELD(LAUNCH(hipLaunchKernel, NULL, 0));
	ASSERT_HELD(hipMemcpy(&copy, cell, sizeof(copy), hipMemcpyDefault));
	EXPECT_EQ(fold(fold(1, 1), 1), copy);
}

/* A mark on the null stream would order the two blocking streams. */
TEST(marks_add_no_order)
{
	hipStream_t blocked = used_stream(), free_to_run = used_stream();
	uint32_t *word;

	OK(hipHostMalloc((void **)&word, sizeof(*word), 0));
	OK(LAUNCH(hipLaunchKernel, NULL, SLOW_NS));
	OK(hipStreamWaitValue32(blocked, word, 1, 0, UINT32_MAX));
	raw_sleep(10 * MS);
	OK(LAUNCH(hipLaunchKernel, free_to_run, 0));
	OK(hipStreamSynchronize(free_to_run));
	__atomic_store_n(word, 1, __ATOMIC_SEQ_CST);
	OK(hipStreamSynchronize(blocked));
}

static void launch_on_null(void)
{
	MUST(LAUNCH(hipLaunchKernel, NULL, 20 * US));
}

TEST(null_stream_costs_few_calls)
{
	const char *key = "pci:0000:c0:00.0";
	struct rival rival = rival_start(key, 10);

	OK(hipMalloc((void **)&cell, sizeof(*cell)));
	check_calls_per_launch(key, launch_on_null, standin_calls);
	rival_end(&rival);
	check_calls_per_launch(key, launch_on_null, standin_calls);
}

static void *use_thread_stream(void *queues)
{
	typeof(hipLaunchKernel) *variant;

	MUST(LAUNCH(hipLaunchKernel, hipStreamPerThread, 0));
	MUST(hipGetProcAddress("hipLaunchKernel", (void **)&variant, 600,
			       HIP_PER_THREAD_FLAG, NULL));
	ASSERT_HELD(LAUNCH(variant, NULL, 0));
	ASSERT_HELD(LAUNCH(hipLaunchKernel_spt, NULL, 0));
	MUST(hipStreamSynchronize_spt(NULL));
	*(int *)queues = count_queues();
	return NULL;
}

TEST(each_thread_has_a_queue_until_it_ends)
{
	pthread_t thread;
	int queues;

	used_stream();
	use_thread_stream(&queues);
	EXPECT_EQ(2, queues);
	OK(pthread_create(&thread, NULL, use_thread_stream, &queues));
	OK(pthread_join(thread, NULL));
	EXPECT_EQ(3, queues);
	EXPECT_TRUE(raw_eventually(count_queues() == 2));
}

TEST(stream_goes_by_its_own_device)
{
	hipStream_t stream;
	int device;

	OK(hipMalloc((void **)&cell, sizeof(*cell)));
	OK(hipSetDevice(1));
	OK(hipStreamCreate(&stream));
	OK(hipSetDevice(0));
	for (int i = 0; i < 3; i++)
		OK(LAUNCH(hipLaunchKernel, stream, MS));
	ASSERT_EQ(1, count_queues());
	EXPECT_STREQ("pci:0000:c1:00.0", own_queues[0].key);
	OK(hipGetDevice(&device));
	EXPECT_EQ(0, device);
}

/* On this stream the shim records and queries an event within each call. */
TEST(last_error_is_the_programs_own)
{
	used_stream();
	OK(LAUNCH(hipLaunchKernel_spt, NULL, SLOW_NS));
	EXPECT_EQ(hipSuccess, hipGetLastError());
	LAUNCH(hipLaunchKernel_spt, NULL, -1);
	EXPECT_EQ(hipErrorInvalidConfiguration, hipPeekAtLastError());
	EXPECT_EQ(hipErrorInvalidConfiguration, hipGetLastError());
	EXPECT_EQ(hipSuccess, hipGetLastError());
}

/* The shim has work to poll, and streams that it has yet to mark. */
TEST(capture_survives_other_work)
{
	hipStream_t origin = used_stream(), joiner = used_stream();
	hipStream_t other = used_stream();
	hipGraphExec_t executable;
	hipEvent_t event;
	hipGraph_t graph;

	OK(hipEventCreateWithFlags(&event, 0));
	OK(LAUNCH(hipLaunchKernel, other, SLOW_NS));
	OK(LAUNCH(hipLaunchKernel, NULL, 0));
	OK(LAUNCH(hipLaunchKernel, joiner, 0));
	OK(hipStreamBeginCapture(origin, hipStreamCaptureModeGlobal));
	OK(hipEventRecord(event, origin));
	OK(hipStreamWaitEvent(joiner, event, 0));
	OK(LAUNCH(hipLaunchKernel, joiner, 0));
	EXPECT_TRUE(raw_eventually(all_idle()));
	OK(hipStreamEndCapture(origin, &graph));
	OK(hipGraphInstantiateWithFlags(&executable, graph, 0));
	ASSERT_HELD(hipGraphLaunch(executable, origin));
}

/* The stand-in ends the process if a dead stream or event is used. */
/* The stand-in aborts at a query for an event of a stream that is gone. */
TEST(destroyed_stream_is_not_polled)
{
	hipStream_t stream = used_stream();

	OK(LAUNCH(hipLaunchKernel, stream, SLOW_NS));
	OK(hipStreamDestroy(stream));
	EXPECT_TRUE(raw_eventually(!count_queues()));
}

/* A destructor of the program's, which runs between HIP's and the shim's. */
static void dawdle(void *unused)
{
	raw_sleep(SLOW_NS / 2);
}

static void *leave_work_slowly(void *key)
{
	MUST(pthread_setspecific(*(pthread_key_t *)key, key));
	MUST(LAUNCH(hipLaunchKernel, hipStreamPerThread, SLOW_NS));
	raw_sleep(SLOW_NS / 10);
	return NULL;
}

TEST(ended_threads_stream_is_not_polled)
{
	pthread_key_t key;
	pthread_t thread;

	OK(pthread_key_create(&key, dawdle));
	used_stream();
	OK(pthread_create(&thread, NULL, leave_work_slowly, &key));
	OK(pthread_join(thread, NULL));
	EXPECT_TRUE(raw_eventually(count_queues() == 1));
}

TEST(reset_takes_the_queues_away)
{
	hipStream_t stream = used_stream(), destroyed = used_stream();

	OK(LAUNCH(hipLaunchKernel, NULL, 0));
	OK(LAUNCH(hipLaunchKernel, destroyed, SLOW_NS));
	OK(hipStreamDestroy(destroyed));
	OK(LAUNCH(hipLaunchKernel, stream, 0));
	OK(hipDeviceReset());
	EXPECT_TRUE(raw_eventually(!count_queues()));
	OK(LAUNCH(hipLaunchKernel, NULL, 0));
	ASSERT_HELD(LAUNCH(hipLaunchKernel, NULL, 0));
	EXPECT_TRUE(raw_eventually(all_idle()));
}

int main(int argc, char **argv)
{
	preload_shim("hip", argv);
	exit(vaccel_test("devices=2", argc, argv));
}
