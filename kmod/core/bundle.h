/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_BUNDLE_H
#define XS_CORE_BUNDLE_H

#include "rivals.h"

/**
 * struct xs_feedback - how a queue or a bundle has behaved lately
 * @tier: how many times it has been demoted and not promoted again
 * @since: when its tier last changed
 * @used: its device time at @since
 * @barred_until: until this time it is chosen last, to make up for a long drain
 */
struct xs_feedback {
	u32 tier;
	u64 since;
	u64 used;
	u64 barred_until;
};

/**
 * struct xs_bundle - the queues of a process on a device, as one tenant
 * @node: the parent of the queues' leaves in the tree, while @formed
 * @feedback: the policy's record of the bundle, while @formed
 * @rivalry: in &xs_domain.rivals and &xs_owner.rivals, while @formed
 * @members: the queues by their urgency, while @formed
 * @review_link: in &xs_sched.bundles_to_review, or in no list
 * @nr_differences: how many pairs of neighbours in &xs_group.queues differ in
 *	hints, owner or XSCHED_CREATE_TOGETHER
 * @nr_granted: how many of the queues are granted
 * @nr_draining: how many of the queues are awaited in @drain_round
 * @drain_round: the last &xs_turns.drain_round in which one of the queues was
 *	awaited
 * @formed: whether the queues are granted and preempted together
 * @frozen: whether the host has asked that @formed stay as it is
 */
struct xs_bundle {
	struct xs_node node;
	struct xs_feedback feedback;
	struct xs_rivalry rivalry;
	struct xs_rivals members;
	struct xs_list review_link;
	u32 nr_differences;
	u32 nr_granted;
	u32 nr_draining;
	u64 drain_round;
	bool formed;
	bool frozen;
};

#endif /* XS_CORE_BUNDLE_H */
