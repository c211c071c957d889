// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a program may rely on, with a scheduler or without.
 */
#include <sys/wait.h>

#include "suite.h"

#define ROUNDS 12

static void mixed_lengths(struct lane *lane)
{
	for (int i = 0; i < ROUNDS; i++) {
		lane_launch(lane, i, 0);
		lane_launch(lane, 3, SHORT_NS);
		lane_launch(lane, i % 4 == 0, LONG_NS);
	}
}

static void order(void)
{
	struct lane *lane = lane_new();

	mixed_lengths(lane);
	lane_check(lane);
}

static void order_in_two_streams(void)
{
	struct lane *a = lane_new(), *b = lane_new();

	for (int i = 0; i < ROUNDS; i++) {
		lane_launch(a, 3, SHORT_NS);
		lane_launch(b, 2, i * SHORT_NS);
	}
	lane_check(b);
	lane_check(a);
}

static void order_in_two_threads(void)
{
	struct lane *a = lane_new(), *b = lane_new();

	lane_start(a, mixed_lengths);
	lane_start(b, mixed_lengths);
	lane_join(a);
	lane_join(b);
}

/* Each kernel works on what the copy before it has brought. */
static void order_of_copies(void)
{
	struct lane *lane = lane_new();

	for (int i = 0; i < ROUNDS; i++) {
		lane_launch(lane, 2, SHORT_NS);
		runtime.copy(lane->stream, lane->cell + 1, lane->cell);
		lane->cell++;
	}
	lane_check(lane);
}

static void refused_launches(void)
{
	struct lane *lane = lane_new();

	for (int i = 0; i < ROUNDS; i++) {
		CHECK(runtime.bad_launch(lane->stream));
		lane_launch(lane, i % 3, LONG_NS / 4);
	}
	lane_check(lane);
	CHECK(runtime.bad_launch(lane->stream));
	runtime.sync(lane->stream);
	if (lane->queue)
		CHECK(raw_await_state(&observer, lane->queue,
				      XSCHED_STATE_IDLE));
}

static void work_outlives_its_stream(void)
{
	struct lane *doomed = lane_new(), *reader = lane_new();

	lane_launch(doomed, ROUNDS, LONG_NS);
	lane_destroy(doomed);
	EVENTUALLY(runtime.read(reader->stream, doomed->cell) ==
		   doomed->expected);
}

/* A new stream is likely to get the handle of the last. */
static void streams_come_and_go(void)
{
	struct lane *lane = lane_new();
	int queues = lane->queue ? raw_queues_of(&observer, getpid(), NULL, 0) :
				   0;

	for (int i = 0; i < ROUNDS; i++) {
		lane_destroy(lane);
		lane->stream = runtime.stream_create();
		lane_launch(lane, 3, SHORT_NS);
		lane_check(lane);
	}
	if (lane->queue)
		EVENTUALLY(raw_queues_of(&observer, getpid(), NULL, 0) <=
			   queues);
}

static void event_ends_with_its_work(void)
{
	struct lane *lane = lane_new(), *reader = lane_new();
	void *event;

	lane_launch(lane, ROUNDS, LONG_NS);
	event = runtime.record(lane->stream);
	runtime.event_sync(event);
	MUST_EQ(runtime.read(reader->stream, lane->cell), lane->expected);
	runtime.event_destroy(event);
}

/* Two streams take turns on one cell, kept in order by events alone. */
static void streams_wait_on_one_another(void)
{
	struct lane *lane = lane_new(), *other = lane_new();
	void *events[ROUNDS], *last;

	for (int i = 0; i < ROUNDS; i++) {
		lane_launch(lane, 3, i % 2 ? 0 : LONG_NS);
		events[i] = runtime.record(lane->stream);
		last = lane->stream;
		lane->stream = other->stream;
		other->stream = last;
		runtime.wait(lane->stream, events[i]);
	}
	lane_launch(lane, 1, 0);
	lane_check(lane);
	for (int i = 0; i < ROUNDS; i++)
		runtime.event_destroy(events[i]);
}

static void one_launch(struct lane *lane)
{
	lane_launch(lane, 1, 0);
}

