// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The priority of a cgroup, for queues and announcements that bring none.
 */
#include "cgroup.h"

#define EFFECTIVE(q) INFO(q).effective_priority
#define DEPTH __atomic_load_n(&self->low.grant->depth, __ATOMIC_RELAXED)

#define SET_PRIORITY(g, n) CHANGE(g, PRIORITY, .priority = (n))

/* An ordinary user's process in a cgroup, with one busy queue. */
#define TENANT(g, ...) \
	START(.cgroup_procs = (g).procs, .uid = ALICE, __VA_ARGS__)

TEST_F(xsched, holds_for_those_below_it_that_bring_none)
{
	struct cgroup a = CGROUP("a"), x = CGROUP("a/x");
	struct tenant *early = TENANT(x), *late;

	SUBMIT(&self->high);
	SET_PRIORITY(a, 20);
	EXPECT_EQ(20, SETTINGS(x).priority);
	EXPECT_EQ(0, SETTINGS(x).ceiling);
	EXPECT_EQ(20, EFFECTIVE(early));
	EXPECT_FALSE(RUNS(&self->high));
	late = TENANT(a);
	EXPECT_EQ(20, EFFECTIVE(late));

	SET_PRIORITY(x, -3);
	EXPECT_EQ(-3, EFFECTIVE(early));
	EXPECT_EQ(20, EFFECTIVE(late));
	CHANGE(a, RESET);
	EXPECT_EQ(0, EFFECTIVE(late));
	EXPECT_TRUE(RUNS(&self->high));
}

TEST_F(xsched, the_ceiling_bounds_those_that_bring_one)
{
	struct cgroup a = CGROUP("a");
	struct tenant *none = TENANT(a);
	struct tenant *zero = TENANT(a, .hints = HINT(PRIORITY, 0));
	struct tenant *same = TENANT(a, .hints = HINT(PRIORITY, 20));

	SET_PRIORITY(a, 20);
	CHANGE(a, CEILING, .ceiling = 5);
	EXPECT_EQ(20, EFFECTIVE(none));
	EXPECT_EQ(0, EFFECTIVE(zero));
	EXPECT_EQ(5, EFFECTIVE(same));

	SET_PROCESS(none, PRIORITY, -1);
	SET_PRIORITY(a, 30);
	EXPECT_EQ(-1, EFFECTIVE(none));
}

TEST_F(xsched, a_ceiling_further_down_lowers_it)
{
	struct cgroup a = CGROUP("a"), x = CGROUP("a/x");
	struct tenant *t = TENANT(x);

	SET_PRIORITY(a, 20);
	CHANGE(x, CEILING, .ceiling = -5);
	EXPECT_EQ(-5, EFFECTIVE(t));
	CHANGE(x, CEILING, .ceiling = 50);
	EXPECT_EQ(20, EFFECTIVE(t));
}

TEST_F(xsched, the_lowest_pauses_a_cgroup)
{
	struct cgroup a = CGROUP("a");
	struct tenant *t = TENANT(a);

	SET_PRIORITY(a, XSCHED_PRIORITY_NEVER);
	EXPECT_TRUE(raw_await_state(&self->client, t->id,
				    XSCHED_STATE_WAITING));
	CHANGE(a, RESET);
	EXPECT_EQ(XSCHED_STATE_GRANTED, STATE(t));
}

TEST_F(xsched, follows_a_move_and_can_be_lent)
{
	struct cgroup a = CGROUP("a");
	struct raw_queue *q = &self->low, plain;

	SET_PRIORITY(a, 20);
	ASSERT_EQ(0, raw_create_hinted(&self->client, &plain, KEY, NULL));
	ASSERT_EQ(0, raw_file_write(a.procs, "0"));
	assume(_metadata, USER(ALICE));
	SUBMIT(&plain);
	EXPECT_EQ(20, EFFECTIVE(&plain));
	EXPECT_EQ(20, plain.grant->priority);

	ASSERT_EQ(0, SET(q, XSCHED_HINT_INHERITED, 20));
	EXPECT_EQ(20, EFFECTIVE(q));
	ASSERT_EQ(0, SET(q, XSCHED_HINT_INHERITED, 21));
	EXPECT_EQ(0, EFFECTIVE(q));
}

