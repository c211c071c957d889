// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Some programs leave gaps that outlast grace, but are regular, as a language
 * model does between its tokens. Others may use such a gap, until just before
 * it should end. Then the queue makes a comeback: it gets grace again, so that
 * the device has drained by the time its work arrives.
 */
#include "internal.h"

/* A gap is like the usual one if it is within this part of it. */
#define GAP_SPREAD 4
/* With two, the end of a request does not spoil the next one's first steps. */
#define GAP_HITS_MAX 2U
/* A comeback may take the device early by at most this part of the work. */
#define COMEBACK_PART 4
/* A rival that is kept out for a slow drain is tried in under 1% of gaps. */
#define DRAIN_FADE 128
/* Each gap that ends on time takes this part off the margin. */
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

/* Short turns in every gap would keep the floor from seeing anyone starve. */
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
	struct xs_queue *rival = xs_first_contender(q->rq);

	if (rival)
		drain = max(drain, rival->process->last_drain_ns);
	return min(drain + q->gap_margin_ns, q->gap_ns);
}

/*
 * A rival that gets no gap has no new drain, so one slow drain would keep it
 * out for good. That drain counts for a little less each time.
 */
static void keep_whole_gap(struct xs_queue *q)
{
	struct xs_queue *rival = xs_first_contender(q->rq);

	xs_timer_arm(xs_clock_of(q->rq), &q->grace, latest_return(q));
	if (rival)
		rival->process->last_drain_ns -=
			rival->process->last_drain_ns / DRAIN_FADE;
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
		/* Frames on a timer need no margin, and others pay for one. */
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
