// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Gangs: first what holds under every policy, and then their order.
 */
#include "every.h"

#define DEVICES 4

struct job {
	struct sim_queue *ranks[DEVICES];
	u32 size;
};

static struct sim_device *devices[DEVICES];

static void machine(const char *policy)
{
	for (int i = 0; i < DEVICES; i++)
		devices[i] = sim_device(policy);
}

/* A rank on each of the devices whose digits are in @where. */
static struct job idle_job(const char *where, s32 priority)
{
	struct job job = { .size = strlen(where) };

	for (u32 i = 0; i < job.size; i++) {
		job.ranks[i] = sim_queue(devices[where[i] - '0'], priority);
		/* Ranks differ in speed, so some are always ahead. */
		job.ranks[i]->command_ns += i * 10 * US;
	}
	sim_job(job.ranks, job.size);
	return job;
}

static struct job busy_job(const char *where, s32 priority, u32 commands)
{
	struct job job = idle_job(where, priority);

	for (u32 i = 0; i < job.size; i++)
		sim_submit(job.ranks[i], commands);
	return job;
}

#define JOB(where, priority) busy_job(where, priority, SIM_FOREVER)

/* No watchdog has had to step in, and nothing is left behind. */
static void finish(struct __test_metadata *_metadata)
{
	for (int i = 0; i < DEVICES; i++) {
		EXPECT_EQ(0, devices[i]->count[XS_COUNT_STALLS]);
		sim_device_free(devices[i]);
	}
	EXPECT_TRUE(xs_list_empty(&sim.sched.gangs));
	EXPECT_EQ(XS_NEVER, sim.deadline);
}

TEST_F(every, equal_gangs_take_turns)
{
	struct job a, b;

	machine(variant->policy);
	a = JOB("0123", 0);
	b = JOB("3210", 0);
	sim_measure(200 * MS);
	EXPECT_GE(a.ranks[0]->ran_ns, 70 * MS);
	EXPECT_GE(b.ranks[0]->ran_ns, 70 * MS);
	finish(_metadata);
}

TEST_F(every, nobody_starves_in_a_ring_of_gangs)
{
	struct sim_queue *q;

	machine(variant->policy);
	JOB("01", 0);
	JOB("12", 0);
	JOB("23", 0);
	JOB("30", 0);
	JOB("02", 0);
	sim_measure(200 * MS);
	sim_for_each(q)
		EXPECT_GE(q->ran_ns, 25 * MS);
	finish(_metadata);
}

TEST_F(every, gangs_and_equal_rivals_all_run)
{
	struct sim_queue *q;

	machine(variant->policy);
	JOB("012", 0);
	JOB("210", 0);
	for (int i = 0; i < 3; i++)
		greedy(sim_queue(devices[i], 0));
	sim_for_each(q)
		q->command_ns *= 5;
	sim_measure(SEC);
	sim_for_each(q)
		EXPECT_GE(q->ran_ns, 80 * MS);
	finish(_metadata);
}

TEST_F(every, nobody_starves_in_a_random_crowd)
{
	static const char *const places[] = { "01",  "12",  "23",   "30",
					      "012", "123", "0123", "2" };
	const char *seeds = getenv("SEEDS");
	struct sim_queue *q;

	for (int seed = 1; seed <= (seeds ? strtol(seeds, NULL, 10) : 3);
	     seed++) {
		u64 state = seed;

		machine(variant->policy);
		for (u32 i = 2 + draw(&state, 3); i; i--) {
			JOB(places[draw(&state, ARRAY_SIZE(places))], 0);
			sim_run(draw(&state, 3000) * US);
		}
		for (u32 i = draw(&state, 6); i; i--)
			greedy(sim_queue(devices[draw(&state, DEVICES)], 0));
		sim_for_each(q) {
			sim_hint(q, KDEADLINE, 8);
			q->command_ns = (1000 + draw(&state, 2000)) * US;
		}
		sim_run(500 * MS);
		sim_measure(SEC);
		sim_for_each(q) {
			EXPECT_GT(q->ran_ns, 0) TH_LOG("seed %d", seed);
		}
		finish(_metadata);
	}
}

