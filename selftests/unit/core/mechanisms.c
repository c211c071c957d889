// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What all policies build on: ceilings, drain, accounting, grace, the watchdog
 * and budgets.
 */
#include "fixture.h"

static struct sim_queue *users_queue(struct sim_device *dev, int owner,
				     s32 priority)
{
	struct sim_queue *q = sim_queue_in(sim_process(dev, NULL), owner);

	sim_call(xs_queue_set_ceiling(&q->core, 0));
	sim_hint(q, PRIORITY, priority);
	return greedy(q);
}

TEST(a_ceiling_binds_against_other_owners_only)
{
	struct sim_device *dev = sim_device("hpf");
	struct sim_queue *low = users_queue(dev, 0, 0);
	struct sim_queue *high = users_queue(dev, 0, 5);
	struct sim_queue *other = users_queue(dev, 1, 0);

	EXPECT_STATE(low, WAITING);
	EXPECT_STATE(high, GRANTED);
	sim_hint(low, INHERITED, 6);
	EXPECT_STATE(high, WAITING);
	EXPECT_STATE(other, GRANTED);
	sim_hint_as(high, XSCHED_HINT_PRIORITY, 1, true);
	EXPECT_STATE(other, WAITING);
	sim_hint(high, PRIORITY, 255);
	EXPECT_STATE(other, GRANTED);
}

TEST(the_lowest_priority_runs_only_by_inheritance)
{
	struct sim_queue *q = sim_queue(sim_device("hpf"), -256);

	greedy(q);
	EXPECT_STATE(q, WAITING);
	sim_hint(q, INHERITED, 0);
	EXPECT_STATE(q, GRANTED);
}

TEST(a_priority_is_granted_during_the_drain_and_splits_its_cost)
{
	struct sim_device *dev = sim_device("hpf");
	struct sim_queue *low = sim_queue(dev, 0), *high = sim_queue(dev, 1);

	low->command_ns = 10 * MS;
	greedy(low);
	sim_run(2 * MS);
	greedy(high);
	EXPECT_STATE(low, DRAINING);
	EXPECT_STATE(high, GRANTED);
	sim_run(18 * MS);
	EXPECT_STATE(low, WAITING);
	EXPECT_EQ(6 * MS, xs_queue_device_ns(&low->core));
	EXPECT_EQ(14 * MS, xs_queue_device_ns(&high->core));
	EXPECT_EQ(10 * MS, xs_queue_wait_ns(&low->core));
	EXPECT_EQ(8 * MS, xs_queue_delayed_ns(&high->core));
	EXPECT_EQ(8 * MS, xs_queue_delaying_ns(&low->core));
	EXPECT_EQ(0, xs_queue_delayed_ns(&low->core));
	EXPECT_EQ(20000, xs_rq_counter(&dev->rq, XS_COUNT_BUSY_US));
}

TEST(a_turn_waits_for_the_drain)
{
	struct sim_device *dev = sim_device("up");
	struct sim_queue *a = sim_queue(dev, 0), *b = sim_queue(dev, 0);

	a->command_ns = 8 * MS;
	greedy(a);
	greedy(b);
	sim_run(7 * MS);
	EXPECT_STATE(a, DRAINING);
	EXPECT_STATE(b, WAITING);
	sim_run(MS);
	EXPECT_STATE(b, GRANTED);
}

TEST(a_stale_doorbell_changes_nothing)
{
	struct sim_queue *q = sim_submit(sim_queue(sim_device("hpf"), 0), 2);

	sim_call(xs_queue_doorbell(&q->core, 1, 1));
	EXPECT_STATE(q, GRANTED);
	sim_run(MS);
	sim_call(xs_queue_doorbell(&q->core, 2, 0));
	EXPECT_STATE(q, IDLE);
}

TEST(unused_grace_shrinks_and_a_quick_return_restores_it)
{
	static const u32 rows[][2] = { { 200, 1000 }, { 100, 1000 },
				       { 50, 1000 },  { 25, 1000 },
				       { 25, 100 },   { 200, 0 } };
	struct sim_device *dev = sim_device("hpf");
	struct sim_queue *low = greedy(sim_queue(dev, 0));
	struct sim_queue *high = sim_queue(dev, 1);

	low->stopped = true;
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		sim_submit(high, 1);
		sim_run(high->command_ns + rows[i][0] * US - 1);
		EXPECT_STATE(high, GRANTED);
		sim_run(1);
		EXPECT_STATE(low, GRANTED);
		sim_run(rows[i][1] * US);
	}
}

TEST(grace_also_keeps_out_a_queue_that_has_only_just_run_dry)
{
	struct sim_device *dev = sim_device("hpf");
	struct sim_queue *low = sim_queue(dev, 0), *high = sim_queue(dev, 1);

	low->command_ns = 500 * US;
	high->command_ns = 200 * US;
	sim_submit(low, 1);
	sim_run(100 * US);
	sim_submit(high, 1);
	sim_run(610 * US);
	EXPECT_STATE(low, IDLE);
	EXPECT_EQ(1, high->completed);
	sim_submit(low, 1);
	EXPECT_STATE(low, WAITING);
}

