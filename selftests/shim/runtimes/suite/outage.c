// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A program outlives its server, and is scheduled again by the next.
 */
#include <signal.h>
#include <sys/wait.h>

#include "suite.h"

#define COMMANDS 20

static void work(struct lane *lane)
{
	lane_launch(lane, COMMANDS, SHORT_NS);
}

static void start_held(struct lane *lane, struct raw_queue *blocker)
{
	MUST(raw_create(&observer, blocker, runtime.key, 10));
	CHECK(raw_submit(blocker) >= 0);
	EVENTUALLY(raw_flags(blocker) & XSCHED_GRANT_RUN);
	lane_start(lane, work);
	CHECK(raw_await_state(&observer, lane->queue, XSCHED_STATE_WAITING));
	raw_sleep(QUIET_NS);
	CHECK(!peek(lane->done));
}

static void outlive(int signal)
{
	struct lane *lane = lane_new();
	struct raw_queue blocker;
	pid_t lost = server;

	start_held(lane, &blocker);
	MUST(kill(lost, signal));
	lane_join(lane);

	rig_start_server();
	/* One that was only stopped sees its successor, and leaves. */
	MUST(kill(lost, SIGCONT));
	MUST_EQ(waitpid(lost, NULL, 0), lost);

	/* The program comes back by itself, although it is idle. */
	EVENTUALLY(raw_queues_of(&observer, getpid(), NULL, 0) > 0);
	lane_task(lane, 0);
	lane->queue = newest_queue();
	start_held(lane, &blocker);
	MUST(raw_destroy(&blocker));
	lane_join(lane);
}

static void killed_server(void)
{
	outlive(SIGKILL);
}

static void stopped_server(void)
{
	outlive(SIGSTOP);
}

const struct test_case outage_cases[] = {
	{ "killed_server", killed_server, SERVER },
	{ "stopped_server", stopped_server, SERVER },
	{},
};
