/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_TREE_H
#define XS_CORE_TREE_H

#include "kmod/core/base/heap.h"
#include "kmod/core/base/list.h"
#include "uapi/xsched.h"

/**
 * DOC: The run queue
 *
 * Queues that compete for a device are the leaves of a tree. The policy gives
 * the tree its shape, and ranks each leaf by a level, highest first, and then
 * by an order, lowest first. These levels have nothing to do with preemption
 * levels.
 *
 * A node is "on" when it is chosen all the way from the root. Each inner node
 * that is on chooses among its children: all that tie for best, or the best
 * few. A node that is off chooses nothing. So a change costs a heap operation
 * for each step of one path, and one for each node that it turns on or off,
 * however many others wait.
 *
 * Where children take turns, their order is virtual time: device time divided
 * by weight. A node whose order is ahead of its parent's clock has had more
 * than its share, and the difference is its debt.
 */

#define XS_LEVEL_MIN XSCHED_PRIORITY_NEVER
/* Above every priority. */
#define XS_LEVEL_BOOST (XSCHED_PRIORITY_MAX + 1)
#define XS_NR_LEVELS (XS_LEVEL_BOOST - XS_LEVEL_MIN + 1)

/* The width of a node that chooses every child that ties for best. */
#define XS_ALL_TIES 0
/* The width of a node that chooses every child, and ranks as the best does. */
#define XS_ALL_CHILDREN U32_MAX

/**
 * struct xs_vclock - virtual time among the children of one node
 * @now: for each level, the order of the child that was last chosen there
 * @still: whether choices are provisional, and so do not move @now on
 * @next_still: the next node on the list given to xs_vclock_keep_still()
 *
 * A level runs only while no higher one competes, so each has its own time.
 */
struct xs_vclock {
	u64 now[XS_NR_LEVELS];
	bool still;
	struct xs_node *next_still;
};

/**
 * struct xs_usage - device time charged to a queue or a group
 * @ns: the total charge at the moment when &xs_rq.share_ns was @stamp
 * @stamp: the &xs_rq.share_ns up to which @ns counts
 * @holders: how many of its queues hold the device; constant since @stamp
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
 * @charged: how much of @usage has been added to @order
 * @credit: device time that it may use at a reduced charge, to make up for time
 *	in which it was kept out of the tree
 * @credit_max: while it is kept out of the tree, how far @credit may grow
 * @weight: its virtual time runs at a rate inverse to this
 * @seq: breaks ties of level and order, lowest first, so that equals run in
 *	order of arrival
 * @seq_usage: its usage when it got @seq
 * @level: ranks nodes, highest first; a group's is that of its best child
 * @placed: the level whose virtual time @order counts in
 * @shelved: its @order at @shelved_level, saved for when it returns to that
 *	level
 * @shelved_level: a level that it has left with a debt
 * @width: how many children it chooses, XS_ALL_TIES or XS_ALL_CHILDREN
 * @nr_queued: how many children compete in it
 * @nr_running: how many it has chosen
 * @demoted: whether it has dropped from @shelved_level with work still on the
 *	device, whose time is charged to @shelved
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

/**
 * struct xs_saved_debt - the debt of a node that has gone; none if zeroed
 * @order: the virtual time at which it is repaid
 * @level: the level whose virtual time @order counts in
 * @weight: the weight of the node
 */
struct xs_saved_debt {
	u64 order;
	s32 level;
	u32 weight;
};

void xs_node_charge(struct xs_node *node);
u64 xs_node_debt_ns(struct xs_node *node);
bool xs_node_has_shelved_debt(struct xs_node *node);
void xs_node_take_debt(struct xs_node *to, struct xs_node *from,
		       struct xs_vclock *vclock);
u64 xs_saved_debt_ns(const struct xs_saved_debt *saved,
		     struct xs_vclock *vclock);
bool xs_node_save_debt(struct xs_node *node, struct xs_saved_debt *saved);
bool xs_node_restore_debt(struct xs_node *node,
			  const struct xs_saved_debt *saved);
void xs_vclock_keep_still(struct xs_node *node, struct xs_node **list);
void xs_vclocks_resume(struct xs_node **list);
void xs_tree_update(struct xs_node *leaf, bool competes,
		    struct xs_list *changed);
void xs_tree_set_width(struct xs_node *root, u32 width,
		       struct xs_list *changed);
struct xs_node *xs_tree_leader(struct xs_node *root);

#endif /* XS_CORE_TREE_H */
