// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * scene KEY NAME [ROUNDS]: a process called NAME holds the device KEY, and its
 * child "urgent" preempts it once. Prints the PID and the queue of both.
 * With ROUNDS, the parent first goes from idle to busy and back that often.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/testbed/raw/client.h"

/* Each state lasts at least this long. */
#define PAUSE_NS (5 * RAW_MS)

static struct raw_client client;
static struct raw_queue queue;

static void expect(bool good, const char *what)
{
	if (!good)
		errx(1, "cannot %s", what);
}

static void enter(const char *key, const char *name, int priority)
{
	expect(!prctl(PR_SET_NAME, name) && !raw_open(&client), "open");
	expect(!raw_create(&client, &queue, key, priority), "make a queue");
	printf("%d %u ", getpid(), queue.id);
	fflush(stdout);
}

static void preempt(const char *key, __u32 victim)
{
	enter(key, "urgent", 0);
	expect(raw_submit(&queue) & XSCHED_GRANT_RUN, "preempt");
	expect(raw_await_state(&client, victim, XSCHED_STATE_WAITING),
	       "see it drain");
	raw_sleep(PAUSE_NS);
	expect(raw_complete(&queue) >= 0 && !raw_destroy(&queue), "finish");
	exit(0);
}

int main(int argc, char **argv)
{
	int status;

	if (argc < 3)
		errx(2, "expected KEY and NAME");
	enter(argv[1], argv[2], -1);
	/* Neither timer may add events of its own. */
	expect(!raw_attr_set(argv[1], "stall_ms", 600000), "set a knob");
	expect(!raw_attr_set(argv[1], "grace_us", 0), "set a knob");
	for (long n = argc > 3 ? strtol(argv[3], NULL, 10) : 0; n > 0; n--)
		expect(raw_submit(&queue) >= 0 && raw_complete(&queue) >= 0,
		       "ring");

	expect(raw_submit(&queue) >= 0 && raw_launch(&queue), "start");
	raw_sleep(PAUSE_NS);
	if (!fork())
		preempt(argv[1], queue.id);
	expect(raw_await_state(&client, queue.id, XSCHED_STATE_DRAINING),
	       "lose the grant");
	raw_sleep(PAUSE_NS);
	raw_land(&queue);
	expect(raw_ring(&queue) >= 0, "drain");
	expect(wait(&status) > 0 && !status, "wait");
	raw_sleep(PAUSE_NS);
	expect(raw_complete(&queue) >= 0 && !raw_destroy(&queue), "finish");
	putchar('\n');
	return 0;
}
