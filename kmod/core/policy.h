/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What a policy supplies, and what it may call.
 */
#ifndef XS_CORE_POLICY_H
#define XS_CORE_POLICY_H

#include "sched.h"

/* The width of a root that chooses as many as XSCHED_HINT_KDEADLINE says. */
#define XS_KDEADLINE U32_MAX

/**
 * struct xs_policy - a rule for who runs
 * @name: in lower case
 * @attach: links the queue's node, through any groups, to its domain's root
 * @rank: sets &xs_node.level of a competing queue, and its order or weight. It
 *	may arm &xs_queue.rerank to be called again.
 * @follow: optional: a competing queue's state may have changed
 * @ready: optional: an idle queue has got work
 * @idle: optional: a queue has run out of work, or is being removed with work
 *	left
 * @released: optional: a queue no longer holds the device
 * @hinted: optional: a queue's hints, ceiling or focus have changed
 * @width: how many children the root chooses: a number, XS_ALL_TIES or
 *	XS_KDEADLINE
 * @weighted: whether the root's children take turns by virtual time
 * @drains: whether a chosen queue is granted only once the previous holders of
 *	its level have drained
 * @by_priority: whether only a higher priority can preempt
 * @machine_wide: whether all devices with such a policy share one tree
 * @share_caps: whether a process's share is also its cap
 * @by_cgroup: whether its tenants are cgroups, who do not trust each other
 * @loaded: whether it was loaded as a BPF program, and so may be unloaded
 */
struct xs_policy {
	const char *name;
	void (*attach)(struct xs_queue *q);
	void (*rank)(struct xs_queue *q);
	void (*follow)(struct xs_queue *q);
	void (*ready)(struct xs_queue *q);
	void (*idle)(struct xs_queue *q);
	void (*released)(struct xs_queue *q);
	void (*hinted)(struct xs_queue *q);
	u32 width;
	bool weighted;
	bool drains;
	bool by_priority;
	bool machine_wide;
	bool share_caps;
	bool by_cgroup;
	bool loaded;
};

/**
 * struct xs_tenant - what takes turns: a bundle, or a queue that is in none
 * @node: its place in the tree, with its device time
 * @feedback: how it has behaved lately
 */
struct xs_tenant {
	struct xs_node *node;
	struct xs_feedback *feedback;
};

static inline struct xs_clock *xs_clock_of(const struct xs_rq *rq)
{
	return &rq->sched->clock;
}

static inline u64 xs_now(const struct xs_rq *rq)
{
	return rq->sched->clock.now;
}

static inline struct xs_tenant xs_bundle_tenant(struct xs_bundle *bundle)
{
	return (struct xs_tenant){ &bundle->node, &bundle->feedback };
}

static inline struct xs_tenant xs_tenant_of(struct xs_queue *q)
{
	struct xs_bundle *bundle = xs_bundle_of(q);

	if (bundle)
		return xs_bundle_tenant(bundle);
	return (struct xs_tenant){ &q->node, &q->feedback };
}

/* A queue's owner in the domain where the queue competes. */
static inline struct xs_owner *xs_owner_of(const struct xs_queue *q)
{
	return q->rq->policy->machine_wide ? q->machine_owner : q->owner;
}

s32 xs_queue_bounded(const struct xs_queue *q, enum xsched_hint hint);
s32 xs_queue_cpu_priority(struct xs_queue *q);
void xs_queue_stamp_ready(struct xs_queue *q);

#endif /* XS_CORE_POLICY_H */
