/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_TREE_H
#define XS_CORE_TREE_H

#include "kmod/core/base/heap.h"
#include "kmod/core/base/list.h"
#include "uapi/xsched.h"

/**
 * DOC: The run queue
 *
 * Queues that compete for a device are the leaves of a tree, whose shape and
 * ranks come from the policy. Each inner node that is on chooses among its
 * children: all that tie for the best rank, or the best few. A leaf is on when
 * it is chosen all the way from the root, and a node that is off chooses
 * nothing. So a change costs a heap operation for each step of one path, and
 * one for each node that it turns on or off, however many others wait.
 */

#define XS_LEVEL_MIN XSCHED_PRIORITY_NEVER
/* Above every priority. */
#define XS_LEVEL_BOOST (XSCHED_PRIORITY_MAX + 1)
#define XS_NR_LEVELS (XS_LEVEL_BOOST - XS_LEVEL_MIN + 1)

/* The width of a node that chooses every child that ties for the best rank. */
#define XS_ALL_TIES 0
/* The width of a node that chooses every child, and ranks as the best does. */
#define XS_ALL_CHILDREN U32_MAX

/**
 * struct xs_vclock - virtual time among the children of one node
 * @now: for each level, the order of the child that was last chosen there
 * @paused: whether choices are provisional, and so do not move it on
 * @next_paused: the next node on the list given to xs_vclock_pause()
 *
 * Levels run at different times, so each has a time of its own.
 */
struct xs_vclock {
	u64 now[XS_NR_LEVELS];
	bool paused;
	struct xs_node *next_paused;
};

/**
 * struct xs_usage - device time charged to someone
 * @ns: the charge when &xs_rq.share_ns was @stamp
 * @stamp: the &xs_rq.share_ns up to which @ns counts
 * @holders: how many of their queues have held the device since
 */
struct xs_usage {
	u64 ns;
	u64 stamp;
	u32 holders;
};

/**
 * struct xs_node - a queue or a group of queues in the run queue, off if zeroed
 * @link: in the parent's @running if @chosen, else in its @waiting if @queued
 * @parent: NULL for the root
 * @moved: the child on the path that is being updated
 * @waiting: children that are not chosen, the best on top
 * @running: children that are chosen, the worst on top; or with
 *	XS_ALL_CHILDREN, where none is ever evicted, the best
 * @vclock: if set, the children's @order is virtual time on this clock
 * @changed: on the list given to xs_tree_update() once a leaf's @on changes
 * @order: ranks nodes of one level, lowest first; may wrap
 * @usage: the device time of its queues, if it is a queue or a group
 * @charged: how much of that is in @order
 * @credit: usage to come that is forgiven, since it was kept out for as long
 * @credit_max: while it is kept out of the tree, how far @credit may grow
 * @weight: how slowly its virtual time runs
 * @seq: ranks nodes of one order, lowest first, where not all can run
 * @seq_usage: its usage when it got @seq
 * @level: ranks nodes, highest first; a group's is that of its best child
 * @placed: the level whose virtual time @order counts in
 * @shelved: its @order at another level, for when it returns there
 * @shelved_level: that level
 * @width: how many children it chooses, XS_ALL_TIES or XS_ALL_CHILDREN
 * @nr_queued: how many children compete in it
 * @nr_running: how many it has chosen
 * @demoted: whether its holders date from @shelved_level, and are charged there
 * @leaf: whether it is a queue
 * @queued: whether it competes in its parent
 * @chosen: whether its parent chose it
 * @on: whether it is chosen all the way from the root
 */
struct xs_node {
	struct xs_heap_node link;
	struct xs_node *parent;
	struct xs_node *moved;
	struct xs_heap waiting;
	struct xs_heap running;
	struct xs_vclock *vclock;
	struct xs_list changed;
	u64 order;
	struct xs_usage usage;
	u64 charged;
	u64 credit;
	u64 credit_max;
	u32 weight;
	u64 seq;
	u64 seq_usage;
	s32 level;
	s32 placed;
	u64 shelved;
	s32 shelved_level;
	u32 width;
	u32 nr_queued;
	u32 nr_running;
	bool demoted;
	bool leaf;
	bool queued;
	bool chosen;
	bool on;
};

void xs_node_charge(struct xs_node *node);
u64 xs_node_debt_ns(struct xs_node *node);
bool xs_node_has_shelved_debt(struct xs_node *node);
void xs_node_take_debt(struct xs_node *to, struct xs_node *from,
		       struct xs_vclock *vclock);
void xs_vclock_pause(struct xs_node *node, struct xs_node **list);
void xs_vclocks_resume(struct xs_node **list);
void xs_tree_update(struct xs_node *leaf, bool competes,
		    struct xs_list *changed);
void xs_tree_set_width(struct xs_node *root, u32 width,
		       struct xs_list *changed);
struct xs_node *xs_tree_leader(struct xs_node *root);

#endif /* XS_CORE_TREE_H */
