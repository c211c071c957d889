// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Policies that go by the time since a queue became ready.
 */
#include "policy.h"

static u64 after_ready(const struct xs_queue *q, enum xsched_hint hint)
{
	return q->ready_at + q->hint[hint] * NSEC_PER_USEC;
}

/* Queues with no deadline come last, in the order that they became ready. */
static void kedf_rank(struct xs_queue *q)
{
	q->node.level = q->hint[XSCHED_HINT_DEADLINE] ? 1 : 0;
	q->node.order = after_ready(q, XSCHED_HINT_DEADLINE);
}

const struct xs_policy xs_policy_kedf = {
	.name = "kedf",
	.attach = xs_attach_to_root,
	.rank = kedf_rank,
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
