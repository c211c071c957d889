// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A stream that has lost its grant drains until its launched work has finished.
 * It must not wait for a command or mark that has landed behind a shut gate: it
 * would hold the device until the watchdog came.
 */
#include "fixture.h"

#define COMMAND_NS MS(1)
#define SLOW_NS MS(50)

STREAM_FIXTURE(drain);
WITH(drain, gated_prompt);
WITH(drain, standing);

static struct sim_op *slow_op;

static void *call_slowly(void *stream)
{
	const struct sim_command command = { .kind = 1,
					     .ns = COMMAND_NS,
					     .slow_ns = SLOW_NS };

	slow_op = sim_launch(stream, command);
	return NULL;
}

static void *mark_slowly(void *stream)
{
	sim.slow_mark_ns = SLOW_NS;
	xs_stream_seal(((struct sim_stream *)stream)->queue->engine);
	return NULL;
}

/* Takes the device from the stream, and submits behind a gate meanwhile. */
static void overtake(struct __test_metadata *_metadata,
		     struct sim_stream *stream, struct sim_thread *slow)
{
	struct sim_queue *rival = sim_rival_new(0, URGENT);
	struct sim_op *gated;

	sim_pause(US(10));
	sim_rival_begin(rival);
	gated = launch(stream, 1, 2, COMMAND_NS);
	sim_pause(3 * COMMAND_NS);
	EXPECT_EQ(XSCHED_STATE_WAITING, state_of(stream));
	sim_join(slow);
	sim_pause(3 * COMMAND_NS);
	EXPECT_EQ(XSCHED_STATE_WAITING, state_of(stream));
	EXPECT_EQ(0, gated->started_at);

	sim_rival_end(rival);
	sim_await(gated);
}

TEST_F(drain, launched_work_is_waited_for)
{
	struct sim_queue *rival = sim_rival_new(0, URGENT);
	struct sim_op *op = launch(self->stream, 1, 1, COMMAND_NS);

	sim_rival_begin(rival);
	launch(self->stream, 1, 2, COMMAND_NS);
	sim_await(op);
	sim_pause(US(300));
	EXPECT_EQ(XSCHED_STATE_WAITING, state_of(self->stream));
	sim_rival_end(rival);

	op = launch(self->stream, 1, 3, COMMAND_NS);
	while (!op->started_at)
		sim_pause(US(10));
	sim_rival_begin(rival);
	sim_pause(COMMAND_NS - US(50));
	EXPECT_EQ(XSCHED_STATE_DRAINING, state_of(self->stream));
	sim_rival_end(rival);
}

TEST_F(drain, a_call_that_lands_behind_a_gate_is_not)
{
	overtake(_metadata, self->stream,
		 sim_spawn("slow", call_slowly, self->stream));
	EXPECT_EQ(0, slow_op->ended_at);
}

TEST_F(drain, nor_is_a_mark)
{
	/* Timed commands, so that the last of them is left with no event. */
	task(self->stream, 1, US(100));
	launch(self->stream, 3, 1, US(100));
	ASSERT_TRUE(self->stream->queue->engine->open->unmarked);
	overtake(_metadata, self->stream,
		 sim_spawn("slow", mark_slowly, self->stream));
}

TEST_HARNESS_MAIN
