// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Turns: tenants have the device one at a time, in order of virtual time, which
 * is device time over weight. A running tenant's order stays as it is until its
 * time slice ends, and whatever it overruns by is charged when it has drained.
 */
#include "internal.h"

/* More than it takes to grant a queue, or to stop it. */
#define SWITCH_NS (5 * NSEC_PER_USEC)

/* In time slices: the longest gap that is excused, and the credit for it. */
#define EXCUSED_SLICES 2
#define CREDIT_SLICES 4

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

/* Clears the debt and credit of a node that is out of the tree. */
void xs_turn_reset(struct xs_rq *rq, struct xs_node *node)
{
	node->charged = xs_usage_ns(rq, &node->usage);
	/* Nobody competes at this level, so its clock stays at zero. */
	node->order = 0;
	node->credit = 0;
	node->placed = XS_LEVEL_MIN;
	node->demoted = false;
	node->shelved = 0;
	node->shelved_level = XS_LEVEL_MIN;
}

/*
 * With no contender no time slice ends, so the running tenant is not charged
 * and virtual time lags. This brings it up to date.
 */
void xs_turn_catch_up(struct xs_rq *rq)
{
	struct xs_queue *leader;

	if (rq->turns.slice.armed || rq->domain->nr_contenders)
		return;
	leader = xs_rq_leader(rq);
	if (leader)
		charge(leader, true);
}

/* Before queues in or below @group leave or rejoin together. */
void xs_turn_keep_still(struct xs_group *group)
{
	struct xs_rq *rq = group->rq;

	if (!rq->policy->weighted)
		return;
	xs_turn_catch_up(rq);
	xs_vclock_keep_still(&rq->own.root, &rq->sched->still);
	for (; group; group = group->up)
		xs_vclock_keep_still(&group->node, &rq->sched->still);
}

/*
 * A task that ends just as its turn does has no grace, so its queue is out of
 * the tree until the next task. Meanwhile virtual time moves on at the rate of
 * whoever runs, which is fast if that one's weight is low. So a queue that is
 * back after a short @gap gets credit for the place that it has lost.
 */
void xs_turn_excuse(struct xs_queue *q, u64 gap)
{
	u64 slice = xs_knob_ns(q->rq, XS_KNOB_TIMESLICE_US);

	if (gap > EXCUSED_SLICES * slice || xs_gang_of(q) || !xs_queue_wants(q))
		return;
	for (struct xs_node *n = &q->node; n->parent && !n->queued;
	     n = n->parent) {
		if (n->parent->vclock)
			n->credit_max = CREDIT_SLICES * slice;
	}
}

/* Under a weighted policy, before a queue joins the tree, leaves or moves. */
void xs_turn_prepare(struct xs_queue *q, bool competes)
{
	/* The tree charges a node that changes level. */
	for (struct xs_node *n = &q->node; n->parent; n = n->parent)
		xs_usage_ns(q->rq, &n->usage);

	/*
	 * Otherwise the running tenant would owe a newcomer for uncontended
	 * time.
	 */
	if (competes != q->node.queued)
		xs_turn_catch_up(q->rq);
}

/*
 * A stalled queue's command has run for another @ns. Commands that have stalled
 * since may only be waiting behind that one, and so are not charged.
 */
void xs_turn_count_overtime(struct xs_queue *q, u64 ns)
{
	struct xs_rq *rq = q->rq;
	struct xs_queue *leader = xs_rq_leader(rq);

	if (rq->turns.overdue && rq->turns.overdue != q)
		return;
	rq->turns.overdue = q;
	rq->turns.overtime_ns += ns;

	/*
	 * A holder that has finished nothing since its grant may also be
	 * waiting behind that command. To charge it would repay the debt of @q
	 * with time that nobody had. Only a holder with no contender is
	 * excused, so hiding progress gains nothing.
	 */
	if (!rq->policy->weighted || !leader || rq->domain->nr_contenders ||
	    leader->seen_at > leader->since)
		return;
	for (struct xs_node *n = &leader->node; n->parent; n = n->parent)
		n->charged = xs_usage_ns(rq, &n->usage);
}

