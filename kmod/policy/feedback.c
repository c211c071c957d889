// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * mlfq: a multi-level feedback queue. A tenant that uses up its time slice
 * drops a tier, where time slices are twice as long. A tenant that has been off
 * the device for a while rises a tier. Within a tier, tenants run in order of
 * arrival. A tenant whose commands outlast its time slice is barred: it is
 * chosen last until the others have had as much time.
 */
#include "policy.h"

#define LAST_TIER 3U
#define FIRST_SLICE_NS (10ULL * NSEC_PER_MSEC)
#define REST_NS (100ULL * NSEC_PER_MSEC)

static u64 left_of(u64 limit, u64 spent)
{
	return limit - min(spent, limit);
}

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

/*
 * Time off the device. Waiting counts, so that the last tier does not starve.
 */
static u64 rest_of(struct xs_queue *q)
{
	return xs_now(q->rq) - xs_tenant_of(q).feedback->since - used_by(q);
}

static void move_to(struct xs_queue *q, u32 tier)
{
	struct xs_tenant tenant = xs_tenant_of(q);

	/* A tenant that stays in the first tier keeps its place in line. */
	if (tier || tenant.feedback->tier)
		tenant.node->seq = ++q->rq->sched->seq;
	tenant.feedback->tier = tier;
	tenant.feedback->since = xs_now(q->rq);
	tenant.feedback->used += used_by(q);
}

static u64 bar_left(struct xs_queue *q)
{
	return left_of(xs_tenant_of(q).feedback->barred_until, xs_now(q->rq));
}

/* A long drain is repaid: everyone who has waited for it gets as long. */
static void bar_for_overrun(struct xs_queue *q)
{
	struct xs_feedback *feedback = xs_tenant_of(q).feedback;
	u64 now = xs_now(q->rq), drain = now - q->since;
	u32 others = q->rq->own.root.nr_queued - xs_tenant_of(q).node->queued;

	/* A drain that has outlasted the watchdog comes in two parts. */
	if (q->state == XSCHED_STATE_STALLED && q->alive)
		drain += q->process->last_drain_ns;
	else if (q->state != XSCHED_STATE_DRAINING || !q->node.queued)
		return;
	if (drain >= slice_of(q))
		feedback->barred_until =
			max(feedback->barred_until, now + drain * others);
}

/*
 * A higher level does not wait for the drain of a lower one, and is charged for
 * half of it. That suits a short job, so only the first tier has its own level.
 */
static s32 level_of(struct xs_queue *q)
{
	return !tier_of(q) && !bar_left(q);
}

static u64 order_of(struct xs_queue *q)
{
	return bar_left(q) ? LAST_TIER + 1 : tier_of(q);
}

/*
 * Such a wait earns no promotion, which would grant the queue at once and have
 * it charged for half of the drain.
 */
static bool waits_for_drain(const struct xs_queue *q)
{
	return q->state == XSCHED_STATE_WAITING && q->rq->turns.nr_draining;
}

static void mlfq_rank(struct xs_queue *q)
{
	u64 rests = div64_u64(rest_of(q), REST_NS);
	u32 tier = tier_of(q);

	bar_for_overrun(q);
	if (used_by(q) >= slice_of(q))
		move_to(q, min(tier + 1, LAST_TIER));
	else if (rests && waits_for_drain(q))
		xs_tenant_of(q).feedback->since += rests * REST_NS;
	else if (rests)
		move_to(q, tier - min_t(u64, rests, tier));
	q->node.level = level_of(q);
	q->node.order = order_of(q);
}

static void mlfq_follow(struct xs_queue *q)
{
	struct xs_clock *clock = xs_clock_of(q->rq);
	u64 wait;

	/* Another queue of its bundle may have changed their tier. */
	if (q->node.order != order_of(q))
		wait = 0;
	else if (q->state == XSCHED_STATE_GRANTED)
		wait = left_of(slice_of(q), used_by(q));
	else if (bar_left(q))
		wait = bar_left(q);
	else if (tier_of(q))
		wait = left_of(REST_NS, rest_of(q));
	else
		return;
	/* A shared device charges slowly, so the wait could shrink for ever. */
	xs_timer_arm(clock, &q->rerank,
		     clock->now + max_t(u64, wait, 50 * NSEC_PER_USEC));
}

const struct xs_policy xs_policy_mlfq = {
	.name = "mlfq",
	.attach = xs_attach_to_root,
	.rank = mlfq_rank,
	.follow = mlfq_follow,
	.idle = bar_for_overrun,
	.width = 1,
	.drains = true,
};
