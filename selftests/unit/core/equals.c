// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Gangs of one priority have equal time, however they pause and however long
 * their commands are.
 */
#include <string.h>
#include "fixture.h"
#include "program.h"

#define STEPS 100

FIXTURE(equals)
{
	bool fair;
};

FIXTURE_VARIANT(equals)
{
	const char *policy;
	bool timesliced;
};

FIXTURE_SETUP(equals)
{
	self->fair = !strcmp(variant->policy, "fair");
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

/* A cgroup on each device, if all gangs are to be in the same one. */
static struct sim_group *tenant[PROGRAM_DEVICES];

/* Otherwise each gang is a tenant of its own. */
static struct program *job(const char *where)
{
	struct program *p = program_new(where, 0);

	for (u32 i = 0; i < p->size; i++) {
		struct sim_queue *q = p->ranks[i].q;

		sim_move(sim_group_of(q->core.process),
			 tenant[p->ranks[i].device] ?:
				 sim_cgroup(sim_device_of(q), NULL, 100));
	}
	program_add(p, STEP_JOIN, ALL_RANKS, 0);
	program_add(p, STEP_BARRIER, ALL_RANKS, 0);
	return p;
}

static struct program *busy_job(const char *where, u64 ns)
{
	struct program *p = job(where);

	while (p->nr_steps < PROGRAM_STEPS)
		program_add(p, STEP_COLLECTIVE, ALL_RANKS, ns);
	return p;
}

/* In milliseconds, for a job that takes 200 by itself. */
static u64 time_with_pauses(enum step_kind kind, u32 members)
{
	struct program *p = job("01");

	for (int i = 0; i < STEPS; i++) {
		program_add(p, kind, members, MS);
		program_add(p, STEP_SLEEP, members, MS);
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
	u64 ms = time_with_pauses(STEP_COLLECTIVE, ALL_RANKS);

	TH_LOG("%llu ms, and %llu%% for the other", ms, percent(busy));
	EXPECT_LT(ms, 330);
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

/* Or it could interrupt its equals thousands of times in one turn. */
TEST_F(equals, the_shortest_steps_use_up_a_turn)
{
	struct program *p = job("01");

	for (int i = 0; i < 40; i++) {
		program_add(p, STEP_COLLECTIVE, ALL_RANKS, 10 * US);
		program_add(p, STEP_SLEEP, ALL_RANKS, 10 * US);
	}
	ASSERT_TRUE(program_run(p, 2 * MS));
	/* It has gone last once, after 32 of them. */
	EXPECT_GT(p->gang->due - p->began, 30 * (20 * US));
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

TEST_F(equals, a_chief_has_its_time_beside_short_commands_on_a_peers_device)
{
	u64 ms;

	busy_job("12", 2 * MS);
	ms = time_with_pauses(STEP_KERNEL, RANK(0));
	TH_LOG("%llu ms", ms);
	EXPECT_LT(ms, 400);
}

TEST_F(equals, a_chief_has_its_time_beside_long_commands_on_a_peers_device)
{
	u64 ms;

	busy_job("12", 200 * MS);
	ms = time_with_pauses(STEP_KERNEL, RANK(0));
	TH_LOG("%llu ms", ms);
	/* Under fair, each step waits for one of the other's commands. */
	EXPECT_LT(ms, self->fair && !variant->timesliced ? 21000 : 700);
}

TEST_HARNESS_MAIN
