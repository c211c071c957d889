// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The stall watchdog: a holder whose process is stopped or frozen, or whose
 * command never ends, must not keep others from the device. A long command
 * looks the same, so the client of a holder that finishes nothing is woken, and
 * answers unless it is stopped.
 */
#include "internal.h"

/*
 * Progress is sampled, so it may be one period older than it looks. A holder
 * therefore stalls after one period less than stall_ms.
 */
#define SAMPLES_PER_STALL 4
/*
 * A holder that answers still stalls after this many times stall_ms, since its
 * command may be spinning for work that we keep back.
 */
#define ANSWERED_STALLS 20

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
	q->answers = READ_ONCE(q->progress->answers);
	q->answered_at = 0;
	sample_later(q);
}

/* Since when the queue has owed us progress, or the end of its drain. */
static u64 overdue_since(const struct xs_queue *q)
{
	/* If the next turn waits for it, no progress excuses a long drain. */
	if (q->state == XSCHED_STATE_DRAINING && q->rq->policy->drains)
		return min(q->seen_at, q->since);
	return q->seen_at;
}

static bool has_stalled(const struct xs_queue *q)
{
	u64 period = period_of(q->rq), now = xs_now(q->rq);
	u64 since = overdue_since(q);

	if (q->state != XSCHED_STATE_DRAINING &&
	    !(xs_queue_has_work(q) && xs_queue_is_contended(q)))
		return false;
	return now - max(since, q->answered_at) >=
		       (SAMPLES_PER_STALL - 1) * period ||
	       now - since >= ANSWERED_STALLS * SAMPLES_PER_STALL * period;
}

static void sample_answers(struct xs_queue *q)
{
	u32 answers = READ_ONCE(q->progress->answers);

	if (answers != q->answers) {
		q->answers = answers;
		q->answered_at = last_sample(q->rq);
	}
}

static void sample(struct xs_queue *q)
{
	u64 progress = progress_of(q);

	if (progress != q->seen) {
		q->seen = progress;
		q->seen_at = last_sample(q->rq);
	}
	sample_answers(q);
}

static bool has_answered(const struct xs_queue *q)
{
	return xs_now(q->rq) - q->answered_at <
	       xs_knob_ns(q->rq, XS_KNOB_STALL_MS);
}

/* Whether a holder has had work on the device for a period, and ended none. */
bool xs_watchdog_stands_still(const struct xs_queue *q)
{
	return READ_ONCE(q->progress->inflight) && progress_of(q) == q->seen &&
	       xs_now(q->rq) - q->seen_at >= period_of(q->rq);
}

/* Its gang's doubts run out with time, so that is decided again too. */
static void ask(struct xs_queue *q)
{
	q->rq->sched->ops->wake(q);
	if (xs_gang_of(q)) {
		q->rq->sched->reason = XSCHED_REASON_WATCHDOG;
		xs_gang_touch(xs_gang_of(q));
	}
}

/*
 * Checks on a stalled queue. While its client answers, its work is taken to be
 * on the device, and the time is noted for its caps. A gang's queue is checked
 * even after its client has stopped answering, since the gang must know when it
 * is back, or would lose the device to another gang.
 */
static void probe(struct xs_queue *q)
{
	struct xs_rq *rq = q->rq;

	sample_answers(q);
	q->alive = has_answered(q);
	if (q->alive) {
		q->overtime_ns += div_u64(period_of(rq), rq->nr_holders + 1);
		xs_turn_count_overtime(q, period_of(rq));
	} else {
		xs_turn_charge_overtime(q);
	}
	if (xs_gang_of(q) || q->alive) {
		ask(q);
		sample_later(q);
	}
}

void xs_watchdog_expired(struct xs_timer *timer)
{
	struct xs_queue *q = container_of(timer, struct xs_queue, watchdog);

	if (q->stalled) {
		probe(q);
		return;
	}

	sample(q);
	sample_later(q);
	if (!has_stalled(q)) {
		if (xs_queue_has_work(q) &&
		    overdue_since(q) < last_sample(q->rq))
			ask(q);
		return;
	}

	q->rq->sched->reason = XSCHED_REASON_WATCHDOG;
	q->stalled = true;
	q->alive = has_answered(q);
	xs_queue_requeue(q);
}

/* Stalls a queue that has work on the device, alive or not. Requeue it next. */
void xs_watchdog_give_up(struct xs_queue *q)
{
	if (xs_state_holds(q->state) && xs_queue_has_work(q) &&
	    READ_ONCE(q->progress->inflight)) {
		q->seen = progress_of(q);
		q->stalled = true;
	}
	if (!q->stalled)
		return;
	q->alive = false;
	xs_turn_charge_overtime(q);
	xs_timer_cancel(xs_clock_of(q->rq), &q->watchdog);
}

/* Whether a stalled queue that rings has made progress, or left the device. */
bool xs_watchdog_has_recovered(const struct xs_queue *q)
{
	return progress_of(q) != q->seen || !xs_queue_has_work(q) ||
	       !READ_ONCE(q->progress->inflight);
}

/*
 * Ends a stall, if there is one. A requeue must follow. Caps and shares are
 * charged only now, since the command may have been spinning for work that they
 * kept back.
 */
void xs_watchdog_recover(struct xs_queue *q)
{
	if (!q->stalled)
		return;
	q->stalled = false;
	xs_timer_cancel(xs_clock_of(q->rq), &q->watchdog);
	xs_cap_charge(q->process, q->overtime_ns);
	q->overtime_ns = 0;
	xs_turn_charge_overtime(q);
}
