// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What the engine makes of its estimates, when they are right, wrong or
 * missing.
 */
#include "job.h"

STREAM_FIXTURE(estimates);
WITH(estimates, held);
WITH(estimates, gated_prompt);
WITH(estimates, gated_late);
WITH(estimates, standing);

TEST_F(estimates, a_steady_backlog_keeps_the_bound)
{
	struct sim_queue *rival = sim_rival_new(0, URGENT);

	for (u64 ns = US(10); ns < MS(2); ns = ns * 8 / 5) {
		struct job job = { self->stream, ns, 1, MS(20) / ns, ns };

		start(&job);
		EXPECT_GE(PREEMPT_NS + 2 * ns, worst_run_on(rival, MS(3)))
		TH_LOG("with commands of %llu ns", ns);
		stop(&job);
	}
}

TEST_F(estimates, so_do_600_kinds_of_command)
{
	struct job job = { self->stream, 1, 600, 600, US(200) };
	struct sim_queue *rival = sim_rival_new(0, URGENT);

	start(&job);
	EXPECT_GE(PREEMPT_NS + 2 * job.ns, worst_run_on(rival, MS(10)));
	stop(&job);
}

/*
 * As a model's layers: the same mix of short and long commands, over and over.
 */
static void *run_layers(void *data)
{
	struct job *job = data;

	while (!job->stop) {
		for (u32 i = 0; i < job->count; i++) {
			u64 state = i % 50,
			    kind = sim_draw(&state, job->nr_kinds);

			launch(job->stream, 1, kind, job->ns >> kind % 7);
		}
		sim_sync(job->stream);
	}
	return NULL;
}

TEST_F(estimates, so_does_a_mix_of_short_and_long_commands)
{
	struct job job = { self->stream, 0, 30, 400, US(300) };
	struct sim_queue *rival = sim_rival_new(0, URGENT);

	job.thread = sim_spawn("job", run_layers, &job);
	EXPECT_GE(PREEMPT_NS + 2 * job.ns, worst_run_on(rival, MS(3)));
	stop(&job);
}

TEST_F(estimates, so_do_64_threads_on_a_stream)
{
	struct sim_queue *rival = sim_rival_new(0, URGENT);
	struct job jobs[64];

	for (int i = 0; i < 64; i++) {
		jobs[i] = (struct job){ self->stream, 1, 1, 8, MS(1) };
		start(&jobs[i]);
	}
	EXPECT_GE(PREEMPT_NS + 2 * MS(1), worst_run_on(rival, MS(3)));
	for (int i = 0; i < 64; i++)
		jobs[i].stop = true;
	for (int i = 0; i < 64; i++)
		stop(&jobs[i]);
}

TEST_F(estimates, so_do_untimed_commands_of_seconds)
{
	struct sim_queue *rival = sim_rival_new(0, URGENT);
	struct job job = { self->stream, 1, 3, 3, SECONDS(3) };

	start(&job);
	sim_pause(MS(100));
	sim_rival_preempt(rival, MS(1));
	EXPECT_EQ(1, self->stream->tally.commands);
	stop(&job);
}

TEST_F(estimates, many_streams_share_one_slice)
{
	struct sim_queue *rival = sim_rival_new(0, URGENT);
	struct job jobs[8];

	for (int i = 0; i < 8; i++) {
		jobs[i] = (struct job){ sim_open(0, 0), 1, 1, 50, US(40) };
		start(&jobs[i]);
	}
	EXPECT_GE(PREEMPT_NS + 2 * US(40), worst_run_on(rival, MS(1)));
	for (int i = 0; i < 8; i++)
		stop(&jobs[i]);
}

TEST_F(estimates, a_backlog_is_short_again_a_second_after_an_announcement)
{
	struct job job = { self->stream, 1, 1, 500, MS(5) };

	start(&job);
	sim_pause(MS(100));
	sim_announce(URGENT);
	sim_pause(SECONDS(1));
	EXPECT_GE(2 * job.ns,
		  sim_rival_preempt(sim_rival_new(0, URGENT), US(300)));
	stop(&job);
}

