// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Policies that run all the queues that tie for best, with no wait for a drain.
 */
#include "policy.h"

/* Nothing tells the module of a renice, so chpf looks this often. */
#define CPU_PRIORITY_POLL_NS (250 * NSEC_PER_MSEC)

void xs_attach_to_root(struct xs_queue *q)
{
	q->node.parent = &q->rq->domain->root;
}

void xs_attach_to_owner(struct xs_queue *q)
{
	q->node.parent = &xs_owner_of(q)->node;
	q->node.parent->parent = &q->rq->domain->root;
}

/*
 * Ranks a queue by priority. Its parent node inherits only the level, so
 * @effective counts against other owners, and @priority among siblings.
 */
void xs_rank_at(struct xs_queue *q, s32 effective, s32 priority)
{
	q->node.level = effective;
	q->node.order = XSCHED_PRIORITY_MAX - priority;
}

void xs_rank_by_priority(struct xs_queue *q)
{
	xs_rank_at(q, q->effective, q->priority);
}

const struct xs_policy xs_policy_hpf = {
	.name = "hpf",
	.attach = xs_attach_to_owner,
	.rank = xs_rank_by_priority,
	.by_priority = true,
};

const struct xs_policy xs_policy_hhpf = {
	.name = "hhpf",
	.attach = xs_attach_to_owner,
	.rank = xs_rank_by_priority,
	.by_priority = true,
	.machine_wide = true,
};

/* The CPU scheduler has checked this priority, so no ceiling applies. */
static void chpf_rank(struct xs_queue *q)
{
	u64 polls = div64_u64(xs_now(q->rq), CPU_PRIORITY_POLL_NS);

	q->node.level = xs_queue_cpu_priority(q);
	if (!q->rerank.armed)
		xs_timer_arm(xs_clock_of(q->rq), &q->rerank,
			     (polls + 1) * CPU_PRIORITY_POLL_NS);
}

const struct xs_policy xs_policy_chpf = {
	.name = "chpf",
	.attach = xs_attach_to_root,
	.rank = chpf_rank,
};

static void awf_rank(struct xs_queue *q)
{
	q->node.level = q->focused;
}

const struct xs_policy xs_policy_awf = {
	.name = "awf",
	.attach = xs_attach_to_root,
	.rank = awf_rank,
};
