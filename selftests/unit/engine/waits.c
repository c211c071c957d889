// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Work that waits for the host, in ways that the engine can and cannot see.
 */
#include "fixture.h"

#define COMMAND_NS MS(1)
#define SPINNER 99

STREAM_FIXTURE(waits);
WITH(waits, held);
WITH(waits, held_prompt);
WITH(waits, gated_prompt);
WITH(waits, gated_unordered);
WITH(waits, standing);

/* How long a less urgent program waits for the device. */
static u64 wait_of_lower(void)
{
	struct sim_queue *low = sim_rival_new(0, -1);
	u64 began = sim.now;

	sim_rival_begin(low);
	sim_rival_end(low);
	sim_queue_free(low);
	return sim.now - began;
}

TEST_F(waits, work_that_waits_for_the_host_does_not_hold_the_device)
{
	struct sim_op *signal = sim_op_new();

	sim_stream_wait(self->stream, signal);
	launch(self->stream, 100, 1, COMMAND_NS);
	EXPECT_EQ(0, wait_of_lower());
	sim_signal(signal);
	sim_pause(3 * COMMAND_NS);
	EXPECT_LE(90 * COMMAND_NS, wait_of_lower());
}

TEST_F(waits, nor_does_work_that_waits_for_such_work)
{
	struct sim_stream *second = sim_open(0, 0);
	struct sim_op *signal = sim_op_new();

	sim_stream_wait(self->stream, signal);
	sim_stream_wait(second, launch(self->stream, 1, 1, COMMAND_NS));
	launch(second, 100, 1, COMMAND_NS);
	EXPECT_EQ(0, wait_of_lower());
	sim_signal(signal);
}

TEST_F(waits, the_thread_that_is_to_signal_is_not_held)
{
	struct sim_op *signal = sim_op_new();

	sim_rival_new(0, URGENT);
	sim_stream_wait(self->stream, signal);
	launch(self->stream, 100, 1, COMMAND_NS);
	EXPECT_EQ(0, sim.counts.held_ns);
	sim_signal(signal);
}

static void *launch_two(void *stream)
{
	launch(stream, 2, 1, COMMAND_NS);
	return NULL;
}

TEST_F(waits, nor_when_another_threads_command_lands_behind_the_wait)
{
	struct sim_op *signal = sim_op_new();
	struct sim_thread *other;
	u64 began;

	sim_rival_new(0, URGENT);
	other = sim_spawn("other", launch_two, self->stream);
	sim_pause(COMMAND_NS / 2);
	began = sim.now;
	sim_stream_wait(self->stream, signal);
	launch(self->stream, 100, 1, COMMAND_NS);
	EXPECT_GE(2 * COMMAND_NS, sim.now - began);
	sim_signal(signal);
	sim_join(other);
}

STREAM_FIXTURE(unordered);
WITH(unordered, gated_unordered);

TEST_F(unordered, a_command_that_overtakes_a_wait_holds_the_device_no_longer)
{
	struct sim_command waiting = { .kind = 1,
				       .ns = US(10),
				       .after = sim_op_new() };

	task(self->stream, 1, US(10));
	sim_launch(self->stream, waiting);
	xs_stream_seal(self->stream->queue->engine);
	launch(self->stream, 1, 1, US(10));
	sim_pause(US(100));
	EXPECT_GE(US(200), wait_of_lower());
	sim_signal(waiting.after);
}

TEST_F(unordered, launched_work_that_waits_is_not_drained)
{
	struct sim_command waiting = { .kind = 1,
				       .ns = COMMAND_NS,
				       .after = sim_op_new() };
	struct sim_queue *rival = sim_rival_new(0, URGENT);

	sim_launch(self->stream, waiting);
	launch(self->stream, 1, 1, COMMAND_NS);
	sim_rival_begin(rival);
	launch(self->stream, 1, 1, COMMAND_NS);
	sim_pause(2 * COMMAND_NS);
	EXPECT_EQ(XSCHED_STATE_WAITING, state_of(self->stream));
	sim_rival_end(rival);
	sim_signal(waiting.after);
}

/* Another thread's clFinish() comes between xs_depend() and the real call. */
TEST_F(unordered, a_finish_does_not_end_a_wait_that_is_still_to_come)
{
	struct xs_stream *s = self->stream->queue->engine;
	struct sim_op *signal = sim_op_new();

	xs_depend(s, XS_LATER_COMMANDS, sim_retain(signal), NULL);
	sim_sync(self->stream);
	EXPECT_TRUE(xs_stream_has_dependencies(s));
	sim_signal(signal);
}

STREAM_FIXTURE(standing);
WITH(standing, standing);

