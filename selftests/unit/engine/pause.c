// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Level 3 with a runtime that can pause: when the engine uses that, what the
 * scheduler hears of it, and that nothing stays paused.
 */
#include "fixture.h"

#define LONG_NS MS(100)
#define SLOW_CALL_NS MS(200)
/* For threads to wake, and a doorbell. */
#define SLACK_NS US(30)

STREAM_FIXTURE(pause);
WITH(pause, pausing_held);
WITH(pause, pausing_standing);

static bool is_paused(const struct sim_stream *stream)
{
	return stream->device->paused[stream->tenant];
}

/* Returns a long command, which has begun. */
static struct sim_op *begin_long(struct sim_stream *stream, u64 kind)
{
	struct sim_op *op = launch(stream, 1, kind, LONG_NS);

	while (!op->started_at)
		sim_pause(US(10));
	return op;
}

/* Takes the device, and leaves time for a pause. */
static struct sim_queue *take_device(int device)
{
	struct sim_queue *rival = sim_rival_new(device, URGENT);

	sim_rival_begin(rival);
	sim_pause(SIM_PAUSE_NS + SLACK_NS);
	return rival;
}

TEST_F(pause, a_long_command_stops_and_goes_on_with_the_grant)
{
	struct sim_op *op = begin_long(self->stream, 1);
	struct sim_queue *rival = sim_rival_new(0, URGENT);
	u64 left;

	sim_rival_begin(rival);
	sim_pause(SIM_PAUSE_NS);
	EXPECT_EQ(XSCHED_STATE_DRAINING, state_of(self->stream));
	sim_pause(SLACK_NS);
	EXPECT_EQ(XSCHED_STATE_WAITING, state_of(self->stream));
	left = op->left;
	for (int i = 0; i < 15; i++)
		sim_rival_run(rival, SECONDS(1));
	EXPECT_EQ(left, op->left);
	EXPECT_FALSE(self->stream->queue->engine->stuck);

	sim_rival_end(rival);
	sim_pause(left + SIM_RESUME_NS + MS(1));
	EXPECT_NE(0, op->ended_at);
	EXPECT_EQ(1, sim.counts.pauses);
}

TEST_F(pause, short_commands_drain_without_one)
{
	struct sim_queue *rival = sim_rival_new(0, URGENT);

	task(self->stream, 1, US(100));
	for (int i = 0; i < 20; i++) {
		launch(self->stream, 10, 1, US(100));
		sim_pause(US(17) * i);
		sim_rival_preempt(rival, MS(2));
		sim_sync(self->stream);
	}
	EXPECT_LE(10, self->stream->queue->core.preemptions);
	EXPECT_EQ(0, sim.counts.pauses);
}

TEST_F(pause, a_command_that_was_thought_short_is_stopped_too)
{
	struct sim_queue *rival = sim_rival_new(0, URGENT);

	task(self->stream, 1, US(20));
	begin_long(self->stream, 1);
	EXPECT_GT(MS(2), sim_rival_preempt(rival, MS(5)));
}

TEST_F(pause, paused_time_stays_out_of_the_estimate)
{
	struct sim_queue *rival;
	u64 estimate;

	begin_long(self->stream, 1);
	rival = take_device(0);
	sim_pause(10 * LONG_NS);
	sim_rival_end(rival);
	sim_sync(self->stream);
	estimate = xs_run_of(1 + self->stream->queue->engine->device, 0, 0).ns;
	EXPECT_LT(LONG_NS * 95 / 100, estimate);
	EXPECT_GT(LONG_NS * 105 / 100, estimate);
}

/* Its own work is too short for a pause, but will not finish during one. */
TEST_F(pause, a_sibling_stops_too_and_says_so)
{
	struct sim_stream *sibling = sim_open(0, 0);
	struct sim_queue *rival;

	task(sibling, 2, US(100));
	begin_long(self->stream, 1);
	launch(sibling, 1, 2, US(100));
	rival = take_device(0);
	EXPECT_EQ(XSCHED_STATE_WAITING, state_of(self->stream));
	EXPECT_EQ(XSCHED_STATE_WAITING, state_of(sibling));
	sim_rival_end(rival);
}

TEST_F(pause, a_refusal_leaves_level_1)
{
	struct sim_queue *rival = sim_rival_new(0, URGENT);

	sim.refuses_pauses = true;
	for (int i = 0; i < 3; i++) {
		begin_long(self->stream, 1);
		EXPECT_LT(LONG_NS * 9 / 10, sim_rival_preempt(rival, MS(1)));
	}
	EXPECT_EQ(1, sim.counts.pauses);
}

