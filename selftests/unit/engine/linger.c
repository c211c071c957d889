// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Lingering: a program that waits after every small task puts off saying that
 * it has no work, for as long as nobody loses by that.
 */
#include "fixture.h"
#include "lib/engine/launch.h"

#define TASK_NS US(10)

STREAM_FIXTURE(linger);
WITH(linger, held);
WITH(linger, gated_prompt);
WITH(linger, standing);

/* Ends just after a tick, so that none comes in the next 50 tasks. */
static void start_streak(struct sim_stream *stream)
{
	for (int i = 0; i < 2 * XS_STREAK_MIN; i++)
		task(stream, 1, TASK_NS);
	for (u64 due = stream->queue->engine->timing.poll_at;
	     sim.now < due + TASK_NS;)
		task(stream, 1, TASK_NS);
	task(stream, 1, TASK_NS);
}

TEST_F(linger, a_streak_needs_no_doorbell_and_no_event)
{
	struct sim_counts before;

	start_streak(self->stream);
	before = sim.counts;
	for (int i = 0; i < 20; i++)
		task(self->stream, 1, TASK_NS);
	EXPECT_EQ(before.events, sim.counts.events);
	for (int i = 0; i < 1000; i++)
		task(self->stream, 1, TASK_NS);
	EXPECT_EQ(before.doorbells, sim.counts.doorbells);
	/*
	 * A tick marks the task that it finds, and comes at most twice in 1 ms.
	 */
	EXPECT_GE(before.events + 40, sim.counts.events);
}

TEST_F(linger, tasks_with_pauses_each_ring_twice)
{
	for (int i = 0; i < 50; i++) {
		task(self->stream, 1, TASK_NS);
		sim_pause(US(100));
		ASSERT_EQ(XSCHED_STATE_IDLE, state_of(self->stream));
	}
	EXPECT_EQ(100, sim.counts.doorbells);
}

TEST_F(linger, it_ends_by_itself)
{
	start_streak(self->stream);
	EXPECT_EQ(XSCHED_STATE_GRANTED, state_of(self->stream));
	sim_pause(2 * XS_LINGER_NS);
	EXPECT_EQ(XSCHED_STATE_IDLE, state_of(self->stream));
}

TEST_F(linger, it_ends_though_the_program_never_waits_again)
{
	start_streak(self->stream);
	launch(self->stream, 1, 1, TASK_NS);
	sim_pause(4 * XS_LINGER_NS);
	EXPECT_EQ(XSCHED_STATE_IDLE, state_of(self->stream));
}

TEST_F(linger, it_ends_when_somebody_waits)
{
	struct sim_queue *low = sim_rival_new(0, -1);
	u64 began;

	start_streak(self->stream);
	ASSERT_EQ(XSCHED_STATE_GRANTED, state_of(self->stream));
	began = sim.now;
	sim_rival_begin(low);
	/* The stream's grace, and two wake-ups. */
	EXPECT_GE(US(200 + 10), sim.now - began);
	sim_rival_end(low);
}

STREAM_FIXTURE(finish);
WITH(finish, gated_prompt);

TEST_F(finish, a_queue_goes_idle_when_the_program_has_heard)
{
	struct xs_stream *s = self->stream->queue->engine;
	u64 ticket = xs_finish_begin(s);

	launch(self->stream, 1, 1, TASK_NS);
	sim_pause(MS(30));
	EXPECT_EQ(1, s->completed);
	EXPECT_EQ(XSCHED_STATE_GRANTED, state_of(self->stream));
	xs_finish_end(s, ticket, false);
	EXPECT_EQ(XSCHED_STATE_IDLE, state_of(self->stream));
}

TEST_HARNESS_MAIN
