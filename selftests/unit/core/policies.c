// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What defines each policy.
 */
#include "fixture.h"

static struct sim_queue *with_share(struct sim_queue *q, u32 share)
{
	sim_hint(q, SHARE, share);
	return q;
}

TEST(hpf_runs_all_of_the_highest_priority_on_each_device)
{
	struct sim_device *dev = sim_device("hpf");
	struct sim_queue *elsewhere = greedy(sim_queue(sim_device("hpf"), 0));
	struct sim_queue *low = greedy(sim_queue(dev, 0));
	struct sim_queue *a = greedy(sim_queue(dev, 1));
	struct sim_queue *b = greedy(sim_queue(dev, 1));

	EXPECT_STATE(a, GRANTED);
	EXPECT_STATE(b, GRANTED);
	EXPECT_STATE(low, WAITING);
	EXPECT_STATE(elsewhere, GRANTED);
}

TEST(hhpf_ranks_across_devices)
{
	struct sim_queue *low = greedy(sim_queue(sim_device("hhpf"), 0));
	struct sim_queue *apart = greedy(sim_queue(sim_device("hpf"), 0));
	struct sim_queue *high = greedy(sim_queue(sim_device("hhpf"), 1));

	EXPECT_STATE(low, WAITING);
	EXPECT_STATE(apart, GRANTED);
	sim_remove(high);
	EXPECT_STATE(low, GRANTED);
}

TEST(chpf_follows_the_cpu_priority)
{
	struct sim_device *dev = sim_device("chpf");
	struct sim_queue *a = sim_queue(dev, 9), *b = sim_queue(dev, 0);

	b->cpu_priority = 1;
	greedy(a);
	greedy(b);
	EXPECT_STATE(a, WAITING);
	a->cpu_priority = 2;
	sim_run(251 * MS);
	EXPECT_STATE(a, GRANTED);
	EXPECT_STATE(b, WAITING);
}

TEST(up_splits_by_share_whatever_the_commands)
{
	static const u32 rows[][2] = { { 75, 500 },
				       { 90, 500 },
				       { 75, 20000 } };

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct sim_device *dev = sim_device("up");
		struct sim_queue *a = sim_queue(dev, 0), *b = sim_queue(dev, 0);

		b->command_ns = rows[i][1] * US;
		greedy(with_share(a, rows[i][0]));
		greedy(with_share(b, 100 - rows[i][0]));
		sim_measure(4 * SEC);
		EXPECT_PERCENT(rows[i][0], a->ran_ns, 4 * SEC);
		EXPECT_PERCENT(100 - rows[i][0], b->ran_ns, 4 * SEC);
		sim_device_free(dev);
	}
}

TEST(up_gives_a_share_of_zero_only_what_is_left)
{
	struct sim_device *dev = sim_device("up");
	struct sim_queue *zero = greedy(with_share(sim_queue(dev, 0), 0));
	struct sim_queue *one = greedy(with_share(sim_queue(dev, 0), 1));

	sim_measure(SEC);
	EXPECT_EQ(0, zero->ran_ns);
	sim_remove(one);
	EXPECT_STATE(zero, GRANTED);
}

TEST(pup_splits_by_process)
{
	struct sim_device *dev = sim_device("pup");
	struct sim_group *many = sim_process(dev, NULL);
	struct sim_queue *q = greedy(with_share(sim_queue(dev, 0), 75));

	for (int i = 0; i < 4; i++)
		greedy(with_share(sim_queue_in(many, 0), 25));
	sim_measure(2 * SEC);
	EXPECT_PERCENT(75, q->ran_ns, 2 * SEC);
}

TEST(spup_makes_a_share_a_cap)
{
	struct sim_device *dev = sim_device("spup");
	struct sim_queue *a = greedy(with_share(sim_queue(dev, 0), 40));
	struct sim_queue *b = greedy(with_share(sim_queue(dev, 0), 20));

	sim_measure(2 * SEC);
	EXPECT_PERCENT(40, a->ran_ns, 2 * SEC);
	EXPECT_PERCENT(20, b->ran_ns, 2 * SEC);
	sim_policy(dev, "pup");
	sim_measure(2 * SEC);
	EXPECT_PERCENT(66.7, a->ran_ns, 2 * SEC);
}

