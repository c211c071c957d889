// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The scheduler's side of the control pages: grants and in-flight budgets.
 */
#include "internal.h"

static bool is_capped(const struct xs_group *group)
{
	while (group->cap.percent >= 100 && group->up)
		group = group->up;
	return group->cap.percent < 100;
}

/* Whether somebody may want the queue off the device at short notice. */
bool xs_queue_has_rival(const struct xs_queue *q)
{
	const struct xs_rq *rq = q->rq;

	if (is_capped(q->process) ||
	    (!xs_gang_of(q) && q->effective < rq->claim.free_from))
		return true;
	if (rq->policy->by_priority && !rq->knob[XS_KNOB_FLOOR_PERCENT])
		return xs_rivals_outrank(q);
	return xs_rivals_exist(q);
}

/*
 * Whether a queue may hold the device between its tasks for longer than grace.
 * That is harmless under strict priority, but would distort caps, and policies
 * that rank by arrival or device time.
 */
bool xs_queue_may_look_busy(const struct xs_queue *q)
{
	return q->rq->policy->by_priority && !xs_gang_of(q) &&
	       !is_capped(q->process);
}

static bool may_linger(const struct xs_queue *q)
{
	return READ_ONCE(q->progress->linger) && !xs_queue_is_contended(q) &&
	       xs_queue_may_look_busy(q);
}

/* The client may be putting off a doorbell, and has to ring now. */
void xs_slot_end_linger(struct xs_queue *q)
{
	if (xs_list_empty(&q->linger_link))
		return;
	xs_list_del(&q->linger_link);
	WRITE_ONCE(q->grant->flags, q->grant->flags & ~XSCHED_GRANT_LINGER);
	if (q != q->rq->sched->ringing)
		q->rq->sched->ops->wake(q);
}

void xs_slot_publish(struct xs_queue *q, enum xsched_state state)
{
	struct xsched_grant_slot *slot = q->grant;
	u32 level = q->offered_level ? xs_queue_level(q) : 1;
	const struct xs_gang *gang = xs_gang_of(q);
	struct xs_gang_terms terms = {};
	u32 flags = 0, depth = 1;

	if (gang)
		terms = xs_gang_terms(q);
	if (state == XSCHED_STATE_GRANTED) {
		/* A driver can stop a queue whatever it has launched. */
		depth = level == 1 &&
			(gang ? terms.restrained : xs_queue_has_rival(q));
		flags = XSCHED_GRANT_RUN;
		if (!depth && level == 1)
			flags |= XSCHED_GRANT_UNRIVALLED;
		if (may_linger(q))
			flags |= XSCHED_GRANT_LINGER;
	} else if (state == XSCHED_STATE_STALLED) {
		/*
		 * Its work may be waiting for work that it has yet to launch.
		 */
		flags = XSCHED_GRANT_STALLED;
		if (q->priority != XSCHED_PRIORITY_NEVER)
			flags |= XSCHED_GRANT_RUN;
	}
	if (terms.may_append && xs_state_holds(state))
		flags |= XSCHED_GRANT_STALLED | XSCHED_GRANT_RUN;

	if (flags & XSCHED_GRANT_LINGER)
		xs_list_move_tail(&q->linger_link, &q->rq->domain->lingering);
	else
		xs_slot_end_linger(q);

	WRITE_ONCE(slot->batch_us, q->rq->knob[XS_KNOB_PREEMPT_US]);
	WRITE_ONCE(slot->depth, depth);
	WRITE_ONCE(slot->level, level);
	WRITE_ONCE(slot->wanted_level, q->hint[XSCHED_HINT_LEVEL]);
	WRITE_ONCE(slot->apart, !xs_bundle_of(q));
	WRITE_ONCE(slot->priority, q->hint[XSCHED_HINT_SUSPENDED] ?
					   XSCHED_PRIORITY_NEVER :
					   q->hint[XSCHED_HINT_PRIORITY]);
	WRITE_ONCE(slot->threshold, q->hint[XSCHED_HINT_THRESHOLD]);
	WRITE_ONCE(slot->batch_size,
		   terms.stepwise ? 1 : q->hint[XSCHED_HINT_BATCH_SIZE]);
	/* A client that sees the grant also sees its budget. */
	smp_store_release(&slot->flags, flags);
}

/* Whether the first holders, and @newcomer if any, are of several processes. */
static bool is_shared(struct xs_rq *rq, const struct xs_queue *newcomer)
{
	const struct xs_queue *last = newcomer, *q;
	int seen = 0;

	xs_list_for_each(q, &rq->holders, holder_link) {
		if (last && last->process != q->process)
			return true;
		if (++seen == XSCHED_HOLDERS_MAX)
			break;
		last = q;
	}
	return false;
}

/*
 * To be called before a queue begins or ceases to hold the device. Slots are
 * not updated beyond XSCHED_HOLDERS_MAX holders, which bounds the cost.
 */
void xs_slot_count_holders(struct xs_queue *q, bool holds)
{
	struct xs_rq *rq = q->rq;
	u32 others = rq->nr_holders - !holds;
	u32 count = min_t(u32, others + holds, XSCHED_HOLDERS_MAX);
	struct xs_queue *other;
	bool shared;

	xs_list_del(&q->holder_link);
	shared = is_shared(rq, holds ? q : NULL);
	if (others < XSCHED_HOLDERS_MAX) {
		xs_list_for_each(other, &rq->holders, holder_link) {
			struct xsched_grant_slot *slot = other->grant;

			WRITE_ONCE(slot->holders, count);
			WRITE_ONCE(slot->shared, shared);
			WRITE_ONCE(slot->holders_seq,
				   slot->holders_seq + holds);
		}
	}
	if (holds) {
		WRITE_ONCE(q->grant->holders, count);
		WRITE_ONCE(q->grant->shared, shared);
		xs_list_add_tail(&q->holder_link, &rq->holders);
	}
}

/* Clears the grant, and tells whether work may still be on the device. */
bool xs_slot_withdraw(struct xs_queue *q)
{
	WRITE_ONCE(q->grant->flags, 0);
	/* Pairs with the client's barrier between inflight and flags. */
	smp_mb();
	return READ_ONCE(q->progress->inflight);
}
