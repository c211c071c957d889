// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a holder is told: whether it is restrained, and who else holds.
 */
#include "every.h"

#define ALICE 0
#define BOB 1
#define NOBODY 0

static struct sim_queue *users_queue(struct sim_device *dev, int owner,
				     s32 priority)
{
	struct sim_queue *q = sim_stream_in(sim_process(dev, NULL), owner);

	sim_call(xs_queue_set_ceiling(&q->core, 0));
	sim_hint(q, PRIORITY, priority);
	return q;
}

TEST(a_priority_above_the_ceiling_restrains_only_its_owner)
{
	static const char *const policies[] = { "hpf", "hhpf" };

	for (size_t i = 0; i < ARRAY_SIZE(policies); i++) {
		struct sim_device *dev = sim_device(policies[i]);
		struct sim_queue *alice = greedy(users_queue(dev, ALICE, 0));
		struct sim_queue *bob = greedy(users_queue(dev, BOB, 0));
		struct sim_queue *eager = users_queue(dev, BOB, 1);

		EXPECT_EQ(0, alice->grant.depth);
		EXPECT_EQ(1, bob->grant.depth);
		sim_hint_as(eager, XSCHED_HINT_PRIORITY, 1, true);
		EXPECT_EQ(1, alice->grant.depth);
		sim_device_free(dev);
	}
}

TEST(a_siblings_inheritance_hides_no_rival)
{
	struct sim_device *dev = sim_device("hpf");
	struct sim_group *process = sim_process(dev, NULL);
	struct sim_queue *q = greedy(sim_stream_in(process, ALICE));

	sim_hint(sim_stream_in(process, ALICE), INHERITED, 9);
	EXPECT_EQ(0, q->grant.depth);
	sim_queue(dev, 5);
	EXPECT_EQ(1, q->grant.depth);
}

TEST(an_announcement_counts_as_a_queue_on_every_device)
{
	struct sim_queue *alice = users_queue(sim_device("hpf"), ALICE, 0);
	struct sim_queue *bob = users_queue(sim_device("hhpf"), BOB, 0);
	static const struct {
		s32 priority, ceiling;
		u32 alice, bob;
	} rows[] = { { 0, 0, 0, 0 }, { 1, 0, 0, 1 }, { 1, 1, 1, 1 } };

	greedy(alice);
	greedy(bob);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct sim_announcement *a;

		a = sim_announce(NOBODY, BOB, rows[i].priority,
				 rows[i].ceiling);
		EXPECT_EQ(rows[i].alice, alice->grant.depth);
		EXPECT_EQ(rows[i].bob, bob->grant.depth);
		sim_announcement_end(a);
		EXPECT_EQ(0, alice->grant.depth | bob->grant.depth);
	}
}

TEST_F(every, restrains_for_any_other_process_unless_priority_decides)
{
	u32 depth = !self->dev->rq.policy->by_priority;
	struct sim_queue *q = greedy(users_queue(self->dev, ALICE, 0));
	struct sim_announcement *own, *other;

	own = sim_announce(q->core.process->id, ALICE, 0, 0);
	EXPECT_EQ(0, q->grant.depth);
	other = sim_announce(NOBODY, BOB, -1, 0);
	EXPECT_EQ(depth, q->grant.depth);
	sim_announcement_end(own);
	EXPECT_EQ(depth, q->grant.depth);
	sim_announcement_end(other);
	EXPECT_EQ(0, q->grant.depth);

	users_queue(self->dev, BOB, -1);
	EXPECT_EQ(depth, q->grant.depth);
	sim_knob(self->dev, XS_KNOB_FLOOR_PERCENT, 10);
	EXPECT_EQ(1, q->grant.depth);
}

TEST(a_holder_learns_of_a_visitor_who_has_left)
{
	struct sim_device *dev = sim_device("hpf");
	struct sim_queue *q = greedy(sim_queue(dev, 0));
	u32 seq = q->grant.holders_seq;

	sim_run(MS);
	EXPECT_EQ(seq, q->grant.holders_seq);
	sim_submit(sim_queue(dev, 0), 1);
	EXPECT_EQ(2, q->grant.holders);
	sim_run(MS);
	EXPECT_EQ(1, q->grant.holders);
	EXPECT_NE(seq, q->grant.holders_seq);
}

TEST(the_count_of_holders_saturates)
{
	struct sim_device *dev = sim_device("hpf");
	struct sim_queue *crowd[XSCHED_HOLDERS_MAX + 4];
	u32 nr = 0;

	while (nr < ARRAY_SIZE(crowd))
		crowd[nr++] = greedy(sim_queue(dev, 0));
	while (nr) {
		EXPECT_EQ(nr < 16 ? nr : 16, crowd[0]->grant.holders);
		sim_remove(crowd[--nr]);
	}
}

TEST_HARNESS_MAIN