TEST_F(pause, a_slow_call_delays_no_other_device)
{
	struct sim_stream *other = sim_open(1, 0);
	struct sim_queue *first, *second;

	begin_long(self->stream, 1);
	begin_long(other, 1);
	sim.slow_pause_ns = SLOW_CALL_NS;
	first = take_device(0);
	second = take_device(1);
	EXPECT_EQ(XSCHED_STATE_DRAINING, state_of(self->stream));
	EXPECT_TRUE(is_paused(other));
	sim_rival_end(second);
	sim_pause(MS(1));
	EXPECT_FALSE(is_paused(other));

	/* The work has ended by the time that the pause takes hold. */
	sim_pause(SLOW_CALL_NS + MS(1));
	EXPECT_EQ(XSCHED_STATE_IDLE, state_of(self->stream));
	EXPECT_FALSE(is_paused(self->stream));
	sim_rival_end(first);
}

TEST_F(pause, a_grant_that_comes_during_the_call_undoes_it)
{
	struct sim_op *op = launch(self->stream, 1, 1, 3 * SLOW_CALL_NS);

	sim.slow_pause_ns = SLOW_CALL_NS;
	sim_rival_end(take_device(0));
	sim_await(op);
	EXPECT_EQ(1, sim.counts.pauses);
	EXPECT_GT(op->ns + MS(1), op->ended_at - op->started_at);
}

static struct sim_queue *begin_paused(struct sim_stream *stream)
{
	struct sim_queue *rival;

	begin_long(stream, 1);
	rival = take_device(0);
	sim_assert(is_paused(stream));
	return rival;
}

/* Checks that @action has a paused stream resumed, with no grant. */
#define ENDS_A_PAUSE(name, action)                                    \
	TEST_F(pause, name##_ends_it)                                 \
	{                                                             \
		struct sim_queue *rival = begin_paused(self->stream); \
		action;                                               \
		sim_pause(SIM_RESUME_NS + SLACK_NS);                  \
		EXPECT_FALSE(is_paused(self->stream));                \
		sim_rival_end(rival);                                 \
	}

static void launch_more_urgently(void)
{
	struct sim_stream *sibling = sim_open(0, 0);

	sim_set_hint(sibling, XSCHED_HINT_PRIORITY, URGENT + 1);
	task(sibling, 2, US(10));
	begin_long(sibling, 3);
}

/* Its own thread may be about to wait for work that no shim sees. */
static void suspend_briefly(struct sim_stream *stream)
{
	sim_set_hint(stream, XSCHED_HINT_SUSPENDED, true);
	sim_await_stream(stream);
	sim_set_hint(stream, XSCHED_HINT_SUSPENDED, false);
}

ENDS_A_PAUSE(a_lost_scheduler, sim_disconnect())
ENDS_A_PAUSE(the_end_of_the_context, sim_abandon(self->stream))
ENDS_A_PAUSE(a_lower_level, sim_set_hint(self->stream, XSCHED_HINT_LEVEL, 1))
ENDS_A_PAUSE(a_sibling_with_a_grant, launch_more_urgently())
ENDS_A_PAUSE(a_suspension_by_the_program, suspend_briefly(self->stream))

TEST_F(pause, a_rank_of_a_gang_is_never_paused)
{
	struct sim_queue *rival;

	xs_join_gang(1);
	begin_long(self->stream, 1);
	rival = take_device(0);
	sim_pause(MS(5));
	EXPECT_EQ(0, sim.counts.pauses);
	sim_rival_end(rival);
}

/* At level 1, each of these commands would be a turn of its own. */
TEST(shares_hold_within_a_command)
{
	const struct sim_runtime runtime = { RUNTIME_pausing_standing };
	struct sim_stream *large, *small;
	u64 permille;

	sim_start(&runtime, "up");
	large = sim_open(0, 0);
	small = sim_open(0, 1);
	sim_set_hint(large, XSCHED_HINT_SHARE, 75);
	sim_set_hint(small, XSCHED_HINT_SHARE, 25);
	launch(large, 1, 1, SECONDS(2));
	launch(small, 1, 1, SECONDS(2));
	sim_pause(SECONDS(1));
	permille = 1000 * large->tally.ns / (large->tally.ns + small->tally.ns);
	EXPECT_LE(730, permille);
	EXPECT_GE(770, permille);
	sim_close_all();
}

TEST_HARNESS_MAIN
