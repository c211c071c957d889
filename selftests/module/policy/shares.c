// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Shares, caps and the floor, judged by the time that clients get.
 */
#include "tenant.h"

TEST_F(xsched, up_shares_between_queues)
{
	struct tenant *a;

	USE_POLICY("up");
	a = START(.hints = HINT(SHARE, 75));
	START(.hints = HINT(SHARE, 25));
	SPLIT(75, 25);
	SET_QUEUE(a, SHARE, 10);
	SPLIT(29, 71);
	SET_QUEUE(a, SHARE, 0);
	SPLIT(0, 100);
}

TEST_F(xsched, pup_counts_processes_where_up_counts_queues)
{
	struct tenant *many;

	USE_POLICY("up");
	many = START(.more_queues = 2);
	START();
	SPLIT(75, 25);
	USE_POLICY("pup");
	SPLIT(50, 50);
	SET_PROCESS(many, SHARE, 25);
	SPLIT(20, 80);
}

TEST_F(xsched, spup_leaves_the_rest_idle_where_pup_does_not)
{
	struct tenant *a;

	USE_POLICY("spup");
	a = START(.hints = HINT(SHARE, 20));
	USAGE(20);
	USE_POLICY("pup");
	USAGE(100);
	USE_POLICY("spup");
	START(.hints = HINT(SHARE, 40));
	USAGE(20, 40);
	SET_PROCESS(a, SHARE, 0);
	USAGE(0, 40);
}

TEST_F(xsched, cfs_weighs_by_priority)
{
	struct tenant *a;

	USE_POLICY("cfs");
	a = START(.hints = HINT(PRIORITY, 6));
	START();
	SPLIT(75, 25);
	SET_QUEUE(a, PRIORITY, -6);
	SPLIT(25, 75);
}

TEST_F(xsched, fair_puts_priority_before_shares)
{
	struct tenant *a, *urgent;

	USE_POLICY("fair");
	a = START();
	START();
	urgent = START(.hints = HINT(PRIORITY, 1));
	SPLIT(0, 0, 100);
	SET_PROCESS(urgent, PRIORITY, -1);
	SET_PROCESS(a, SHARE, 33);
	SPLIT(25, 75, 0);
}

TEST_F(xsched, a_cap_holds_under_every_policy)
{
	struct tenant *a = START(.hints = HINT(CAP, 30), .more_queues = 1);

	for (size_t i = 0; i < ARRAY_SIZE(policies); i++) {
		USE_POLICY(policies[i]);
		USAGE(30);
	}
	SET_PROCESS(a, CAP, 55);
	USAGE(55);
	SET_PROCESS(a, CAP, 100);
	USAGE(100);
}

TEST_F(xsched, a_capped_priority_leaves_the_rest_to_others)
{
	struct tenant *urgent = START(.hints = HINT(PRIORITY, 1));

	START();
	SPLIT(100, 0);
	SET_PROCESS(urgent, CAP, 20);
	USAGE(20, 80);
}

TEST_F(xsched, the_floor_feeds_the_starving)
{
	static const char *const starvers[] = { "hpf", "kedf", "fair" };
	struct tenant *urgent = START(.hints = HINT(PRIORITY, 1));

	SET_QUEUE(urgent, DEADLINE, 1000);
	START();
	START(.hints = HINT(PRIORITY, XSCHED_PRIORITY_NEVER));
	ASSERT_EQ(0, raw_attr_set(KEY, "floor_percent", 20));
	for (size_t i = 0; i < ARRAY_SIZE(starvers); i++) {
		USE_POLICY(starvers[i]);
		SPLIT(80, 20, 0);
	}
	ASSERT_TRUE(tenants[2].commands[0] == 0);
	ASSERT_EQ(0, raw_attr_set(KEY, "floor_percent", 0));
	SPLIT(100, 0, 0);
}

TEST_HARNESS_MAIN
