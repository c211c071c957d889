// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Whatever a job finishes by itself, it finishes beside others: under every
 * policy, on both kinds of device, however its ranks wait for each other.
 * SEED=N is the first seed of the random tests, and SEEDS=N how many to try.
 */
#include "every.h"
#include "scripts.h"

static u64 state;

static u64 total_ns(const struct program *p)
{
	u64 ns = 0;

	for (u32 i = 0; i < p->nr_steps; i++)
		ns += p->steps[i].kind == STEP_POST ? HELD_MAX : p->steps[i].ns;
	return ns;
}

static void add_random_step(struct program *p, u64 latest)
{
	u32 some = 1 + draw(&state, RANK(p->size) - 1);
	u32 members = draw(&state, 2) ? ALL_RANKS : some;
	u32 one = RANK(draw(&state, p->size));
	u64 ns = ONE_OF(20, 20, 100, 100, 700, 3000, 20000) * US;

	switch (draw(&state, 12)) {
	case 0:
		program_add(p, STEP_BARRIER, members, 0);
		break;
	case 1:
		ns = draw(&state, 8) ? ONE_OF(0, 100, 5000, 50000) * US :
				       latest;
		program_add(p, STEP_SLEEP, one, ns);
		break;
	case 2:
		/* A chief evaluates, and its peers may wait on the host. */
		repeat(p, 1 + draw(&state, 8), STEP_GRAPH, one, ns);
		program_add(p, STEP_BARRIER, draw(&state, 2) * ALL_RANKS, 0);
		break;
	case 3 ... 5:
		repeat(p, 1 + draw(&state, 3), STEP_SPIN, members, ns);
		break;
	case 6 ... 8:
		repeat(p, 1 + draw(&state, 3), STEP_COLLECTIVE, members, ns);
		break;
	default:
		repeat(p, 1 + draw(&state, 5), STEP_KERNEL, some, ns);
	}
}

/* What the jobs of one test may do. */
struct habits {
	/* The longest that a rank sleeps. */
	u64 latest;
	bool form_gangs;
	/* Ranks join when they start, rather than with a communicator. */
	bool named;
	/* A rank launches collectives before its peers have joined the gang. */
	bool start_early;
	/* A rank waits on the host for a peer that has work in flight. */
	bool run_ahead;
};

static struct program *random_job(struct habits habits)
{
	static const char *const places[] = { "0123", "3210", "0123", "01",
					      "12",   "23",   "30",   "012",
					      "321",  "1" };
	const char *where = places[draw(&state, ARRAY_SIZE(places))];
	struct program *p = program_new(where, ONE_OF(0, 0, 0, 1, 2));

	/* Ranks set up at their own pace. */
	for (u32 i = 0; i < p->size; i++) {
		p->ranks[i].launch_ns = ONE_OF(1, 5, 5, 60) * US;
		program_add(p, STEP_SLEEP, RANK(i), draw(&state, 30000) * US);
		if (habits.named)
			program_add(p, STEP_JOIN, RANK(i), 0);
		repeat(p, draw(&state, 3), STEP_KERNEL, RANK(i), 2 * MS);
	}
	if (habits.form_gangs && !habits.named)
		program_add(p, STEP_JOIN, ALL_RANKS, 0);
	if (!habits.start_early)
		program_add(p, STEP_BARRIER, ALL_RANKS, 0);
	for (int i = 0; i < 40; i++) {
		add_random_step(p, habits.latest);
		if (habits.run_ahead && !draw(&state, 10)) {
			u32 first = RANK(draw(&state, p->size));
			enum step_kind kind =
				ONE_OF(STEP_SPIN, STEP_COLLECTIVE);

			run_ahead(p, first, kind, ONE_OF(0, 1, 50) * MS);
		}
	}
	return p;
}

static struct program *random_loner(u32 scale)
{
	char where[2] = { '0' + draw(&state, PROGRAM_DEVICES) };
	struct program *p = program_new(where, ONE_OF(0, 0, 1, 3));

