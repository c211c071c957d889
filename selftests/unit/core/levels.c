// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Preemption levels 2 and 3. That parking and unparking pair up, and that the
 * level is the best up to the hint, is checked at every step.
 */
#include "every.h"

/* A queue that is 1 ms into the first of its two commands of 20 ms. */
static struct sim_queue *running_at(struct sim_device *dev, u32 level)
{
	struct sim_queue *q = sim_queue(dev, 0);

	q->command_ns = 20 * MS;
	sim_hint(q, LEVEL, 3);
	sim_offer(q, level);
	sim_submit(q, 2);
	sim_run(MS);
	return q;
}

TEST_F(every, level_3_interrupts_and_continues)
{
	struct sim_queue *q = running_at(self->dev, 3);

	sim_hint(q, SUSPENDED, 1);
	EXPECT_STATE(q, DRAINING);
	sim_run(SEC);
	EXPECT_STATE(q, WAITING);
	EXPECT_EQ(MS, xs_queue_device_ns(&q->core));
	sim_hint(q, SUSPENDED, 0);
	sim_run(39 * MS);
	EXPECT_STATE(q, IDLE);
	EXPECT_EQ(1, q->parks);
}

TEST_F(every, level_2_lets_the_running_command_end)
{
	struct sim_queue *q = running_at(self->dev, 2);

	sim_hint(q, SUSPENDED, 1);
	sim_run(18 * MS);
	EXPECT_STATE(q, DRAINING);
	EXPECT_EQ(2, q->parked);
	sim_run(MS);
	EXPECT_STATE(q, WAITING);
}

TEST(a_stopped_queue_hands_over_its_turn)
{
	struct sim_device *dev = sim_device("up");
	struct sim_queue *q = running_at(dev, 3);
	struct sim_queue *next = greedy(sim_queue(dev, 0));

	sim_run(5 * MS);
	EXPECT_STATE(q, WAITING);
	EXPECT_EQ(1, q->progress.inflight);
	EXPECT_GT(next->completed, 0);
}

static void lose_the_driver(struct sim_queue *q)
{
	sim_offer(q, 1);
}

static void lower_the_hint(struct sim_queue *q)
{
	sim_hint(q, LEVEL, 1);
}

static void join_a_gang(struct sim_queue *q)
{
	sim_join(q, NULL);
}

TEST_F(every, a_parked_queue_that_drops_to_level_1_drains)
{
	static void (*const ways[])(struct sim_queue *) = { lose_the_driver,
							    lower_the_hint,
							    join_a_gang };

	for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
		struct sim_queue *q = running_at(self->dev, 3);

		sim_hint(q, SUSPENDED, 1);
		sim_run(MS);
		ways[i](q);
		EXPECT_STATE(q, DRAINING);
		EXPECT_EQ(1, q->grant.level);
		sim_run(30 * MS);
		EXPECT_STATE(q, WAITING);
		EXPECT_EQ(20 * MS, xs_queue_device_ns(&q->core));
		sim_remove(q);
	}
}

TEST_HARNESS_MAIN
