/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Backgrounds for the engine's tests, and what is measured beside them.
 */
#ifndef SELFTESTS_ENGINE_JOB_H
#define SELFTESTS_ENGINE_JOB_H

#include "fixture.h"

#define REQUESTS 40

/**
 * struct job - tasks that a thread repeats on a stream until it is stopped
 * @stream: that stream
 * @first_kind: the lowest of its kinds of command
 * @nr_kinds: how many kinds it takes in turn
 * @count: how many commands a task has
 * @ns: how long each takes
 * @units: how many units each has, or 0 if the shim cannot cut them
 * @least: how many of @units the device holds at once
 * @stop: whether to begin no more tasks
 * @thread: that thread
 */
struct job {
	struct sim_stream *stream;
	u32 first_kind;
	u32 nr_kinds;
	u32 count;
	u64 ns;
	u64 units;
	u64 least;
	bool stop;
	struct sim_thread *thread;
};

static inline void *run_job(void *data)
{
	const struct job *job = data;
	struct sim_command command = { .ns = job->ns, .units = job->units };

	while (!job->stop) {
		for (u32 i = 0; i < job->count; i++) {
			command.kind = job->first_kind + i % job->nr_kinds;
			if (job->units)
				sim_cut(job->stream, command, job->least);
			else
				sim_launch(job->stream, command);
		}
		sim_sync(job->stream);
	}
	return NULL;
}

static inline void start(struct job *job)
{
	job->thread = sim_spawn("job", run_job, job);
}

static inline void stop(struct job *job)
{
	job->stop = true;
	sim_join(job->thread);
}

/* The longest that the background runs on for, over requests at odd times. */
static inline u64 worst_run_on(struct sim_queue *rival, u64 gap_ns)
{
	u64 worst = 0;

	for (int i = 0; i < REQUESTS; i++) {
		u64 ns;

		sim_pause(gap_ns + sim_draw(&sim.seed, gap_ns));
		ns = sim_rival_preempt(rival, US(300));
		worst = max(worst, ns);
	}
	return worst;
}

/* Gives the part of the next @ns that each of two jobs has, in per cent. */
static inline void measure_shares(const struct job *jobs, u64 ns, u64 *percent)
{
	for (int i = 0; i < 2; i++)
		jobs[i].stream->tally.ns = 0;
	sim_pause(ns);
	for (int i = 0; i < 2; i++)
		percent[i] = jobs[i].stream->tally.ns * 100 / ns;
}

#endif /* SELFTESTS_ENGINE_JOB_H */
