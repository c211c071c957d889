// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The stand-in refuses what CANN's runtime refuses. */
#include <pthread.h>

#include "fixture.h"

#define H2D ACL_MEMCPY_HOST_TO_DEVICE
#define D2H ACL_MEMCPY_DEVICE_TO_HOST

TEST(three_kinds_of_device_id)
{
	uint64_t mark = vaccel_record_mark();
	uint32_t count;
	int32_t id;

	setenv("STANDIN_PHYSICAL_DEVICES", "1,2,3", 1);
	setenv("ASCEND_RT_VISIBLE_DEVICES", "0,2,1", 1);
	OK(aclrtGetDeviceCount(&count));
	EXPECT_EQ(2, count);
	EXPECT_EQ(ACL_ERROR_RT_INVALID_DEVICEID, aclrtSetDevice(2));
	OK(aclrtSetDevice(1));
	OK(aclrtGetLogicDevIdByUserDevId(1, &id));
	EXPECT_EQ(2, id);
	OK(aclrtGetPhyDevIdByLogicDevId(1, &id));
	EXPECT_EQ(3, id);
	OK(LAUNCH(NULL, .ns = US));
	OK(aclrtSynchronizeDevice());
	EXPECT_EQ(3, recorded(_metadata, mark, 1)->device);
}

static void *launch_elsewhere(void *code)
{
	*(int *)code = LAUNCH(NULL, .ns = US);
	return NULL;
}

TEST_F(cann, contexts_are_per_thread_and_own_their_streams)
{
	pthread_t thread;
	void *context;
	int code = 0;

	EXPECT_EQ(ACL_ERROR_REPEAT_INITIALIZE, aclInit(NULL));
	OK(pthread_create(&thread, NULL, launch_elsewhere, &code));
	OK(pthread_join(thread, NULL));
	EXPECT_EQ(ACL_ERROR_RT_CONTEXT_NULL, code);
	OK(aclrtCreateContext(&context, 0));
	EXPECT_EQ(ACL_ERROR_RT_STREAM_CONTEXT, DIGIT(self->stream, 1));
	OK(aclrtDestroyContext(context));
	EXPECT_EQ(ACL_ERROR_RT_CONTEXT_NULL, DIGIT(NULL, 1));
}

TEST_F(cann, the_null_stream_is_unordered_and_dies_in_a_reset)
{
	uint64_t cookie, same;
	void *stream;
	int fd;

	OK(LAUNCH(self->stream, .ns = HOUR));
	OK(aclrtSynchronizeStream(NULL));
	OK(aclrtCtxGetCurrentDefaultStream(&stream));
	OK(xpusched_stream_binding(NULL, &fd, &cookie));
	OK(xpusched_stream_binding(stream, &fd, &same));
	EXPECT_EQ(cookie, same);
	OK(aclrtResetDeviceForce(0));
	OK(aclrtSetDevice(0));
	EXPECT_EQ(ACL_ERROR_RT_STREAM_CONTEXT, aclrtSynchronizeStream(stream));
	EXPECT_NE(0, xpusched_stream_binding(stream, &fd, &cookie));
}

TEST_F(cann, a_310p_has_1023_events)
{
	void *event;

	for (int i = 0; i < 1023; i++)
		OK(aclrtCreateEvent(&event));
	EXPECT_EQ(ACL_ERROR_RT_NO_EVENT_RESOURCE, aclrtCreateEvent(&event));
	OK(aclrtDestroyEvent(event));
	EXPECT_EQ(ACL_ERROR_RT_PARAM_INVALID, aclrtRecordEvent(event, NULL));
	OK(aclrtCreateEvent(&event));
}

TEST_F(cann, queries_and_timeouts)
{
	void *event;
	int status;

	OK(aclrtCreateEventExWithFlag(&event, ACL_EVENT_SYNC));
	OK(aclrtQueryEventStatus(event, &status));
	EXPECT_EQ(ACL_EVENT_STATUS_COMPLETE, status);
	OK(LAUNCH(self->stream, .ns = HOUR));
	OK(aclrtRecordEvent(event, self->stream));
	OK(aclrtQueryEventStatus(event, &status));
	EXPECT_EQ(ACL_EVENT_STATUS_NOT_READY, status);
	OK(aclrtStreamWaitEvent(self->other, event));
	OK(aclrtStreamQuery(self->other, &status));
	EXPECT_EQ(ACL_STREAM_STATUS_NOT_READY, status);
	EXPECT_EQ(ACL_ERROR_RT_EVENT_SYNC_TIMEOUT,
		  aclrtSynchronizeEventWithTimeout(event, 1));
	EXPECT_EQ(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
		  aclrtSynchronizeStreamWithTimeout(self->other, 1));
	EXPECT_EQ(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
		  aclrtSynchronizeDeviceWithTimeout(1));
	OK(aclrtDestroyStreamForce(self->stream));
	OK(aclrtSynchronizeDevice());
}

TEST_F(cann, only_unpinned_copies_wait)
{
	uint32_t plain = 0, *pinned;

	OK(aclrtMallocHost((void **)&pinned, 4));
	OK(LAUNCH(self->stream, .ns = 5 * MS));
	OK(DIGIT(self->stream, 7));
	OK(aclrtMemcpyAsync(&plain, 4, self->word, 4, D2H, self->stream));
	EXPECT_EQ(7, plain);
	EXPECT_EQ(ACL_ERROR_RT_PARAM_INVALID,
		  aclrtMemcpyAsync(&plain, 4, self->word, 4, H2D, NULL));
	OK(LAUNCH(self->other, .ns = HOUR));
	OK(DIGIT(self->stream, 8));
	OK(aclrtMemcpyAsync(pinned, 4, self->word, 4, D2H, self->stream));
	EXPECT_EQ(7, peek(self->word));
	EXPECT_EQ(0, *pinned);
	OK(aclrtDestroyStreamForce(self->other));
	OK(aclrtDestroyStream(self->stream));
	EXPECT_EQ(78, *pinned);
}

