// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a host can do to a queue: add it, hint it, ring for it and remove it.
 */
#include "internal.h"

static s32 bounded(const struct xs_queue *q, enum xsched_hint hint)
{
	if (q->trusted & XSCHED_HINT_BIT(hint))
		return q->hint[hint];
	return min_t(s32, q->hint[hint], q->ceiling);
}

static void derive_priority(struct xs_queue *q)
{
	q->priority = max(q->hint[XSCHED_HINT_PRIORITY],
			  q->hint[XSCHED_HINT_INHERITED]);
	q->effective = max(bounded(q, XSCHED_HINT_PRIORITY),
			   bounded(q, XSCHED_HINT_INHERITED));
}

/* Enters the domain and the tree that the device's policy calls for. */
void xs_queue_join(struct xs_queue *q)
{
	q->rq->policy->attach(q);
	xs_peers_add(q);
	xs_queue_requeue(q);
}

/* Leaves them. Its state stays until it has joined again. */
void xs_queue_leave(struct xs_queue *q)
{
	if (q->node.queued)
		xs_tree_update(&q->node, false, &q->rq->sched->changed);
	xs_peers_del(q);
	xs_list_del(&q->state_link);
	q->rq->domain->nr_blocked -= q->blocked;
	q->blocked = false;
}

/**
 * xs_queue_add() - add an idle queue with default hints to its device
 * @q: zeroed, but for the members that the host sets
 */
void xs_queue_add(struct xs_queue *q)
{
	struct xs_rq *rq = q->rq;
	u64 peers = xs_peers_summary(rq->domain);

	q->node.leaf = true;
	xs_list_init(&q->node.changed);
	xs_list_init(&q->state_link);
	q->grace.fire = xs_grace_expired;
	q->watchdog.fire = xs_watchdog_expired;
	for (int i = 0; i < XSCHED_NR_HINTS; i++)
		q->hint[i] = xs_hint_ranges[i].initial;
	derive_priority(q);

	xs_list_add_tail(&q->rq_link, &rq->queues);
	rq->count[XS_COUNT_QUEUES]++;
	xs_queue_join(q);
	xs_sched_commit(rq->sched);
	xs_peers_republish(rq->domain, peers);
}

/**
 * xs_queue_remove() - take a queue away, whatever its state
 * @q: the queue; the core keeps no pointer to it or to its slots
 */
void xs_queue_remove(struct xs_queue *q)
{
	struct xs_rq *rq = q->rq;
	u64 peers = xs_peers_summary(rq->domain);

	q->completed = q->submitted;
	xs_timer_cancel(xs_clock_of(rq), &q->grace);
	xs_queue_requeue(q);
	xs_sched_commit(rq->sched);

	xs_queue_leave(q);
	xs_list_del(&q->rq_link);
	rq->count[XS_COUNT_QUEUES]--;
	xs_peers_republish(rq->domain, peers);
}

static void reconsider(struct xs_queue *q)
{
	struct xs_rq *rq = q->rq;
	u64 peers = xs_peers_summary(rq->domain);

	xs_peers_del(q);
	derive_priority(q);
	xs_peers_add(q);
	xs_queue_requeue(q);
	xs_sched_commit(rq->sched);
	xs_peers_republish(rq->domain, peers);
}

/**
 * xs_queue_set_hints() - change some of a queue's hints
 * @q: the queue
 * @hints: must have passed xs_hints_check()
 * @trusted: those of them that come from someone whom no ceiling binds
 */
void xs_queue_set_hints(struct xs_queue *q, const struct xsched_hints *hints,
			u64 trusted)
{
	for (int i = 0; i < XSCHED_NR_HINTS; i++) {
		if (hints->mask & XSCHED_HINT_BIT(i))
			q->hint[i] = hints->value[i];
	}
	q->trusted = (q->trusted & ~hints->mask) | (trusted & hints->mask);
	reconsider(q);
}

void xs_queue_set_ceiling(struct xs_queue *q, s32 ceiling)
{
	if (q->ceiling == ceiling)
		return;
	q->ceiling = ceiling;
	reconsider(q);
}

/**
 * xs_queue_doorbell() - take a report of a queue's work, and decide
 * @q: the queue
 * @submitted: how much work it has ever had
 * @completed: how much of that has finished; at most @submitted
 *
 * Return: its XSCHED_GRANT_* flags.
 */
u32 xs_queue_doorbell(struct xs_queue *q, u64 submitted, u64 completed)
{
	struct xs_sched *sched = q->rq->sched;
	bool had_work = xs_queue_has_work(q);

	q->rq->count[XS_COUNT_DOORBELLS]++;
	q->submitted = max(q->submitted, submitted);
	q->completed = max(q->completed, completed);

	if (q->stalled && xs_watchdog_pardons(q))
		q->stalled = false;
	if (had_work && !xs_queue_has_work(q))
		xs_grace_begin(q);
	else if (!had_work && xs_queue_has_work(q))
		xs_grace_return(q);

	sched->ringing = q;
	xs_queue_requeue(q);
	xs_sched_commit(sched);
	sched->ringing = NULL;
	return q->grant->flags;
}
