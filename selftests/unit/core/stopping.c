// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * How soon others get the devices of a gang that is slow to stop, and how much
 * that gang takes meanwhile.
 */
#include "every.h"
#include "scripts.h"

/* Rank 1 owes rank 0 a receive, but must first meet rank 2, which is held. */
TEST_F(every, a_rank_that_is_behind_waits_for_a_third)
{
	for_each_mode(timesliced) {
		struct program *low;

		program_machine(variant->policy, timesliced);
		low = job("012", 0);
		program_add(low, STEP_SLEEP, RANK(2), 2 * MS);
		program_add(low, STEP_KERNEL, RANK(2), 20 * US);
		program_add(low, STEP_BARRIER, RANK(1) | RANK(2), 0);
		program_add(low, STEP_COLLECTIVE, RANK(0) | RANK(1), MS);
		train(low, 100, STEP_COLLECTIVE);
		pass(MS);
		EXPECT_LT(time_to_start(train(job("012", 1), 10,
					      STEP_COLLECTIVE)),
			  10 * MS);
		EXPECT_TRUE(program_run(NULL, SEC));
		program_machine_free();
	}
}

TEST_F(every, an_urgent_gang_starts_within_10_ms_beside_spinning_kernels)
{
	for_each_mode(timesliced) {
		u64 worst = 0;

		for (u32 i = 0; i < 20; i++) {
			struct program *urgent;

			program_machine(variant->policy, timesliced);
			train(job("0123", 0), 100, STEP_SPIN);
			pass(2 * MS + i * 34 * US);
			urgent = train(job("3210", 1), 5, STEP_SPIN);
			worst = max(worst, time_to_start(urgent));
			program_machine_free();
		}
		TH_LOG("time-sliced: %d, at worst %llu us", timesliced,
		       worst / US);
		EXPECT_LT(worst, 10 * MS);
	}
}

/* Rank 1 waits on device 1 for rank 0, which is late. */
static struct program *late_job(const char *where)
{
	struct program *p = job(where, 0);

	program_add(p, STEP_SLEEP, RANK(0), VERY_LATE);
	return train(p, 10, STEP_COLLECTIVE);
}

TEST_F(every, a_task_starts_within_2_ms_on_a_device_that_gangs_do_not_use)
{
	u64 worst = 0;

	for_each_mode(timesliced) {
		program_machine(variant->policy, timesliced);
		late_job("01");
		pass(MS);
		/* On a first-come device, this one waits for the first. */
		if (!timesliced)
			train(job("210", 1), 10, STEP_COLLECTIVE);
		for (u32 i = 0; i < 24; i++) {
			const char *where = i & 1 ? "0" : "2";
			struct program *task = i & 2 ? job(where, 0) :
						       program_new(where, 0);

			program_add(task, STEP_KERNEL, ALL_RANKS, MS);
			worst = max(worst, time_to_start(task));
			pass(i * i * 3 * MS);
		}
		EXPECT_TRUE(program_run(NULL, VERY_LATE));
		program_machine_free();
	}
	TH_LOG("at worst %llu us", worst / US);
	EXPECT_LT(worst, 2 * MS);
}

/* Its first rank to arrive would block a device that nobody else wants. */
TEST(a_gang_that_must_wait_starts_no_collective_on_a_free_device)
{
	struct program *waiting, *task;

	program_machine("hpf", false);
	late_job("01");
	pass(MS);
	waiting = job("21", 1);
	program_add(waiting, STEP_SLEEP, RANK(1), 5 * MS);
	program_add(waiting, STEP_COLLECTIVE, ALL_RANKS, MS);
	pass(10 * MS);
	task = program_new("2", 0);
	program_add(task, STEP_KERNEL, ALL_RANKS, MS);
	EXPECT_LT(time_to_start(task), 2 * MS);
	program_machine_free();
}

TEST_F(every, a_late_rank_keeps_no_gang_off_a_device_that_time_slices)
{
	program_machine(variant->policy, true);
	late_job("01");
	pass(MS);
	EXPECT_TRUE(program_run(train(job("01", 0), 100, STEP_COLLECTIVE),
				200 * MS));
	program_machine_free();
}

/* Some rank is always in mid-command, and none waits for another. */
TEST(a_gang_with_long_commands_learns_to_stop_at_the_first_try)
{
	struct program *low;
	u64 last = 0;

	program_machine("hpf", false);
	low = job("0123", 0);
	for (u32 i = 0; i < low->size; i++)
		repeat(low, 100, STEP_KERNEL, RANK(i), (31 + 6 * i) * MS);
	for (int i = 0; i < 8; i++) {
		pass(137 * MS);
		last = time_to_start(train(job("0123", 1), 1, STEP_COLLECTIVE));
		EXPECT_LT(last, i < 3 ? 300 * MS : 50 * MS);
	}
	program_machine_free();
}

TEST(a_wide_gang_gets_past_narrow_ones_that_are_slow_to_stop)
{
	program_machine("hpf", false);
	for (int i = 0; i < 2; i++) {
		struct program *low = job(i ? "01" : "23", 0);

		for (int n = 0; n < 40; n++) {
			program_add(low, STEP_SLEEP, RANK(0),
				    (50 + 23 * i) * MS);
			program_add(low, STEP_COLLECTIVE, ALL_RANKS, MS);
		}
	}
	pass(10 * MS);
	EXPECT_LT(time_to_start(train(job("0123", 1), 1, STEP_COLLECTIVE)),
		  SEC);
	program_machine_free();
}

/* Rank 0 waits in a collective for as long as rank 1 has work of its own. */
static struct program *never_stops(u64 ns)
{
	struct program *p = job("01", 0);