TEST_F(cann, freeing_too_early_faults)
{
	OK(LAUNCH(self->other, .ns = HOUR));
	OK(DIGIT(self->stream, 1));
	OK(aclrtFree(self->word));
	OK(aclrtDestroyStreamForce(self->other));
	EXPECT_EQ(ACL_ERROR_RT_AICORE_EXCEPTION,
		  aclrtSynchronizeStream(self->stream));
}

TEST_F(cann, capture_spreads_through_events_and_runs_nothing)
{
	void *event, *graph;
	int status;

	OK(aclrtCreateEvent(&event));
	OK(aclmdlRICaptureBegin(self->stream, ACL_CAPTURE_GLOBAL));
	OK(DIGIT(self->stream, 1));
	OK(aclrtRecordEvent(event, self->stream));
	OK(aclrtStreamWaitEvent(self->other, event));
	OK(aclmdlRICaptureGetInfo(self->other, &status, NULL));
	EXPECT_EQ(ACL_CAPTURE_ACTIVE, status);
	OK(DIGIT(self->other, 2));
	OK(aclmdlRICaptureEnd(self->stream, &graph));
	OK(aclrtSynchronizeDevice());
	EXPECT_EQ(0, peek(self->word));
	OK(aclmdlRIExecuteAsync(graph, NULL));
	OK(aclmdlRIExecute(graph, -1));
	EXPECT_EQ(1212, peek(self->word));
}

TEST_F(cann, looking_breaks_a_capture)
{
	void *event, *graph;
	int status;

	OK(aclrtCreateEvent(&event));
	for (int way = 0; way < 4; way++) {
		OK(aclmdlRICaptureBegin(self->stream, ACL_CAPTURE_RELAXED));
		OK(aclrtRecordEvent(event, self->stream));
		if (way == 0)
			status = aclrtSynchronizeStream(self->stream);
		else if (way == 1)
			status = aclrtStreamQuery(self->stream, &status);
		else if (way == 2)
			status = aclrtSynchronizeDevice();
		else
			status = aclrtQueryEventStatus(event, &status);
		EXPECT_EQ(way < 3 ? ACL_ERROR_RT_STREAM_CAPTURED :
				    ACL_ERROR_RT_EVENT_CAPTURED,
			  status);
		EXPECT_EQ(ACL_ERROR_RT_CAPTURE_INVALIDATED,
			  DIGIT(self->stream, 1));
		EXPECT_EQ(ACL_ERROR_RT_CAPTURE_INVALIDATED,
			  aclmdlRICaptureEnd(self->stream, &graph));
	}
	setenv("STANDIN_SOC", "Ascend310B1", 1);
	EXPECT_EQ(ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
		  aclmdlRICaptureBegin(self->stream, ACL_CAPTURE_GLOBAL));
}

TEST_F(cann, a_persistent_stream_builds_a_graph)
{
	void *stream, *graph;

	OK(aclrtCreateStreamWithConfig(&stream, 0, ACL_STREAM_PERSISTENT));
	OK(aclmdlRIBuildBegin(&graph, 0));
	OK(aclmdlRIBindStream(graph, stream, 0));
	OK(DIGIT(stream, 5));
	OK(aclrtSynchronizeStream(stream));
	EXPECT_EQ(ACL_ERROR_RT_PARAM_INVALID, aclmdlRIExecute(graph, -1));
	OK(aclmdlRIBuildEnd(graph, NULL));
	OK(aclmdlRIExecute(graph, -1));
	EXPECT_EQ(5, peek(self->word));
}

TEST_F(cann, a_wait_may_come_before_its_notify)
{
	void *notify;

	OK(aclrtCreateNotify(&notify, 0));
	for (int round = 0; round < 2; round++) {
		OK(aclrtWaitAndResetNotify(notify, self->other, 0));
		OK(DIGIT(self->other, 2));
		EXPECT_EQ(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
			  aclrtSynchronizeStreamWithTimeout(self->other, 5));
		OK(DIGIT(self->stream, 1));
		OK(aclrtRecordNotify(notify, self->stream));
		OK(aclrtSynchronizeStream(self->other));
	}
	EXPECT_EQ(1212, peek(self->word));
}

TEST_F(cann, a_value_orders_two_streams)
{
	void *value;

	OK(aclrtMalloc(&value, sizeof(uint64_t), 0));
	OK(aclrtValueWait(value, 2, 0, self->other));
	OK(DIGIT(self->other, 2));
	OK(aclrtValueWrite(value, 1, 0, self->stream));
	OK(DIGIT(self->stream, 1));
	OK(aclrtValueWrite(value, 2, 0, self->stream));
	OK(aclrtSynchronizeStream(self->other));
	EXPECT_EQ(12, peek(self->word));
}

TEST_F(cann, a_reset_only_undoes_one_set)
{
	OK(aclrtSetDevice(0));
	OK(aclrtResetDevice(0));
	OK(DIGIT(self->stream, 1));
	OK(aclrtResetDevice(0));
	EXPECT_EQ(ACL_ERROR_RT_CONTEXT_NULL, DIGIT(self->stream, 1));
	OK(aclrtSetDevice(0));
}

VACCEL_TEST_MAIN("level=1")
