// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The weights, caps and ceilings of cgroups.
 */
#include "cgroup.h"

#define IN(g) .cgroup_procs = (g).procs
#define EFFECTIVE(t) INFO(t).effective_priority

static void move(struct __test_metadata *_metadata, pid_t pid,
		 const struct cgroup *to)
{
	char text[16];

	snprintf(text, sizeof(text), "%d", pid);
	ASSERT_EQ(0, raw_file_write(to->procs, text));
}

TEST_F(xsched, fair_divides_level_by_level)
{
	struct cgroup a = CGROUP("a"), b = CGROUP("b");
	struct cgroup x = CGROUP("a/x"), y = CGROUP("a/y");

	USE_POLICY("fair");
	START(IN(x));
	START(IN(y));
	START(IN(b));
	SPLIT(25, 25, 50);
	CHANGE(a, WEIGHT, .weight = 400);
	CHANGE(x, WEIGHT, .weight = 300);
	SPLIT(60, 20, 20);
	CHANGE(a, RESET);
	SPLIT(37, 13, 50);
}

TEST_F(xsched, children_of_a_flat_cgroup_compete_as_its_parents)
{
	struct cgroup class = CGROUP("class"), x = CGROUP("class/x");
	struct cgroup b = CGROUP("b");

	USE_POLICY("fair");
	CHANGE(class, FLAT, .flat = 1);
	CHANGE(x, WEIGHT, .weight = 300);
	START(IN(x));
	START(IN(b));
	SPLIT(75, 25);
	CHANGE(class, FLAT, .flat = 0);
	ASSERT_EQ(0, SETTINGS(class).given);
	SPLIT(50, 50);
}

TEST_F(xsched, queues_forks_and_subgroups_gain_nothing)
{
	struct cgroup greedy = CGROUP("greedy"), modest = CGROUP("modest");
	struct cgroup sub = CGROUP("greedy/sub");

	USE_POLICY("fair");
	START(IN(modest));
	START(IN(greedy), .more_queues = 3);
	SPLIT(50, 50);
	START(IN(greedy));
	SPLIT(50, 25, 25);
	START(IN(sub));
	CHANGE(sub, WEIGHT, .weight = XSCHED_WEIGHT_MAX);
	SPLIT(50, 0, 0, 50);
}

TEST_F(xsched, forks_gain_nothing_against_a_user_in_the_same_cgroup)
{
	USE_POLICY("fair");
	START(.uid = ALICE);
	for (int i = 0; i < 3; i++)
		START(.uid = BOB);
	SPLIT(50, 17, 17, 17);
}

TEST_F(xsched, priority_comes_before_weight)
{
	struct cgroup heavy = CGROUP("heavy"), light = CGROUP("light");

	USE_POLICY("fair");
	CHANGE(light, WEIGHT, .weight = 1);
	START(IN(heavy));
	START(IN(light), .hints = HINT(PRIORITY, 1));
	SPLIT(0, 100);
}

TEST_F(xsched, a_process_takes_the_weight_of_its_new_cgroup)
{
	struct cgroup a = CGROUP("a"), b = CGROUP("b"), c = CGROUP("c");
	struct tenant *mover;

	USE_POLICY("fair");
	CHANGE(a, WEIGHT, .weight = 300);
	CHANGE(c, WEIGHT, .weight = 25);
	mover = START(IN(a));
	START(IN(b));
	SPLIT(75, 25);
	move(_metadata, mover->pid, &c);
	SPLIT(20, 80);
	ASSERT_EQ(0, rmdir(a.dir));
	move(_metadata, mover->pid, &b);
	SPLIT(50, 50);
}

TEST_F(xsched, a_cap_covers_descendants_under_any_policy)
{
	struct cgroup a = CGROUP("a"), x = CGROUP("a/x"), b = CGROUP("b");
	struct tenant *inner;

	CHANGE(a, CAP, .cap = 40);
	inner = START(IN(x));
	USAGE(40);
	USE_POLICY("fair");
	START(IN(a));
	USAGE(20, 20);
	CHANGE(x, CAP, .cap = 5);
	USAGE(5, 35);
	CHANGE(a, CAP, .cap = 10);
	move(_metadata, inner->pid, &b);
	USAGE(90, 10);
}

