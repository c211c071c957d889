// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The simulated clients. Each has one command in flight.
 */
#include "sim.h"

void sim_ring(struct sim_queue *q)
{
	q->awake = true;
	sim_call(xs_queue_doorbell(&q->core, q->submitted, q->completed));
}

struct sim_queue *sim_submit(struct sim_queue *q, u32 commands)
{
	bool idle = q->submitted == q->completed;

	q->submitted += commands;
	if (idle)
		sim_ring(q);
	return q;
}

void sim_cancel(struct sim_queue *q)
{
	q->completed = q->submitted - q->progress.inflight;
	sim_ring(q);
}

static void launch(struct sim_queue *q)
{
	q->awake = false;
	q->progress.answers += !q->silent;
	if (q->progress.inflight || q->submitted == q->completed ||
	    !(q->grant.flags & XSCHED_GRANT_RUN))
		return;
	q->progress.inflight = 1;
	if (!q->job || sim_job_launch(q)) {
		sim_enqueue(q);
		return;
	}
	/* Nothing else lets a rank run while its gang may not. */
	sim_assert(q->grant.flags & XSCHED_GRANT_STALLED);
	q->progress.inflight = 0;
	sim_ring(q);
}

static void land(struct sim_queue *q)
{
	q->progress.inflight = 0;
	q->unwatched = false;
	q->progress.progress++;
	q->completed++;
	q->ran_ns += q->command_ns;
	q->awake = true;
	if (q->submitted == q->completed ||
	    !(q->grant.flags & XSCHED_GRANT_RUN) ||
	    (q->grant.flags & XSCHED_GRANT_STALLED))
		sim_ring(q);
}

/* Lets every client act, and returns when the next one may have to. */
static u64 step_clients(void)
{
	bool awake = false;
	struct sim_queue *q;
	u64 next;

	sim_devices_end();
	sim_for_each(q) {
		if (q->stopped)
			continue;
		sim_job_follow(q);
		if (q->progress.inflight && xs_list_empty(&q->line_link))
			land(q);
	}
	sim_for_each(q) {
		if (q->awake && !q->stopped)
			launch(q);
	}
	next = sim_devices_start();
	sim_for_each(q)
		awake |= q->awake && !q->stopped;
	return awake ? sim.now : next;
}

void sim_run(u64 ns)
{
	u64 end = sim.now + ns;

	for (;;) {
		u64 next = step_clients();

		if (sim.now >= end && next > end)
			break;
		next = min(next, sim.deadline);
		sim_advance(min(next, end));
	}
	sim_call((void)0);
}

void sim_measure(u64 ns)
{
	struct sim_queue *q;

	sim_for_each(q)
		q->ran_ns = 0;
	sim_run(ns);
}