TEST_F(every, a_higher_gang_goes_first)
{
	struct job low, high;

	machine(variant->policy);
	low = JOB("012", 0);
	sim_run(MS);
	high = busy_job("32", 1, 500);
	sim_run(MS);
	sim_measure(45 * MS);
	EXPECT_EQ(0, low.ranks[0]->ran_ns);
	sim_run(10 * MS);
	EXPECT_STATE(high.ranks[0], IDLE);
	EXPECT_STATE(low.ranks[0], GRANTED);
	finish(_metadata);
}

TEST_F(every, a_cap_on_one_rank_holds_the_gang)
{
	struct job job;

	machine(variant->policy);
	job = JOB("01", 0);
	sim_hint(job.ranks[1], CAP, 30);
	sim_measure(500 * MS);
	EXPECT_PERCENT(30, job.ranks[1]->ran_ns, 500 * MS);
	EXPECT_PERCENT(30, job.ranks[0]->held_ns, 500 * MS);
	finish(_metadata);
}

TEST_F(every, a_lost_rank_frees_the_others_at_once)
{
	struct job lost, next;

	machine(variant->policy);
	lost = idle_job("012", 0);
	greedy(lost.ranks[0]);
	greedy(lost.ranks[1]);
	sim_run(MS);
	next = JOB("01", 1);
	sim_run(50 * MS);
	EXPECT_STATE(next.ranks[0], WAITING);
	sim_remove(lost.ranks[2]);
	EXPECT_STATE(lost.ranks[0], STALLED);
	EXPECT_STATE(next.ranks[0], GRANTED);
	EXPECT_STATE(next.ranks[1], GRANTED);
	finish(_metadata);
}

TEST(a_lost_rank_frees_a_peer_that_has_long_waited_for_it)
{
	struct job lost, next;

	machine("hpf");
	lost = idle_job("01", 0);
	greedy(lost.ranks[0]);
	sim_run(MS);
	next = JOB("01", 1);
	sim_run(15 * SEC);
	EXPECT_STATE(next.ranks[0], WAITING);
	sim_remove(lost.ranks[1]);
	EXPECT_STATE(next.ranks[0], GRANTED);
}

TEST(a_rank_that_dies_in_a_collective_frees_its_peer)
{
	struct job lost, next;

	machine("hpf");
	lost = idle_job("01", 0);
	for (int i = 0; i < 2; i++) {
		lost.ranks[i]->command_ns = SEC;
		greedy(lost.ranks[i]);
	}
	sim_run(MS);
	next = JOB("01", 1);
	EXPECT_STATE(next.ranks[0], WAITING);
	sim_remove(lost.ranks[1]);
	EXPECT_STATE(next.ranks[0], GRANTED);
}

TEST(a_turn_is_four_time_slices)
{
	struct job first, second;

	machine("hpf");
	first = JOB("01", 0);
	second = JOB("01", 0);
	sim_measure(19 * MS);
	EXPECT_STATE(first.ranks[0], GRANTED);
	EXPECT_EQ(0, second.ranks[0]->ran_ns);
	sim_run(2 * MS);
	EXPECT_STATE(second.ranks[0], GRANTED);
	finish(_metadata);
}

TEST(a_gang_has_the_priority_of_its_most_urgent_queue)
{
	struct job other, job;

	machine("hpf");
	other = JOB("01", 1);
	job = JOB("12", 0);
	sim_hint(job.ranks[1], PRIORITY, 2);
	sim_run(MS);
	sim_measure(100 * MS);
	EXPECT_EQ(0, other.ranks[0]->ran_ns);
	EXPECT_STATE(job.ranks[0], GRANTED);
	finish(_metadata);
}

TEST(turns_end_although_a_higher_gang_interrupts_each)
{
	struct job a, b, high;

	machine("hpf");
	a = JOB("01", 0);
	b = JOB("01", 0);
	high = idle_job("01", 1);
	for (int i = 0; i < 40; i++) {
		sim_submit(high.ranks[0], 1);
		sim_submit(high.ranks[1], 1);
		sim_run(5 * MS);
	}
	EXPECT_GE(a.ranks[0]->ran_ns, 60 * MS);
	EXPECT_GE(b.ranks[0]->ran_ns, 60 * MS);
	finish(_metadata);
}

