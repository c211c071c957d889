// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Grace: a queue that runs out of work keeps the device for a moment, at its
 * own expense. Otherwise a task that synchronises between its steps would let
 * a long background command into every gap.
 */
#include "internal.h"

/*
 * Unused grace is halved at most this many times. The rest gives a program time
 * to notice that its work is done, before the next holder's work starts.
 */
#define GRACE_SHIFT_MAX 3U

/* Whether a process's last drain took so long that its next one matters. */
bool xs_group_is_slow_to_drain(const struct xs_group *process)
{
	return process->last_drain_ns >=
	       XS_SLOW_DRAIN_SLICES *
		       xs_knob_ns(process->rq, XS_KNOB_TIMESLICE_US);
}

/*
 * Where tenants take turns, grace is a whole time slice if the first contender
 * is slow to drain. Otherwise any short gap would give that contender the
 * device, in spite of its debt, and it would keep it for another long command.
 */
static u64 full_grace(struct xs_rq *rq)
{
	u64 slice = xs_knob_ns(rq, XS_KNOB_TIMESLICE_US);
	u64 grace = xs_knob_ns(rq, XS_KNOB_GRACE_US);
	struct xs_queue *contender;

	if (!grace || !rq->policy->drains)
		return grace;
	contender = xs_first_contender(rq);
	if (contender && xs_group_is_slow_to_drain(contender->process))
		return max(grace, slice);
	return grace;
}

void xs_grace_expired(struct xs_timer *timer)
{
	struct xs_queue *q = container_of(timer, struct xs_queue, grace);

	q->rq->sched->reason = XSCHED_REASON_GRACE;
	q->grace_shift = min(q->grace_shift + 1, GRACE_SHIFT_MAX);
	xs_queue_requeue(q);
}

/* The queue has run out of work. */
void xs_grace_begin(struct xs_queue *q)
{
	struct xs_rq *rq = q->rq;
	u64 grace = full_grace(rq) >> q->grace_shift;

	q->idle_at = xs_now(rq);
	q->lost_grace = q->state != XSCHED_STATE_GRANTED && q->node.queued;
	/* A preempted queue that has drained to idle will probably be back. */
	if (q->state == XSCHED_STATE_DRAINING)
		rq->domain->expects_until =
			xs_now(rq) + xs_knob_ns(rq, XS_KNOB_TIMESLICE_US);
	if (q->state != XSCHED_STATE_GRANTED || !grace ||
	    (!xs_queue_is_contended(q) &&
	     xs_now(rq) >= rq->domain->expects_until))
		return;
	xs_timer_arm(xs_clock_of(rq), &q->grace, xs_now(rq) + grace);
	xs_comeback_plan(q);
}

/*
 * The queue has work again. If full grace would have covered the gap, the queue
 * gets full grace from now on.
 */
void xs_grace_return(struct xs_queue *q)
{
	struct xs_rq *rq = q->rq;
	u64 gap = xs_now(rq) - q->idle_at;

	xs_timer_cancel(xs_clock_of(rq), &q->grace);
	xs_timer_cancel(xs_clock_of(rq), &q->comeback);
	if (q->lost_grace)
		xs_turn_excuse(q, gap);
	if (gap <= full_grace(rq))
		q->grace_shift = 0;
	else
		xs_comeback_learn(q, gap);
}
