// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A device's run queue: its policy, knobs and counters.
 */
#include "internal.h"

static const struct {
	u32 min;
	u32 max;
	u32 initial;
} knob_ranges[XS_NR_KNOBS] = {
	[XS_KNOB_TIMESLICE_US] = { 100, 1000000, 5000 },
	[XS_KNOB_PREEMPT_US] = { 10, 1000000, 500 },
	[XS_KNOB_GRACE_US] = { 0, 100000, 200 },
	[XS_KNOB_STALL_MS] = { 10, 600000, 500 },
};

/**
 * xs_rq_init() - set up a device with no queues
 * @rq: zeroed; it needs no tearing down once its queues are gone
 * @sched: its scheduler, which is not touched, so no lock is needed
 * @policy: its first policy
 */
void xs_rq_init(struct xs_rq *rq, struct xs_sched *sched,
		const struct xs_policy *policy)
{
	rq->sched = sched;
	rq->policy = policy;
	rq->domain = &rq->own;
	xs_list_init(&rq->own.granted);
	xs_list_init(&rq->queues);
	for (int i = 0; i < XS_NR_KNOBS; i++)
		rq->knob[i] = knob_ranges[i].initial;
}

int xs_rq_set_knob(struct xs_rq *rq, enum xs_knob knob, u32 value)
{
	struct xs_queue *q;

	if (value < knob_ranges[knob].min || value > knob_ranges[knob].max)
		return -ERANGE;

	rq->knob[knob] = value;
	xs_list_for_each(q, &rq->queues, rq_link) {
		xs_slot_publish(q, q->state);
		if (knob == XS_KNOB_STALL_MS && q->watchdog.armed)
			xs_watchdog_start(q);
	}
	return 0;
}

/* A queue that both policies would run keeps its grant throughout. */
void xs_rq_set_policy(struct xs_rq *rq, const struct xs_policy *policy)
{
	struct xs_queue *q;

	xs_list_for_each(q, &rq->queues, rq_link)
		xs_queue_leave(q);
	rq->policy = policy;
	xs_list_for_each(q, &rq->queues, rq_link)
		xs_queue_join(q);
	xs_sched_commit(rq->sched);
}

u64 xs_rq_counter(struct xs_rq *rq, enum xs_counter counter)
{
	xs_account(rq);
	rq->count[XS_COUNT_BUSY_US] = div_u64(rq->busy_ns, NSEC_PER_USEC);
	return rq->count[counter];
}
