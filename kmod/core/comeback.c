// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Some programs leave gaps that outlast grace, but are regular, as a language
 * model does between its tokens. Others may use such a gap, until just before
 * it should end. Then the queue makes a comeback: it gets grace again, so that
 * the device has drained by the time its work arrives.
 */
#include "internal.h"

/* A gap counts as usual if it is within 1/GAP_SPREAD of the usual length. */
#define GAP_SPREAD 4
/*
 * This many unusual gaps in a row end any prediction. It is two so that a
 * prediction survives the one long gap between requests, and the next request
 * has comebacks from its first step.
 */
#define GAP_HITS_MAX 2U
/*
 * Others lose the time by which a comeback is early. So there is none if that
 * is more than 1/COMEBACK_PART of the work before the gap.
 */
#define COMEBACK_PART 4
/*
 * Each time a contender is kept out of a gap because it drains slowly, its last
 * drain counts for 1/DRAIN_FADE less. So it is tried again in the end, but in
 * under 1% of gaps.
 */
#define DRAIN_FADE 128
/* Each gap that ends on time takes 1/MARGIN_FADE off the margin. */
#define MARGIN_FADE 32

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

/*
 * A device with a floor has no comebacks. The floor helps queues that have
 * waited for long, and a short turn in every gap would restart the wait of a
 * queue that is still starving.
 */
static bool may_come_back(const struct xs_queue *q)
{
	return xs_queue_may_look_busy(q) && !q->rq->knob[XS_KNOB_FLOOR_PERCENT];
}

void xs_comeback_expired(struct xs_timer *timer)
{
	struct xs_queue *q = container_of(timer, struct xs_queue, comeback);

	if (!may_come_back(q))
		return;
	q->rq->sched->reason = XSCHED_REASON_GRACE;
	xs_timer_arm(xs_clock_of(q->rq), &q->grace, latest_return(q));
	xs_queue_requeue(q);
}

/* How long before its gap should end a queue must take the device back. */
static u64 lead_of(const struct xs_queue *q)
{
	u64 drain = xs_knob_ns(q->rq, XS_KNOB_PREEMPT_US);
	struct xs_queue *contender = xs_first_contender(q->rq);

	if (contender)
		drain = max(drain, contender->process->last_drain_ns);
	return min(drain + q->gap_margin_ns, q->gap_ns);
}

/*
 * A contender that never runs in a gap never drains again, so one slow drain
 * would keep it out for good. That drain counts for a little less each time.
 */
static void keep_whole_gap(struct xs_queue *q)
{
	struct xs_queue *contender = xs_first_contender(q->rq);

	xs_timer_arm(xs_clock_of(q->rq), &q->grace, latest_return(q));
	if (contender)
		contender->process->last_drain_ns -=
			contender->process->last_drain_ns / DRAIN_FADE;
}

/* To be called once the queue is in its grace. */
void xs_comeback_plan(struct xs_queue *q)
{
	struct xs_clock *clock = xs_clock_of(q->rq);
	u64 lead, at;

	if (!q->gap_hits || !may_come_back(q))
		return;
	lead = lead_of(q);
	if (lead > (q->idle_at - q->busy_at) / COMEBACK_PART)
		return;
	at = q->idle_at + q->gap_ns - lead;
	if (at > q->grace.expires)
		xs_timer_arm(clock, &q->comeback, at);
	else if (latest_return(q) > q->grace.expires)
		keep_whole_gap(q);
}

/* The usual gap is replaced only once it has stopped coming. */
void xs_comeback_learn(struct xs_queue *q, u64 gap)
{
	u64 error = max(gap, q->gap_ns) - min(gap, q->gap_ns);

	if (error <= spread_of(q)) {
		/*
		 * Others lose the margin from every gap, so it shrinks while
		 * gaps end on time. Work that comes on a timer, such as video
		 * frames, ends up with almost none.
		 */
		q->gap_margin_ns -= q->gap_margin_ns / MARGIN_FADE;
		q->gap_margin_ns =
			min(max(q->gap_margin_ns, 2 * error), spread_of(q) / 2);
		q->gap_ns += gap / 4 - q->gap_ns / 4;
		q->gap_hits = min(q->gap_hits + 1, GAP_HITS_MAX);
	} else if (q->gap_hits) {
		q->gap_hits--;
	} else {
		q->gap_ns = gap;
		q->gap_margin_ns = spread_of(q) / 2;
	}
	q->busy_at = xs_now(q->rq);
}