	repeat(p, 2000, STEP_KERNEL, RANK(1), ns);
	program_add(p, STEP_COLLECTIVE, ALL_RANKS, 20 * US);
	return p;
}

TEST(a_gang_that_cannot_stop_takes_little_from_urgent_work)
{
	/* The urgent work is a gang, or is in none. */
	for (int i = 0; i < 4; i++) {
		struct program *low, *urgent;
		u64 before;

		program_machine("hpf", i & 1);
		low = never_stops(MS);
		pass(MS);
		urgent = i & 2 ? job("1", 1) : program_new("1", 1);
		repeat(urgent, 2000, STEP_KERNEL, ALL_RANKS, MS);
		pass(100 * MS);
		before = low->ranks[1].total_ns;
		pass(SEC);
		EXPECT_GT(low->ranks[1].total_ns - before, 5 * MS);
		EXPECT_LT(low->ranks[1].total_ns - before, 50 * MS);
		program_machine_free();
	}
}

/* Rank 1 is always the first to return, and rank 0 then has to catch up. */
TEST(a_gang_takes_little_from_urgent_work_by_catching_up)
{
	for (int n = 0; n < 4; n++) {
		/* Rank 0 is within a time slice of its peer, or far behind. */
		u64 lag = n & 1 ? 10 * MS : 100 * US;
		u64 ns = n & 2 ? 50 * MS : 2 * MS;
		struct program *low, *urgent;

		program_machine("hpf", false);
		low = job("01", 0);
		for (int i = 0; i < 600; i++) {
			program_add(low, STEP_SLEEP, RANK(1), 100 * US);
			program_add(low, STEP_SLEEP, RANK(0), 100 * US + lag);
			program_add(low, STEP_COLLECTIVE, ALL_RANKS, ns);
		}
		urgent = program_new("0", 1);
		repeat(urgent, 2000, STEP_KERNEL, ALL_RANKS, MS);
		pass(2 * SEC);
		EXPECT_LT(low->ranks[0].total_ns, 20 * MS + 2 * SEC / 32 + ns);
		/* Its peer does not keep blocking the other device either. */
		if (lag < MS)
			EXPECT_LE(low->ranks[1].nr_launched, 2);
		program_machine_free();
	}
}

TEST_F(every, a_gang_that_cannot_stop_keeps_to_its_cap)
{
	struct program *p;

	program_machine(variant->policy, false);
	p = never_stops(5 * MS);
	sim_hint(p->ranks[1].q, CAP, 20);
	pass(45 * SEC);
	EXPECT_PERCENT(20, p->ranks[1].total_ns, 45 * SEC);
	program_machine_free();
}

TEST_F(every, a_gang_that_cannot_stop_takes_turns_with_an_equal)
{
	struct program *stuck, *equal;

	program_machine(variant->policy, false);
	stuck = never_stops(MS);
	equal = job("1", 0);
	repeat(equal, 2000, STEP_KERNEL, ALL_RANKS, MS);
	pass(SEC);
	EXPECT_GT(stuck->ranks[1].total_ns, 150 * MS);
	EXPECT_GT(equal->ranks[0].total_ns, 400 * MS);
	program_machine_free();
}

TEST(a_gang_that_is_waited_for_runs_on_at_full_speed)
{
	program_machine("hpf", false);
	never_stops(MS);
	pass(MS);
	EXPECT_LT(time_to_start(train(job("01", 1), 1, STEP_COLLECTIVE)),
		  2050 * MS);
	program_machine_free();
}

TEST(a_gang_that_is_waited_for_gets_past_work_of_a_middle_priority)
{
	/* The urgent work is a gang, or is in none. */
	for (int i = 0; i < 2; i++) {
		struct program *low, *urgent;

		program_machine("hpf", false);
		low = job("01", 0);
		repeat(low, 200, STEP_KERNEL, RANK(1), MS);
		program_add(low, STEP_COLLECTIVE, ALL_RANKS, 20 * US);
		pass(MS);
		repeat(program_new("1", 1), 2000, STEP_KERNEL, ALL_RANKS,
		       5 * MS);
		urgent = i ? job("0", 2) : program_new("0", 2);
		program_add(urgent, STEP_KERNEL, ALL_RANKS, MS);
		/* Its 200 kernels alternate with the middle ones. */
		EXPECT_LT(time_to_start(urgent), 1300 * MS);
		program_machine_free();
	}
}

/* What a gang of priority -2 gets of device 1, while it blocks device 0. */
static u64 percent_taken(const char *policy, s32 waiter_priority, bool own)
{
	struct program *low, *waiter;
	u64 percent;

	program_machine(policy, false);
	low = as_tenant(job("01", -2));
	program_add(low, STEP_KERNEL, RANK(0), 100 * SEC);
	repeat(low, 2000, STEP_KERNEL, RANK(1), 10 * MS);
	pass(MS);
	waiter = program_new_as(!own, "0", waiter_priority);
	program_add(as_tenant(waiter), STEP_KERNEL, ALL_RANKS, MS);
	repeat(as_tenant(program_new("1", 0)), 2000, STEP_KERNEL, ALL_RANKS,
	       10 * MS);
	pass(8 * SEC);
	percent = 100 * low->ranks[1].total_ns / (8 * SEC);
	program_machine_free();
	return percent;
}

TEST(a_gang_is_no_more_urgent_than_the_work_that_waits_for_it)
{
	EXPECT_LE(percent_taken("hpf", -1, false), 8);
	EXPECT_LE(percent_taken("fair", -1, false), 8);
	EXPECT_GE(percent_taken("fair", 0, false), 45);
}

TEST(a_user_gains_nothing_by_waiting_for_their_own_gang)
{
	EXPECT_LE(percent_taken("fair", 0, true), 8);
}

TEST_HARNESS_MAIN
