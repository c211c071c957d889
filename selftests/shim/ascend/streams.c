// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Streams, events, waits and capture behave as they do with no shim. */
#include <dirent.h>
#include <semaphore.h>

#include "fixture.h"

#define EVENTS_OF_A_310P 1023

/* With no limit on what is in flight, and a driver that can stop it. */
static void ask_for_level(struct __test_metadata *_metadata, const char *level)
{
	OK(setenv("XSCHED_AUTO_XQUEUE_LEVEL", level, 1));
}

static void wait_for_post(void *semaphore)
{
	sem_wait(semaphore);
}

/* What the stream is given next waits until the result is posted. */
static sem_t *block(struct __test_metadata *_metadata, void *on)
{
	static sem_t semaphore;

	OK(sem_init(&semaphore, 0, 0));
	OK(aclrtLaunchHostFunc(on, wait_for_post, &semaphore));
	return &semaphore;
}

static void *event_on(struct __test_metadata *_metadata, void *on)
{
	void *event;

	OK(aclrtCreateEvent(&event));
	OK(aclrtRecordEvent(event, on));
	return event;
}

static void note_word(void *seen)
{
	*(uint32_t *)seen = peek();
}

static int launch_then_look(void *seen)
{
	return launch_on(stream)				    ?:
		       aclrtLaunchHostFunc(stream, note_word, seen) ?:
		       aclrtSynchronizeStream(stream);
}

TEST_F(npu, order_host_function_keeps_its_place)
{
	uint32_t seen = 0;

	held(_metadata, launch_then_look, &seen, 1);
	EXPECT_EQ(1, seen);
}

TEST_F(npu, errors_are_the_runtimes)
{
	struct cann_kernel faulty = { .ns = US, .fault = 1 };
	void *foreign;

	EXPECT_EQ(ACL_ERROR_RT_STREAM_CONTEXT, launch(&faulty, US));
	OK(aclrtCreateContext(&foreign, 1));
	EXPECT_EQ(ACL_ERROR_RT_STREAM_CONTEXT, launch(stream, US));
	EXPECT_EQ(0, queues_of(getpid(), NULL));

	OK(aclrtSetCurrentContext(context));
	EXPECT_EQ(ACL_ERROR_RT_PARAM_INVALID,
		  aclrtLaunchKernel(NULL, 0, NULL, 0, stream));
	OK(aclrtLaunchKernel(NULL, 1, &faulty, sizeof(faulty), stream));
	EXPECT_EQ(ACL_ERROR_RT_AICORE_EXCEPTION,
		  aclrtSynchronizeStream(stream));
	held(_metadata, launch_on, stream, 1);
}

static void let_a_poll_meet_a_fault(struct __test_metadata *_metadata)
{
	struct cann_kernel faulty = { .ns = 20 * MS, .fault = 1 };

	setenv("STANDIN_STOP_ON_FAILURE", "1", 1);
	OK(aclrtLaunchKernel(NULL, 1, &faulty, sizeof(faulty), stream));
	ASSERT_TRUE(raw_eventually(nr_recorded() == 1 && all_idle()));
}

static bool tells_of_the_fault(const char *text)
{
	return text && strstr(text, CANN_FAULT_TEXT);
}

TEST_F(npu, errors_keep_their_text_when_a_poll_meets_them_first)
{
	let_a_poll_meet_a_fault(_metadata);
	EXPECT_TRUE(tells_of_the_fault(aclGetRecentErrMsg()));
	EXPECT_EQ(NULL, aclGetRecentErrMsg());
}

TEST_F(npu, errors_keep_their_text_for_the_graph_engine)
{
	let_a_poll_meet_a_fault(_metadata);
	EXPECT_EQ(ACL_ERROR_RT_AICORE_EXCEPTION,
		  aclrtSynchronizeStream(stream));
	EXPECT_TRUE(tells_of_the_fault(cann_take_messages()));
	EXPECT_EQ(NULL, aclGetRecentErrMsg());
}

TEST_F(npu, blocking_events_and_waits_are_not_held)
{
	int status;
	void *event;

	held(_metadata, launch_on, stream, 1);
	rival_arrives(_metadata);
	event = event_on(_metadata, stream);
	OK(aclrtStreamWaitEvent(other, event));
	OK(aclrtQueryEventStatus(event, &status));
	OK(aclrtSynchronizeEvent(event));
	OK(aclrtSynchronizeDevice());
}

