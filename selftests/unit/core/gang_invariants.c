// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What must hold for gangs and levels between any two calls into the core.
 */
#include "sim.h"

static bool on_device(const struct xs_gang *gang, const struct xs_rq *rq)
{
	const struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		if (rank->process->rq == rq)
			return true;
	}
	return false;
}

static bool overlap(const struct xs_gang *a, const struct xs_gang *b)
{
	const struct xs_rank *rank;

	xs_list_for_each(rank, &a->ranks, link) {
		if (a != b && on_device(b, rank->process->rq))
			return true;
	}
	return false;
}

static bool jobs_overlap(const struct sim_job *a, const struct sim_job *b)
{
	struct sim_queue *x, *y;

	sim_for_each(x)
		sim_for_each(y) {
			if (x->job == a && y->job == b &&
			    x->core.rq == y->core.rq)
				return a != b;
		}
	return false;
}

/* It must catch up, and no other job may be halfway into a collective there. */
static void check_debtor(const struct sim_queue *q, const struct xs_gang *gang)
{
	struct sim_queue *other;

	if (xs_queue_has_work(&q->core) && !q->core.process->rank->overdrawn)
		sim_assert(q->state == XSCHED_STATE_GRANTED ||
			   q->state == XSCHED_STATE_STALLED);
	sim_for_each(other) {
		const struct xs_gang *rival = xs_gang_of(&other->core);

		if (sim_job_owes(other))
			sim_assert(!jobs_overlap(q->job, other->job));
		if (rival && overlap(gang, rival))
			sim_assert(rival->phase != XS_GANG_RUN);
	}
}

static void check_member(const struct sim_queue *q, const struct xs_gang *gang)
{
	const struct xs_queue *core = &q->core;
	bool runs = gang->phase == XS_GANG_RUN;

	if (core->process->rank->overdrawn && !core->node.on)
		sim_assert(q->state != XSCHED_STATE_GRANTED);
	else if (!core->process->rank->nr_behind)
		sim_assert((q->state == XSCHED_STATE_GRANTED) ==
			   (runs && xs_queue_wants(core)));
	/* Only while it gathers does a device stand still for it. */
	if (core->node.on)
		sim_assert(runs || gang->gather.armed);
	if (sim_job_owes(q))
		check_debtor(q, gang);
}

static void check_gang(const struct xs_gang *gang)
{
	bool in_the_way = false;
	const struct xs_gang *other;

	sim_assert(!gang->changed && !gang->broken);
	sim_assert(gang->slice.armed == (gang->phase != XS_GANG_OUT));
	xs_list_for_each(other, &sim.sched.gangs, link) {
		if (!overlap(gang, other))
			continue;
		sim_assert(gang->phase != XS_GANG_RUN ||
			   other->phase != XS_GANG_RUN);
		in_the_way |=
			other->occupies ||
			(other->ready && other->priority >= gang->priority);
	}
	if (gang->ready && gang->phase == XS_GANG_OUT)
		sim_assert(in_the_way);
}

static void check_level(const struct sim_queue *q)
{
	u32 level = min_t(u32, q->offered, q->core.hint[XSCHED_HINT_LEVEL]);

	if (!level || q->core.process->rank)
		level = 1;
	sim_assert(q->grant.level == level);
	if (q->state == XSCHED_STATE_DRAINING)
		sim_assert(q->parked == (level > 1 ? level : 0));
	else if (q->state != XSCHED_STATE_WAITING)
		sim_assert(!q->parked);
	else if (q->progress.inflight && !q->unwatched)
		sim_assert(q->parked == level && !sim_is_running(q));
}

void sim_check_gangs(void)
{
	const struct xs_gang *gang;
	struct sim_queue *q;

	xs_list_for_each(gang, &sim.sched.gangs, link)
		check_gang(gang);
	/* Eviction lets collectives deadlock, and then they time out. */
	sim_for_each(q) {
		if (q->job && sim_gang_of(q)->evicted)
			q->job->failed = true;
	}
	sim_for_each(q) {
		check_level(q);
		if (xs_gang_of(&q->core))
			check_member(q, xs_gang_of(&q->core));
	}
}
