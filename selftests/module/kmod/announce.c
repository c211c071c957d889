// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * XSCHED_IOC_ANNOUNCE: whom it restrains, and for how long.
 */
#include <fcntl.h>

#include "peer.h"

#define DEPTH __atomic_load_n(&self->low.grant->depth, __ATOMIC_RELAXED)
/* Several of the module's looks at its announcements. */
#define A_WHILE (350 * RAW_MS)

/* Leaves one queue on the device, granted and unrestrained. */
static void hold_alone(struct __test_metadata *_metadata,
		       FIXTURE_DATA(xsched) * self)
{
	ASSERT_EQ(0, raw_destroy(&self->high));
	SUBMIT(&self->low);
	ASSERT_TRUE(raw_eventually(!DEPTH));
}

/* Starts a process that announces, and then becomes another program. */
static struct peer announcer(struct __test_metadata *_metadata,
			     struct identity who, int priority)
{
	struct peer peer = {};
	struct raw_client c;
	int fds[2];
	char byte;

	ASSERT_EQ(0, pipe2(fds, O_CLOEXEC));
	peer.pid = fork_as(_metadata, who);
	if (!peer.pid) {
		ASSERT_EQ(0, raw_open(&c));
		ASSERT_EQ(0, raw_announce(&c, priority));
		raw_close(&c);
		ASSERT_EQ(0, execlp("sleep", "sleep", "600", NULL));
	}
	close(fds[1]);
	ASSERT_EQ(0, read(fds[0], &byte, 1));
	close(fds[0]);
	return peer;
}

TEST_F(xsched, priority_must_be_in_range)
{
	hold_alone(_metadata, self);
	EXPECT_EQ(-ERANGE, raw_announce(&self->client, 256));
	EXPECT_EQ(-ERANGE, raw_announce(&self->client, -257));
	EXPECT_EQ(0, DEPTH);
}

TEST_F(xsched, repeat_replaces_it_and_a_queue_ends_it)
{
	struct raw_queue q;

	hold_alone(_metadata, self);
	ASSERT_EQ(0, raw_announce(&self->client, 1));
	EXPECT_EQ(1, DEPTH);
	ASSERT_EQ(0, raw_announce(&self->client, 0));
	EXPECT_EQ(0, DEPTH);
	ASSERT_EQ(0, raw_announce(&self->client, 255));
	EXPECT_EQ(1, DEPTH);
	ASSERT_EQ(0, raw_create(&self->client, &q, OTHER_KEY, 255));
	EXPECT_EQ(0, DEPTH);
}

TEST_F(xsched, so_does_the_queue_of_a_child)
{
	struct raw_client c;
	struct raw_queue q;
	pid_t child;

	hold_alone(_metadata, self);
	ASSERT_EQ(0, raw_announce(&self->client, 1));
	child = fork_as(_metadata, USER(0));
	if (!child)
		_exit(raw_open(&c) || raw_create(&c, &q, OTHER_KEY, 0));
	reap(_metadata, child, 0);
	EXPECT_EQ(0, DEPTH);
}

TEST_F(xsched, survives_close_and_exec_but_not_exit)
{
	struct peer peer;

	hold_alone(_metadata, self);
	peer = announcer(_metadata, USER(0), 1);
	raw_sleep(A_WHILE);
	EXPECT_EQ(1, DEPTH);

	/* Nobody has waited for it yet. */
	ASSERT_EQ(0, kill(peer.pid, SIGKILL));
	EXPECT_TRUE(raw_eventually(!DEPTH));
	reap(_metadata, peer.pid, SIGKILL);
}

TEST_F(xsched, ceiling_binds_as_for_a_queue)
{
	hold_alone(_metadata, self);
	announcer(_metadata, USER(ALICE), 5);
	EXPECT_EQ(0, DEPTH);
	ASSERT_EQ(0, raw_param_set("user_priority_max", 1));
	EXPECT_TRUE(raw_eventually(DEPTH));
	ASSERT_EQ(0, raw_param_set("user_priority_max", 0));
	EXPECT_TRUE(raw_eventually(!DEPTH));
	announcer(_metadata, NICE_USER(BOB), 5);
	EXPECT_EQ(1, DEPTH);
}

TEST_F(xsched, only_another_process_counts_under_shares)
{
	hold_alone(_metadata, self);
	ASSERT_EQ(0, raw_attr_write(KEY, "policy", "fair"));
	/* Those of the last case end a little after their processes. */
	ASSERT_TRUE(raw_eventually(!DEPTH));
	ASSERT_EQ(0, raw_announce(&self->client, 0));
	EXPECT_EQ(0, DEPTH);
	announcer(_metadata, USER(ALICE), -5);
	EXPECT_EQ(1, DEPTH);
}

TEST_F(xsched, counts_as_an_open_file)
{
	const struct identity carol = USER(BOB + 1);
	struct raw_client c;

	ASSERT_EQ(0, raw_param_set("user_max_clients", 2));
	announcer(_metadata, carol, 0);
	if (acting_as(_metadata, carol, &c)) {
		EXPECT_EQ(-EDQUOT, raw_announce(&c, 0));
		_exit(0);
	}
}

TEST_HARNESS_MAIN
