// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Policies that go by the time since a queue became ready.
 */
#include "policy.h"

/* Bounds how often a device's holders end their turns, all of them together. */
#define TURN_MIN_NS (50ULL * NSEC_PER_USEC)

static u64 after_ready(const struct xs_queue *q, enum xsched_hint hint)
{
	return q->ready_at + q->hint[hint] * NSEC_PER_USEC;
}

/*
 * A queue that never runs out of work would keep its place for ever, and starve
 * its equals. So once it has had the device for as long as its deadline, or for
 * a time slice if that is longer, it counts as having got work again.
 */
static u64 turn_left(const struct xs_queue *q)
{
	const struct xs_rq *rq = q->rq;
	u64 waited = xs_queue_wait_ns(q) - q->ready_wait_ns;
	u64 ran = xs_now(rq) - q->ready_at - waited;
	u64 turn = max_t(u64, q->hint[XSCHED_HINT_DEADLINE] * NSEC_PER_USEC,
			 xs_knob_ns(rq, XS_KNOB_TIMESLICE_US));

	turn = max_t(u64, turn, rq->nr_holders * TURN_MIN_NS);
	return turn - min(ran, turn);
}

/* Queues with no deadline come last, in the order that they became ready. */
static void kedf_rank(struct xs_queue *q)
{
	if (!turn_left(q))
		xs_queue_stamp_ready(q);
	q->node.level = q->hint[XSCHED_HINT_DEADLINE] ? 1 : 0;
	q->node.order = after_ready(q, XSCHED_HINT_DEADLINE);
}

static void kedf_follow(struct xs_queue *q)
{
	if (q->state == XSCHED_STATE_GRANTED)
		xs_timer_arm(xs_clock_of(q->rq), &q->rerank,
			     xs_now(q->rq) + turn_left(q));
}

const struct xs_policy xs_policy_kedf = {
	.name = "kedf",
	.attach = xs_attach_to_root,
	.rank = kedf_rank,
	.follow = kedf_follow,
	.width = XS_KDEADLINE,
};

static void lax_rank(struct xs_queue *q)
{
	u64 critical = after_ready(q, XSCHED_HINT_LAXITY);

	if (q->hint[XSCHED_HINT_LAXITY] < 0 || q->hint[XSCHED_HINT_SUSPENDED] ||
	    xs_now(q->rq) >= critical) {
		xs_rank_by_priority(q);
		return;
	}

	xs_rank_at(q,
		   max(xs_queue_bounded(q, XSCHED_HINT_LAX_PRIORITY),
		       xs_queue_bounded(q, XSCHED_HINT_INHERITED)),
		   max(q->hint[XSCHED_HINT_LAX_PRIORITY],
		       q->hint[XSCHED_HINT_INHERITED]));
	xs_timer_arm(xs_clock_of(q->rq), &q->rerank, critical);
}

const struct xs_policy xs_policy_lax = {
	.name = "lax",
	.attach = xs_attach_to_owner,
	.rank = lax_rank,
};
