// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Policies that run every queue of the highest effective priority.
 */
#include "policy.h"

static void attach_to_owner(struct xs_queue *q)
{
	q->node.parent = q->owner;
	q->owner->parent = &q->rq->domain->root;
}

/* An owner's node takes only the level, so the order stays among its queues. */
static void hpf_rank(struct xs_queue *q)
{
	q->node.level = q->effective;
	q->node.order = XSCHED_PRIORITY_MAX - q->priority;
}

const struct xs_policy xs_policy_hpf = {
	.name = "hpf",
	.attach = attach_to_owner,
	.rank = hpf_rank,
};