TEST_F(xsched, a_higher_ceiling_is_inherited)
{
	struct cgroup a = CGROUP("a"), x = CGROUP("a/x");
	struct tenant *alice;

	alice = START(IN(x), .uid = ALICE, .hints = HINT(PRIORITY, 20));
	SUBMIT(&self->high);
	ASSERT_EQ(0, EFFECTIVE(alice));
	ASSERT_TRUE(RUNS(&self->high));

	CHANGE(a, CEILING, .ceiling = 15);
	ASSERT_EQ(15, SETTINGS(x).ceiling);
	ASSERT_EQ(0, SETTINGS(x).given);
	ASSERT_EQ(15, EFFECTIVE(alice));
	ASSERT_FALSE(RUNS(&self->high));

	CHANGE(x, CEILING, .ceiling = 5);
	ASSERT_EQ(5, EFFECTIVE(alice));
	ASSERT_TRUE(RUNS(&self->high));

	CHANGE(x, RESET);
	ASSERT_EQ(15, EFFECTIVE(alice));
}

TEST_F(xsched, a_lower_ceiling_demotes_the_default_priority)
{
	struct cgroup a = CGROUP("a");
	struct tenant *alice;

	CHANGE(a, CEILING, .ceiling = -5);
	ASSERT_EQ(0, raw_param_set("user_priority_max", 50));
	SUBMIT(&self->low);
	alice = START(IN(a), .uid = ALICE);
	ASSERT_EQ(-5, EFFECTIVE(alice));
	ASSERT_EQ(XSCHED_STATE_WAITING, STATE(alice));

	/* CAP_SYS_NICE lifts it. */
	SET_PROCESS(alice, PRIORITY, 1);
	ASSERT_FALSE(RUNS(&self->low));
}

TEST_F(xsched, a_move_changes_the_ceiling_at_the_next_doorbell)
{
	struct cgroup a = CGROUP("a"), b = CGROUP("b");
	struct tenant *alice;

	CHANGE(a, CEILING, .ceiling = 15);
	alice = START(IN(a), .uid = ALICE, .hints = HINT(PRIORITY, 20),
		      .bursts = true);
	ASSERT_EQ(15, EFFECTIVE(alice));
	move(_metadata, alice->pid, &b);
	ASSERT_TRUE(raw_eventually(EFFECTIVE(alice) == 0));
}

TEST_F(xsched, a_process_that_never_rings_meets_the_cap_of_its_new_cgroup)
{
	struct cgroup capped = CGROUP("capped");
	struct peer busy = SPAWN(USER(ALICE), 0);

	CHANGE(capped, CAP, .cap = 1);
	move(_metadata, busy.pid, &capped);
	EXPECT_TRUE(raw_eventually(INFO(&busy).preemptions));
}

TEST_F(xsched, settings_go_with_the_cgroup)
{
	struct cgroup a = CGROUP("a");
	struct tenant *alice;

	CHANGE(a, WEIGHT, .weight = 7);
	CHANGE(a, CAP, .cap = 8);
	CHANGE(a, CEILING, .ceiling = 9);
	ASSERT_EQ(0, rmdir(a.dir));
	ASSERT_EQ(-EBADF, GROUP_CALL(&self->client, a.fd));

	a = CGROUP("a");
	ASSERT_EQ(0, SETTINGS(a).given);
	ASSERT_EQ(XSCHED_WEIGHT_DEFAULT, SETTINGS(a).weight);
	alice = START(IN(a), .uid = ALICE, .hints = HINT(PRIORITY, 20));
	ASSERT_EQ(0, EFFECTIVE(alice));
	USAGE(100);
}

TEST_HARNESS_MAIN