TEST(there_is_no_grace_while_nobody_waits)
{
	struct sim_queue *q = sim_submit(sim_queue(sim_device("hpf"), 0), 1);

	sim_run(q->command_ns);
	EXPECT_STATE(q, IDLE);
	EXPECT_EQ(XS_NEVER, sim.deadline);
}

TEST(a_stopped_holder_stalls_in_time_and_recovers)
{
	for (u64 phase = MS; phase < 500 * MS; phase += 37 * MS) {
		struct sim_device *dev = sim_device("hpf");
		struct sim_queue *high = greedy(sim_queue(dev, 1));
		struct sim_queue *low = greedy(sim_queue(dev, 0));
		u64 charged;

		sim_run(phase);
		sim_ring(high);
		high->stopped = true;
		sim_run(375 * MS - 1);
		EXPECT_STATE(high, GRANTED);
		sim_run(125 * MS + 1);
		EXPECT_STATE(high, STALLED);
		EXPECT_STATE(low, GRANTED);

		charged = xs_queue_device_ns(&high->core);
		sim_ring(high);
		sim_run(MS);
		EXPECT_EQ(charged, xs_queue_device_ns(&high->core));
		high->stopped = false;
		sim_run(MS);
		EXPECT_STATE(high, GRANTED);
		sim_device_free(dev);
	}
}

TEST(the_watchdog_spares_the_lonely_and_the_busy)
{
	struct sim_device *dev = sim_device("hpf");
	struct sim_queue *q = greedy(sim_queue(dev, 1));

	q->stopped = true;
	sim_run(2 * SEC);
	q->stopped = false;
	greedy(sim_queue(dev, 0));
	sim_run(2 * SEC);
	EXPECT_EQ(0, xs_rq_counter(&dev->rq, XS_COUNT_STALLS));
}

TEST(a_drain_that_never_ends_stalls)
{
	struct sim_device *dev = sim_device("up");
	struct sim_queue *a = greedy(sim_queue(dev, 0));
	struct sim_queue *b = greedy(sim_queue(dev, 0));

	sim_run(50 * US);
	a->stopped = true;
	sim_run(500 * MS);
	EXPECT_STATE(a, STALLED);
	EXPECT_STATE(b, GRANTED);
}

TEST(the_budget_follows_the_rivals)
{
	struct sim_device *dev = sim_device("hpf");
	struct sim_queue *q = greedy(sim_queue(dev, 0)), *rival;

	EXPECT_EQ(0, q->grant.depth);
	rival = sim_queue(dev, 1);
	EXPECT_EQ(1, q->grant.depth);
	sim_hint(q, PRIORITY, 1);
	EXPECT_EQ(0, q->grant.depth);
	sim_policy(dev, "up");
	EXPECT_EQ(1, q->grant.depth);
	sim_remove(rival);
	EXPECT_EQ(0, q->grant.depth);
	sim_hint(q, CAP, 50);
	sim_run(11 * MS);
	EXPECT_STATE(q, GRANTED);
	EXPECT_EQ(1, q->grant.depth);
}

static u64 stalls(struct sim_device *dev)
{
	return xs_rq_counter(&dev->rq, XS_COUNT_STALLS);
}

TEST(a_long_command_is_waited_for_if_its_client_answers)
{
	/* The holder keeps its grant under hpf, and drains under fair. */
	static const char *const policies[] = { "hpf", "fair" };

	for (int i = 0; i < 4; i++) {
		struct sim_device *dev = sim_device(policies[i / 2]);
		struct sim_queue *slow = sim_queue(dev, 0);
		struct sim_queue *rival = sim_queue(dev, i / 2 - 1);

		slow->silent = i % 2;
		slow->command_ns = 9 * SEC;
		sim_submit(slow, 1);
		greedy(rival);
		sim_run(9 * SEC - 1);
		EXPECT_EQ(slow->silent, !!stalls(dev));
		EXPECT_EQ(slow->silent, xs_queue_wait_ns(&rival->core) < SEC);
		EXPECT_EQ(slow->silent, xs_queue_device_ns(&slow->core) < SEC);
		sim_device_free(dev);
	}
}

TEST(answers_excuse_twenty_times_stall_ms)
{
	struct sim_device *dev = sim_device("hpf");
	struct sim_queue *spinner = sim_queue(dev, 1);

	spinner->command_ns = 60 * SEC;
	greedy(spinner);
	greedy(sim_queue(dev, 0));
	sim_run(10 * SEC - 1);
	EXPECT_STATE(spinner, GRANTED);
	sim_run(125 * MS);
	EXPECT_STATE(spinner, STALLED);
}

TEST(a_client_that_is_stopped_during_a_long_command_stalls_in_time)
{
	struct sim_device *dev = sim_device("hpf");
	struct sim_queue *q = sim_queue(dev, 1);

	q->command_ns = 5 * SEC;
	greedy(q);
	greedy(sim_queue(dev, 0));
	sim_run(2 * SEC);
	q->stopped = true;
	sim_run(500 * MS);
	EXPECT_STATE(q, STALLED);
}

TEST_HARNESS_MAIN
