// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The floor, under any policy: now and then the queue that has waited longest
 * outranks all others for a time slice. Starving queues get floor_percent of
 * the device between them, and an overrun puts the next boost off.
 */
#include "internal.h"

/* The time that must pass between boosts to make up for a boost of @ns. */
static u64 gap_for(const struct xs_rq *rq, u64 ns)
{
	u32 percent = rq->knob[XS_KNOB_FLOOR_PERCENT];

	return percent ? div_u64(ns * (100 - percent), percent) : 0;
}

static u64 boost_time(struct xs_rq *rq, const struct xs_queue *q)
{
	u64 slice = xs_knob_ns(rq, XS_KNOB_TIMESLICE_US);

	return max(rq->floor.next, q->contending_since + gap_for(rq, slice));
}

static void plan_boost(struct xs_rq *rq)
{
	struct xs_floor *floor = &rq->floor;

	if (floor->boosting)
		return;
	if (floor->queue || !xs_first_contender(rq) ||
	    !rq->knob[XS_KNOB_FLOOR_PERCENT])
		xs_timer_cancel(xs_clock_of(rq), &floor->timer);
	else
		xs_timer_arm(xs_clock_of(rq), &floor->timer,
			     boost_time(rq, xs_first_contender(rq)));
}

static void end_boost(struct xs_rq *rq)
{
	rq->sched->reason = XSCHED_REASON_FLOOR;
	rq->floor.boosting = false;
	xs_queue_requeue(rq->floor.queue);
}

void xs_floor_expired(struct xs_timer *timer)
{
	struct xs_rq *rq = container_of(timer, struct xs_rq, floor.timer);
	struct xs_floor *floor = &rq->floor;

	if (floor->boosting) {
		end_boost(rq);
		return;
	}

	rq->sched->reason = XSCHED_REASON_FLOOR;
	floor->queue = xs_first_contender(rq);
	floor->boosting = true;
	floor->began = xs_now(rq);
	xs_timer_arm(xs_clock_of(rq), timer,
		     floor->began + xs_knob_ns(rq, XS_KNOB_TIMESLICE_US));
	xs_queue_requeue(floor->queue);
}

/* To be called when a queue's state has been set. */
void xs_floor_follow(struct xs_queue *q)
{
	struct xs_rq *rq = q->rq;
	struct xs_floor *floor = &rq->floor;

	if (floor->queue == q) {
		floor->boosting &= q->node.queued;
		if (!floor->boosting && q->state != XSCHED_STATE_DRAINING) {
			floor->queue = NULL;
			floor->next = xs_now(rq) +
				      gap_for(rq, xs_now(rq) - floor->began);
		}
	}
	plan_boost(rq);
}

/* To be called when floor_percent or timeslice_us has changed. */
void xs_floor_reset(struct xs_rq *rq)
{
	if (rq->floor.boosting)
		end_boost(rq);
	xs_sched_commit(rq->sched);
	rq->floor.next = 0;
	plan_boost(rq);
}