/* A stalled queue's command is over. Its next ranking shows the charge. */
void xs_turn_charge_overtime(struct xs_queue *q)
{
	struct xs_turns *turns = &q->rq->turns;

	if (turns->overdue != q)
		return;
	for (struct xs_node *n = &q->node; n->parent; n = n->parent)
		n->charged -= turns->overtime_ns;
	turns->overdue = NULL;
	turns->overtime_ns = 0;
}

static u64 slice_of(const struct xs_queue *q)
{
	u64 slice = xs_knob_ns(q->rq, XS_KNOB_TIMESLICE_US), asked;

	if (!(q->given & XSCHED_HINT_BIT(XSCHED_HINT_TIMESLICE)))
		return slice;
	/* No user may keep the timer busy changing thousands of grants. */
	asked = max_t(u64, q->hint[XSCHED_HINT_TIMESLICE] * NSEC_PER_USEC,
		      (u64)q->rq->domain->nr_queues * SWITCH_NS);
	return min(slice, asked);
}

/* A queue whose turn it is, and that has begun it; or NULL. */
static struct xs_queue *current_turn(struct xs_rq *rq)
{
	return xs_list_first(&rq->domain->granted, struct xs_queue, state_link);
}

/* Whether a gang's turn outlasts this time slice. It pays at the end. */
static bool is_stretched(struct xs_queue *q)
{
	u64 ns = xs_gang_of(q) ? xs_gang_terms(q).stretch_ns : 0;

	for (struct xs_node *n = &q->node; ns && n->parent; n = n->parent) {
		if (n->parent->vclock &&
		    xs_usage_ns(q->rq, &n->usage) - n->charged >= ns)
			return false;
	}
	return ns;
}

void xs_turn_expired(struct xs_timer *timer)
{
	struct xs_rq *rq = container_of(timer, struct xs_rq, turns.slice);
	/* A tenant must not escape the charge by draining just then. */
	struct xs_queue *q = current_turn(rq) ?: xs_rq_leader(rq);

	if (!q)
		return;
	rq->sched->reason = XSCHED_REASON_TIMESLICE;
	rq->turns.began = xs_now(rq);
	if (!is_stretched(q))
		charge(q, true);
	xs_queue_requeue(q);
}

static bool is_awaited(const struct xs_queue *q)
{
	return q->drain_round && q->drain_round == q->rq->turns.drain_round;
}

/* How many of the awaited drains are the queue's own, or its bundle's. */
static u32 own_drains(const struct xs_queue *q)
{
	const struct xs_bundle *bundle = xs_bundle_of(q);

	if (!bundle)
		return is_awaited(q);
	if (bundle->drain_round != q->rq->turns.drain_round)
		return 0;
	return bundle->nr_draining;
}

/* Whether a chosen queue must wait for the last turn's work to finish. */
bool xs_turn_defers(struct xs_queue *q)
{
	const struct xs_turns *turns = &q->rq->turns;
	const struct xs_bundle *bundle = xs_bundle_of(q);

	if (!q->rq->policy->drains || q->state == XSCHED_STATE_GRANTED ||
	    (bundle && bundle->nr_granted))
		return false;
	return turns->nr_draining > own_drains(q) &&
	       xs_tenant_of(q).node->level <= turns->drain_level;
}

/*
 * Whether a gang's queue must wait for a process that is slow to drain.
 * It waits for no other gang, which may be spinning for a late rank.
 */
bool xs_turn_defers_rank(struct xs_queue *q)
{
	const struct xs_queue *holder;

	if (!xs_turn_defers(q))
		return false;
	xs_list_for_each(holder, &q->rq->holders, holder_link) {
		if (is_awaited(holder) && !xs_gang_of(holder) &&
		    xs_group_is_slow_to_drain(holder->process))
			return true;
	}
	return false;
}

/* The lowest level at which the holders on a queue's path are charged. */
static s32 charge_level(const struct xs_queue *q)
{
	s32 level = XS_LEVEL_BOOST;

	for (const struct xs_node *n = &q->node; n->parent; n = n->parent) {
		if (n->usage.holders && n->parent->vclock)
			level = min(level, n->placed);
	}
	return level;
}

static void reconsider_deferred(struct xs_rq *rq)
{
	struct xs_queue *next;

	xs_list_for_each(next, &rq->turns.deferred, state_link)
		xs_list_move_tail(&next->node.changed, &rq->sched->changed);
}

/* Nobody waits any longer for the queues that drain now. */
static void end_drain_round(struct xs_rq *rq)
{
	rq->turns.nr_draining = 0;
	rq->turns.drain_round = 0;
	reconsider_deferred(rq);
}

