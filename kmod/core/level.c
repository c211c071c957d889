// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Preemption levels 2 and 3: a queue that would drain is parked by its device's
 * driver instead, and so may have any amount of work launched.
 */
#include "internal.h"

/*
 * The queue's preemption level. A gang's is 1, since parking one rank could
 * leave its peers waiting inside a collective.
 */
u32 xs_queue_level(const struct xs_queue *q)
{
	if (q->process->rank)
		return 1;
	return clamp_t(u32, q->offered_level, 1, q->hint[XSCHED_HINT_LEVEL]);
}

/* To be called when a queue's state has been set. */
void xs_level_follow(struct xs_queue *q)
{
	u32 level = 0;

	if (q->state == XSCHED_STATE_DRAINING ||
	    (q->state == XSCHED_STATE_WAITING && q->parked))
		level = xs_queue_level(q) > 1 ? xs_queue_level(q) : 0;
	if (level == q->parked)
		return;

	q->parked = level;
	q->park_confirmed &= level > 0;
	q->rq->sched->ops->park(q, level);
}

/* Sets the deepest preemption level at which the host can park the queue. */
void xs_queue_offer_level(struct xs_queue *q, u32 level)
{
	q->rq->sched->reason = XSCHED_REASON_HINT;
	q->offered_level = level;
	xs_queue_requeue(q);
	xs_sched_commit(q->rq->sched);
}

/* The host reports that none of a parked queue's launched work is running. */
void xs_queue_stopped(struct xs_queue *q)
{
	q->rq->sched->reason = XSCHED_REASON_COMPLETE;
	q->park_confirmed = q->parked;
	xs_queue_requeue(q);
	xs_sched_commit(q->rq->sched);
}
