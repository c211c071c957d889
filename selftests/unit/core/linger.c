// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Who is told that it may put off its doorbell.
 */
#include "fixture.h"

#define LINGERS(q) ((q)->grant.flags & XSCHED_GRANT_LINGER)

static struct sim_queue *asker(struct sim_device *dev, s32 priority)
{
	struct sim_queue *q = sim_queue(dev, priority);

	q->progress.linger = 1;
	return greedy(q);
}

TEST(only_those_who_ask_under_a_priority_policy)
{
	struct sim_device *dev = sim_device("hpf");

	EXPECT_TRUE(LINGERS(asker(dev, 0)));
	EXPECT_TRUE(LINGERS(asker(dev, 0)));
	EXPECT_FALSE(LINGERS(greedy(sim_queue(dev, 0))));
	EXPECT_FALSE(LINGERS(asker(sim_device("kedf"), 0)));
	EXPECT_FALSE(LINGERS(asker(sim_device("fair"), 0)));
}

TEST(a_waiter_ends_it_for_all_holders)
{
	struct sim_device *dev = sim_device("hpf");
	struct sim_queue *one = asker(dev, 1), *two = asker(dev, 1);
	struct sim_queue *low = sim_queue(dev, 0);

	EXPECT_TRUE(LINGERS(one) && LINGERS(two));
	greedy(low);
	EXPECT_FALSE(LINGERS(one) || LINGERS(two));
	EXPECT_FALSE(LINGERS(asker(dev, 1)));
	EXPECT_STATE(one, GRANTED);
}

TEST(so_do_a_cap_and_another_policy)
{
	struct sim_device *dev = sim_device("hpf");
	struct sim_queue *capped = asker(dev, 0), *other = asker(dev, 0);

	sim_hint(capped, CAP, 50);
	EXPECT_FALSE(LINGERS(capped));
	EXPECT_TRUE(LINGERS(other));
	sim_policy(dev, "lax");
	EXPECT_FALSE(LINGERS(other));
}

TEST(a_queue_that_goes_leaves_no_trace)
{
	struct sim_device *dev = sim_device("hhpf");

	sim_remove(asker(dev, 1));
	EXPECT_TRUE(xs_list_empty(&dev->rq.domain->lingering));
}

TEST_HARNESS_MAIN
