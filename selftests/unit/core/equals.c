// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Gangs of one priority have equal time, however they pause and however long
 * their commands are.
 */
#include "fixture.h"
#include "scripts.h"

#define STEPS 400

FIXTURE(equals)
{
	/* A cgroup on each device, if all gangs are to be in the same one. */
	struct sim_group *tenant[PROGRAM_DEVICES];
};

FIXTURE_VARIANT(equals)
{
	const char *policy;
	bool timesliced;
};

static struct sim_group **tenant;

FIXTURE_SETUP(equals)
{
	tenant = self->tenant;
	program_machine(variant->policy, variant->timesliced);
	program_forget_announcement();
}

FIXTURE_TEARDOWN(equals)
{
	program_machine_free();
}

#define MACHINE(name, mode, slices)                    \
	FIXTURE_VARIANT_ADD(equals, name##_##mode)     \
	{                                              \
		.policy = #name, .timesliced = slices, \
	}

MACHINE(hpf, first_come, false);
MACHINE(hpf, sliced, true);
MACHINE(up, first_come, false);
MACHINE(up, sliced, true);
MACHINE(cfs, first_come, false);
MACHINE(cfs, sliced, true);
MACHINE(fair, first_come, false);
MACHINE(fair, sliced, true);

/* With no common cgroup, each gang is a tenant of its own. */
static struct program *equal_job(const char *where)
{
	struct program *p = job(where, 0);

	if (!tenant[0])
		return as_tenant(p);
	for (u32 i = 0; i < p->size; i++)
		sim_move(sim_group_of(p->ranks[i].q->core.process),
			 tenant[p->ranks[i].device]);
	return p;
}

static struct program *busy_job(const char *where, u64 ns)
{
	struct program *p = equal_job(where);

	while (p->nr_steps < PROGRAM_STEPS)
		program_add(p, STEP_COLLECTIVE, ALL_RANKS, ns);
	return p;
}

/* In milliseconds, for steps of 1 ms. */
static u64 time_with_pauses(enum step_kind kind, u32 members, u64 pause_ns)
{
	struct program *p = equal_job("01");

	for (int i = 0; i < STEPS; i++) {
		program_add(p, kind, members, MS);
		program_add(p, STEP_SLEEP, members, pause_ns);
	}
	program_run(p, 30 * SEC);
	return (sim.now - p->began) / MS;
}

static u64 percent(const struct program *p)
{
	return 100 * p->ranks[0].total_ns / (sim.now - p->began);
}

/* With no scheduler, each step takes 3 ms on either kind of device. */
static void expect_turn_kept(struct __test_metadata *_metadata)
{
	struct program *busy = busy_job("01", 2 * MS);
	u64 ms = time_with_pauses(STEP_COLLECTIVE, ALL_RANKS, MS);

	TH_LOG("%llu ms, and %llu%% for the other", ms, percent(busy));
	/* It waits once, when it is new, for the turn that has just begun. */
	EXPECT_LE(ms, 3 * STEPS + 30);
	EXPECT_GE(percent(busy), 55);
}

TEST_F(equals, a_gang_that_pauses_keeps_its_turn)
{
	expect_turn_kept(_metadata);
}

TEST_F(equals, a_gang_that_pauses_keeps_its_turn_within_one_tenant)
{
	for (int i = 0; i < 2; i++)
		tenant[i] = sim_cgroup(program_devices[i], NULL, 100);
	expect_turn_kept(_metadata);
}

/* Each of its steps would otherwise wait for one of the other's commands. */
TEST_F(equals, a_gang_that_pauses_has_its_time_beside_long_commands)
{
	u64 ms;

	busy_job("01", 200 * MS);
	ms = time_with_pauses(STEP_COLLECTIVE, ALL_RANKS, MS);
	TH_LOG("%llu ms", ms);
	/* It pays about 3 ms for a step, and the other then has as much. */
	EXPECT_LE(ms, (2 + 3) * STEPS + 200);
}

/* Or it could interrupt its equals thousands of times in one turn. */
TEST_F(equals, the_shortest_steps_have_a_price)
{
	struct program *p = equal_job("01");

	for (int i = 0; i < 40; i++) {
		program_add(p, STEP_COLLECTIVE, ALL_RANKS, 10 * US);
		program_add(p, STEP_SLEEP, ALL_RANKS, 10 * US);
	}
	ASSERT_TRUE(program_run(p, 2 * MS));
	EXPECT_GE(p->gang->debt_ns, 40 * (5 * MS / 8));
}

static void expect_equal_time(struct __test_metadata *_metadata, u32 gangs,
			      u64 long_ns, u64 short_ns, u64 ns)
{
	struct program *jobs[3];

	for (u32 i = 0; i < gangs; i++)
		jobs[i] = busy_job("01", i ? short_ns : long_ns);
	program_run(NULL, ns);
	for (u32 i = 0; i < gangs; i++) {
		TH_LOG("gang %u has %llu%%", i, percent(jobs[i]));
		EXPECT_GE(percent(jobs[i]), 100 / gangs - 5);
		EXPECT_LE(percent(jobs[i]), 100 / gangs + 5);
	}
}

TEST_F(equals, commands_of_2_s_gain_nothing)
{
	expect_equal_time(_metadata, 2, 2 * SEC, 15 * MS, 60 * SEC);
}

TEST_F(equals, commands_of_2_s_gain_nothing_from_two_others)
{
	expect_equal_time(_metadata, 3, 2 * SEC, 15 * MS, 60 * SEC);
}

TEST_F(equals, commands_of_under_two_turns_gain_nothing)
{
	expect_equal_time(_metadata, 2, 38 * MS, MS, 3 * SEC);
}

/* Starts a job of one step in the same cgroups, again and again for @ns. */
static void start_anew(u64 step_ns, u64 gap_ns, u64 ns)
{
	for (int i = 0; i < 2; i++) {
		tenant[i] = sim_cgroup(program_devices[i], NULL, 100);
		tenant[i]->members++;
	}
	for (u64 end = sim.now + ns; sim.now < end; pass(gap_ns)) {
		struct program *p = equal_job("01");

		program_add(p, STEP_COLLECTIVE, ALL_RANKS, step_ns);
		sim_assert(program_run(p, 10 * SEC));
		pass(MS);
		program_free(p);
	}
	for (int i = 0; i < 2; i++)
		sim_group_put(tenant[i]);
}

TEST_F(equals, a_new_gang_for_each_long_command_gains_nothing)
{
	struct program *busy = busy_job("01", 15 * MS);

	start_anew(500 * MS, 0, 10 * SEC);
	TH_LOG("%llu%%", percent(busy));
	EXPECT_GE(percent(busy), 45);
}

TEST_F(equals, gangs_that_have_gone_keep_nobody_out)
{
	struct program *busy = busy_job("01", 200 * MS);

	start_anew(MS, 5 * MS, 2 * SEC);
	EXPECT_GE(percent(busy), 50);
}

TEST(a_debt_survives_a_merge)
{
	struct program *debtor, *fresh;
	u64 debt;

	program_machine("hpf", false);
	debtor = job("01", 0);
	repeat(debtor, 2, STEP_COLLECTIVE, ALL_RANKS, 500 * MS);
	repeat(job("01", 0), 100, STEP_COLLECTIVE, ALL_RANKS, 15 * MS);
	fresh = job("2", 0);
	pass(600 * MS);
	debt = debtor->gang->debt_ns;
	ASSERT_GT(debt, 100 * MS);
	sim_merge(fresh->gang, debtor->gang);
	EXPECT_GE(fresh->gang->debt_ns, debt);
	program_machine_free();
}

static struct program *busy_loner(const char *where, u64 ns)
{
	struct program *p = as_tenant(program_new(where, 0));

	repeat(p, PROGRAM_STEPS, STEP_KERNEL, ALL_RANKS, ns);
	return p;
}

TEST_F(equals, a_gang_has_its_share_beside_long_commands_of_no_gang)
{
	struct program *p;

	busy_loner("0", 200 * MS);
	p = busy_job("01", 15 * MS);
	program_run(NULL, 10 * SEC);
	TH_LOG("%llu%%", percent(p));
	/* Where equals run together, the device itself divides the time. */
	EXPECT_GE(percent(p),
		  program_devices[0]->rq.policy->weighted ? 45 : 25);
}

/* It runs only while both devices choose it, and may pay for the wait. */
TEST_F(equals, turns_on_a_second_device_do_not_let_long_commands_in)
{
	struct program *p;

	busy_loner("0", 130 * MS);
	busy_loner("1", 5 * MS);
	p = busy_job("01", 5 * MS);
	program_run(NULL, 5 * SEC);
	TH_LOG("%llu%%", percent(p));
	EXPECT_GE(percent(p), 20);
}

TEST_F(equals, a_gang_has_its_time_beside_long_commands_on_two_devices)
{
	struct program *first = busy_loner("0", 130 * MS);
	struct program *second = busy_loner("1", 70 * MS);
	struct program *p = busy_job("01", 5 * MS);

	program_run(NULL, 10 * SEC);
	TH_LOG("%llu%%", percent(p));
	EXPECT_GE(percent(p), 25);
	EXPECT_GE(percent(first), 45);
	EXPECT_GE(percent(second), 45);
}

/* Each turn of the first gang lets the third start another long command. */
TEST_F(equals, a_gang_between_two_others_makes_up_for_being_blocked)
{
	struct program *jobs[3];

	jobs[0] = busy_job("01", 5 * MS);
	jobs[1] = busy_job("12", 5 * MS);
	jobs[2] = busy_job("23", 500 * MS);
	program_run(NULL, 10 * SEC);
	for (int i = 0; i < 3; i++) {
		TH_LOG("gang %d has %llu%%", i, percent(jobs[i]));
		EXPECT_GE(percent(jobs[i]), variant->timesliced ? 35 : 45);
	}
}

TEST_F(equals, a_program_does_not_run_ahead_of_gangs_that_take_turns)
{
	struct program *first = busy_job("01", 10 * MS);
	struct program *second = busy_job("01", 10 * MS);
	struct program *loner = busy_loner("0", 10 * MS);

	program_run(NULL, 5 * SEC);
	TH_LOG("%llu%% and %llu%%", percent(first), percent(second));
	EXPECT_GE(percent(first), 22);
	EXPECT_GE(percent(second), 22);
	EXPECT_GE(percent(loner), 30);
}

TEST_F(equals, a_chief_has_its_time_beside_short_commands_on_a_peers_device)
{
	u64 ms;

	busy_job("12", 2 * MS);
	ms = time_with_pauses(STEP_KERNEL, RANK(0), MS);
	TH_LOG("%llu ms", ms);
	EXPECT_LE(ms, 2 * STEPS + 25);
}

TEST_F(equals, a_chief_has_its_time_beside_long_commands_on_a_peers_device)
{
	u64 ms;

	busy_job("12", 200 * MS);
	ms = time_with_pauses(STEP_KERNEL, RANK(0), MS);
	TH_LOG("%llu ms", ms);
	/* It waits for two of the other's commands, until it is known. */
	EXPECT_LE(ms, 2 * STEPS + 2 * 200);
}

TEST_F(equals, a_chief_has_its_time_with_long_pauses_too)
{
	busy_job("12", 200 * MS);
	EXPECT_LE(time_with_pauses(STEP_GRAPH, RANK(0), 30 * MS),
		  31 * STEPS + 2 * 200);
}

TEST_HARNESS_MAIN
