// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A queue with regular gaps takes the device back just before each one ends.
 */
#include "fixture.h"

#define STEP (10 * MS)
#define GAP (2 * MS)

FIXTURE(steps)
{
	struct sim_device *dev;
	struct sim_queue *low, *high;
};

FIXTURE_SETUP(steps)
{
	self->dev = sim_device("hpf");
	self->low = sim_queue(self->dev, 0);
	self->low->command_ns = 500 * US;
	greedy(self->low);
	self->high = sim_queue(self->dev, 1);
	self->high->command_ns = STEP;
}

FIXTURE_TEARDOWN(steps)
{
}

/* Runs one step and the gap after it. Returns how long the step was delayed. */
static u64 step(struct sim_queue *q, u64 gap)
{
	u64 before = q->delayed_ns + q->wait_ns;

	sim_submit(q, 1);
	while (q->completed != q->submitted)
		sim_run(10 * US);
	sim_run(gap);
	return q->delayed_ns + q->wait_ns - before;
}

/* It takes one gap to learn its length, and a second to trust that. */
static void learn(struct sim_queue *q, u64 gap)
{
	for (int i = 0; i < 4; i++)
		step(q, gap);
}

/* Whether it is granted at the end of its next gap. */
static bool comes_back(struct sim_queue *q, u64 gap)
{
	step(q, gap);
	return q->state == XSCHED_STATE_GRANTED;
}

TEST_F(steps, find_the_device_free_and_leave_half_of_each_gap)
{
	u64 commands;

	step(self->high, GAP);
	EXPECT_LT(0, step(self->high, GAP));
	learn(self->high, GAP);
	commands = self->low->completed;
	for (int i = 0; i < 20; i++)
		EXPECT_EQ(0, step(self->high, GAP * (19 + i % 3) / 20));
	EXPECT_LE(20 * 2, self->low->completed - commands);
}

TEST_F(steps, keep_out_commands_that_would_outlast_the_gap)
{
	self->low->command_ns = 5 * MS;
	learn(self->high, GAP);
	for (int i = 0; i < 5; i++)
		EXPECT_EQ(0, step(self->high, GAP));
}

TEST_F(steps, leave_gaps_again_after_one_slow_drain)
{
	u64 commands;

	learn(self->high, GAP);
	self->low->command_ns = 3 * MS;
	step(self->high, GAP);
	self->low->command_ns = 500 * US;
	for (int i = 0; i < 100; i++)
		step(self->high, GAP);
	commands = self->low->completed;
	learn(self->high, GAP);
	EXPECT_LE(4 * 2, self->low->completed - commands);
}

TEST_F(steps, with_long_gaps_keep_the_device_unused_only_briefly)
{
	self->high->command_ns = 200 * MS;
	learn(self->high, 200 * MS);
	EXPECT_FALSE(comes_back(self->high, 195 * MS));
	sim_run(5 * MS);
	EXPECT_STATE(self->high, GRANTED);
	sim_run(6 * MS);
	EXPECT_STATE(self->high, IDLE);
}

TEST_F(steps, count_as_one_wait_each)
{
	learn(self->high, GAP);
	learn(self->high, GAP);
	EXPECT_EQ(8, self->high->waits[0]);
}

TEST_F(steps, may_come_a_tenth_early)
{
	learn(self->high, 4 * GAP);
	step(self->high, 4 * GAP * 9 / 10);
	EXPECT_EQ(0, step(self->high, GAP));
}

TEST_F(steps, that_come_much_earlier_call_the_comeback_off)
{
	learn(self->high, GAP);
	step(self->high, GAP / 4);
	sim_submit(self->high, 1);
	EXPECT_FALSE(self->high->core.comeback.armed);
}

TEST_F(steps, are_followed_as_their_gaps_grow)
{
	learn(self->high, GAP);
	for (u64 gap = GAP; gap < 2 * GAP; gap += GAP / 25)
		EXPECT_TRUE(comes_back(self->high, gap));
}

TEST_F(steps, that_end_cost_others_one_gap)
{
	learn(self->high, GAP);
	EXPECT_TRUE(comes_back(self->high, GAP));
	sim_run(GAP / 3);
	for (int i = 0; i < 100; i++) {
		EXPECT_STATE(self->low, GRANTED);
		sim_run(100 * US);
	}
}

TEST_F(steps, are_remembered_over_one_odd_gap_but_not_two)
{
	learn(self->high, GAP);
	step(self->high, 50 * MS);
	EXPECT_TRUE(comes_back(self->high, GAP));
	step(self->high, 50 * MS);
	step(self->high, 20 * MS);
	EXPECT_FALSE(comes_back(self->high, GAP));
}

TEST_F(steps, that_are_too_short_to_pay_get_no_comeback)
{
	self->high->command_ns = MS;
	learn(self->high, GAP);
	EXPECT_FALSE(comes_back(self->high, GAP));
}

TEST_F(steps, on_a_timer_cost_others_only_a_drain)
{
	for (int i = 0; i < 150; i++)
		step(self->high, 8 * MS);
	EXPECT_FALSE(comes_back(self->high, 7400 * US));
	sim_run(200 * US);
	EXPECT_STATE(self->high, GRANTED);
}

TEST_F(steps, get_none_where_there_is_a_floor)
{
	sim_knob(self->dev, XS_KNOB_FLOOR_PERCENT, 1);
	learn(self->high, GAP);
	EXPECT_FALSE(comes_back(self->high, GAP));
}

TEST_F(steps, get_none_with_grace_off)
{
	sim_knob(self->dev, XS_KNOB_GRACE_US, 0);
	learn(self->high, GAP);
	EXPECT_FALSE(comes_back(self->high, GAP));
}

TEST_F(steps, get_none_at_the_expense_of_a_cap)
{
	learn(self->high, GAP);
	step(self->high, GAP / 4);
	sim_hint(self->high, CAP, 99);
	sim_run(GAP * 3 / 4);
	EXPECT_STATE(self->high, IDLE);
}

TEST_F(steps, keep_no_whole_gap_at_the_expense_of_a_cap)
{
	self->low->command_ns = 5 * MS;
	learn(self->high, GAP);
	sim_hint(self->high, CAP, 99);
	EXPECT_FALSE(comes_back(self->high, GAP));
}

TEST_F(steps, take_nothing_from_a_more_urgent_queue)
{
	struct sim_queue *highest = sim_queue(self->dev, 2);

	learn(self->high, GAP);
	step(self->high, GAP / 4);
	greedy(highest);
	sim_run(GAP * 3 / 4);
	EXPECT_STATE(highest, GRANTED);
	EXPECT_STATE(self->high, IDLE);
}

TEST_F(steps, leave_no_timer_when_the_queue_goes)
{
	learn(self->high, GAP);
	step(self->high, GAP / 4);
	ASSERT_TRUE(self->high->core.comeback.armed);
	sim_remove(self->high);
	sim_run(GAP);
	EXPECT_STATE(self->low, GRANTED);
}

TEST_HARNESS_MAIN
