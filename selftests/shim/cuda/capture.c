// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The CUDA shim never disturbs a capture. */
#include <pthread.h>

#include "rig.h"
#include "selftests/module/vaccel/test.h"

static void *graph;

static int replay(void *stream)
{
	return cuGraphLaunch(graph, stream);
}

static void end_capture(void *stream)
{
	MUST(cuStreamEndCapture(stream, &graph));
	MUST(cuGraphInstantiateWithFlags(&graph, graph, 0));
}

static void *query(void *event)
{
	cuEventQuery(event);
	return NULL;
}

/* The control: what the shim's threads must not do. */
TEST(a_query_from_another_thread_spoils_a_capture)
{
	void *stream, *event;
	pthread_t thread;

	start(0);
	stream = stream_new(0);
	OK(cuEventCreate(&event, 0));
	OK(cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
	OK(pthread_create(&thread, NULL, query, event));
	OK(pthread_join(thread, NULL));
	EXPECT_EQ(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED,
		  cuStreamEndCapture(stream, &graph));
}

static void polls_spoil_no_mode(struct __test_metadata *_metadata)
{
	void *stream;

	start(0);
	stream = stream_new(0);
	OK(launch(NULL, 1, LONG_NS));
	OK(launch(stream, 1, LONG_NS));
	for (int mode = 0; mode <= CU_STREAM_CAPTURE_MODE_RELAXED; mode++) {
		int own = CU_STREAM_CAPTURE_MODE_GLOBAL;

		OK(cuStreamBeginCapture_v2(stream, mode));
		OK(one_launch(stream));
		/* Here the capturing thread itself makes the shim's calls. */
		OK(one_launch(CU_STREAM_PER_THREAD));
		await_polls();
		end_capture(stream);
		OK(cuThreadExchangeStreamCaptureMode(&own));
		EXPECT_EQ(CU_STREAM_CAPTURE_MODE_GLOBAL, own);
		OK(cuDevicePrimaryCtxReset_v2(0));
		stream = stream_new(0);
		OK(launch(NULL, 1, LONG_NS));
	}
}

TEST(polls_of_gates_spoil_no_mode)
{
	polls_spoil_no_mode(_metadata);
}

TEST(polls_of_events_spoil_no_mode)
{
	setenv("XSCHED_METHOD", "hold", 1);
	polls_spoil_no_mode(_metadata);
}

TEST(capture_is_not_held_but_its_launch_is)
{
	void *streams[] = { NULL, CU_STREAM_PER_THREAD };

	start(0);
	streams[0] = stream_new(0);
	for (size_t i = 0; i < ARRAY_SIZE(streams); i++) {
		OK(launch(streams[i], 0, 0));
		suspend(true);
		OK(cuStreamBeginCapture_v2(streams[i], 0));
		OK(one_launch(streams[i]));
		end_capture(streams[i]);
		suspend(false);
		EXPECT_TRUE(is_scheduled(replay, streams[i]));
	}
}

TEST(a_stream_joins_through_an_event)
{
	void *origin, *joiner, *event;

	start(0);
	origin = stream_new(CU_STREAM_NON_BLOCKING);
	joiner = stream_new(CU_STREAM_NON_BLOCKING);
	OK(cuEventCreate(&event, 0));
	OK(cuStreamBeginCapture_v2(origin, 0));
	OK(launch(joiner, 1, LONG_NS));
	OK(cuEventRecord(event, origin));
	OK(cuStreamWaitEvent(joiner, event, 0));
	suspend(true);
	OK(one_launch(joiner));
	await_polls();
	OK(cuEventRecord(event, joiner));
	OK(cuStreamWaitEvent(origin, event, 0));
	end_capture(origin);
}

VACCEL_TEST_MAIN("devices=1")