static void await_drain(struct xs_queue *q)
{
	struct xs_bundle *bundle = &q->process->bundle;
	struct xs_turns *turns = &q->rq->turns;

	if (bundle->drain_round != turns->drain_round)
		bundle->nr_draining = 0;
	bundle->drain_round = turns->drain_round;
	bundle->nr_draining++;
	q->drain_round = turns->drain_round;
	turns->nr_draining++;
}

/* Whether a bundle is deferred with only its own drains left to wait for. */
static bool deferred_may_start(struct xs_rq *rq)
{
	struct xs_queue *next;

	next = xs_list_first(&rq->turns.deferred, struct xs_queue, state_link);
	return next && xs_list_empty(&next->node.changed) &&
	       xs_bundle_of(next) && !xs_gang_of(next) && !xs_turn_defers(next);
}

static void begin_drain(struct xs_queue *q, enum xsched_state from)
{
	struct xs_turns *turns = &q->rq->turns;
	s32 level = min(q->node.level, charge_level(q));

	/* It had no turn that the next would have to follow. */
	if (from != XSCHED_STATE_GRANTED ||
	    (xs_gang_of(q) && xs_gang_terms(q).borrowed))
		return;
	if (turns->nr_draining && level > turns->drain_level)
		end_drain_round(q->rq);
	if (!turns->nr_draining) {
		turns->drain_round = ++q->rq->sched->seq;
		turns->drain_level = level;
	}
	if (level == turns->drain_level)
		await_drain(q);
}

/*
 * Keeps count of the drains that the next turn waits for. A level waits only
 * for drains that are charged at that level, since only those are repaid to it.
 */
static void follow_drain(struct xs_queue *q, enum xsched_state from)
{
	struct xs_turns *turns = &q->rq->turns;

	if (q->state != XSCHED_STATE_DRAINING && is_awaited(q)) {
		q->drain_round = 0;
		q->process->bundle.nr_draining--;
		if (!--turns->nr_draining)
			end_drain_round(q->rq);
	}
	if (turns->nr_draining && q->rq->policy->weighted &&
	    charge_level(q) < turns->drain_level)
		end_drain_round(q->rq);
	if (q->state == XSCHED_STATE_DRAINING && from != q->state)
		begin_drain(q, from);
	if (deferred_may_start(q->rq))
		reconsider_deferred(q->rq);
}

/* A gang pays in virtual time while the device stands still for it. */
static void follow_standstill(struct xs_rq *rq)
{
	struct xs_turns *turns = &rq->turns;
	struct xs_queue *q = turns->kept_for;

	for (struct xs_node *n = q ? &q->node : NULL; n && n->parent;
	     n = n->parent)
		n->charged -= xs_now(rq) - turns->kept_at;

	q = rq->nr_holders || !rq->policy->by_cgroup ? NULL : xs_rq_leader(rq);
	turns->kept_for = q && xs_gang_of(q) ? q : NULL;
	turns->kept_at = xs_now(rq);
}

/* To be called when a queue's state, which was @from, has been set. */
void xs_turn_follow(struct xs_queue *q, enum xsched_state from)
{
	struct xs_rq *rq = q->rq;
	struct xs_turns *turns = &rq->turns;
	struct xs_queue *granted;

	if (turns->nr_draining || q->state == XSCHED_STATE_DRAINING)
		follow_drain(q, from);
	if (turns->kept_for || xs_gang_of(q) || rq->sched->nr_gangs_waiting)
		follow_standstill(rq);
	if (!rq->policy->weighted)
		return;

	if (xs_state_holds(from) && !xs_state_holds(q->state))
		charge(q, false);
	granted = current_turn(rq);
	if (granted == q && from != XSCHED_STATE_GRANTED)
		turns->began = xs_now(rq);

	/*
	 * A new turn does not restart the time slice, or a cgroup whose members
	 * pass the device among themselves would never be charged.
	 */
	if (!rq->domain->nr_contenders && !granted)
		xs_timer_cancel(xs_clock_of(rq), &turns->slice);
	else if (rq->domain->nr_contenders && granted && !turns->slice.armed)
		xs_timer_arm(xs_clock_of(rq), &turns->slice,
			     turns->began + slice_of(granted));
}
