// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Turns: tenants have the device one at a time, in order of virtual time, which
 * is device time over weight. A running tenant's order stays as it is until its
 * slice ends, and whatever it overruns by is charged when it has drained.
 */
#include "internal.h"

/* Charges the nodes from @q up: all of them, or those whose turn is over. */
static void charge(struct xs_queue *q, bool all)
{
	struct xs_rq *rq = q->rq;

	for (struct xs_node *n = &q->node; n->parent; n = n->parent) {
		if (!n->parent->vclock || (n->on && !all))
			continue;
		xs_usage_ns(rq, &n->usage);
		xs_node_charge(n);
	}
	xs_tree_update(&q->node, q->node.queued, &rq->sched->changed);
}

/* Makes a node that is out of the tree start level with its next siblings. */
void xs_turn_reset(struct xs_rq *rq, struct xs_node *node)
{
	node->charged = xs_usage_ns(rq, &node->usage);
	/* Nobody competes at this level, so its clock stays at zero. */
	node->order = 0;
	node->placed = XS_LEVEL_MIN;
	node->shelved = 0;
	node->shelved_level = XS_LEVEL_MIN;
}

/* Under a weighted policy, before a queue joins the tree, leaves or moves. */
void xs_turn_prepare(struct xs_queue *q, bool competes)
{
	struct xs_rq *rq = q->rq;
	struct xs_queue *leader;

	/* The tree charges a node that changes level. */
	for (struct xs_node *n = &q->node; n->parent; n = n->parent)
		xs_usage_ns(rq, &n->usage);

	/*
	 * With no rival there is no slice, so virtual time lags. It must catch
	 * up while the leader is still in the tree, or the leader would owe a
	 * newcomer all the time that nobody else wanted.
	 */
	if (competes == q->node.queued || rq->turns.slice.armed ||
	    rq->domain->nr_blocked)
		return;
	leader = xs_rq_leader(rq);
	if (leader)
		charge(leader, true);
}

static u64 slice_of(const struct xs_queue *q)
{
	u64 slice = xs_knob_ns(q->rq, XS_KNOB_TIMESLICE_US);

	if (!(q->given & XSCHED_HINT_BIT(XSCHED_HINT_TIMESLICE)))
		return slice;
	return min_t(u64, slice,
		     q->hint[XSCHED_HINT_TIMESLICE] * NSEC_PER_USEC);
}

/* A queue whose turn it is, and that has begun it; or NULL. */
static struct xs_queue *current_turn(struct xs_rq *rq)
{
	return xs_list_first(&rq->domain->granted, struct xs_queue, state_link);
}

void xs_turn_expired(struct xs_timer *timer)
{
	struct xs_rq *rq = container_of(timer, struct xs_rq, turns.slice);
	struct xs_queue *q = current_turn(rq);

	if (!q)
		return;
	rq->sched->reason = XSCHED_REASON_TIMESLICE;
	rq->turns.began = xs_now(rq);
	charge(q, true);
	xs_queue_requeue(q);
}

/* Whether a chosen queue must wait for the last turn's work to finish. */
bool xs_turn_defers(const struct xs_queue *q)
{
	const struct xs_turns *turns = &q->rq->turns;
	u32 own = q->state == XSCHED_STATE_DRAINING;

	return q->rq->policy->drains && q->state != XSCHED_STATE_GRANTED &&
	       turns->nr_draining > own && q->node.level <= turns->drain_level;
}

static void follow_drain(struct xs_queue *q, enum xsched_state from)
{
	struct xs_turns *turns = &q->rq->turns;
	struct xs_queue *next;

	if (q->state == XSCHED_STATE_DRAINING) {
		if (!turns->nr_draining++ || q->node.level > turns->drain_level)
			turns->drain_level = q->node.level;
	} else if (from == XSCHED_STATE_DRAINING && !--turns->nr_draining) {
		xs_list_for_each(next, &turns->deferred, state_link)
			xs_list_move_tail(&next->node.changed,
					  &q->rq->sched->changed);
	}
}

/* To be called when a queue's state has been set, to @from or another. */
void xs_turn_follow(struct xs_queue *q, enum xsched_state from)
{
	struct xs_rq *rq = q->rq;
	struct xs_turns *turns = &rq->turns;
	struct xs_queue *granted;

	if (q->state != from)
		follow_drain(q, from);
	if (!rq->policy->weighted)
		return;

	if (xs_state_holds(from) && !xs_state_holds(q->state))
		charge(q, false);
	granted = current_turn(rq);
	if (granted == q && from != XSCHED_STATE_GRANTED)
		turns->began = xs_now(rq);

	/*
	 * A new turn does not restart the slice, or a cgroup whose members pass
	 * the device among themselves would never be charged.
	 */
	if (!rq->domain->nr_blocked && !granted)
		xs_timer_cancel(xs_clock_of(rq), &turns->slice);
	else if (rq->domain->nr_blocked && granted && !turns->slice.armed)
		xs_timer_arm(xs_clock_of(rq), &turns->slice,
			     turns->began + slice_of(granted));
}
