// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * mlfq: the policy that learns who is greedy. A queue that uses its slice up
 * drops a tier, where slices are twice as long, and one that has been off the
 * device for a while rises a tier. Each tier takes turns in order of arrival.
 */
#include "kmod/core/internal.h"

#define LAST_TIER 3U
#define FIRST_SLICE_NS (10ULL * NSEC_PER_MSEC)
#define RESTRAINT_NS (100ULL * NSEC_PER_MSEC)

static u64 slice_of(const struct xs_queue *q)
{
	return FIRST_SLICE_NS << q->feedback.tier;
}

static u64 used_by(struct xs_queue *q)
{
	return xs_queue_device_ns(q) - q->feedback.used;
}

/* Waiting counts too, so that the last tier does not starve. */
static u64 restraint_of(struct xs_queue *q)
{
	return xs_now(q->rq) - q->feedback.since - used_by(q);
}

static void move_to(struct xs_queue *q, u32 tier)
{
	q->feedback.tier = tier;
	q->feedback.since = xs_now(q->rq);
	q->feedback.used = xs_queue_device_ns(q);
}

static void mlfq_rank(struct xs_queue *q)
{
	u64 rests = div64_u64(restraint_of(q), RESTRAINT_NS);
	u32 tier = q->feedback.tier;

	if (used_by(q) >= slice_of(q)) {
		move_to(q, min(tier + 1, LAST_TIER));
		q->node.seq = ++q->rq->sched->seq;
	} else if (rests) {
		move_to(q, tier - min_t(u64, rests, tier));
		if (tier)
			q->node.seq = ++q->rq->sched->seq;
	}
	q->node.level = LAST_TIER - q->feedback.tier;
}

static u64 left_of(u64 limit, u64 spent)
{
	return limit - min(spent, limit);
}

static void mlfq_follow(struct xs_queue *q)
{
	struct xs_clock *clock = xs_clock_of(q->rq);
	u64 wait;

	if (q->state == XSCHED_STATE_GRANTED)
		wait = left_of(slice_of(q), used_by(q));
	else if (q->feedback.tier)
		wait = left_of(RESTRAINT_NS, restraint_of(q));
	else
		return;
	/* Shared time is charged slowly, which would ever shorten the wait. */
	xs_timer_arm(clock, &q->rerank,
		     clock->now + max_t(u64, wait, 50 * NSEC_PER_USEC));
}

const struct xs_policy xs_policy_mlfq = {
	.name = "mlfq",
	.attach = xs_attach_to_root,
	.rank = mlfq_rank,
	.follow = mlfq_follow,
	.width = 1,
	.drains = true,
};