TEST(kedf_runs_the_k_earliest)
{
	struct sim_device *dev = sim_device("kedf");
	struct sim_queue *none = greedy(sim_queue(dev, 9));
	struct sim_queue *first = sim_queue(dev, 0), *next = sim_queue(dev, 0);

	sim_hint(first, DEADLINE, 10000);
	sim_hint(next, DEADLINE, 5000);
	greedy(first);
	sim_run(6 * MS);
	greedy(next);
	EXPECT_STATE(first, GRANTED);
	EXPECT_STATE(next, WAITING);
	sim_hint(none, KDEADLINE, 2);
	EXPECT_STATE(next, GRANTED);
	EXPECT_STATE(none, WAITING);
}

/* Also where a more urgent queue interrupts them more often than turns end. */
TEST(kedf_starves_no_equal)
{
	static const u32 deadlines_us[] = { 0, 10000, 50000 };

	for (size_t i = 0; i < ARRAY_SIZE(deadlines_us); i++) {
		struct sim_device *dev = sim_device("kedf");
		struct sim_queue *a = sim_queue(dev, 0), *b = sim_queue(dev, 0);
		struct sim_queue *urgent = sim_queue(dev, 0);

		sim_hint(a, DEADLINE, deadlines_us[i]);
		sim_hint(b, DEADLINE, deadlines_us[i]);
		sim_hint(urgent, DEADLINE, 1);
		greedy(a);
		greedy(b);
		for (int tick = 0; tick < 1000; tick++) {
			sim_submit(urgent, 1);
			sim_run(3 * MS);
		}
		EXPECT_PERCENT(50, a->ran_ns, a->ran_ns + b->ran_ns);
		sim_device_free(dev);
	}
}

TEST(lax_turns_critical_when_the_laxity_is_used_up)
{
	struct sim_device *dev = sim_device("lax");
	struct sim_queue *call = greedy(sim_queue(dev, 2));
	struct sim_queue *job = sim_queue(dev, 3);

	sim_hint(job, LAX_PRIORITY, 1);
	sim_hint(job, LAXITY, 20000);
	for (int round = 0; round < 2; round++) {
		sim_submit(job, 10);
		sim_run(20 * MS - 1);
		EXPECT_STATE(job, WAITING);
		sim_run(1);
		EXPECT_STATE(job, GRANTED);
		sim_run(5 * MS);
		EXPECT_STATE(job, IDLE);
		EXPECT_STATE(call, GRANTED);
	}
}

TEST(awf_follows_the_focus)
{
	struct sim_device *dev = sim_device("awf");
	struct sim_queue *a = greedy(sim_queue(dev, 9));
	struct sim_queue *b = greedy(sim_queue(dev, 0));

	EXPECT_STATE(b, GRANTED);
	sim_call(xs_queue_set_focus(&b->core, true));
	EXPECT_STATE(a, WAITING);
	sim_call(xs_queue_set_focus(&b->core, false));
	EXPECT_STATE(a, GRANTED);
}

TEST(cfs_weighs_by_priority)
{
	struct sim_device *dev = sim_device("cfs");
	struct sim_queue *low = greedy(sim_queue(dev, -2));
	struct sim_queue *high = greedy(sim_queue(dev, 4));

	/* Six steps of a fifth each make three times as much. */
	sim_measure(2 * SEC);
	EXPECT_PERCENT(75, high->ran_ns, 2 * SEC);
	EXPECT_PERCENT(25, low->ran_ns, 2 * SEC);
}

TEST(mlfq_demotes_the_greedy_and_promotes_the_restrained)
{
	struct sim_device *dev = sim_device("mlfq");
	struct sim_queue *hog = greedy(sim_queue(dev, 0));
	struct sim_queue *light = sim_queue(dev, 0);

	for (u32 tier = 0; tier < 3; tier++) {
		sim_run((10 * MS << tier) - 1);
		EXPECT_EQ(tier, hog->core.feedback.tier);
		sim_run(1);
	}
	sim_run(SEC);
	EXPECT_EQ(3, hog->core.feedback.tier);
	sim_submit(light, 1);
	EXPECT_STATE(light, GRANTED);

	sim_cancel(hog);
	sim_run(110 * MS);
	sim_submit(hog, 1);
	EXPECT_EQ(2, hog->core.feedback.tier);
}

TEST(mlfq_shares_among_the_greedy)
{
	struct sim_device *dev = sim_device("mlfq");
	struct sim_queue *q;

	for (int i = 0; i < 4; i++)
		greedy(sim_queue(dev, 0));
	sim_measure(8 * SEC);
	sim_for_each(q)
		EXPECT_PERCENT(25, q->ran_ns, 8 * SEC);
}