TEST_F(npu, blocking_work_that_waits_for_the_program)
{
	sem_t *gate = block(_metadata, stream);

	for (int i = 0; i < 3; i++)
		OK(launch(stream, US));
	OK(sem_post(gate));
	OK(aclrtSynchronizeStream(stream));
	EXPECT_EQ(3, peek());
	held(_metadata, launch_on, stream, 1);
}

TEST_F(npu, timeouts_expire_and_leave_the_queue_busy)
{
	void *early = event_on(_metadata, other), *event;
	int status;

	OK(launch(stream, HOUR));
	event = event_on(_metadata, stream);
	EXPECT_EQ(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
		  aclrtSynchronizeStreamWithTimeout(stream, 2));
	EXPECT_EQ(ACL_ERROR_RT_EVENT_SYNC_TIMEOUT,
		  aclrtSynchronizeEventWithTimeout(event, 2));
	EXPECT_EQ(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT,
		  aclrtSynchronizeDeviceWithTimeout(2));
	OK(aclrtStreamQuery(stream, &status));
	OK(aclrtQueryEventStatus(event, &status));
	OK(aclrtSynchronizeEvent(early));
	raw_sleep(5 * MS);
	EXPECT_EQ(1, count_in_state(getpid(), XSCHED_STATE_GRANTED));
}

TEST_F(npu, earlier_event_does_not_end_later_work)
{
	void *event;

	OK(launch(stream, US));
	event = event_on(_metadata, stream);
	OK(launch(stream, HOUR));
	OK(aclrtSynchronizeEvent(event));
	raw_sleep(5 * MS);
	EXPECT_EQ(1, count_in_state(getpid(), XSCHED_STATE_GRANTED));
}

/* A kernel of an hour drains only if it is interrupted. */
static bool is_interrupted(void)
{
	return raw_eventually(count_in_state(getpid(), XSCHED_STATE_WAITING));
}

TEST_F(npu, level_3_interrupts_launched_work)
{
	ask_for_level(_metadata, "3");
	OK(launch(stream, HOUR));
	rival_arrives(_metadata);
	EXPECT_TRUE(is_interrupted());
	rival_leaves(_metadata);
	/* The rival keeps the device until its grace has ended. */
	EXPECT_TRUE(raw_eventually(count_in_state(getpid(),
						  XSCHED_STATE_GRANTED)));
}

TEST_F(npu, level_3_interrupts_work_that_wakes_with_no_grant)
{
	sem_t *gate;

	ask_for_level(_metadata, "3");
	gate = block(_metadata, stream);
	OK(launch(stream, HOUR));
	ASSERT_TRUE(raw_eventually(all_idle()));
	rival_arrives(_metadata);
	OK(sem_post(gate));
	ASSERT_TRUE(is_interrupted());

	/* The device is free, or this unscheduled stream would never end. */
	OK(aclrtCreateStreamWithConfig(&other, 0, ACL_STREAM_CPU_SCHEDULE));
	OK(launch(other, US));
	EXPECT_TRUE(raw_eventually(nr_recorded() == 1));
}

static __u32 queue_besides(__u32 id)
{
	struct xsched_info *infos;

	queues_of(getpid(), &infos);
	return infos[infos[0].id == id].id;
}

/* At level 1 whatever an event follows has been launched, and needs no help. */
TEST_F(npu, dependencies_suspended_stream_inherits_urgency)
{
	struct xsched_info info;
	__u32 background, urgent;
	void *event;

	ask_for_level(_metadata, "3");
	OK(launch(stream, US));
	OK(aclrtSynchronizeStream(stream));
	urgent = queue_besides(~0U);
	OK(raw_set(&client, 0, urgent, XSCHED_HINT_PRIORITY, 2));
	OK(launch(other, 2000 * MS));
	event = event_on(_metadata, other);
	background = queue_besides(urgent);

	rival_arrives(_metadata);
	/* It drains until the driver has stopped it. */
	ASSERT_TRUE(raw_await_state(&client, background, XSCHED_STATE_WAITING));
	ASSERT_EQ(ACL_ERROR_RT_EVENT_SYNC_TIMEOUT,
		  aclrtSynchronizeEventWithTimeout(event, 20));
	OK(aclrtStreamWaitEvent(stream, event));
	OK(launch(stream, US));
	OK(aclrtSynchronizeStreamWithTimeout(stream, PATIENCE / MS));
	EXPECT_EQ(3, peek());

	/* A helper thread may be the one to end the loan. */
	ASSERT_TRUE(raw_eventually(!raw_info(&client, background, &info) &&
				   !info.effective_priority));
	rival_leaves(_metadata);
	held(_metadata, launch_on, other, 1);
}