TEST_F(estimates, a_command_that_has_become_long_costs_16_once)
{
	struct sim_queue *rival = sim_rival_new(0, URGENT);
	struct job job = { self->stream, 1, 1, 100, MS(20) };

	launch(self->stream, 200, 1, US(2));
	sim_sync(self->stream);
	start(&job);
	sim_pause(MS(1));
	sim_rival_preempt(rival, MS(1));
	EXPECT_GE(16, self->stream->tally.commands);

	/* Batches behind one-shot gates stay as they were cut. */
	if (variant->runtime.one_shot) {
		stop(&job);
		job.stop = false;
		start(&job);
	}
	EXPECT_GE(PREEMPT_NS + 2 * job.ns, worst_run_on(rival, MS(10)));
	stop(&job);
}

/*
 * Runs two tenants beside an idle rival, of which the second has never been
 * alone. Gives each one's part of the time, in per cent.
 */
static void share(struct job *jobs, u64 *percent)
{
	sim_rival_new(0, URGENT);
	for (int i = 0; i < 2; i++) {
		start(&jobs[i]);
		sim_pause(MS(100));
	}
	measure_shares(jobs, MS(500), percent);
	for (int i = 0; i < 2; i++)
		stop(&jobs[i]);
}

TEST_F(estimates, equals_beside_an_idle_rival_split_the_device_evenly)
{
	struct job jobs[] = { { self->stream, 1, 1, 100, US(50) },
			      { sim_open(0, 1), 2, 1, 100, US(50) } };
	u64 percent[2];

	share(jobs, percent);
	EXPECT_LE(47, percent[0]);
	EXPECT_LE(47, percent[1]);
}

TEST_F(estimates, so_do_short_and_long_commands_where_tenants_take_turns)
{
	struct job jobs[] = { { self->stream, 1, 1, 10, MS(1) },
			      { sim_open(0, 1), 2, 1, 250, US(40) } };
	u64 percent[2];

	sim.devices[0].turn_ns = MS(2);
	share(jobs, percent);
	EXPECT_LE(47, percent[0]);
	EXPECT_LE(47, percent[1]);
}

/* Otherwise whoever seemed slower would get less, and so seem slower still. */
TEST_F(estimates, an_equals_time_is_not_taken_for_ones_own)
{
	const struct xs_stream *s = self->stream->queue->engine;
	struct job equal = { sim_open(0, 1), 1, 1, 10, MS(5) };
	struct job job = { self->stream, 1, 1, 10, MS(5) };

	sim_rival_new(0, URGENT);
	task(self->stream, 1, job.ns);
	start(&equal);
	start(&job);
	for (int i = 0; i < 100; i++) {
		sim_pause(job.ns);
		ASSERT_GE(job.ns * 11 / 10,
			  xs_cost_of(xs_hash(1 + s->device, 32)));
	}
	stop(&job);
	stop(&equal);
}

/* The last poll of a task may come just before its end. */
TEST_F(estimates, the_end_of_a_task_does_not_make_commands_seem_short)
{
	const struct xs_stream *s = self->stream->queue->engine;

	sim_rival_new(0, URGENT);
	for (int i = 0; i < 10; i++) {
		launch(self->stream, 5, 1, MS(1));
		sim_sync(self->stream);
		EXPECT_LE(US(900), xs_cost_of(xs_hash(1 + s->device, 32)));
	}
}

/* Polls must stand in for callbacks that are late. */
TEST_F(estimates, an_idle_rival_costs_a_backlog_little)
{
	u64 began;

	sim_rival_new(0, URGENT);
	began = sim.now;
	launch(self->stream, 2000, 1, US(100));
	sim_sync(self->stream);
	EXPECT_GE(MS(200) * 105 / 100, sim.now - began);
}

TEST_HARNESS_MAIN