TEST(fair_is_strict_between_levels)
{
	struct sim_device *dev = sim_device("fair");
	struct sim_queue *heavy = greedy_in(dev, sim_cgroup(dev, NULL, 10000));
	struct sim_queue *high = greedy_in(dev, sim_cgroup(dev, NULL, 1));

	sim_hint(high, PRIORITY, 1);
	sim_measure(SEC);
	EXPECT_EQ(0, heavy->ran_ns);
	EXPECT_EQ(SEC, high->ran_ns);
}

TEST(fair_nests_weights)
{
	struct sim_device *dev = sim_device("fair");
	struct sim_group *top = sim_cgroup(dev, NULL, 300);
	struct sim_queue *a = greedy_in(dev, sim_cgroup(dev, top, 400));
	struct sim_queue *b = greedy_in(dev, sim_cgroup(dev, top, 100));
	struct sim_group *other = sim_cgroup(dev, NULL, 100);
	struct sim_queue *c = greedy_in(dev, other);

	sim_measure(2 * SEC);
	EXPECT_PERCENT(60, a->ran_ns, 2 * SEC);
	EXPECT_PERCENT(15, b->ran_ns, 2 * SEC);
	EXPECT_PERCENT(25, c->ran_ns, 2 * SEC);

	sim_move(sim_group_of(a->core.process), other);
	sim_measure(2 * SEC);
	EXPECT_PERCENT(75, b->ran_ns, 2 * SEC);
	EXPECT_PERCENT(12.5, a->ran_ns, 2 * SEC);
}

TEST(fair_compares_weights_across_flat_cgroups)
{
	struct sim_device *dev = sim_device("fair");
	struct sim_group *top = sim_cgroup(dev, NULL, 100);
	struct sim_group *class = sim_cgroup(dev, top, 100);
	struct sim_queue *a = greedy_in(dev, sim_cgroup(dev, top, 100));
	struct sim_queue *b = greedy_in(dev, sim_cgroup(dev, class, 300));
	struct sim_queue *c = greedy_in(dev, sim_cgroup(dev, class, 100));

	/* Each change comes after the clocks have run far apart. */
	for (int i = 0; i < 4; i++) {
		bool flat = i % 2;

		sim_call(xs_group_set_flat(&class->core, flat));
		sim_measure(SEC);
		EXPECT_PERCENT(flat ? 20 : 50, a->ran_ns, SEC);
		EXPECT_PERCENT(flat ? 60 : 37.5, b->ran_ns, SEC);
		EXPECT_PERCENT(flat ? 20 : 12.5, c->ran_ns, SEC);
	}

	sim_call(xs_group_set(&class->core, 100, 40));
	sim_measure(2 * SEC);
	EXPECT_PERCENT(40, b->ran_ns + c->ran_ns, 2 * SEC);
}

TEST(fair_gives_nothing_for_more_queues_or_processes)
{
	struct sim_device *dev = sim_device("fair");
	struct sim_group *crowd = sim_cgroup(dev, NULL, 100);
	struct sim_group *many = sim_process(dev, crowd);
	struct sim_queue *modest = greedy_in(dev, sim_cgroup(dev, NULL, 100));
	struct sim_queue *sibling = greedy_in(dev, crowd);

	for (int i = 0; i < 4; i++)
		greedy(sim_queue_in(many, 0));
	sim_measure(2 * SEC);
	EXPECT_PERCENT(50, modest->ran_ns, 2 * SEC);
	EXPECT_PERCENT(25, sibling->ran_ns, 2 * SEC);

	/* A stream of short-lived processes, each a newcomer. */
	sim_measure(0);
	for (int i = 0; i < 500; i++) {
		struct sim_queue *child = greedy_in(dev, crowd);

		sim_run(4 * MS);
		sim_cancel(child);
		while (child->progress.inflight)
			sim_run(10 * US);
		sim_remove(child);
	}
	EXPECT_PERCENT(50, modest->ran_ns,
		       sim_device_of(modest)->busy_ns - 2 * SEC);
}