TEST_F(npu, default_stream_is_one_queue_by_both_names)
{
	void *named;

	OK(aclrtCtxGetCurrentDefaultStream(&named));
	held(_metadata, launch_on, NULL, 1);
	held(_metadata, launch_on, named, 1);
	EXPECT_EQ(1, queues_of(getpid(), NULL));
}

TEST_F(npu, unwaitable_streams_pass_through)
{
	static const uint32_t flags[] = { ACL_STREAM_CPU_SCHEDULE,
					  ACL_STREAM_DEVICE_USE_ONLY };

	rival_arrives(_metadata);
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
		OK(aclrtCreateStreamWithConfig(&other, 0, flags[i]));
		OK(launch(other, US));
	}
	EXPECT_TRUE(raw_eventually(nr_recorded() == 2));
	EXPECT_EQ(0, queues_of(getpid(), NULL));
}

static int replay(void *graph)
{
	return aclrtSetCurrentContext(context) ?:
		       aclmdlRIExecuteAsync(graph, stream);
}

TEST_F(npu, capture_is_neither_held_nor_marked)
{
	void *graph;

	/* Both streams have work that the engine has yet to mark. */
	OK(launch(stream, 10 * MS));
	OK(launch(other, 10 * MS));
	OK(aclmdlRICaptureBegin(stream, ACL_CAPTURE_GLOBAL));
	OK(aclrtStreamWaitEvent(other, event_on(_metadata, stream)));
	rival_arrives(_metadata);
	OK(launch(stream, US));
	OK(launch(other, US));
	OK(aclrtStreamWaitEvent(stream, event_on(_metadata, other)));
	EXPECT_TRUE(raw_eventually(all_idle()));
	OK(aclmdlRICaptureEnd(stream, &graph));
	EXPECT_EQ(2, peek());

	rival_leaves(_metadata);
	held(_metadata, replay, graph, 2);
	held(_metadata, launch_on, other, 1);
	EXPECT_EQ(5, peek());
}

/* How the graph engine runs a model and waits for it. */
TEST_F(npu, synchronous_stream_counts_as_the_default_one)
{
	void *graph;

	OK(aclmdlRICaptureBegin(stream, ACL_CAPTURE_GLOBAL));
	OK(launch(stream, US));
	OK(aclmdlRICaptureEnd(stream, &graph));
	OK(rtStreamCreateWithFlags(&stream, 0, RT_STREAM_FORBIDDEN_DEFAULT));
	held(_metadata, replay, graph, 1);
	held(_metadata, launch_on, NULL, 1);
	EXPECT_EQ(1, queues_of(getpid(), NULL));
}

TEST_F(npu, capture_that_fails_ends_too)
{
	void *graph;

	OK(aclmdlRICaptureBegin(stream, ACL_CAPTURE_GLOBAL));
	EXPECT_EQ(ACL_ERROR_RT_STREAM_CAPTURED, aclrtSynchronizeStream(stream));
	held(_metadata, launch_on, other, 1);
	EXPECT_EQ(ACL_ERROR_RT_CAPTURE_INVALIDATED,
		  aclmdlRICaptureEnd(stream, &graph));
	held(_metadata, launch_on, stream, 1);
}

static int take_all_events(void)
{
	void *event;
	int count = 0;

	while (!aclrtCreateEvent(&event))
		count++;
	return count;
}

/* The shim's thread may still be releasing some when the queue goes idle. */
static int take_events_as_they_return(void)
{
	int count = 0;

	raw_eventually((count += take_all_events()) >= EVENTS_OF_A_310P);
	return count;
}

