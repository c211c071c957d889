// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The XQueue API beside libxsched.h and the environment, which set hints too.
 */
#include <pthread.h>

#include "lib/include/xsched/libxsched.h"
#include "xqueue.h"

/* Long enough for a kernel that nothing holds to run. */
#define HELD_NS (200 * RAW_MS)

/* One launch, and a thread that waits for it. */
struct watched {
	void *event;
	pthread_t thread;
	atomic_bool done;
};

static void *watch(void *data)
{
	struct watched *w = data;

	runtime.event_sync(w->event);
	w->done = true;
	return NULL;
}

static void launch_watched(struct lane *lane, struct watched *w)
{
	lane_launch(lane);
	*w = (struct watched){ .event = runtime.record(lane->stream) };
	MUST(pthread_create(&w->thread, NULL, watch, w));
}

static void must_end(struct watched *w)
{
	CHECK(raw_eventually(w->done));
	MUST(pthread_join(w->thread, NULL));
	runtime.event_destroy(w->event);
}

static void set_own_priority(struct lane *lane, int priority)
{
	MUST(xsched_set_hint(lane->stream, XSCHED_HINT_PRIORITY, priority));
}

/* What one API has suspended, the other knows of and can resume. */
static void both_apis(void)
{
	struct lane lane;

	lane_start(&lane);
	lane_name(&lane, 0);
	MUST(XQueueSuspend(lane.xq, 0));
	submit_launch(&lane);
	MUST(xsched_resume(lane.stream));
	CHECK(raw_eventually(lane.launches == 1));
	MUST(XQueueWaitAll(lane.xq));

	MUST(xsched_suspend(lane.stream));
	submit_launch(&lane);
	MUST(XQueueSuspend(lane.xq, kQueueSuspendFlagWaitAll));
	MUST_EQ(lane.launches, 1);
	MUST(XQueueResume(lane.xq, 0));
	MUST(XQueueWaitAll(lane.xq));
	MUST_EQ(lane.launches, 2);
	lane_end(&lane);
}

/* An XQueue takes back only its own hints, whether they came first or last. */
static void own_hints_stay(void)
{
	struct watched w;
	struct lane lane;

	lane_start(&lane);
	launch_watched(&lane, &w);
	must_end(&w);
	for (int own_first = 0; own_first < 2; own_first++) {
		if (own_first)
			set_own_priority(&lane, XSCHED_PRIORITY_NEVER);
		lane_name(&lane, 0);
		MUST(XHintPriority(lane.xq, 3));
		if (!own_first)
			set_own_priority(&lane, XSCHED_PRIORITY_NEVER);
		lane_unname(&lane);

		launch_watched(&lane, &w);
		raw_sleep(HELD_NS);
		CHECK(!w.done);
		set_own_priority(&lane, 0);
		must_end(&w);
	}
	lane_end(&lane);
}

static int64_t scheduled_priority(const struct raw_client *client)
{
	struct xsched_info info;

	MUST_EQ(raw_queues_of(client, getpid(), &info, 1), 1);
	return info.hints.value[XSCHED_HINT_PRIORITY];
}

/* An XQueue's priority holds only between two spells of @usual. */
static void interrupt_priority(const struct raw_client *client, int usual)
{
	struct watched w;
	struct lane lane;

	lane_start(&lane);
	launch_watched(&lane, &w);
	must_end(&w);
	MUST_EQ(scheduled_priority(client), usual);
	lane_name(&lane, 0);
	MUST(XHintPriority(lane.xq, 3));
	MUST_EQ(scheduled_priority(client), 3);
	lane_unname(&lane);
	MUST_EQ(scheduled_priority(client), usual);
	lane_end(&lane);
}

static void hints_end(void)
{
	struct raw_client client;

	MUST(raw_open(&client));
	interrupt_priority(&client, 0);
}

/* For a program in a cgroup of priority 7. Only the scheduler knows of that. */
static void outside_hints_return(void)
{
	struct raw_client client;

	MUST(raw_open(&client));
	interrupt_priority(&client, 7);
	MUST(raw_set(&client, XSCHED_SET_PID, getpid(), XSCHED_HINT_PRIORITY,
		     8));
	interrupt_priority(&client, 8);
}

/* For a program that is started suspended. */
static void stays_resumed(void)
{
	struct watched w;
	struct lane lane;

	lane_start(&lane);
	lane_name(&lane, 0);
	lane_unname(&lane);
	launch_watched(&lane, &w);
	must_end(&w);
	lane_end(&lane);
}

/* With no handle, the program could never raise the priority again. */
static void released_at_priority_never(void)
{
	struct watched w;
	struct lane lane;

	lane_start(&lane);
	launch_watched(&lane, &w);
	must_end(&w);
	set_own_priority(&lane, XSCHED_PRIORITY_NEVER);
	launch_watched(&lane, &w);
	runtime.stream_destroy(lane.stream);
	must_end(&w);
}

const struct test_case both_cases[] = {
	{ "both_apis", both_apis },
	{ "own_hints_stay", own_hints_stay },
	{ "outside_hints_return", outside_hints_return },
	{ "hints_end", hints_end },
	{ "stays_resumed", stays_resumed },
	{ "released_at_priority_never", released_at_priority_never },
	{}
};
