// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * mlfq: the policy that learns who is greedy. A queue that uses its slice up
 * drops a tier, where slices are twice as long, and one that has been off the
 * device for a while rises a tier. Each tier takes turns in order of arrival.
 */
#include "kmod/core/internal.h"

#define LAST_TIER 3U
#define FIRST_SLICE_NS (10ULL * NSEC_PER_MSEC)
#define REST_NS (100ULL * NSEC_PER_MSEC)

static u32 tier_of(struct xs_queue *q)
{
	return xs_tenant_of(q).feedback->tier;
}

static u64 slice_of(struct xs_queue *q)
{
	return FIRST_SLICE_NS << tier_of(q);
}

static u64 used_by(struct xs_queue *q)
{
	struct xs_tenant tenant = xs_tenant_of(q);

	return xs_usage_ns(q->rq, &tenant.node->usage) - tenant.feedback->used;
}

/* Waiting counts too, so that the last tier does not starve. */
static u64 rest_of(struct xs_queue *q)
{
	return xs_now(q->rq) - xs_tenant_of(q).feedback->since - used_by(q);
}

static void move_to(struct xs_queue *q, u32 tier)
{
	struct xs_tenant tenant = xs_tenant_of(q);

	/* One that only stays in the first tier keeps its place in line. */
	if (tier || tenant.feedback->tier)
		tenant.node->seq = ++q->rq->sched->seq;
	tenant.feedback->tier = tier;
	tenant.feedback->since = xs_now(q->rq);
	tenant.feedback->used += used_by(q);
}

static s32 level_of(struct xs_queue *q)
{
	return LAST_TIER - tier_of(q);
}

static void mlfq_rank(struct xs_queue *q)
{
	u64 rests = div64_u64(rest_of(q), REST_NS);
	u32 tier = tier_of(q);

	if (used_by(q) >= slice_of(q))
		move_to(q, min(tier + 1, LAST_TIER));
	else if (rests)
		move_to(q, tier - min_t(u64, rests, tier));
	q->node.level = level_of(q);
}

static u64 left_of(u64 limit, u64 spent)
{
	return limit - min(spent, limit);
}

static void mlfq_follow(struct xs_queue *q)
{
	struct xs_clock *clock = xs_clock_of(q->rq);
	u64 wait;

	/* Another queue of its bundle may have changed their tier. */
	if (q->node.level != level_of(q) && q->node.level != XS_LEVEL_BOOST)
		wait = 0;
	else if (q->state == XSCHED_STATE_GRANTED)
		wait = left_of(slice_of(q), used_by(q));
	else if (tier_of(q))
		wait = left_of(REST_NS, rest_of(q));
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