	for (int i = 0; i < 20; i++) {
		program_add(p, STEP_SLEEP, ALL_RANKS, draw(&state, 20000) * US);
		repeat(p, 1 + draw(&state, 4), STEP_KERNEL, ALL_RANKS,
		       ONE_OF(100, 1000, 5000) * US * scale);
	}
	return p;
}

/* Tells whether all ended, in twice the time of every step put end to end. */
static bool play(const char *policy, bool timesliced, bool gangs, u64 seed)
{
	const struct habits habits = {
		.latest = seed % 5 ? 600 * MS : VERY_LATE,
		.form_gangs = gangs,
		.named = gangs && !(seed % 3),
		/* Elsewhere, that can deadlock with any scheduler or none. */
		.start_early = timesliced && !(seed % 3),
		.run_ahead = seed % 2,
	};
	u64 serial = 0;
	bool ended;

	snprintf(sim.context, sizeof(sim.context), "SEED=%llu, time-sliced: %d",
		 seed, timesliced);
	state = seed;
	program_machine(policy, timesliced);
	/* The watchdog's grid makes the time of day matter. */
	sim_advance((sim.now / (3600 * SEC) + 1) * 3600 * SEC);
	sim.steps = 0;
	program_forget_announcement();
	for (u32 i = 2 + draw(&state, 2); i; i--) {
		struct program *p = random_job(habits);

		if (draw(&state, 4))
			as_tenant(p);
		serial += total_ns(p);
		if (draw(&state, 8))
			continue;
		sim_hint(p->ranks[0].q, CAP, 50);
		serial += total_ns(p);
	}
	for (u32 i = draw(&state, 3); i; i--)
		serial += total_ns(as_tenant(random_loner(seed % 4 == 2 ? 20 :
									  1)));

	ended = program_run(NULL, 2 * serial);
	if (!ended && gangs)
		sim_fail(__FILE__, __LINE__, "every job ends");
	program_machine_free();
	return ended;
}

TEST_F_TIMEOUT(every, random_jobs_end, 3600)
{
	u64 first = setting("SEED", 1);
	u64 count = setting("SEEDS", getenv("SEED") ? 1 : 12);

	for (u64 seed = first; seed < first + count; seed++)
		for_each_mode(timesliced)
			EXPECT_TRUE(play(variant->policy, timesliced, true,
					 seed));
}

/* Two gangs spin for ranks that are held, and one has far the larger debt. */
TEST(a_gang_that_spins_for_a_held_rank_gets_its_turn)
{
	EXPECT_TRUE(play("pup", true, true, 1664));
}

static u64 time_alone(u64 seed, bool timesliced, u32 cap)
{
	const struct habits habits = { .latest = 50 * MS, .form_gangs = true };
	struct program *p;
	u64 ns;

	state = seed;
	program_machine("hpf", timesliced);
	p = random_job(habits);
	for (u32 i = 0; i < p->size; i++)
		sim_hint(p->ranks[i].q, CAP, cap);
	program_run(p, 60 * SEC);
	ns = sim.now - p->began;
	program_machine_free();
	return ns;
}

/* Waiting for a peer is charged too, so it can take more than twice as long. */
TEST(half_the_device_does_not_make_a_job_crawl)
{
	u64 first = setting("SEED", 1), worst = 0;
	u64 count = setting("SEEDS", getenv("SEED") ? 1 : 40);

	for (u64 seed = first; seed < first + count; seed++) {
		u64 percent = 100 * time_alone(seed, seed % 2, 50) /
			      time_alone(seed, seed % 2, 100);

		EXPECT_LT(percent, 400) TH_LOG("SEED=%llu", seed);
		worst = max(worst, percent);
	}
	TH_LOG("at worst %llu%% of its time with no cap", worst);
}

/* Or the tests above would show nothing. */
TEST(without_gangs_the_same_jobs_deadlock)
{
	int deadlocks = 0;

	for (u64 seed = 1; seed <= 12; seed++)
		deadlocks += !play("hpf", false, false, seed);
	EXPECT_GE(deadlocks, 4);
}

TEST_HARNESS_MAIN
