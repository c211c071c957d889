// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The state machine: makes each queue's state follow the tree's choice.
 */
#include "internal.h"

#define first_queue(list) xs_list_first(list, struct xs_queue, node.changed)

static bool competes(const struct xs_queue *q)
{
	return (xs_queue_has_work(q) || q->grace.armed) && !q->stalled &&
	       q->priority != XSCHED_PRIORITY_NEVER;
}

/* To be called after any change to whether a queue competes, or to its rank. */
void xs_queue_requeue(struct xs_queue *q)
{
	struct xs_sched *sched = q->rq->sched;
	bool in = competes(q);

	if (in) {
		if (!q->node.queued)
			q->node.seq = ++sched->seq;
		q->rq->policy->rank(q);
	}
	if (in || q->node.queued)
		xs_tree_update(&q->node, in, &sched->changed);
	xs_list_move_tail(&q->node.changed, &sched->changed);
}

static void set_blocked(struct xs_queue *q, bool blocked)
{
	q->rq->domain->nr_blocked += blocked - q->blocked;
	q->blocked = blocked;
}

static void count_change(struct xs_queue *q, enum xsched_state to)
{
	struct xs_rq *rq = q->rq;

	if (to == XSCHED_STATE_GRANTED) {
		rq->count[XS_COUNT_GRANTS]++;
	} else if (to == XSCHED_STATE_STALLED) {
		rq->count[XS_COUNT_STALLS]++;
	} else if (q->state == XSCHED_STATE_GRANTED && xs_queue_has_work(q)) {
		rq->count[XS_COUNT_PREEMPTIONS]++;
		q->preemptions++;
	}
	q->wait_ns = xs_queue_wait_ns(q);
	q->since = xs_now(rq);
}

/* A client waits for changes to its grant that it did not just ask for. */
static bool client_must_know(const struct xs_queue *q, enum xsched_state from)
{
	enum xsched_state to = q->state;

	if (q == q->rq->sched->ringing &&
	    (from == XSCHED_STATE_IDLE || to == XSCHED_STATE_IDLE))
		return false;
	return from == XSCHED_STATE_GRANTED || from == XSCHED_STATE_STALLED ||
	       to == XSCHED_STATE_GRANTED || to == XSCHED_STATE_STALLED;
}

static void set_state(struct xs_queue *q, enum xsched_state to)
{
	enum xsched_state from = q->state;
	struct xs_rq *rq = q->rq;

	set_blocked(q, q->node.queued && to != XSCHED_STATE_GRANTED);
	xs_slot_publish(q, to);
	xs_list_del(&q->state_link);
	if (to == XSCHED_STATE_GRANTED)
		xs_list_add_tail(&q->state_link, &rq->domain->granted);
	if (from == to)
		return;

	count_change(q, to);
	q->state = to;
	if (xs_state_holds(from) != xs_state_holds(to)) {
		xs_account_holder(q, xs_state_holds(to));
		if (xs_state_holds(to))
			xs_watchdog_start(q);
		else
			xs_timer_cancel(xs_clock_of(rq), &q->watchdog);
	}
	if (client_must_know(q, from))
		rq->sched->ops->wake(q);
}

static void withhold(struct xs_queue *q)
{
	enum xsched_state to = XSCHED_STATE_WAITING;

	if (q->grace.armed) {
		/* Grace keeps a device, but does not wait for one. */
		xs_timer_cancel(xs_clock_of(q->rq), &q->grace);
		xs_queue_requeue(q);
		return;
	}

	if (!xs_queue_has_work(q))
		to = XSCHED_STATE_IDLE;
	else if (q->stalled)
		to = XSCHED_STATE_STALLED;
	else if (q->state != XSCHED_STATE_IDLE &&
		 q->state != XSCHED_STATE_WAITING && xs_slot_withdraw(q))
		to = XSCHED_STATE_DRAINING;
	set_state(q, to);
}

/* Withdrawals go first, so a device never seems to have a holder too many. */
void xs_sched_commit(struct xs_sched *sched)
{
	for (;;) {
		struct xs_queue *q = first_queue(&sched->changed);

		if (q && q->node.on) {
			xs_list_move_tail(&q->node.changed, &sched->chosen);
		} else if (q) {
			xs_list_del(&q->node.changed);
			withhold(q);
		} else {
			q = first_queue(&sched->chosen);
			if (!q)
				return;
			xs_list_del(&q->node.changed);
			set_state(q, XSCHED_STATE_GRANTED);
		}
	}
}

void xs_sched_init(struct xs_sched *sched, const struct xs_host_ops *ops)
{
	sched->ops = ops;
	xs_list_init(&sched->changed);
	xs_list_init(&sched->chosen);
}

/**
 * xs_sched_begin() - move time on, and do what has fallen due
 * @sched: the scheduler
 * @now: monotonic nanoseconds
 */
void xs_sched_begin(struct xs_sched *sched, u64 now)
{
	sched->clock.now = max(sched->clock.now, now);
	while (xs_clock_fire_next(&sched->clock))
		xs_sched_commit(sched);
}

/**
 * xs_sched_end() - finish what xs_sched_begin() began
 * @sched: the scheduler
 *
 * Return: the latest time for the next xs_sched_begin(), or XS_NEVER.
 */
u64 xs_sched_end(struct xs_sched *sched)
{
	xs_sched_commit(sched);
	return xs_clock_deadline(&sched->clock);
}
