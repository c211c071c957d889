// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Whatever a job finishes by itself, it finishes beside others: under every
 * policy, on both kinds of device, however its ranks wait for each other.
 * SEED=N is the first seed of the random tests, and SEEDS=N how many to try.
 */
#include "every.h"
#include "program.h"

#define for_each_mode(timesliced) \
	for (int timesliced = 0; timesliced < 2; timesliced++)

/* Longer than any time that the watchdog allows. */
#define VERY_LATE (15 * SEC)

/* How long a thread can be held behind its own collective. */
#define HELD_MAX (11 * SEC)

static u64 state;

static struct program *job(const char *where, s32 priority)
{
	struct program *p = program_new(where, priority);

	program_add(p, STEP_JOIN, ALL_RANKS, 0);
	program_add(p, STEP_BARRIER, ALL_RANKS, 0);
	return p;
}

static void repeat(struct program *p, u32 count, enum step_kind kind,
		   u32 members, u64 ns)
{
	while (count--)
		program_add(p, kind, members, ns);
}

/* Ranks differ in speed, so some always wait for others. */
static struct program *train(struct program *p, u32 count, enum step_kind kind)
{
	while (count--) {
		for (u32 i = 0; i < p->size; i++)
			program_add(p, STEP_KERNEL, RANK(i),
				    (100 + 70 * i) * US);
		program_add(p, kind, ALL_RANKS, 20 * US);
	}
	return p;
}

/* Lets time pass, even if every program has ended. */
static void pass(u64 ns)
{
	u64 end = sim.now + ns;

	program_run(NULL, ns);
	sim_advance(end);
}

/* From now until a program with all its ranks on their devices. */
static u64 time_to_start(struct program *p)
{
	u64 last = 0;

	if (!program_run(p, 600 * SEC))
		return XS_NEVER;
	for (u32 i = 0; i < p->size; i++)
		last = max(last, p->ranks[i].started_at);
	return last - p->began;
}

static u64 total_ns(const struct program *p)
{
	u64 ns = 0;

	for (u32 i = 0; i < p->nr_steps; i++)
		ns += p->steps[i].kind == STEP_POST ? HELD_MAX : p->steps[i].ns;
	return ns;
}

