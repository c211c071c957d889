// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What holds under every policy: caps, the floor, switches, and that nobody
 * can save up credit.
 */
#include "every.h"
#include "scripts.h"

TEST_F(every, caps_a_process_in_each_second)
{
	struct sim_queue *q = sim_queue(self->dev, 0);

	sim_hint(q, CAP, 30);
	sim_run(10 * SEC);
	greedy(q);
	for (int i = 0; i < 2; i++) {
		sim_measure(SEC);
		EXPECT_PERCENT(30, q->ran_ns, SEC);
	}
	sim_hint(q, CAP, 100);
	sim_measure(SEC);
	EXPECT_PERCENT(100, q->ran_ns, SEC);
}

TEST_F(every, charges_overruns_to_the_cap)
{
	struct sim_queue *q = sim_queue(self->dev, 0);

	q->command_ns = 50 * MS;
	sim_hint(q, CAP, 30);
	greedy(q);
	sim_measure(10 * SEC);
	EXPECT_PERCENT(30, q->ran_ns, 10 * SEC);
}

TEST_F(every, caps_a_cgroup_as_a_whole)
{
	struct sim_group *top = sim_cgroup(self->dev, NULL, 100);
	struct sim_queue *a = greedy_in(self->dev, top);
	struct sim_queue *b =
		greedy_in(self->dev, sim_cgroup(self->dev, top, 100));

	sim_call(xs_group_set(&top->core, 100, 40));
	sim_measure(SEC);
	EXPECT_PERCENT(40, a->ran_ns + b->ran_ns, SEC);
	sim_move(sim_group_of(b->core.process), NULL);
	sim_remove(a);
	sim_measure(SEC);
	EXPECT_PERCENT(100, b->ran_ns, SEC);
}

enum pair {
	PROCESSES,
	QUEUES,
	ONE_GANG,
	TWO_GANGS,
	NR_PAIRS
};

/* Each burst that a cap of 20% allows is shorter than a turn. */
TEST_F(every, starves_no_member_of_a_capped_cgroup)
{
	struct sim_device *dev = self->dev;

	for (int i = 0; i < 2 * NR_PAIRS; i++) {
		struct sim_group *top = sim_cgroup(dev, NULL, 100);
		struct sim_queue *rival = sim_queue(dev, 0), *a, *b;
		struct sim_group *first = sim_process(dev, top);
		enum pair pair = i / 2;

		a = sim_queue_in(first, 0);
		b = sim_queue_in(pair == QUEUES ? first : sim_process(dev, top),
				 0);
		if (pair == TWO_GANGS)
			sim_join(a, NULL);
		if (pair >= ONE_GANG)
			sim_join(b, NULL);
		sim_hint(a, KDEADLINE, 3);
		sim_call(xs_group_set(&top->core, 100, 20));
		greedy(a);
		greedy(b);
		if (i % 2)
			greedy(rival);
		sim_measure(SEC);
		EXPECT_GE(min(a->ran_ns, b->ran_ns), 60 * MS)
		TH_LOG("pair %d, rivals: %d", pair, i % 2);
		sim_remove(a);
		sim_remove(b);
		sim_remove(rival);
	}
}

/* Makes a queue the favourite, whatever the policy goes by. */
static struct sim_queue *favourite(struct sim_device *dev)
{
	struct sim_queue *q = sim_queue(dev, 100);

	q->cpu_priority = 1;
	sim_hint(q, DEADLINE, 1);
	sim_call(xs_queue_set_focus(&q->core, true));
	return q;
}

TEST_F(every, keeps_the_floor)
{
	const struct xs_policy *policy = self->dev->rq.policy;
	struct sim_queue *top = greedy(favourite(self->dev));
	struct sim_queue *low = sim_queue(self->dev, -100);

	/* Under spup that would be a cap, which the floor does not lift. */
	sim_hint(low, SHARE, policy->share_caps ? 12 : 0);
	low->command_ns = 2 * MS;
	greedy(low);
	sim_knob(self->dev, XS_KNOB_FLOOR_PERCENT, 10);
	sim_measure(2 * SEC);
	EXPECT_GE(low->ran_ns, 180 * MS);
	/* mlfq has no favourites. */
	if (policy != &xs_policy_mlfq)
		EXPECT_PERCENT(89, top->ran_ns, 2 * SEC);
}

TEST_F(every, the_floor_lifts_no_cap_and_ends_no_suspension)
{
	struct sim_queue *capped = sim_queue(self->dev, -100);
	struct sim_queue *suspended = sim_queue(self->dev, -100);

	sim_hint(capped, CAP, 5);
	sim_hint(suspended, SUSPENDED, 1);
	greedy(favourite(self->dev));
	greedy(capped);
	greedy(suspended);
	sim_knob(self->dev, XS_KNOB_FLOOR_PERCENT, 50);
	sim_measure(500 * MS);
	EXPECT_PERCENT(5, capped->ran_ns, 500 * MS);
	EXPECT_EQ(0, suspended->ran_ns);
}

TEST_F(every, switches_to_each_other_policy_under_load)
{
	struct sim_queue *q;

	for (int i = 0; i < 3; i++)
		sim_queue(self->dev, i);
	for (int i = 0; xs_policy_name(i); i++) {
		sim_policy(self->dev, variant->policy);
		sim_for_each(q)
			sim_submit(q, 100);
		sim_run(7 * MS + 50 * US);
		sim_policy(self->dev, xs_policy_name(i));
		sim_run(25 * MS);
		sim_for_each(q)
			EXPECT_STATE(q, IDLE);
	}
}

/* How a tenant that has had the device to itself gives way to a latecomer. */
static void stay(struct sim_queue *q)
{
}

static void pause_briefly(struct sim_queue *q)
{
	sim_cancel(q);
	sim_run(MS);
}

static void be_suspended(struct sim_queue *q)
{
	sim_hint(q, SUSPENDED, 1);
}

static void change_cgroup(struct sim_queue *q)
{
	struct sim_group *process = sim_group_of(q->core.process);
	struct sim_group *home = sim_group_of(process->core.up);

	home->members++;
	sim_move(process, NULL);
	sim_move(process, home);
	sim_group_put(home);
}

TEST_F(every, gives_a_sleeper_or_a_newcomer_no_credit)
{
	static void (*const ways[])(struct sim_queue *) = { stay, pause_briefly,
							    be_suspended,
							    change_cgroup };
	struct sim_device *dev = self->dev;

	for (size_t i = 0; i < 2 * ARRAY_SIZE(ways); i++) {
		struct sim_queue *old =
			greedy_in(dev, sim_cgroup(dev, NULL, 100));
		struct sim_queue *late = i % 2 ? sim_queue(dev, 0) : NULL;

		if (late)
			sim_submit(late, 1);
		sim_run(2 * SEC);
		ways[i / 2](old);
		late = greedy(late ?: sim_queue(dev, 0));
		sim_hint(old, SUSPENDED, 0);
		greedy(old);
		/* mlfq lets a newcomer have its first three slices. */
		sim_measure(300 * MS);
		EXPECT_GE(old->ran_ns, 70 * MS);
		EXPECT_GE(late->ran_ns, 70 * MS);
		sim_remove(old);
		sim_remove(late);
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
