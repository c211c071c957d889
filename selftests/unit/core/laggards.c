// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Jobs end although a rank is late, stopped or gone, or waits on the host.
 */
#include "every.h"
#include "scripts.h"

TEST_F(every, two_jobs_outlast_a_very_late_rank)
{
	program_machine(variant->policy, false);
	for (int i = 0; i < 2; i++) {
		struct program *p = as_tenant(job(i ? "3210" : "0123", 0));

		train(p, 50, STEP_COLLECTIVE);
		program_add(p, STEP_SLEEP, RANK(1), 4 * VERY_LATE);
		train(p, 50, i ? STEP_SPIN : STEP_COLLECTIVE);
	}
	EXPECT_TRUE(program_run(NULL, 8 * VERY_LATE + SEC));
	program_machine_free();
}

TEST_F(every, a_chief_evaluates_while_its_peer_waits_on_the_host)
{
	for_each_mode(timesliced) {
		struct program *first, *second;

		program_machine(variant->policy, timesliced);
		first = job("01", 0);
		repeat(first, 50, STEP_GRAPH, RANK(0), 10 * MS);
		program_add(first, STEP_BARRIER, ALL_RANKS, 0);
		repeat(first, 20, STEP_COLLECTIVE, ALL_RANKS, 10 * MS);
		second = job("01", 0);
		repeat(second, 20, STEP_COLLECTIVE, ALL_RANKS, 10 * MS);
		/* The second takes turns with the chief. */
		EXPECT_TRUE(program_run(second, 600 * MS));
		EXPECT_TRUE(program_run(first, 600 * MS));
		program_machine_free();
	}
}

TEST_F(every, a_stopped_job_keeps_no_gang_waiting)
{
	/* While it is granted, and after the watchdog has given up on it. */
	for (u64 age = MS; age < 2 * VERY_LATE; age += 12 * SEC) {
		struct program *stopped, *next;

		program_machine(variant->policy, false);
		stopped = job("01", 0);
		program_add(stopped, STEP_KERNEL, ALL_RANKS, age + MS);
		pass(100 * US);
		next = train(job("10", 0), 10, STEP_COLLECTIVE);
		pass(age);
		stopped->ranks[0].stopped = true;
		stopped->ranks[1].stopped = true;
		EXPECT_TRUE(program_run(next, 1100 * MS));
		program_machine_free();
	}
}

/*
 * A rank joins late, on a device of a gang that already waits for this one, and
 * each gang needs a free device to go on. With no scheduler, both would end.
 */
TEST(gangs_that_come_to_wait_for_each_other_are_let_go)
{
	struct program *first, *second;

	program_machine("hpf", false);
	first = program_new("021", 0);
	program_add(first, STEP_SLEEP, RANK(0), MS);
	program_add(first, STEP_SLEEP, RANK(1), 10 * MS);
	program_add(first, STEP_SLEEP, RANK(2), 5 * MS);
	program_add(first, STEP_JOIN, ALL_RANKS, 0);
	program_add(first, STEP_SPIN, RANK(0) | RANK(1), 20 * US);
	second = job("130", 0);
	program_add(second, STEP_SLEEP, RANK(1), 10 * MS);
	program_add(second, STEP_SPIN, RANK(0) | RANK(1), 20 * US);
	EXPECT_FALSE(program_run(NULL, SEC));
	EXPECT_TRUE(program_run(NULL, 11 * SEC));
	program_machine_free();
}

/* The second job waits behind a kernel that needs the first's other rank. */
TEST(a_gang_is_let_go_when_another_is_stuck_behind_its_stopped_rank)
{
	struct program *first, *second;

	program_machine("hpf", false);
	first = job("01", 0);
	program_add(first, STEP_SLEEP, RANK(1), 2 * SEC);
	program_add(first, STEP_SPIN, ALL_RANKS, 20 * US);
	pass(MS);
	first->ranks[0].stopped = true;
	second = job("0", 0);
	program_add(second, STEP_KERNEL, ALL_RANKS, MS);
	EXPECT_TRUE(program_run(second, 13 * SEC));
	program_machine_free();
}

TEST_F(every, a_rank_whose_host_runs_ahead_of_its_collective_is_let_go)
{
	/* It is stopped between the launches by a task, a gang or a cap. */
	for (int i = 0; i < 12; i++) {
		struct program *p;

		program_machine(variant->policy, i & 1);
		program_forget_announcement();
		p = job("01", 0);
		run_ahead(p, RANK(0), i & 2 ? STEP_SPIN : STEP_COLLECTIVE,
			  50 * MS);
		pass(MS);
		if (i / 4 == 0)
			repeat(program_new("0", 1), 1, STEP_KERNEL, ALL_RANKS,
			       MS);
		else if (i / 4 == 1)
			train(job("01", 0), 10, STEP_COLLECTIVE);
		else
			sim_hint(p->ranks[0].q, CAP, 50);
		EXPECT_TRUE(program_run(NULL, HELD_MAX));
		program_machine_free();
	}
}

TEST(a_waiting_rank_keeps_its_device_through_a_short_stop)
{
	for (int i = 0; i < 4; i++) {
		/* While it drains, and long after it has stalled. */
		u64 age = i & 1 ? 2 * VERY_LATE : 100 * MS;
		struct program *p;

		program_machine("hpf", false);
		p = job("01", 0);
		program_add(p, STEP_SLEEP, RANK(1), age + VERY_LATE);
		train(p, 5, i & 2 ? STEP_SPIN : STEP_COLLECTIVE);
		pass(MS);
		train(job("01", 0), 5, STEP_COLLECTIVE);
		pass(age);
		p->ranks[0].stopped = true;
		pass(2 * SEC);
		p->ranks[0].stopped = false;
		EXPECT_TRUE(program_run(NULL, VERY_LATE));
		program_machine_free();
	}
}

/* With its communicator still open. */
static void leave(struct program_rank *r)
{
	r->stopped = true;
	sim_remove(r->q);
}

TEST(a_rank_that_has_done_its_part_may_exit)
{
	struct program *p;

	program_machine("hpf", false);
	p = job("012", 0);
	program_add(p, STEP_SLEEP, RANK(1), 100 * MS);
	program_add(p, STEP_COLLECTIVE, RANK(0) | RANK(1), 20 * US);
	pass(MS);
	train(job("01", 0), 5, STEP_COLLECTIVE);
	pass(10 * MS);
	leave(&p->ranks[2]);
	EXPECT_TRUE(program_run(NULL, 100 * MS));
	program_machine_free();
}

/* The late rank has a second of work, and loses to a more urgent tenant. */
TEST(a_gang_is_not_evicted_for_the_time_that_it_was_held_back)
{
	struct program *tenants[3];

	program_machine("fair", false);
	tenants[0] = as_tenant(job("01", 0));
	tenants[1] = as_tenant(program_new("1", 1));
	tenants[2] = as_tenant(job("01", 0));
	repeat(tenants[0], 1000, STEP_KERNEL, RANK(1), MS);
	program_add(tenants[0], STEP_COLLECTIVE, ALL_RANKS, 20 * US);
	pass(10 * MS);
	repeat(tenants[1], 1500, STEP_KERNEL, ALL_RANKS, 10 * MS);
	train(tenants[2], 5, STEP_COLLECTIVE);
	EXPECT_TRUE(program_run(NULL, 17 * SEC));
	program_machine_free();
}

TEST_HARNESS_MAIN