TEST_F(npu, events_are_reused_and_given_back)
{
	OK(setenv("XSCHED_AUTO_XQUEUE_BATCH_SIZE", "1", 1));
	for (int i = 0; i < EVENTS_OF_A_310P + 100; i++)
		OK(launch(stream, US));
	OK(aclrtSynchronizeStream(stream));
	ASSERT_TRUE(raw_eventually(all_idle()));
	EXPECT_EQ(EVENTS_OF_A_310P, take_events_as_they_return());
}

TEST_F(npu, events_of_a_long_backlog_are_few)
{
	sem_t *gate;

	OK(setenv("XSCHED_AUTO_XQUEUE_BATCH_SIZE", "1", 1));
	gate = block(_metadata, stream);
	for (int i = 0; i < EVENTS_OF_A_310P + 100; i++)
		OK(launch(stream, US));
	EXPECT_LE(EVENTS_OF_A_310P - 128, take_all_events());
	EXPECT_EQ(0, peek());
	OK(sem_post(gate));
	EXPECT_TRUE(raw_eventually(nr_recorded() == EVENTS_OF_A_310P + 100));
	EXPECT_TRUE(raw_eventually(all_idle()));
}

/* Each command is longer than the window, so two at most are on the device. */
TEST_F(npu, events_all_taken_still_bounds_the_window)
{
	const struct vaccel_record *records;

	ASSERT_EQ(EVENTS_OF_A_310P, take_all_events());
	for (int i = 0; i < 10; i++)
		OK(launch(stream, 5 * MS));
	ASSERT_TRUE(raw_eventually(all_idle()));
	records = recorded(_metadata, record_mark, 10);
	for (int i = 2; i < 10; i++)
		EXPECT_GE(records[i].submit, records[i - 2].end);
	held(_metadata, launch_on, stream, 1);
}

TEST_F(npu, lifetime_destroyed_streams_lose_their_queues)
{
	OK(launch(stream, 5 * MS));
	OK(aclrtDestroyStream(stream));
	EXPECT_EQ(1, peek());
	OK(launch(other, HOUR));
	OK(aclrtDestroyStreamForce(other));
	EXPECT_TRUE(raw_eventually(!queues_of(getpid(), NULL)));
	EXPECT_EQ(EVENTS_OF_A_310P, take_events_as_they_return());
}

TEST_F(npu, lifetime_context_and_device_reset)
{
	void *second;

	OK(aclrtCreateContext(&second, 0));
	OK(launch(NULL, 5 * MS));
	OK(aclrtDestroyContext(second));
	EXPECT_TRUE(raw_eventually(!queues_of(getpid(), NULL)));

	/* This reset only undoes the second aclrtSetDevice(). */
	OK(aclrtSetDevice(0));
	held(_metadata, launch_on, stream, 1);
	OK(aclrtResetDevice(0));
	held(_metadata, launch_on, stream, 1);

	OK(launch(NULL, HOUR));
	OK(aclrtResetDeviceForce(0));
	EXPECT_TRUE(raw_eventually(!queues_of(getpid(), NULL)));
	use_device(_metadata, 0);
	held(_metadata, launch_on, NULL, 1);
}

TEST_F(npu, lifetime_a_reset_that_drops_a_reference_changes_nothing)
{
	struct attempt attempt = { .call = launch_on, .data = stream };
	struct xsched_info *queues;
	uint32_t id;

	OK(launch(stream, US));
	OK(aclrtSynchronizeStream(stream));
	ASSERT_EQ(1, queues_of(getpid(), &queues));
	id = queues[0].id;
	OK(aclrtSetDevice(0));
	OK(aclrtResetDevice(0));

	rival_arrives(_metadata);
	begin_held(_metadata, &attempt);
	OK(aclrtSetDevice(0));
	OK(aclrtResetDevice(0));
	ASSERT_EQ(1, queues_of(getpid(), &queues));
	EXPECT_EQ(id, queues[0].id);
	EXPECT_EQ(XSCHED_STATE_WAITING, queues[0].state);
	EXPECT_FALSE(has_returned(&attempt));
	rival_leaves(_metadata);
	OK(pthread_join(attempt.thread, NULL));

	OK(aclrtResetDevice(0));
	EXPECT_TRUE(raw_eventually(!queues_of(getpid(), NULL)));
}