static int reset_priority(const struct raw_client *c, __u32 id)
{
	return raw_set(c, XSCHED_SET_RESET, id, XSCHED_HINT_PRIORITY, 0);
}

TEST_F(xsched, holds_again_after_a_reset)
{
	struct cgroup a = CGROUP("a");
	struct tenant *t = TENANT(a, .hints = HINT(PRIORITY, -3));

	SET_PRIORITY(a, 20);
	SUBMIT(&self->high);
	EXPECT_TRUE(RUNS(&self->high));
	ASSERT_EQ(0, reset_priority(&self->client, t->id));
	EXPECT_EQ(20, EFFECTIVE(t));
	EXPECT_FALSE(RUNS(&self->high));
	SET_PRIORITY(a, 30);
	EXPECT_EQ(30, EFFECTIVE(t));
}

/* The queue is exempt from the ceiling only if that value was. */
TEST_F(xsched, a_reset_goes_back_to_what_the_process_was_given)
{
	struct raw_queue *q = &self->low;

	ASSERT_EQ(0, raw_set(&self->client, XSCHED_SET_PID, getpid(),
			     XSCHED_HINT_PRIORITY, 9));
	assume(_metadata, USER(ALICE));
	SET_QUEUE(q, PRIORITY, 40);
	ASSERT_EQ(0, reset_priority(&self->client, q->id));
	EXPECT_EQ(9, EFFECTIVE(q));

	ASSERT_EQ(0, raw_set(&self->client, XSCHED_SET_PID, getpid(),
			     XSCHED_HINT_PRIORITY, 12));
	SET_QUEUE(q, PRIORITY, 40);
	ASSERT_EQ(0, reset_priority(&self->client, q->id));
	EXPECT_EQ(12, INFO(q).hints.value[XSCHED_HINT_PRIORITY]);
	EXPECT_EQ(0, EFFECTIVE(q));
}

static int announce(const struct raw_client *c, __u32 flags, int priority)
{
	struct xsched_announce arg = { sizeof(arg), flags, priority, 0 };

	return raw_ioctl(c, XSCHED_IOC_ANNOUNCE, &arg);
}

TEST_F(xsched, counts_for_announcements)
{
	struct cgroup a = CGROUP("a");
	struct raw_client c;
	pid_t child;

	ASSERT_EQ(0, raw_destroy(&self->high));
	SUBMIT(&self->low);
	ASSERT_TRUE(raw_eventually(!DEPTH));

	child = fork_as(_metadata, USER(0));
	if (!child) {
		ASSERT_EQ(0, raw_file_write(a.procs, "0"));
		assume(_metadata, USER(ALICE));
		ASSERT_EQ(0, raw_open(&c));
		ASSERT_EQ(-EINVAL, announce(&c, XSCHED_ANNOUNCE_ZERO, 1));
		_exit(announce(&c, 0, 0) || raise(SIGSTOP) ||
		      announce(&c, XSCHED_ANNOUNCE_ZERO, 0) || raise(SIGSTOP) ||
		      announce(&c, 0, 0) || raise(SIGSTOP) ||
		      announce(&c, 0, 9) || raise(SIGSTOP));
	}

	/* One that is there already. */
	ASSERT_EQ(child, waitpid(child, NULL, WUNTRACED));
	EXPECT_EQ(0, DEPTH);
	SET_PRIORITY(a, 5);
	EXPECT_TRUE(raw_eventually(DEPTH));

	/* It brings 0; then none; then one above its ceiling. */
	for (int i = 0; i < 3; i++) {
		ASSERT_EQ(0, kill(child, SIGCONT));
		ASSERT_EQ(child, waitpid(child, NULL, WUNTRACED));
		EXPECT_EQ(i == 1, DEPTH);
	}
}

TEST_HARNESS_MAIN
