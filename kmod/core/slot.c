// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The scheduler's side of the control pages: grants and in-flight budgets.
 */
#include "internal.h"

static u32 urgency(const struct xs_queue *q)
{
	return (q->effective - XS_LEVEL_MIN) * XS_NR_LEVELS +
	       (q->priority - XS_LEVEL_MIN);
}

static bool more_urgent(const struct xs_heap_node *a,
			const struct xs_heap_node *b)
{
	return urgency(container_of(a, const struct xs_queue, peer_link)) >
	       urgency(container_of(b, const struct xs_queue, peer_link));
}

static u32 top_urgency(const struct xs_domain *domain)
{
	const struct xs_queue *top;

	top = xs_heap_top(&domain->peers, struct xs_queue, peer_link);
	return top ? urgency(top) : 0;
}

void xs_peers_add(struct xs_queue *q)
{
	xs_heap_add(&q->rq->domain->peers, &q->peer_link, more_urgent);
	q->rq->domain->nr_queues++;
}

void xs_peers_del(struct xs_queue *q)
{
	xs_heap_del(&q->rq->domain->peers, &q->peer_link, more_urgent);
	q->rq->domain->nr_queues--;
}

/* All that a queue's budget depends on, of the other queues. */
u64 xs_peers_summary(const struct xs_domain *domain)
{
	return (u64)top_urgency(domain) << 1 | (domain->nr_queues > 1);
}

void xs_peers_republish(struct xs_domain *domain, u64 old_summary)
{
	struct xs_queue *q;

	if (xs_peers_summary(domain) == old_summary)
		return;
	xs_list_for_each(q, &domain->granted, state_link)
		xs_slot_publish(q, q->state);
	xs_list_for_each(q, &domain->lent, state_link)
		xs_slot_publish(q, q->state);
}

static bool is_capped(const struct xs_group *group)
{
	while (group->cap.percent >= 100 && group->up)
		group = group->up;
	return group->cap.percent < 100;
}

/*
 * With a rival about, one batch in flight is all that it should wait for.
 * Without one, a second batch hides the gap between batches. An urgent program
 * may still start at any time, so only a queue above the default is unbounded.
 */
static u32 choose_depth(const struct xs_queue *q, u32 level)
{
	const struct xs_rq *rq = q->rq;

	if (level > 1)
		return 0;
	if (is_capped(q->process))
		return 1;
	if (!rq->policy->by_priority || q->process->rank ||
	    rq->knob[XS_KNOB_FLOOR_PERCENT])
		return rq->domain->nr_queues > 1 ? 1 : 2;
	if (urgency(q) < top_urgency(rq->domain))
		return 1;
	return q->effective > 0 ? 0 : 2;
}

/* Elsewhere, when work began or how long it was held decides what runs. */
static bool may_linger(const struct xs_queue *q)
{
	return READ_ONCE(q->progress->linger) && q->rq->policy->by_priority &&
	       !xs_queue_is_envied(q) && !xs_gang_of(q) &&
	       !is_capped(q->process);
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
	u32 flags = 0, depth = 1;

	if (state == XSCHED_STATE_GRANTED) {
		depth = choose_depth(q, level);
		flags = XSCHED_GRANT_RUN;
		if (depth != 1 && level == 1)
			flags |= XSCHED_GRANT_UNRIVALLED;
		if (may_linger(q))
			flags |= XSCHED_GRANT_LINGER;
	} else if (state == XSCHED_STATE_STALLED) {
		/* What it is stuck on may be work that it has yet to start. */
		flags = XSCHED_GRANT_STALLED;
		if (q->priority != XSCHED_PRIORITY_NEVER)
			flags |= XSCHED_GRANT_RUN;
	}

	if (flags & XSCHED_GRANT_LINGER)
		xs_list_move_tail(&q->linger_link, &q->rq->domain->lingering);
	else
		xs_slot_end_linger(q);

	WRITE_ONCE(slot->batch_us, q->rq->knob[XS_KNOB_PREEMPT_US]);
	WRITE_ONCE(slot->depth, depth);
	WRITE_ONCE(slot->level, level);
	WRITE_ONCE(slot->priority, q->hint[XSCHED_HINT_SUSPENDED] ?
					   XSCHED_PRIORITY_NEVER :
					   q->hint[XSCHED_HINT_PRIORITY]);
	WRITE_ONCE(slot->threshold, q->hint[XSCHED_HINT_THRESHOLD]);
	WRITE_ONCE(slot->batch_size, q->hint[XSCHED_HINT_BATCH_SIZE]);
	/* A client that sees the grant also sees its budget. */
	smp_store_release(&slot->flags, flags);
}

/* Clears the grant, and tells whether work may still be on the device. */
bool xs_slot_withdraw(struct xs_queue *q)
{
	WRITE_ONCE(q->grant->flags, 0);
	/* Pairs with the client's barrier between inflight and flags. */
	smp_mb();
	return READ_ONCE(q->progress->inflight);
}