TEST(ranks_stop_at_the_highest_launched_collective)
{
	struct job job;

	machine("hpf");
	job = idle_job("012", 0);
	job.ranks[2]->stopped = true;
	for (int i = 0; i < 3; i++)
		greedy(job.ranks[i]);
	sim_run(MS);
	greedy(sim_queue(devices[0], 1));
	EXPECT_STATE(job.ranks[0], DRAINING);
	EXPECT_STATE(job.ranks[1], DRAINING);
	EXPECT_STATE(job.ranks[2], GRANTED);
	job.ranks[2]->stopped = false;
	sim_run(10 * MS);
	for (int i = 0; i < 3; i++) {
		EXPECT_STATE(job.ranks[i], WAITING);
		EXPECT_EQ(1, job.ranks[i]->completed);
	}
	finish(_metadata);
}

TEST(a_rank_that_waits_for_a_peer_outlasts_the_watchdog)
{
	struct job slow, next;

	machine("hpf");
	slow = idle_job("01", 0);
	greedy(slow.ranks[0]);
	sim_run(MS);
	next = JOB("10", 1);
	sim_run(60 * SEC);
	EXPECT_STATE(slow.ranks[0], STALLED);
	EXPECT_STATE(next.ranks[0], WAITING);
	greedy(slow.ranks[1]);
	sim_run(MS);
	EXPECT_STATE(next.ranks[0], GRANTED);
}

/* The counts may be wrong, and it cannot tell us that its work has ended. */
TEST(a_stopped_rank_that_is_owed_a_collective_is_waited_for_10_s)
{
	struct job stopped, next;

	machine("hpf");
	stopped = idle_job("01", 0);
	greedy(stopped.ranks[0]);
	sim_run(MS);
	stopped.ranks[0]->stopped = true;
	next = JOB("10", 1);
	sim_run(10 * SEC);
	EXPECT_STATE(next.ranks[0], WAITING);
	sim_run(SEC);
	EXPECT_TRUE(next.ranks[0]->launched);
}

TEST(a_suspended_rank_pays_what_it_owes)
{
	struct job job;

	machine("hpf");
	job = JOB("01", 0);
	sim_hint(job.ranks[1], SUSPENDED, 1);
	sim_measure(10 * MS);
	EXPECT_GE(job.ranks[0]->ran_ns, 5 * MS);
	finish(_metadata);
}

TEST(a_gang_that_waits_for_one_device_leaves_the_others)
{
	static const char *const policies[] = { "hpf", "fair" };

	for (size_t i = 0; i < ARRAY_SIZE(policies); i++) {
		struct sim_queue *urgent, *lone;
		struct job high, low;

		machine(policies[i]);
		urgent = greedy(sim_queue(devices[0], 2));
		high = JOB("0123", 1);
		low = JOB("12", 0);
		lone = greedy(sim_queue(devices[3], 0));
		sim_run(11 * MS);
		sim_measure(100 * MS);
		EXPECT_PERCENT(100, lone->ran_ns, 100 * MS);
		EXPECT_GE(low.ranks[1]->ran_ns, 95 * MS);
		sim_remove(urgent);
		sim_run(MS);
		EXPECT_STATE(high.ranks[1], GRANTED);
		finish(_metadata);
	}
}

TEST(the_survivors_of_a_lost_rank_stay_a_gang)
{
	struct job job;

	machine("hpf");
	job = JOB("012", 0);
	sim_remove(job.ranks[2]);
	greedy(sim_queue(devices[0], 1));
	sim_run(MS);
	EXPECT_STATE(job.ranks[1], WAITING);
	finish(_metadata);
}

