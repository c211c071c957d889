/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_GROUP_H
#define XS_CORE_GROUP_H

#include "bundle.h"
#include "cap.h"

struct xs_policy;
struct xs_gang;
struct xs_rank;
struct xs_rq;

/**
 * struct xs_share_debt - an overrun of a share, in a form that outlives a queue
 * @policy: under which it was run up; only compared
 * @virtual: what is owed under a policy that goes by virtual time
 * @barred_until: the debtor's &xs_feedback.barred_until
 * @last_drain_ns: the debtor's &xs_group.last_drain_ns
 * @gang_until: when time will have repaid what a gang owed to its rivals
 */
struct xs_share_debt {
	const struct xs_policy *policy;
	struct xs_saved_debt virtual;
	u64 barred_until;
	u64 last_drain_ns;
	u64 gang_until;
};

/**
 * struct xs_group - a process or a cgroup, on one device
 * @rq: the device; set by the host
 * @up: the parent group, or NULL; set by the host
 * @vclock: its members' virtual time, or NULL for a process; set by the host
 * @id: its cgroup's id, or its process's; set by the host
 * @cap_debt: what it owed an earlier cap, or inherits from an earlier group;
 *	set by the host
 * @node: its place in the tree, under policies that give it one
 * @link: in the @groups of @up
 * @groups: its child groups
 * @queues: for a process, all its queues
 * @busy: for a process, its queues that have work or are not yet idle
 * @bundle: for a process, its queues as one tenant
 * @last_drain_ns: for a process, how long its last drain took
 * @share_debt: what queues that have gone from its processes owe their shares
 * @share: its weight; a process's is its last XSCHED_HINT_SHARE
 * @limit: its cap; a process's is its last XSCHED_HINT_CAP
 * @flat: whether it stays out of the tree, so that its members compete as its
 *	parent's
 * @cap: enforces @limit
 * @gang: the gang that a process is in, or NULL
 * @rank: what @gang knows of the process
 */
struct xs_group {
	struct xs_rq *rq;
	struct xs_group *up;
	struct xs_vclock *vclock;
	u64 id;
	struct xs_cap_debt cap_debt;

	struct xs_node node;
	struct xs_list link;
	struct xs_list groups;
	struct xs_list queues;
	struct xs_list busy;
	struct xs_bundle bundle;
	u64 last_drain_ns;
	struct xs_share_debt share_debt;
	u32 share;
	u32 limit;
	bool flat;
	struct xs_cap cap;
	struct xs_gang *gang;
	struct xs_rank *rank;
};

#endif /* XS_CORE_GROUP_H */
