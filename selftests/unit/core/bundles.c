// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Queues that go together, under every policy.
 */
#include "every.h"

#define STREAMS 4

static struct sim_queue *streams[STREAMS];

static struct sim_group *program(struct sim_device *dev)
{
	struct sim_group *process = sim_process(dev, NULL);

	for (int i = 0; i < STREAMS; i++)
		streams[i] = sim_stream_in(process, 0);
	return process;
}

static void keep_all_busy(void)
{
	for (int i = 0; i < STREAMS; i++)
		greedy(streams[i]);
}

static u64 preemptions(struct sim_device *dev)
{
	return xs_rq_counter(&dev->rq, XS_COUNT_PREEMPTIONS);
}

static u64 ran_ns(void)
{
	u64 sum = 0;

	for (int i = 0; i < STREAMS; i++)
		sum += streams[i]->ran_ns;
	return sum;
}

TEST_F(every, leaves_a_program_that_is_alone_unrestrained)
{
	program(self->dev);
	sim_knob(self->dev, XS_KNOB_FLOOR_PERCENT, 10);
	keep_all_busy();
	sim_run(SEC);
	EXPECT_EQ(0, preemptions(self->dev));
	for (int i = 0; i < STREAMS; i++) {
		EXPECT_STATE(streams[i], GRANTED);
		EXPECT_EQ(0, streams[i]->wait_ns);
		EXPECT_EQ(0, streams[i]->grant.depth);
		EXPECT_EQ(0, streams[i]->grant.apart);
		EXPECT_EQ(STREAMS, streams[i]->grant.holders);
	}
}

TEST_F(every, parts_queues_while_their_hints_differ)
{
	struct sim_group *process = program(self->dev);
	struct sim_queue *idle = streams[1], *plain;

	greedy(streams[0]);
	sim_hint(streams[2], INHERITED, 5);
	EXPECT_EQ(0, idle->grant.apart);
	EXPECT_EQ(0, streams[0]->grant.depth);

	sim_hint(streams[2], PRIORITY, 5);
	EXPECT_NE(0, idle->grant.apart);
	EXPECT_EQ(1, streams[0]->grant.depth);
	sim_hint(streams[2], PRIORITY, 0);
	EXPECT_EQ(0, idle->grant.apart);

	plain = sim_queue_in(process, 0);
	EXPECT_NE(0, idle->grant.apart);
	sim_remove(plain);
	EXPECT_EQ(0, idle->grant.apart);
	EXPECT_EQ(0, preemptions(self->dev));
}

TEST_F(every, keeps_the_grants_of_a_program_whose_hints_all_change)
{
	struct sim_group *process = program(self->dev);

	keep_all_busy();
	sim_hint_process(process, XSCHED_HINT_PRIORITY, 5);
	sim_hint_process(process, XSCHED_HINT_SHARE, 100);
	sim_hint_process(process, XSCHED_HINT_DEADLINE, 1000);
	sim_hint_process(process, XSCHED_HINT_PRIORITY, -5);
	EXPECT_EQ(0, preemptions(self->dev));
	EXPECT_EQ(0, streams[0]->grant.apart);
}

/* An idle queue's slot is overwritten with this, to see if the core visits. */
#define UNTOUCHED 12345

TEST_F(every, visits_no_idle_queue_for_what_others_do)
{
	struct sim_group *process = program(self->dev);
	struct sim_queue *rival = sim_queue(self->dev, 1);
	struct sim_queue *idle = streams[1];

	sim_hint_process(process, XSCHED_HINT_CAP, 50);
	idle->grant.threshold = UNTOUCHED;
	greedy(streams[0]);
	sim_submit(rival, 100);
	sim_hint(streams[2], INHERITED, 2);
	sim_remove(streams[3]);
	sim_announcement_end(sim_announce(0, 1, 5, 5));
	sim_run(100 * MS);
	EXPECT_EQ(UNTOUCHED, idle->grant.threshold);
}

static const char *const turn_takers[] = { "up", "pup", "cfs", "mlfq", "fair" };

TEST(a_program_has_one_share_however_many_streams_are_busy)
{
	for (size_t i = 0; i < ARRAY_SIZE(turn_takers); i++) {
		struct sim_device *dev = sim_device(turn_takers[i]);
		struct sim_queue *rival = greedy(sim_queue(dev, 0));

		program(dev);
		keep_all_busy();
		sim_run(SEC);
		sim_measure(4 * SEC);
		EXPECT_PERCENT(50, rival->ran_ns, 4 * SEC);
		EXPECT_PERCENT(50, ran_ns(), 4 * SEC);
		sim_device_free(dev);
	}
}

TEST(streams_gain_nothing_by_taking_turns_at_being_busy)
{
	for (size_t i = 0; i < ARRAY_SIZE(turn_takers); i++) {
		struct sim_device *dev = sim_device(turn_takers[i]);
		struct sim_queue *rival = greedy(sim_queue(dev, 0));
		u64 began = sim.now;

		program(dev);
		for (int n = 0; sim.now < began + 10 * SEC; n++) {
			struct sim_queue *q = streams[n % STREAMS];

			q->command_ns = 8 * MS;
			sim_submit(q, 1);
			while (q->completed != q->submitted)
				sim_run(500 * US);
		}
		/* Under mlfq, a program that pauses loses its place in line. */
		EXPECT_LT(ran_ns(), 0.52 * (sim.now - began))
		TH_LOG("under %s", turn_takers[i]);
		EXPECT_GT(rival->ran_ns, 0.48 * (sim.now - began));
		sim_device_free(dev);
	}
}

TEST(a_debt_survives_parting_and_reuniting)
{
	struct sim_device *dev = sim_device("up");
	struct sim_queue *rival = greedy(sim_queue(dev, 0));

	program(dev);
	streams[0]->command_ns = 100 * MS;
	sim_submit(streams[0], 1);
	sim_run(110 * MS);
	ASSERT_EQ(1, streams[0]->completed);

	greedy(streams[1]);
	sim_hint(streams[2], PRIORITY, 1);
	sim_measure(40 * MS);
	EXPECT_EQ(0, streams[1]->ran_ns);
	sim_hint(streams[2], PRIORITY, 0);
	sim_measure(40 * MS);
	EXPECT_EQ(0, streams[1]->ran_ns);
	sim_measure(SEC);
	EXPECT_PERCENT(50, rival->ran_ns, SEC);
}

TEST(a_stream_does_not_wait_for_its_siblings_drain)
{
	struct sim_device *dev = sim_device("up");
	struct sim_queue *rival = sim_queue(dev, 0);

	program(dev);
	streams[0]->command_ns = 100 * MS;
	greedy(streams[0]);
	greedy(streams[1]);
	greedy(rival);
	sim_run(10 * MS);
	EXPECT_STATE(streams[0], DRAINING);
	EXPECT_STATE(streams[1], DRAINING);
	sim_remove(rival);
	EXPECT_STATE(streams[0], GRANTED);
	EXPECT_STATE(streams[1], GRANTED);
}

TEST_HARNESS_MAIN