TEST(counts_that_differ_with_nothing_in_flight_are_forgotten)
{
	struct job job;

	machine("hpf");
	job = idle_job("01", 0);
	for (int i = 0; i < 2; i++)
		sim_tell(job.ranks[i], XSCHED_COLLECTIVE_OPEN, 1);
	sim_submit(job.ranks[0], 1);
	sim_submit(job.ranks[1], 1);
	ASSERT_EQ(0, sim_tell(job.ranks[0], XSCHED_COLLECTIVE_LAUNCH, 1));
	EXPECT_EQ(1, job.ranks[1]->core.process->rank->nr_behind);
	sim_run(MS);
	EXPECT_EQ(0, job.ranks[1]->core.process->rank->nr_behind);
	finish(_metadata);
}

TEST(a_gang_is_restrained_for_a_rival_on_any_of_its_devices)
{
	struct sim_queue *rival;
	struct job job;

	machine("hpf");
	job = JOB("01", 0);
	sim_queue(devices[1], -1);
	EXPECT_EQ(0, job.ranks[0]->grant.depth);
	rival = sim_queue(devices[1], 1);
	EXPECT_EQ(1, job.ranks[0]->grant.depth);
	sim_remove(rival);
	EXPECT_EQ(0, job.ranks[0]->grant.depth);
	idle_job("12", 0);
	EXPECT_EQ(1, job.ranks[0]->grant.depth);
	finish(_metadata);
}

/* The first in the order has its priority from a queue that is idle. */
TEST(a_decision_ends_when_a_later_gang_outranks_an_earlier)
{
	struct sim_queue *low, *high;

	machine("hhpf");
	low = sim_queue(devices[0], -1);
	sim_join(low, NULL);
	sim_join(sim_queue(devices[1], 0), sim_gang_of(low));
	high = sim_queue(devices[1], 0);
	sim_join(high, NULL);
	sim_submit(low, 1);
	sim_submit(high, 1000);
	sim_run(300 * MS);
	EXPECT_STATE(low, IDLE);
	EXPECT_STATE(high, IDLE);
	finish(_metadata);
}

TEST(a_share_shortens_the_turns_of_a_gang)
{
	struct job half, whole;

	machine("hpf");
	half = JOB("01", 0);
	whole = JOB("01", 0);
	sim_hint(half.ranks[0], SHARE, 50);
	sim_measure(3 * SEC);
	EXPECT_PERCENT(33, half.ranks[1]->ran_ns,
		       half.ranks[1]->ran_ns + whole.ranks[1]->ran_ns);
	finish(_metadata);
}

TEST(a_gang_that_spreads_waits_for_the_gang_that_is_there)
{
	struct job high, low;

	machine("hpf");
	high = JOB("01", 1);
	low = idle_job("23", 0);
	greedy(low.ranks[0]);
	sim_run(MS);
	sim_join(sim_queue(devices[2], 1), sim_gang_of(high.ranks[0]));
	sim_run(MS);
	EXPECT_STATE(high.ranks[0], WAITING);
	greedy(low.ranks[1]);
	sim_run(MS);
	EXPECT_STATE(high.ranks[0], GRANTED);
	finish(_metadata);
}

TEST(timers_that_are_due_together_cost_one_decision)
{
	struct sim_queue *first;
	u64 rounds;

	machine("chpf");
	first = sim_queue(devices[0], 0);
	sim_join(first, NULL);
	for (int i = 0; i < 100; i++)
		greedy(sim_queue_in(sim_group_of(first->core.process), 0));
	rounds = sim.sched.seq;
	sim_advance(sim.now + 250 * MS);
	EXPECT_LT(sim.sched.seq - rounds, 10);
}

/* Each round visits every gang, with the scheduler's lock held. */
TEST(a_decision_takes_a_few_rounds_however_many_gangs_move)
{
	u64 rounds;

	for (int i = 0; i < 40; i++) {
		struct sim_device *dev = sim_device("hpf");

		for (int n = 0; n < 2; n++) {
			struct sim_queue *q = sim_queue(dev, 0);

			sim_join(q, NULL);
			greedy(q);
		}
	}
	rounds = sim.sched.gang_round;
	/* All their turns end together. */
	sim_advance(sim.now + 20 * MS);
	EXPECT_LE(1, sim.sched.gang_round - rounds);
	EXPECT_GE(10, sim.sched.gang_round - rounds);
}

TEST_HARNESS_MAIN