TEST_F(standing, the_gate_of_a_refused_command_is_opened_again)
{
	const struct sim_command refused = { .kind = 2, .refused = true };
	struct sim_queue *rival = sim_rival_new(0, URGENT);

	launch(self->stream, 3, 1, COMMAND_NS);
	sim_launch(self->stream, refused);
	xs_stream_seal(self->stream->queue->engine);
	sim_rival_preempt(rival, MS(1));
	sim_sync(self->stream);
	EXPECT_EQ(self->stream->numbered, self->stream->words.open);
}

/* invariants.c checks that no batch counts as kept back once it has begun. */
TEST_F(standing, a_gate_that_is_passed_while_it_is_shut_stays_open)
{
	struct sim_queue *rival = sim_rival_new(0, URGENT);

	sim_set_hint(self->stream, XSCHED_HINT_BATCH_SIZE, 1);
	sim_rival_begin(rival);
	launch(self->stream, 2000, 1, US(5));
	sim_rival_end(rival);
	sim.hostile = true;
	sim_set_knob(XS_KNOB_GRACE_US, 0);
	while (!xs_list_empty(&self->stream->ops)) {
		sim_pause(US(20));
		sim_rival_preempt(rival, US(50));
	}
	EXPECT_LE(100, self->stream->queue->core.preemptions);
}

TEST_F(standing, a_free_that_waits_for_shut_gates_ends)
{
	struct sim_op *last;

	sim_set_cap(0, 50);
	last = launch(self->stream, 400, 1, COMMAND_NS);
	ASSERT_EQ(0, last->ended_at);
	sim_free_memory();
	EXPECT_NE(0, last->ended_at);
	EXPECT_LT(0, self->stream->queue->core.preemptions);
}

TEST_F(standing, a_device_that_faults_is_given_up)
{
	launch(self->stream, 100, 1, COMMAND_NS);
	sim_fault(self->stream->device);
	EXPECT_GE(MS(110), wait_of_lower());
}

STREAM_FIXTURE(held);
WITH(held, held);
WITH(held, held_prompt);

/* A kernel spins until its thread has launched five more. */
static u64 time_spinning_step(struct sim_stream *stream)
{
	const struct sim_command spinner = { .kind = SPINNER,
					     .ns = US(2),
					     .spins_for = sim_op_new() };
	u64 began = sim.now;

	sim_launch(stream, spinner);
	launch(stream, 5, 1, COMMAND_NS);
	sim_signal(spinner.spins_for);
	sim_sync(stream);
	return sim.now - began;
}

TEST_F(held, a_kernel_that_spins_costs_nothing_with_no_rival)
{
	for (int i = 0; i < 3; i++)
		EXPECT_GE(5 * COMMAND_NS + US(50),
			  time_spinning_step(self->stream));
}

TEST_F(held, with_one_it_costs_10_s_once_and_then_10_ms)
{
	u64 first;

	sim.patience_ns = SIM_LAST_RESORT_NS;
	sim_rival_new(0, URGENT);
	first = time_spinning_step(self->stream);
	EXPECT_LE(SECONDS(10), first);
	EXPECT_GE(SECONDS(10) + MS(25), first);
	for (int i = 0; i < 10; i++)
		EXPECT_GE(MS(25), time_spinning_step(self->stream));
}

STREAM_FIXTURE(abandon);
WITH(abandon, held);

TEST_F(abandon, a_held_thread_goes_ahead)
{
	struct sim_thread *thread;

	sim_set_hint(self->stream, XSCHED_HINT_SUSPENDED, true);
	thread = sim_spawn("held", launch_two, self->stream);
	sim_pause(MS(50));
	sim_abandon(self->stream);
	sim_join(thread);
	EXPECT_LE(MS(49), sim.counts.held_ns);
}

TEST_F(waits, a_suspended_stream_may_wait_and_be_waited_for)
{
	struct sim_stream *waiter = sim_open(0, 0);
	struct sim_op *signal = sim_op_new(), *op;

	sim_stream_wait(self->stream, signal);
	op = launch(self->stream, 2, 1, COMMAND_NS);
	sim_set_hint(self->stream, XSCHED_HINT_SUSPENDED, 1);
	sim_stream_wait(waiter, op);
	sim_pause(10 * COMMAND_NS);
	sim_signal(signal);
	sim_set_hint(self->stream, XSCHED_HINT_SUSPENDED, 0);
	sim_sync(waiter);
	EXPECT_NE(0, op->ended_at);
}

TEST_F(waits, closing_a_stream_ends_its_suspension)
{
	struct sim_op *op;

	/* With neither kind of gate, the thread would be held instead. */
	sim_set_hint(self->stream, XSCHED_HINT_SUSPENDED,
		     variant->runtime.one_shot || variant->runtime.standing);
	op = launch(self->stream, 3, 1, COMMAND_NS);
	self->stream->suspension = 0;
	sim_close(self->stream);
	sim_await(op);
	EXPECT_NE(0, op->ended_at);
}

TEST_HARNESS_MAIN
