// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * How much of a program's work an urgent rival has to wait for. The device is
 * plugged while the program submits all that it may. Then the rival arrives,
 * the plug goes, and the device's record shows how many commands still ran.
 */
#include <stdlib.h>

#include "suite.h"

/* Far above preempt_us, so the promise is "two commands". */
#define KERNEL_NS (5 * RAW_MS)
#define BACKLOG 100
#define THREADS 64
#define STREAMS 4
#define TINY_KERNELS 600
/* The most that a wrong estimate may cost, and that runs ahead of a rival. */
#define BATCH_COMMANDS 16
#define HORIZON_NS (400 * RAW_MS)

static struct vaccel_stream *plug;
static struct rival rival;

static void backlog(struct lane *lane)
{
	lane_launch(lane, BACKLOG, KERNEL_NS);
}

static bool holds_nothing(void)
{
	struct xsched_info infos[4 * STREAMS];
	int count = raw_queues_of(&observer, getpid(), infos, 4 * STREAMS);

	CHECK(count <= 4 * STREAMS);
	while (count--)
		if (infos[count].state != XSCHED_STATE_IDLE &&
		    infos[count].state != XSCHED_STATE_WAITING)
			return false;
	return true;
}

/* Ends the rival, which lets the rest of the work run. */
static void check_rival_waits_for(long most)
{
	struct vaccel_record *records;
	uint64_t mark = vaccel_record_mark();
	long count;

	EVENTUALLY(!holds_nothing());
	raw_sleep(2 * QUIET_NS);
	rival_set_busy(&rival, true);
	raw_sleep(2 * QUIET_NS);
	vaccel_stream_destroy(plug);
	EVENTUALLY(holds_nothing());
	raw_sleep(QUIET_NS);

	/* The plug is in the record too. */
	count = vaccel_record_read(mark, &records) - 1;
	free(records);
	dprintf(STDOUT_FILENO, "# %ld commands, of at most %ld\n", count, most);
	CHECK(count >= 1 && count <= most);
	rival_end(&rival);
}

static struct lane *begin(void)
{
	rival = rival_start(runtime.key, 10);
	return lane_new();
}

static void check_backlog(struct lane *lane, long most)
{
	plug = plug_in(0);
	lane_start(lane, backlog);
	check_rival_waits_for(most);
	lane_join(lane);
}

/* All fold the same value, so their order does not show. */
static void *launch_twice(void *data)
{
	const struct lane *lane = data;

	for (int i = 0; i < 2; i++)
		runtime.launch_kernel(lane->stream, lane->kernel, lane->cell, 1,
				      KERNEL_NS);
	return NULL;
}

static void many_threads_on_one_stream(void)
{
	struct lane *lane = begin();
	pthread_t threads[THREADS];

	lane_teach(lane, KERNEL_NS);
	plug = plug_in(0);
	for (int i = 0; i < THREADS; i++)
		MUST(pthread_create(&threads[i], NULL, launch_twice, lane));
	check_rival_waits_for(2);
	for (int i = 0; i < THREADS; i++) {
		MUST(pthread_join(threads[i], NULL));
		lane->expected = fold(fold(lane->expected, 1), 1);
	}
	lane_check(lane);
}

static void many_streams(void)
{
	struct lane *lanes[STREAMS] = { begin() };

	for (int i = 0; i < STREAMS; i++) {
		lanes[i] = lanes[i] ?: lane_new();
		lane_teach(lanes[i], KERNEL_NS);
	}
	plug = plug_in(0);
	for (int i = 0; i < STREAMS; i++)
		lane_start(lanes[i], backlog);
	check_rival_waits_for(STREAMS);
	for (int i = 0; i < STREAMS; i++)
		lane_join(lanes[i]);
}

static void stream_that_waits_for_another(void)
{
	struct lane *source = begin(), *waiter = lane_new();
	void *event;

	lane_teach(waiter, KERNEL_NS);
	plug = plug_in(0);
	lane_launch(source, 1, KERNEL_NS);
	event = runtime.record(source->stream);
	runtime.wait(waiter->stream, event);
	lane_start(waiter, backlog);
	check_rival_waits_for(2);
	lane_join(waiter);
	lane_check(source);
	runtime.event_destroy(event);
}

/* The first seems to take seconds, which is no reason to launch more. */
static void kernel_that_was_never_timed(void)
{
	struct lane *lane = begin();

	lane->kernel = fresh_kernel();
	plug = plug_in(0);
	lane_start(lane, backlog);
	raw_sleep(2000 * RAW_MS);
	check_rival_waits_for(2);
	lane_join(lane);
}

static void new_kernel_among_many_tiny_ones(void)
{
	struct lane *lane = begin();

	for (int i = 0; i < 2 * TINY_KERNELS; i++) {
		lane->kernel = RUNTIME_KERNELS - 1 - i % TINY_KERNELS;
		lane_launch(lane, 1, 2000);
	}
	lane_check(lane);
	lane->kernel = fresh_kernel();
	check_backlog(lane, 2);
}

static void kernel_that_has_become_long(void)
{
	struct lane *lane = begin();

	lane_teach(lane, 2000);
	check_backlog(lane, BATCH_COMMANDS);
}

static void deep_backlog(struct lane *lane)
{
	lane_launch(lane, 4 * HORIZON_NS / (10 * KERNEL_NS), 10 * KERNEL_NS);
}

/* An estimate may be a little short, so half as much again is allowed. */
static void backlog_from_before_the_rival_started(void)
{
	struct lane *lane = lane_new();

	lane_teach(lane, 10 * KERNEL_NS);
	plug = plug_in(0);
	lane_start(lane, deep_backlog);
	raw_sleep(2 * QUIET_NS);
	rival = rival_start(runtime.key, 10);
	check_rival_waits_for(3 * HORIZON_NS / (10 * KERNEL_NS) / 2);
	lane_join(lane);
}

#define BOUND(name, needs)                                         \
	{                                                          \
#name, name, MODULE | STAND_IN | KERNELS | (needs) \
	}

const struct test_case bound_cases[] = {
	BOUND(many_threads_on_one_stream, 0),
	BOUND(many_streams, 0),
	BOUND(stream_that_waits_for_another, WAITS),
	BOUND(kernel_that_was_never_timed, 0),
	BOUND(new_kernel_among_many_tiny_ones, 0),
	BOUND(kernel_that_has_become_long, 0),
	BOUND(backlog_from_before_the_rival_started, 0),
	{},
};
