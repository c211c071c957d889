// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What must hold for gangs and levels between any two calls into the core.
 */
#include "kmod/core/gang/private.h"
#include "sim.h"

static bool overlap(const struct xs_gang *a, const struct xs_gang *b)
{
	const struct xs_rank *x, *y;

	xs_list_for_each(x, &a->ranks, link) {
		xs_list_for_each(y, &b->ranks, link) {
			if (a != b && x->process->rq == y->process->rq)
				return true;
		}
	}
	return false;
}

/* One gang at a time is granted a device that it could block. */
static void check_grant(const struct sim_queue *q, const struct xs_gang *gang)
{
	struct sim_queue *other;

	sim_assert(q->core.timesliced ||
		   xs_rank_occupies(q->core.process->rank));
	if (gang->phase != XS_GANG_RUN) {
		sim_assert(gang->stop.state == XS_STOP_CATCH_UP ||
			   q->grant.batch_size == 1);
		return;
	}
	sim_for_each(other) {
		const struct xs_gang *rival = xs_gang_of(&other->core);

		if (rival && rival != gang && other->core.rq == q->core.rq &&
		    other->state == XSCHED_STATE_GRANTED)
			sim_assert(rival->phase != XS_GANG_RUN);
	}
}

/* While a peer may be waiting for it, a timer ends any wait but for a gang. */
static void check_held(const struct sim_queue *q, const struct xs_gang *gang)
{
	struct sim_queue *peer;

	sim_for_each(peer) {
		if (xs_gang_of(&peer->core) == gang &&
		    peer->state == XSCHED_STATE_DRAINING)
			sim_assert(q->core.process->rank->goes_on ?
					   gang->stop.tick.armed :
					   gang->stop.timeout.armed);
	}
}

static void check_member(const struct sim_queue *q, const struct xs_gang *gang)
{
	const struct xs_queue *core = &q->core;
	bool granted = q->state == XSCHED_STATE_GRANTED;

	if (gang->phase == XS_GANG_RUN)
		sim_assert(granted || !xs_queue_wants(core));
	else if (q->state == XSCHED_STATE_WAITING)
		check_held(q, gang);
	if (granted)
		check_grant(q, gang);
	/* Only while it gathers does a device stand still for it. */
	if (core->node.on)
		sim_assert(granted || gang->gather.armed ||
			   core->rq->turns.nr_draining);
}

/* A gang keeps only the devices on which it has a grant or unfinished work. */
static void check_occupant(const struct xs_rank *rank)
{
	const struct xs_queue *q;
	bool present = false;

	xs_list_for_each(q, &rank->process->queues, process_link)
		present |= xs_state_holds(q->state) ||
			   q->state == XSCHED_STATE_STALLED;
	sim_assert(present);
}

static void check_gang(const struct xs_gang *gang)
{
	const struct xs_gang *other;
	const struct xs_rank *rank;
	bool in_the_way = false;

	sim_assert(!gang->changed);
	sim_assert(gang->turn.armed || gang->phase == XS_GANG_OUT);
	xs_list_for_each(rank, &gang->ranks, link) {
		if (xs_rank_occupies(rank))
			check_occupant(rank);
	}
	xs_list_for_each(other, &sim.sched.gangs, link) {
		if (overlap(gang, other))
			in_the_way |= other->stop.state != XS_STOP_NONE ||
				      other->phase == XS_GANG_RUN ||
				      (other->ready &&
				       other->priority >= gang->priority);
	}
	if (gang->ready && gang->phase == XS_GANG_OUT && !gang->gather.armed)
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

static bool is_doubted(const struct sim_queue *q)
{
	const struct xs_gang *gang = sim_gang_of(q);
	u64 before = sim.now - xs_gang_doubt_ns(gang);

	if (q->state == XSCHED_STATE_STALLED && !q->core.alive &&
	    q->core.since <= before)
		return true;
	if (gang->tangled_at && gang->tangled_at <= before)
		return true;
	return q->core.rq->policy->by_cgroup &&
	       gang->stop.state != XS_STOP_NONE &&
	       sim.now - gang->stop.began >= xs_eviction_ns(q->core.rq);
}

static void check_engaged(const struct xs_rq *rq)
{
	const struct xs_rank *rank;
	const struct xs_gang *gang;
	u32 engaged = 0;

	xs_list_for_each(gang, &sim.sched.gangs, link) {
		u32 here = 0, occupants = 0;

		xs_list_for_each(rank, &gang->ranks, link) {
			here += rank->process->rq == rq;
			occupants += xs_rank_occupies(rank);
		}
		engaged += occupants ? here : 0;
	}
	sim_assert(rq->claim.nr_engaged == engaged);
}

void sim_check_gangs(void)
{
	const struct xs_gang *gang;
	struct sim_queue *q;

	xs_list_for_each(gang, &sim.sched.gangs, link)
		check_gang(gang);
	/* Once others may pass it, it may deadlock, and then it times out. */
	sim_for_each(q) {
		if (q->job && is_doubted(q))
			q->job->failed = true;
	}
	sim_for_each(q) {
		check_level(q);
		check_engaged(q->core.rq);
		if (xs_gang_of(&q->core))
			check_member(q, xs_gang_of(&q->core));
	}
}
