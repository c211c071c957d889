// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Policies whose tenants take turns by virtual time. They differ in who the
 * tenants are, and in where weights come from.
 */
#include "policy.h"

#define TURNS .width = 1, .weighted = true, .drains = true

/* cfs: each step of priority is worth a fifth more, for this many steps. */
#define CFS_STEPS 24
#define CFS_WEIGHT 4096

/* A share of 0 gets only what nobody else wants. */
static void up_rank(struct xs_queue *q)
{
	q->node.weight = q->hint[XSCHED_HINT_SHARE];
	q->node.level = q->node.weight ? 1 : 0;
}

const struct xs_policy xs_policy_up = {
	.name = "up",
	.attach = xs_attach_to_root,
	.rank = up_rank,
	TURNS,
};

static void attach_to_process(struct xs_queue *q)
{
	q->node.parent = &q->process->node;
	q->process->node.parent = &q->rq->domain->root;
}

static void pup_rank(struct xs_queue *q)
{
	q->node.level = q->process->share ? 1 : 0;
}

const struct xs_policy xs_policy_pup = {
	.name = "pup",
	.attach = attach_to_process,
	.rank = pup_rank,
	TURNS,
};

const struct xs_policy xs_policy_spup = {
	.name = "spup",
	.attach = attach_to_process,
	.rank = pup_rank,
	.share_caps = true,
	TURNS,
};

static void cfs_rank(struct xs_queue *q)
{
	int steps = clamp_t(int, q->effective, -CFS_STEPS, CFS_STEPS);
	u32 weight = CFS_WEIGHT;

	for (; steps > 0; steps--)
		weight = weight * 6 / 5;
	for (; steps < 0; steps++)
		weight = weight * 5 / 6;
	q->node.weight = weight;
	q->node.level = 0;
}

const struct xs_policy xs_policy_cfs = {
	.name = "cfs",
	.attach = xs_attach_to_root,
	.rank = cfs_rank,
	TURNS,
};

static void attach_to_cgroups(struct xs_queue *q)
{
	struct xs_node *node = &q->node;

	for (struct xs_group *g = q->process; g; g = g->up) {
		if (g->flat)
			continue;
		node->parent = &g->node;
		node = node->parent;
	}
	node->parent = &q->rq->domain->root;
}

const struct xs_policy xs_policy_fair = {
	.name = "fair",
	.attach = attach_to_cgroups,
	.rank = xs_rank_by_priority,
	.by_cgroup = true,
	TURNS,
};