/* The thread's stream gets no queue, so nothing can hold its work. */
TEST_F(npu, collectives_own_the_work_of_hccls_threads)
{
	struct hccl_root_info root;
	struct xsched_info *queues;
	void *comm;

	setenv("STANDIN_HCCL_RINGS", "2", 1);
	OK(HcclGetRootInfo(&root));
	OK(HcclCommInitRootInfo(1, &root, 0, &comm));
	OK(HcclAllReduce(word, word, 1, HCCL_DATA_TYPE_UINT32, HCCL_REDUCE_SUM,
			 comm, stream));
	OK(aclrtSynchronizeStream(stream));
	recorded(_metadata, record_mark, 2 * HCCL_RING_STEPS + 1);
	/* The program's stream, and the default one for the communicator. */
	EXPECT_EQ(2, queues_of(getpid(), &queues));

	/* A new thread of the program's is scheduled as ever. */
	held(_metadata, launch_on, other, 1);
}

TEST_F(npu, lifetime_ended_below_acl)
{
	void *second;

	OK(aclrtCreateContext(&second, 0));
	OK(launch(NULL, US));
	OK(rtsCtxDestroy(second));
	EXPECT_TRUE(raw_eventually(!queues_of(getpid(), NULL)));

	OK(launch_on(stream));
	OK(rtDeviceResetForce(0));
	EXPECT_TRUE(raw_eventually(!queues_of(getpid(), NULL)));
}

TEST_F(npu, lifetime_stream_destroyed_under_a_held_thread)
{
	struct attempt attempt = { .call = launch_on, .data = stream };

	rival_arrives(_metadata);
	begin_held(_metadata, &attempt);
	OK(aclrtDestroyStreamForce(stream));
	rival_leaves(_metadata);
	OK(pthread_join(attempt.thread, NULL));
	EXPECT_EQ(ACL_ERROR_RT_STREAM_CONTEXT, attempt.result);
	EXPECT_TRUE(raw_eventually(!queues_of(getpid(), NULL)));
}

TEST_F(npu, current_context_is_left_alone)
{
	void *event, *second, *current;

	OK(launch(stream, 5 * MS));
	event = event_on(_metadata, stream);
	OK(launch(stream, 5 * MS));
	OK(aclrtCreateContext(&second, 1));
	OK(aclrtSynchronizeEvent(event));
	OK(aclrtGetCurrentContext(&current));
	EXPECT_EQ(second, current);
}

static int nr_threads(void)
{
	struct dirent **names;

	return scandir("/proc/self/task", &names, NULL, NULL) - 2;
}

/* ThreadSanitizer starts one of its own with the first of ours. */
#ifdef __SANITIZE_THREAD__
#define NEW_THREADS 3
#else
#define NEW_THREADS 2
#endif

TEST_F(npu, scale_idle_streams_cost_nothing_and_busy_ones_no_threads)
{
	int before = nr_threads();
	void *pool[100];

	for (size_t i = 0; i < ARRAY_SIZE(pool); i++) {
		OK(aclrtCreateStreamWithConfig(&pool[i], 0,
					       TORCH_STREAM_FLAGS));
		OK(aclrtSynchronizeStream(pool[i]));
	}
	EXPECT_EQ(0, queues_of(getpid(), NULL));
	EXPECT_EQ(before, nr_threads());

	for (size_t i = 0; i < ARRAY_SIZE(pool); i++)
		OK(launch(pool[i], US));
	OK(aclrtSynchronizeDevice());
	EXPECT_EQ(ARRAY_SIZE(pool), queues_of(getpid(), NULL));
	EXPECT_GE(before + NEW_THREADS, nr_threads());
}

/* Held launches would return only as the work ahead of them ends. */
TEST_F(npu, hot_path_urgent_launches_are_not_held)
{
	OK(setenv("XSCHED_AUTO_XQUEUE_PRIORITY", "2", 1));
	for (int i = 0; i < 16; i++)
		OK(launch(stream, HOUR));
	EXPECT_EQ(0, nr_recorded());
	EXPECT_EQ(1, queues_of(getpid(), NULL));
}

ASCEND_TEST_MAIN