TEST(fair_keeps_the_split_while_a_higher_level_comes_and_goes)
{
	static const u64 periods[] = { MS, 3 * MS, 7 * MS };

	/* The urgent queue is in the light cgroup, the heavy one or none. */
	for (int i = 0; i < 9; i++) {
		struct sim_device *dev = sim_device("fair");
		struct sim_group *in[] = { sim_cgroup(dev, NULL, 100),
					   sim_cgroup(dev, NULL, 300), NULL };
		struct sim_queue *light = greedy_in(dev, in[0]);
		struct sim_queue *heavy = greedy_in(dev, in[1]);
		struct sim_queue *urgent =
			sim_queue_in(sim_process(dev, in[i % 3]), 0);
		u64 end = sim.now + 2 * SEC;

		sim_hint(urgent, PRIORITY, 1);
		while (sim.now < end) {
			sim_submit(urgent, 2);
			sim_run(periods[i / 3]);
		}
		EXPECT_PERCENT(25, light->ran_ns,
			       light->ran_ns + heavy->ran_ns);
		sim_device_free(dev);
	}
}

TEST(fair_divides_a_capped_cgroup_by_weight)
{
	static const struct {
		u32 cap, weight, command_us;
	} rows[] = { { 40, 100, 100 },
		     { 40, 100, 3000 },
		     { 10, 100, 500 },
		     { 20, 300, 500 },
		     { 80, 25, 1000 } };

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct sim_device *dev = sim_device("fair");
		struct sim_group *top = sim_cgroup(dev, NULL, 100);
		u32 weight = rows[i].weight;
		struct sim_queue *a, *b;

		a = greedy_in(dev, sim_cgroup(dev, top, weight));
		b = greedy_in(dev, sim_cgroup(dev, top, 100));
		a->command_ns = rows[i].command_us * US;
		b->command_ns = a->command_ns;
		sim_call(xs_group_set(&top->core, 100, rows[i].cap));
		sim_measure(4 * SEC);
		EXPECT_PERCENT(rows[i].cap, a->ran_ns + b->ran_ns, 4 * SEC);
		EXPECT_PERCENT(100.0 * weight / (weight + 100), a->ran_ns,
			       a->ran_ns + b->ran_ns);
		sim_device_free(dev);
	}
}

TEST(up_divides_a_capped_process_by_share)
{
	struct sim_group *process = sim_process(sim_device("up"), NULL);
	struct sim_queue *a = with_share(sim_queue_in(process, 0), 25);
	struct sim_queue *b = with_share(sim_queue_in(process, 0), 75);

	sim_hint(greedy(a), CAP, 20);
	greedy(b);
	sim_measure(2 * SEC);
	EXPECT_PERCENT(25, a->ran_ns, a->ran_ns + b->ran_ns);
}

TEST(a_cap_makes_no_debt_of_time_that_nobody_wanted)
{
	struct sim_device *dev = sim_device("fair");
	struct sim_group *top = sim_cgroup(dev, NULL, 100);
	struct sim_queue *old = greedy_in(dev, top);

	sim_run(SEC);
	sim_call(xs_group_set(&top->core, 100, 20));
	greedy_in(dev, top);
	sim_measure(SEC);
	EXPECT_PERCENT(10, old->ran_ns, SEC);
}

TEST(a_move_within_one_tenant_forgives_no_other)
{
	struct sim_device *dev = sim_device("fair");
	struct sim_group *home = sim_cgroup(dev, NULL, 900);
	struct sim_queue *mover = greedy_in(dev, home);
	struct sim_queue *light = greedy_in(dev, sim_cgroup(dev, NULL, 100));

	for (int i = 0; i < 500; i++) {
		sim_move(sim_group_of(mover->core.process),
			 sim_cgroup(dev, home, 100));
		sim_run(4 * MS);
	}
	EXPECT_PERCENT(10, light->ran_ns, 2 * SEC);
}

TEST(kedf_lets_no_user_choose_k_for_another)
{
	struct sim_device *dev = sim_device("kedf");
	struct sim_queue *first = greedy(sim_queue(dev, 0));
	struct sim_queue *second = greedy(sim_queue(dev, 0));
	struct sim_queue *setter = sim_queue(dev, 0), *stranger;

	sim_hint(setter, KDEADLINE, 2);
	EXPECT_STATE(second, GRANTED);
	stranger = sim_queue_in(sim_process(dev, NULL), 1);
	EXPECT_STATE(second, WAITING);
	sim_hint(stranger, KDEADLINE, XSCHED_COUNT_MAX);
	EXPECT_STATE(second, WAITING);

	/* Nor can a user undo what was set with privilege. */
	sim_hint_as(setter, XSCHED_HINT_KDEADLINE, 2, true);
	sim_hint(stranger, KDEADLINE, 1);
	EXPECT_STATE(second, GRANTED);
	sim_remove(stranger);
	sim_remove(setter);
	EXPECT_STATE(first, GRANTED);
	EXPECT_STATE(second, WAITING);
}

TEST_HARNESS_MAIN
