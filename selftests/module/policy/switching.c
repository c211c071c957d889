// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Changing the policy under load: no queue is lost or stuck.
 */
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>

#include "tenant.h"

#define NR_POLICIES ARRAY_SIZE(policies)

/* Finding the file anew each time would be most of the work. */
static void switch_to(struct __test_metadata *_metadata, size_t policy)
{
	const char *name = policies[policy];
	static int fd = -1;
	char path[PATH_MAX];

	if (fd < 0) {
		snprintf(path, sizeof(path), RAW_CLASS "/xpu%d/policy",
			 raw_device(KEY));
		fd = open(path, O_WRONLY | O_CLOEXEC);
	}
	ASSERT_LT(0, pwrite(fd, name, strlen(name), 0));
}

/* The floor sees to it that all get turns, whatever the policy. */
static void start_load(struct __test_metadata *_metadata)
{
	ASSERT_EQ(0, raw_attr_set(KEY, "grace_us", 200));
	ASSERT_EQ(0, raw_attr_set(KEY, "floor_percent", 50));
	ASSERT_EQ(0, raw_attr_set(KEY, "timeslice_us", 2000));
	START(.bursts = true, .more_queues = 2);
	START(.bursts = true, .uid = ALICE, .hints = HINT(CAP, 40));
	START(.bursts = true, .uid = BOB, .hints = HINT(SHARE, 30));
	START(.bursts = true, .hints = HINT(DEADLINE, 5000));
}

static void check_load(struct __test_metadata *_metadata,
		       const struct raw_client *c, const char *policy)
{
	char name[16];

	ASSERT_LT(0, raw_attr_read(KEY, "policy", name, sizeof(name)));
	ASSERT_STREQ(policy, name);
	for (struct tenant *t = tenants; t < tenants + nr_tenants; t++) {
		ASSERT_EQ(t->more_queues + 1,
			  raw_queues_of(c, t->pid, NULL, 0));
		for (int i = 0; i <= t->more_queues; i++) {
			__u64 before = t->commands[i];

			/* The first may have begun under the last policy. */
			ASSERT_TRUE(raw_eventually(t->commands[i] >
						   before + 1));
		}
	}
}

TEST_F(xsched, from_each_to_each_through_sysfs)
{
	start_load(_metadata);
	for (size_t to = 0; to < NR_POLICIES; to++) {
		for (size_t from = 0; from < NR_POLICIES; from++) {
			switch_to(_metadata, from);
			raw_sleep(COMMAND_NS);
			switch_to(_metadata, to);
			raw_sleep(COMMAND_NS);
		}
		check_load(_metadata, &self->client, policies[to]);
	}
}

TEST_F(xsched, through_the_command)
{
	char path[PATH_MAX];
	char *argv[4] = { path, "policy" };
	pid_t pid;

	snprintf(path, sizeof(path), "%s/bin/xsched", getenv("O") ?: "build");
	start_load(_metadata);
	for (size_t i = 2; i < NR_POLICIES; i += 3) {
		argv[2] = (char *)policies[i];
		ASSERT_EQ(0,
			  posix_spawn(&pid, path, NULL, NULL, argv, environ));
		reap(_metadata, pid, 0);
		check_load(_metadata, &self->client, policies[i]);
	}
}

/* With no floor and no watchdog to rescue a queue that the switch forgot. */
TEST_F(xsched, a_draining_and_a_waiting_queue_survive)
{
	struct raw_queue *low = &self->low, *high = &self->high;

	for (size_t i = 0; i < NR_POLICIES * NR_POLICIES; i++) {
		struct raw_queue *first;

		switch_to(_metadata, i / NR_POLICIES);
		SUBMIT(low);
		ASSERT_TRUE(raw_launch(low));
		SUBMIT(high);
		switch_to(_metadata, i % NR_POLICIES);
		raw_land(low);
		ASSERT_LE(0, raw_ring(low));

		ASSERT_TRUE(raw_eventually(RUNS(low) || RUNS(high)));
		first = RUNS(high) ? high : low;
		COMPLETE(first);
		await_flags(_metadata, first == low ? high : low, RUN);
		COMPLETE(first == low ? high : low);
		ASSERT_EQ(XSCHED_STATE_IDLE, STATE(low));
		ASSERT_EQ(XSCHED_STATE_IDLE, STATE(high));
	}
}

TEST_HARNESS_MAIN
