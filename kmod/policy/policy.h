/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_POLICY_POLICY_H
#define XS_POLICY_POLICY_H

#include "kmod/core/sched.h"
#include "names.h"

/* The width of a root that chooses as many as XSCHED_HINT_KDEADLINE says. */
#define XS_KDEADLINE U32_MAX

/**
 * struct xs_policy - a rule for who runs
 * @name: in lower case
 * @attach: links the queue's node, through any groups, to its domain's root
 * @rank: sets the level of a competing queue's node, and its order or weight.
 *	It may arm &xs_queue.rerank.
 * @follow: optional: a competing queue's state may have changed
 * @ready: optional: an idle queue has got work
 * @idle: optional: it has run out of work, or is being removed with some
 * @released: optional: it no longer holds the device
 * @hinted: optional: its hints, ceiling or focus have changed
 * @width: of the root
 * @weighted: whether the root's children take turns by virtual time
 * @drains: whether a grant waits until others of its level have drained
 * @by_priority: whether only a higher priority can preempt
 * @machine_wide: whether all devices with such a policy share one tree
 * @share_caps: whether a process's share is also its cap
 * @loaded: whether it is not built in, and so may go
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
	bool loaded;
};

extern const struct xs_policy xs_policy_hpf, xs_policy_hhpf, xs_policy_chpf,
	xs_policy_up, xs_policy_pup, xs_policy_spup, xs_policy_kedf,
	xs_policy_lax, xs_policy_awf, xs_policy_cfs, xs_policy_mlfq,
	xs_policy_fair;

/* Pieces that policies share. */
void xs_attach_to_root(struct xs_queue *q);
void xs_attach_to_owner(struct xs_queue *q);
void xs_rank_at(struct xs_queue *q, s32 effective, s32 priority);
void xs_rank_by_priority(struct xs_queue *q);

const struct xs_policy *xs_policy_find(const char *name);

#endif /* XS_POLICY_POLICY_H */
