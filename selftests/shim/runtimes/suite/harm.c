// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * While nothing more urgent has work, a program behaves as with no scheduler:
 * it runs ahead of the device, and its streams do not get in each other's way.
 */
#include "suite.h"

#define AHEAD 100
#define ROUNDS 4
#define CAPTURES 20

static struct lane *first, *second;

static void run_ahead(struct lane *lane)
{
	lane_launch(lane, AHEAD, SHORT_NS);
	poke(lane->submitted, true);
}

static void check_runs_ahead(struct lane *lane)
{
	lane_start(lane, run_ahead);
	CHECK(soon(peek(lane->submitted)));
	CHECK(!peek(lane->done));
}

static void runs_ahead_of_the_device(void)
{
	struct lane *lane = lane_new();
	struct vaccel_stream *plug;

	lane_teach(lane, SHORT_NS);
	plug = plug_in(0);
	check_runs_ahead(lane);
	vaccel_stream_destroy(plug);
	lane_join(lane);
}

static struct lane spread[RUNTIME_DEVICES];

static void feed_each_device(struct lane *lane)
{
	for (int i = RUNTIME_DEVICES; i--;) {
		runtime.use_device(i);
		lane_launch(&spread[i], AHEAD, SHORT_NS);
	}
	poke(lane->submitted, true);
}

static void one_thread_feeds_four_devices(void)
{
	struct vaccel_stream *plugs[RUNTIME_DEVICES];
	struct lane *feeder = lane_new();

	for (int i = RUNTIME_DEVICES; i--;) {
		runtime.use_device(i);
		spread[i] = (struct lane){ runtime.stream_create(), .cell = 1 };
		spread[i].expected = runtime.read(spread[i].stream, 1);
		lane_teach(&spread[i], SHORT_NS);
		plugs[i] = plug_in(i);
	}
	lane_start(feeder, feed_each_device);
	CHECK(soon(peek(feeder->submitted)));
	for (int i = RUNTIME_DEVICES; i--;) {
		runtime.use_device(i);
		vaccel_stream_destroy(plugs[i]);
		lane_check(&spread[i]);
		lane_destroy(&spread[i]);
	}
	lane_join(feeder);
}

/* A thread that is held here may be the one that would end the wait. */
static void runs_ahead_of_its_own_wait(void)
{
	struct lane *lane = lane_new();

	for (int i = 0; i < 2; i++) {
		void *wait = runtime.host_wait(lane->stream);

		check_runs_ahead(lane);
		runtime.host_signal(wait);
		lane_join(lane);
	}
}

static void runs_ahead_of_its_own_wait_beside_a_rival(void)
{
	struct rival rival = rival_start(runtime.key, 10);

	runs_ahead_of_its_own_wait();
	rival_end(&rival);
}

static void one_launch(struct lane *lane)
{
	lane_launch(lane, 1, SHORT_NS);
}

/*
 * An urgent consumer submits its kernel early, behind a wait for its input. The
 * producer of that input is less urgent, and needs the device.
 */
static void waiting_for_the_host_leaves_the_device_free(void)
{
	struct lane *consumer = lane_new();
	struct peer *producer = peer_start();

	set_hint(consumer->queue, XSCHED_HINT_PRIORITY, 10);
	for (int i = 0; i < ROUNDS; i++) {
		void *wait = runtime.host_wait(consumer->stream);
		unsigned int tasks;

		lane_start(consumer, one_launch);
		raw_sleep(QUIET_NS);
		EVENTUALLY(raw_state(&observer, consumer->queue) ==
			   XSCHED_STATE_IDLE);
		tasks = peek(producer->tasks);
		EVENTUALLY(peek(producer->tasks) > tasks + 1);
		CHECK(!peek(consumer->done));
		runtime.host_signal(wait);
		lane_join(consumer);
	}
	set_hint(consumer->queue, XSCHED_HINT_PRIORITY, 0);
}

static void alternate(struct lane *lane)
{
	void *blocking = lane->stream;

	for (int i = 0; i < 40; i++) {
		lane->stream = i % 2 ? blocking : NULL;
		lane_launch(lane, 1, LONG_NS);
	}
}

static void alternate_and_join(void)
{
	lane_start(first, alternate);
	CHECK(soon(peek(first->done)));
	lane_join(first);
}

static void default_and_blocking_streams_alternate(void)
{
	struct rival rival = rival_start(runtime.key, 10);

	first = lane_new();
	lane_destroy(first);
	first->stream = runtime.blocking_stream_create();
	undisturbed_under_each_policy(runtime.key, alternate_and_join);
	rival_end(&rival);
}

static void long_work(struct lane *lane)
{
	lane_launch(lane, 10, LONG_NS);
}

static void work_in_two_threads(void)
{
	lane_start(first, long_work);
	lane_start(second, long_work);
	lane_join(first);
	lane_join(second);
}

static void own_streams_do_not_preempt_each_other(void)
{
	first = lane_new();
	second = lane_new();
	undisturbed_under_each_policy(runtime.key, work_in_two_threads);
}

/* As PyTorch does, it launches on the stream just before each capture. */
static void captures_follow_launches(void)
{
	struct rival rival = rival_start(runtime.key, 10);
	struct lane *lane = lane_new();

	for (int i = 0; i < CAPTURES; i++) {
		lane_launch(lane, 2, i % 2 ? LONG_NS : 0);
		runtime.capture_begin(lane->stream);
		for (int j = 0; j < 10; j++) {
			runtime.launch(lane->stream, lane->cell, 1, SHORT_NS);
			raw_sleep(RAW_MS);
		}
		runtime.capture_end(lane->stream);
		lane_check(lane);
	}
	rival_end(&rival);
}

const struct test_case harm_cases[] = {
	{ "runs_ahead_of_the_device", runs_ahead_of_the_device,
	  MODULE | STAND_IN | KERNELS },
	{ "one_thread_feeds_four_devices", one_thread_feeds_four_devices,
	  MODULE | STAND_IN | KERNELS | DEVICES },
	{ "runs_ahead_of_its_own_wait", runs_ahead_of_its_own_wait,
	  HOST_WAITS },
	{ "runs_ahead_of_its_own_wait_beside_a_rival",
	  runs_ahead_of_its_own_wait_beside_a_rival, MODULE | HOST_WAITS },
	{ "waiting_for_the_host_leaves_the_device_free",
	  waiting_for_the_host_leaves_the_device_free, MODULE | HOST_WAITS },
	{ "default_and_blocking_streams_alternate",
	  default_and_blocking_streams_alternate, MODULE | BLOCKING_STREAMS },
	{ "own_streams_do_not_preempt_each_other",
	  own_streams_do_not_preempt_each_other, MODULE | QUEUES },
	{ "captures_follow_launches", captures_follow_launches,
	  MODULE | CAPTURE },
	{},
};