/* The others join three collectives only when @first has launched them. */
static void run_ahead(struct program *p, u32 first, enum step_kind kind, u64 ns)
{
	program_add(p, STEP_AWAIT, ~first, 0);
	program_add(p, kind, ALL_RANKS, 20 * US);
	program_add(p, STEP_THINK, first, ns);
	repeat(p, 2, kind, ALL_RANKS, 20 * US);
	program_add(p, STEP_POST, first, 0);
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

static struct program *random_job(bool gang, u64 latest, bool runs_ahead)
{
	static const char *const places[] = { "0123", "3210", "0123", "01",
					      "12",   "23",   "30",   "012",
					      "321",  "1" };
	const char *where = places[draw(&state, ARRAY_SIZE(places))];
	struct program *p = program_new(where, ONE_OF(0, 0, 0, 1, 2));

	/* Ranks set up at their own pace, and then make a communicator. */
	for (u32 i = 0; i < p->size; i++) {
		p->ranks[i].launch_ns = ONE_OF(1, 5, 5, 60) * US;
		program_add(p, STEP_SLEEP, RANK(i), draw(&state, 30000) * US);
		repeat(p, draw(&state, 3), STEP_KERNEL, RANK(i), 2 * MS);
	}
	if (gang)
		program_add(p, STEP_JOIN, ALL_RANKS, 0);
	program_add(p, STEP_BARRIER, ALL_RANKS, 0);
	for (int i = 0; i < 40; i++) {
		add_random_step(p, latest);
		if (runs_ahead && !draw(&state, 10)) {
			u32 first = RANK(draw(&state, p->size));
			enum step_kind kind =
				ONE_OF(STEP_SPIN, STEP_COLLECTIVE);

			run_ahead(p, first, kind, ONE_OF(0, 1, 50) * MS);
		}
	}
	return p;
}

static struct program *random_loner(void)
{
	char where[2] = { '0' + draw(&state, PROGRAM_DEVICES) };
	struct program *p = program_new(where, ONE_OF(0, 0, 1, 3));

	for (int i = 0; i < 20; i++) {
		program_add(p, STEP_SLEEP, ALL_RANKS, draw(&state, 20000) * US);
		repeat(p, 1 + draw(&state, 4), STEP_KERNEL, ALL_RANKS,
		       ONE_OF(100, 1000, 5000) * US);
	}
	return p;
}

/* Tells whether all ended, in twice the time of every step put end to end. */
static bool play(const char *policy, bool timesliced, bool gangs, u64 seed)
{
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
		struct program *p = random_job(gangs,
					       seed % 4 ? 600 * MS : VERY_LATE,
					       seed % 4 == 1);

		serial += total_ns(p);
		if (draw(&state, 8))
			continue;
		sim_hint(p->ranks[0].q, CAP, 50);
		serial += total_ns(p);
	}
	for (u32 i = draw(&state, 3); i; i--)
		serial += total_ns(random_loner());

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

/* In these, two gangs come to occupy one device, and one needs another. */
TEST(gangs_that_share_a_device_after_a_tangle_are_let_go_again)
{
	static const u64 seeds[] = { 61, 493, 537 };

	for (size_t i = 0; i < ARRAY_SIZE(seeds); i++)
		EXPECT_TRUE(play("hpf", false, true, seeds[i]));
}

/* Or the tests above would show nothing. */
TEST(without_gangs_the_same_jobs_deadlock)
{
	int deadlocks = 0;

	for (u64 seed = 1; seed <= 12; seed++)
		deadlocks += !play("hpf", false, false, seed);
	EXPECT_GE(deadlocks, 4);
}

TEST_F(every, two_jobs_outlast_a_very_late_rank)
{
	program_machine(variant->policy, false);
	for (int i = 0; i < 2; i++) {
		struct program *p = job(i ? "3210" : "0123", 0);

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
	u64 worst = 0;

	for (u32 i = 0; i < 40; i++) {
		program_machine(variant->policy, i % 2);
		train(job("0123", 0), 100, STEP_SPIN);
		pass(2 * MS + i * 17 * US);
		worst = max(worst,
			    time_to_start(train(job("3210", 1), 5, STEP_SPIN)));
		program_machine_free();
	}
	TH_LOG("at worst %llu us", worst / US);
	EXPECT_LT(worst, 10 * MS);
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

TEST_F(every, a_late_rank_keeps_no_gang_off_a_device_that_time_slices)
{
	program_machine(variant->policy, true);
	late_job("01");
	pass(MS);
	EXPECT_TRUE(program_run(train(job("01", 0), 100, STEP_COLLECTIVE),
				200 * MS));
	program_machine_free();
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
static struct program *never_stops(void)
{
	struct program *p = job("01", 0);

	repeat(p, 2000, STEP_KERNEL, RANK(1), MS);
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
		low = never_stops();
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

TEST_F(every, a_gang_that_cannot_stop_keeps_to_its_cap)
{
	struct program *p;

	program_machine(variant->policy, false);
	p = never_stops();
	sim_hint(p->ranks[1].q, CAP, 20);
	pass(4 * SEC);
	EXPECT_PERCENT(20, p->ranks[1].total_ns, 4 * SEC);
	program_machine_free();
}

TEST_F(every, a_gang_that_cannot_stop_takes_turns_with_an_equal)
{
	struct program *stuck, *equal;

	program_machine(variant->policy, false);
	stuck = never_stops();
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
	never_stops();
	pass(MS);
	EXPECT_LT(time_to_start(train(job("01", 1), 1, STEP_COLLECTIVE)),
		  2050 * MS);
	program_machine_free();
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
	/* While it drains, and long after the watchdog has stalled it. */
	for (u64 age = 100 * MS; age < 3 * VERY_LATE; age += 2 * VERY_LATE) {
		struct program *p;

		program_machine("hpf", false);
		p = job("01", 0);
		program_add(p, STEP_SLEEP, RANK(1), age + VERY_LATE);
		train(p, 5, STEP_COLLECTIVE);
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
	tenants[0] = job("01", 0);
	tenants[1] = program_new("1", 1);
	tenants[2] = job("01", 0);
	for (int i = 0; i < 3; i++) {
		for (u32 n = 0; n < tenants[i]->size; n++) {
			struct program_rank *r = &tenants[i]->ranks[n];

			sim_move(sim_group_of(r->q->core.process),
				 sim_cgroup(program_devices[r->device], NULL,
					    100));
		}
	}
	repeat(tenants[0], 1000, STEP_KERNEL, RANK(1), MS);
	program_add(tenants[0], STEP_COLLECTIVE, ALL_RANKS, 20 * US);
	pass(10 * MS);
	repeat(tenants[1], 1500, STEP_KERNEL, ALL_RANKS, 10 * MS);
	train(tenants[2], 5, STEP_COLLECTIVE);
	EXPECT_TRUE(program_run(NULL, 17 * SEC));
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

TEST(a_cap_holds_for_commands_that_outlast_the_watchdog)
{
	for (int gang = 0; gang < 2; gang++) {
		struct program *p;

		program_machine("hpf", false);
		p = gang ? job("0", 0) : program_new("0", 0);
		sim_hint(p->ranks[0].q, CAP, 20);
		for (int i = 0; i < 100; i++) {
			program_add(p, STEP_KERNEL, ALL_RANKS, 30 * SEC);
			program_add(p, STEP_SLEEP, ALL_RANKS, 0);
		}
		pass(590 * SEC);
		EXPECT_PERCENT(20, p->ranks[0].total_ns, 590 * SEC);
		program_machine_free();
	}
}

TEST(a_cap_is_not_charged_while_a_stalled_process_is_stopped)
{
	struct program *p;

	program_machine("hpf", false);
	p = program_new("0", 0);
	sim_hint(p->ranks[0].q, CAP, 20);
	program_add(p, STEP_KERNEL, ALL_RANKS, 2 * VERY_LATE);
	program_add(p, STEP_SLEEP, ALL_RANKS, 0);
	program_add(p, STEP_KERNEL, ALL_RANKS, MS);
	pass(VERY_LATE);
	p->ranks[0].stopped = true;
	pass(600 * SEC);
	p->ranks[0].stopped = false;
	EXPECT_TRUE(program_run(p, 2 * VERY_LATE));
	program_machine_free();
}

TEST_HARNESS_MAIN