static void stream_waits_for_the_host(void)
{
	struct lane *lane = lane_new();

	for (int i = 0; i < 2; i++) {
		void *wait = runtime.host_wait(lane->stream);

		lane_start(lane, one_launch);
		raw_sleep(50 * RAW_MS);
		CHECK(!peek(lane->done));
		runtime.host_signal(wait);
		lane_join(lane);
	}
}

/* Only the runtime's implicit waits keep these launches in order. */
static void default_stream_takes_turns(void)
{
	struct lane *lane = lane_new();
	void *blocking = runtime.blocking_stream_create();

	lane_destroy(lane);
	for (int i = 0; i < ROUNDS; i++) {
		lane->stream = i % 2 ? blocking : NULL;
		lane_launch(lane, 3, LONG_NS / (i + 1));
	}
	lane_check(lane);
}

static void order_on_each_device(void)
{
	struct lane lanes[RUNTIME_DEVICES] = {};

	for (int i = 0; i < RUNTIME_DEVICES; i++) {
		runtime.use_device(i);
		lanes[i].stream = runtime.stream_create();
		lanes[i].expected = runtime.read(lanes[i].stream, 0);
		lane_launch(&lanes[i], ROUNDS + i, SHORT_NS);
	}
	for (int i = RUNTIME_DEVICES; i--;) {
		runtime.use_device(i);
		lane_check(&lanes[i]);
		lane_destroy(&lanes[i]);
	}
}

static void order_of_kernel_objects(void)
{
	struct lane *lane = lane_new();

	for (uint32_t i = 0; i < RUNTIME_KERNELS; i += 31) {
		runtime.launch_kernel(lane->stream, i, lane->cell, i, SHORT_NS);
		lane->expected = fold(lane->expected, i);
	}
	lane_check(lane);
}

/* One child ends at once, and one runs a program with the same shims. */
static void forks_with_work_in_flight(void)
{
	struct lane *lane = lane_new();

	for (int exec = 0; exec < 2; exec++) {
		int status;
		pid_t child;

		lane_launch(lane, ROUNDS, LONG_NS);
		child = fork();
		if (!child)
			_exit(exec && execlp("true", "true", NULL));
		lane_launch(lane, ROUNDS, SHORT_NS);
		MUST_EQ(waitpid(child, &status, 0), child);
		MUST(status);
	}
	lane_check(lane);
}

/* Meanwhile another stream's work is watched, and must not break in. */
static void capture_and_replay(void)
{
	struct lane *lane = lane_new(), *other = lane_new();
	void *graph;

	lane_launch(other, ROUNDS, LONG_NS);
	runtime.capture_begin(lane->stream);
	for (uint32_t value = 1; value <= ROUNDS; value++) {
		runtime.launch(lane->stream, lane->cell, value, SHORT_NS);
		raw_sleep(RAW_MS);
	}
	graph = runtime.capture_end(lane->stream);
	lane_check(lane);
	lane_check(other);

	for (int i = 0; i < 2; i++) {
		runtime.replay(lane->stream, graph);
		for (uint32_t value = 1; value <= ROUNDS; value++)
			lane->expected = fold(lane->expected, value);
		lane_launch(lane, 1, 0);
		lane_check(lane);
	}
}

const struct test_case result_cases[] = {
	{ "order", order, .with_all_shims = true },
	{ "order_in_two_streams", order_in_two_streams },
	{ "order_in_two_threads", order_in_two_threads },
	{ "order_of_copies", order_of_copies, COPIES },
	{ "refused_launches", refused_launches, REFUSALS },
	{ "work_outlives_its_stream", work_outlives_its_stream },
	{ "streams_come_and_go", streams_come_and_go },
	{ "event_ends_with_its_work", event_ends_with_its_work, EVENTS },
	{ "streams_wait_on_one_another", streams_wait_on_one_another, WAITS },
	{ "stream_waits_for_the_host", stream_waits_for_the_host, HOST_WAITS },
	{ "default_stream_takes_turns", default_stream_takes_turns,
	  BLOCKING_STREAMS },
	{ "order_on_each_device", order_on_each_device, DEVICES },
	{ "order_of_kernel_objects", order_of_kernel_objects, KERNELS },
	{ "forks_with_work_in_flight", forks_with_work_in_flight },
	{ "capture_and_replay", capture_and_replay, CAPTURE },
	{},
};
