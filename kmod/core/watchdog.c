// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The stall watchdog: a holder that is stopped, frozen or stuck must not keep
 * others from the device.
 */
#include "internal.h"

/*
 * Progress is sampled, so it may be one period older than it looks. A holder
 * therefore stalls after one period less than stall_ms.
 */
#define SAMPLES_PER_STALL 4

static u64 period_of(const struct xs_rq *rq)
{
	return xs_knob_ns(rq, XS_KNOB_STALL_MS) / SAMPLES_PER_STALL;
}

/* Samples fall on a grid, so that any number of holders share one wake-up. */
static u64 last_sample(const struct xs_rq *rq)
{
	return div64_u64(xs_now(rq), period_of(rq)) * period_of(rq);
}

static void sample_later(struct xs_queue *q)
{
	struct xs_rq *rq = q->rq;

	xs_timer_arm(xs_clock_of(rq), &q->watchdog,
		     last_sample(rq) + period_of(rq));
}

static u64 progress_of(const struct xs_queue *q)
{
	return q->completed + READ_ONCE(q->progress->progress);
}

void xs_watchdog_start(struct xs_queue *q)
{
	q->seen = progress_of(q);
	q->seen_at = xs_now(q->rq);
	sample_later(q);
}

static bool has_stalled(const struct xs_queue *q)
{
	const struct xs_rq *rq = q->rq;
	u64 patience = (SAMPLES_PER_STALL - 1) * period_of(rq);
	bool still = xs_now(rq) - q->seen_at >= patience;

	if (q->state != XSCHED_STATE_DRAINING)
		return still && xs_queue_has_work(q) && xs_queue_is_envied(q);
	/* If the next turn waits for it, no progress excuses a long drain. */
	return still ||
	       (rq->policy->drains && xs_now(rq) - q->since >= patience);
}

void xs_watchdog_expired(struct xs_timer *timer)
{
	struct xs_queue *q = container_of(timer, struct xs_queue, watchdog);
	u64 progress = progress_of(q);

	if (progress != q->seen) {
		q->seen = progress;
		q->seen_at = last_sample(q->rq);
	}
	if (!has_stalled(q)) {
		sample_later(q);
		return;
	}

	q->rq->sched->reason = XSCHED_REASON_WATCHDOG;
	q->stalled = true;
	xs_queue_requeue(q);
}

/* Stalls a holder now, if it has work on the device. A requeue must follow. */
void xs_watchdog_give_up(struct xs_queue *q)
{
	if (!xs_state_holds(q->state) || !READ_ONCE(q->progress->inflight) ||
	    !xs_queue_has_work(q))
		return;
	q->seen = progress_of(q);
	q->stalled = true;
}

/* Whether a stalled queue that rings has shown that it is not stuck. */
bool xs_watchdog_pardons(const struct xs_queue *q)
{
	return progress_of(q) != q->seen || !xs_queue_has_work(q) ||
	       !READ_ONCE(q->progress->inflight);
}
