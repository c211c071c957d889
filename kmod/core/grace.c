// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Grace: a queue that runs out of work keeps the device for a moment, at its
 * own expense. Otherwise a task that synchronises between its steps would let
 * a long background command into every gap.
 *
 * Some programs leave longer gaps, but regular ones, as a language model does
 * between its tokens. Others may use such a gap, until just before it should
 * end. Then the queue makes a comeback: it gets grace again, so that the device
 * has drained by the time its work arrives.
 */
#include "internal.h"

/*
 * Unused grace is halved at most this many times. The rest gives a program time
 * to notice that its work is done, before the next holder's work starts.
 */
#define GRACE_SHIFT_MAX 3U

/* A gap is like the usual one if it is within this part of it. */
#define GAP_SPREAD 4
/* With two, the end of a request does not spoil the next one's first steps. */
#define GAP_HITS_MAX 2U
/* A comeback may take the device early by at most this part of the work. */
#define COMEBACK_PART 4
/* A rival that is kept out for a slow drain is tried in under 1% of gaps. */
#define DRAIN_FADE 128

/* Whether a process's last drain took so long that its next one matters. */
bool xs_group_is_slow_to_drain(const struct xs_group *process)
{
	return process->last_drain_ns >=
	       XS_SLOW_DRAIN_SLICES *
		       xs_knob_ns(process->rq, XS_KNOB_TIMESLICE_US);
}

static struct xs_queue *first_contender(struct xs_rq *rq)
{
	return xs_list_first(&rq->floor.contenders, struct xs_queue,
			     contender_link);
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
	struct xs_queue *rival;

	if (!grace || !rq->policy->drains)
		return grace;
	rival = first_contender(rq);
	if (rival && xs_group_is_slow_to_drain(rival->process))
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

/*
 * How far a gap may be from the usual one. The device can stand still for that
 * long, and the watchdog ignores a queue with no work, so there is a bound.
 */
static u64 spread_of(const struct xs_queue *q)
{
	return min(q->gap_ns / GAP_SPREAD,
		   xs_knob_ns(q->rq, XS_KNOB_TIMESLICE_US));
}

static u64 latest_return(const struct xs_queue *q)
{
	return q->idle_at + q->gap_ns + spread_of(q);
}

void xs_grace_comeback(struct xs_timer *timer)
{
	struct xs_queue *q = container_of(timer, struct xs_queue, comeback);

	if (!xs_queue_may_look_busy(q))
		return;
	q->rq->sched->reason = XSCHED_REASON_GRACE;
	xs_timer_arm(xs_clock_of(q->rq), &q->grace, latest_return(q));
	xs_queue_requeue(q);
}

/* How long before its gap should end a queue must take the device back. */
static u64 lead_of(const struct xs_queue *q)
{
	u64 drain = xs_knob_ns(q->rq, XS_KNOB_PREEMPT_US);
	struct xs_queue *rival = first_contender(q->rq);

	if (rival)
		drain = max(drain, rival->process->last_drain_ns);
	/* A gap that ends early by less than half the spread is covered too. */
	return min(drain + spread_of(q) / 2, q->gap_ns);
}

/*
 * A rival that gets no gap has no new drain, so one slow drain would keep it
 * out for good. That drain counts for a little less each time.
 */
static void keep_whole_gap(struct xs_queue *q)
{
	struct xs_queue *rival = first_contender(q->rq);

	xs_timer_arm(xs_clock_of(q->rq), &q->grace, latest_return(q));
	if (rival)
		rival->process->last_drain_ns -=
			rival->process->last_drain_ns / DRAIN_FADE;
}

/* To be called once the queue is in its grace. */
static void plan_comeback(struct xs_queue *q)
{
	struct xs_clock *clock = xs_clock_of(q->rq);
	u64 lead = lead_of(q), at = q->idle_at + q->gap_ns - lead;

	if (lead > (q->idle_at - q->busy_at) / COMEBACK_PART ||
	    !xs_queue_may_look_busy(q))
		return;
	if (at > q->grace.expires)
		xs_timer_arm(clock, &q->comeback, at);
	else if (latest_return(q) > q->grace.expires)
		keep_whole_gap(q);
}

/* The usual gap is replaced only once it has stopped coming. */
static void learn_gap(struct xs_queue *q, u64 gap)
{
	u64 spread = spread_of(q);

	if (gap >= q->gap_ns - spread && gap <= q->gap_ns + spread) {
		q->gap_ns += gap / 4 - q->gap_ns / 4;
		q->gap_hits = min(q->gap_hits + 1, GAP_HITS_MAX);
	} else if (q->gap_hits) {
		q->gap_hits--;
	} else {
		q->gap_ns = gap;
	}
	q->busy_at = xs_now(q->rq);
}

/* The queue has run out of work. */
void xs_grace_begin(struct xs_queue *q)
{
	struct xs_rq *rq = q->rq;
	u64 grace = full_grace(rq) >> q->grace_shift;

	q->idle_at = xs_now(rq);
	/* A preempted queue that has drained to idle will probably be back. */
	q->lost_grace = q->state != XSCHED_STATE_GRANTED && q->node.queued;
	if (q->state == XSCHED_STATE_DRAINING)
		rq->domain->expects_until =
			xs_now(rq) + xs_knob_ns(rq, XS_KNOB_TIMESLICE_US);
	if (q->state != XSCHED_STATE_GRANTED || !grace ||
	    (!xs_queue_is_contended(q) &&
	     xs_now(rq) >= rq->domain->expects_until))
		return;
	xs_timer_arm(xs_clock_of(rq), &q->grace, xs_now(rq) + grace);
	if (q->gap_hits)
		plan_comeback(q);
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
		learn_gap(q, gap);
}
