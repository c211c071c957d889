// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The run queue's tree, which chooses among queues; tree.h has the overview. */
#include "tree.h"

#define top_of(heap) xs_heap_top(heap, struct xs_node, link)

#define WEIGHT_SHIFT 10
/* A node with credit still pays an eighth, so that others have turns. */
#define CREDIT_SHIFT 3
/* Bounds one charge against overflow. Only uncontended time can exceed it. */
#define CHARGE_MAX_NS (1ULL << 42)
/* No real debt is this large: the clock has wrapped while the node was away. */
#define DEBT_MAX (1LL << 54)

static bool outranks(const struct xs_node *a, const struct xs_node *b)
{
	if (a->level != b->level)
		return a->level > b->level;
	return (s64)(a->order - b->order) < 0;
}

static bool precedes(const struct xs_node *a, const struct xs_node *b)
{
	if (a->level == b->level && a->order == b->order)
		return a->seq < b->seq;
	return outranks(a, b);
}

static bool best_first(const struct xs_heap_node *a,
		       const struct xs_heap_node *b)
{
	return precedes(container_of(a, const struct xs_node, link),
			container_of(b, const struct xs_node, link));
}

static bool worst_first(const struct xs_heap_node *a,
			const struct xs_heap_node *b)
{
	return best_first(b, a);
}

static xs_heap_before_fn *running_order(const struct xs_node *parent)
{
	return parent->width == XS_ALL_CHILDREN ? best_first : worst_first;
}

static void take_out(struct xs_node *node)
{
	struct xs_node *parent = node->parent;

	if (node->chosen) {
		xs_heap_del(&parent->running, &node->link,
			    running_order(parent));
		parent->nr_running--;
	} else if (node->queued) {
		xs_heap_del(&parent->waiting, &node->link, best_first);
	}
	parent->nr_queued -= node->queued;
	node->chosen = false;
	node->queued = false;
}

static void put_waiting(struct xs_node *node)
{
	xs_heap_add(&node->parent->waiting, &node->link, best_first);
	node->parent->nr_queued++;
	node->queued = true;
}

static u64 *vtime(struct xs_vclock *vclock, s32 level)
{
	return &vclock->now[level - XS_LEVEL_MIN];
}

/* Moves a node's virtual time on by the usage that is not in it yet. */
void xs_node_charge(struct xs_node *node)
{
	u64 used = min(node->usage.ns - node->charged, CHARGE_MAX_NS);
	u64 forgiven = min(used - (used >> CREDIT_SHIFT), node->credit);
	u64 *order = node->demoted ? &node->shelved : &node->order;

	node->charged = node->usage.ns;
	node->credit -= forgiven;
	used -= forgiven;
	*order += div_u64(used << WEIGHT_SHIFT, max(node->weight, 1U));
	node->demoted &= node->usage.holders > 0;
}

/* How far @order is ahead of the clock. Falling behind it earns nothing. */
static u64 debt_of(struct xs_vclock *vclock, s32 level, u64 order)
{
	s64 debt = order - *vtime(vclock, level);

	return debt < 0 || debt > DEBT_MAX ? 0 : debt;
}

static u64 ns_of(const struct xs_node *node, u64 virtual)
{
	return (virtual >> WEIGHT_SHIFT) * node->weight;
}

/*
 * Charges a node that is off and in no heap. If it may have credit, it gets
 * some for the virtual time that it has fallen behind.
 */
static void catch_up(struct xs_node *node, struct xs_vclock *vclock)
{
	s64 lag;

	xs_node_charge(node);
	lag = *vtime(vclock, node->placed) - node->order;
	if (lag > 0 && lag <= DEBT_MAX && node->credit < node->credit_max)
		node->credit =
			min(node->credit + ns_of(node, lag), node->credit_max);
}

/* The device time that a node which is off has had beyond its share. */
u64 xs_node_debt_ns(struct xs_node *node)
{
	struct xs_vclock *vclock = node->parent->vclock;

	/* What it uses from outside the tree must count from now on. */
	if (!node->queued) {
		catch_up(node, vclock);
		node->order = *vtime(vclock, node->placed) +
			      debt_of(vclock, node->placed, node->order);
	}
	return ns_of(node, debt_of(vclock, node->placed, node->order)) +
	       (node->usage.ns - node->charged);
}

bool xs_node_has_shelved_debt(struct xs_node *node)
{
	return debt_of(node->parent->vclock, node->shelved_level,
		       node->shelved);
}

/* Gives @to the debt of @from, if that is larger. Neither is in the tree. */
void xs_node_take_debt(struct xs_node *to, struct xs_node *from,
		       struct xs_vclock *vclock)
{
	xs_node_charge(from);
	if (debt_of(vclock, from->placed, from->order) <=
	    debt_of(vclock, to->placed, to->order))
		return;
	to->order = from->order;
	to->placed = from->placed;
}

/* The device time that has yet to be repaid. */
u64 xs_saved_debt_ns(const struct xs_saved_debt *saved,
		     struct xs_vclock *vclock)
{
	return (debt_of(vclock, saved->level, saved->order) >> WEIGHT_SHIFT) *
	       saved->weight;
}

/* Saves the debt of a node that is in no heap, if it is the larger one. */
bool xs_node_save_debt(struct xs_node *node, struct xs_saved_debt *saved)
{
	struct xs_vclock *vclock = node->parent->vclock;
	struct xs_saved_debt own;

	xs_node_charge(node);
	own = (struct xs_saved_debt){ node->order, node->placed, node->weight };
	if (xs_saved_debt_ns(&own, vclock) <= xs_saved_debt_ns(saved, vclock))
		return false;
	*saved = own;
	return true;
}

/*
 * Gives a fresh node what is left of a debt, and tells whether anything is. It
 * comes as usage still to be charged, since the node has no weight yet.
 */
bool xs_node_restore_debt(struct xs_node *node,
			  const struct xs_saved_debt *saved)
{
	struct xs_vclock *vclock = node->parent->vclock;
	u64 ns = xs_saved_debt_ns(saved, vclock);

	if (!ns)
		return false;
	node->placed = saved->level;
	node->order = *vtime(vclock, saved->level);
	node->charged -= ns;
	return true;
}

/*
 * Each level has its own virtual clock, so a tenant could erase an overrun by
 * running briefly at another level. We shelve the debt, and restore it when the
 * tenant returns. Only one debt can be shelved, so the smaller of two moves
 * with the tenant.
 */
static u64 change_level(struct xs_node *node, struct xs_vclock *vclock)
{
	u64 shelved, debt;

	xs_node_charge(node);
	shelved = debt_of(vclock, node->shelved_level, node->shelved);
	debt = debt_of(vclock, node->placed, node->order);
	if (node->shelved_level != node->level &&
	    (shelved > debt || node->demoted))
		return debt;
	node->demoted = node->level < node->placed && node->usage.holders;
	node->shelved = node->order;
	node->shelved_level = node->placed;
	return shelved;
}

static void place(struct xs_node *node, struct xs_vclock *vclock)
{
	u64 debt;

	if (!node->on)
		catch_up(node, vclock);
	node->credit_max = 0;
	debt = node->placed == node->level ?
		       debt_of(vclock, node->level, node->order) :
		       change_level(node, vclock);
	node->order = *vtime(vclock, node->level) + debt;
	node->placed = node->level;
}

static void advance(struct xs_vclock *vclock, const struct xs_node *chosen)
{
	if (vclock && !vclock->still)
		*vtime(vclock, chosen->level) = chosen->order;
}

/*
 * Stops a node's clock while its children leave or rejoin one by one. The last
 * to leave, or the first to join, is chosen whatever it owes. Moving the clock
 * on to that child's order would erase its debt.
 */
void xs_vclock_keep_still(struct xs_node *node, struct xs_node **list)
{
	if (!node->vclock || node->vclock->still)
		return;
	node->vclock->still = true;
	node->vclock->next_still = *list;
	*list = node;
}

/* Restarts the clocks on @list, now that the choices are final. */
void xs_vclocks_resume(struct xs_node **list)
{
	while (*list) {
		struct xs_node *node = *list;

		*list = node->vclock->next_still;
		node->vclock->still = false;
		if (node->running.top)
			advance(node->vclock, top_of(&node->running));
	}
}

static void settle(struct xs_node *node, bool on, struct xs_list *changed);

static void choose(struct xs_node *node, struct xs_list *changed)
{
	struct xs_node *parent = node->parent;

	take_out(node);
	xs_heap_add(&parent->running, &node->link, running_order(parent));
	parent->nr_queued++;
	parent->nr_running++;
	node->queued = true;
	node->chosen = true;
	node->demoted = false;
	advance(parent->vclock, node);
	settle(node, true, changed);
}

static void dismiss(struct xs_node *node, struct xs_list *changed)
{
	take_out(node);
	put_waiting(node);
	settle(node, false, changed);
}

/* Makes one change towards the right choice, or tells that none is needed. */
static bool improve(struct xs_node *node, struct xs_list *changed)
{
	struct xs_node *best = top_of(&node->waiting);
	struct xs_node *worst = top_of(&node->running);
	bool room, evict;

	if (node->width == XS_ALL_TIES) {
		room = best && (!worst || !outranks(worst, best));
		evict = best && worst && outranks(best, worst);
	} else {
		room = best && node->nr_running < node->width;
		evict = node->nr_running > node->width ||
			(!room && best && precedes(best, worst));
	}

	if (worst && (evict || !node->on))
		dismiss(worst, changed);
	else if (room && node->on)
		choose(best, changed);
	else
		return false;
	return true;
}

/* Recursion goes as deep as the tree, which the host keeps shallow. */
static void settle(struct xs_node *node, bool on, struct xs_list *changed)
{
	struct xs_node *moved = node->moved;

	if (node->leaf && node->on != on)
		xs_list_move_tail(&node->changed, changed);
	node->on = on;
	node->moved = NULL;

	while (improve(node, changed))
		;
	/* The moved child was left on, in case it would be chosen again. */
	if (moved && !moved->chosen)
		settle(moved, false, changed);
}

/* Makes a node rank as its child does, but leaves a virtual time alone. */
static void rank_as(struct xs_node *node, const struct xs_node *child)
{
	node->level = child->level;
	node->weight = child->weight;
	if (!node->parent->vclock)
		node->order = child->order;
}

/* Gives a group the level of its best child, and tells whether it has any. */
static bool rank_group(struct xs_node *group)
{
	struct xs_node *waiting = top_of(&group->waiting);
	struct xs_node *running = top_of(&group->running);

	if (!waiting && !running)
		return false;

	if (group->width == XS_ALL_CHILDREN) {
		if (!running || (waiting && precedes(waiting, running)))
			running = waiting;
		rank_as(group, running);
		return true;
	}

	/* Below the root, all chosen children are of one level. */
	group->level = max(waiting ? waiting->level : XS_LEVEL_MIN,
			   running ? running->level : XS_LEVEL_MIN);
	return true;
}

static struct xs_node *root_of(struct xs_node *node)
{
	while (node->parent)
		node = node->parent;
	return node;
}

/* Whether the tree holds no leaf, except perhaps this one. */
static bool is_alone(struct xs_node *leaf)
{
	if (!leaf->queued)
		return !root_of(leaf)->running.top;

	for (struct xs_node *up = leaf->parent; up; up = up->parent) {
		if (up->nr_running != 1 || up->waiting.top)
			return false;
	}
	return true;
}

/* The fast path: most doorbells find no other queue in the tree. */
static void update_alone(struct xs_node *leaf, bool on)
{
	for (struct xs_node *node = leaf; node->parent; node = node->parent) {
		struct xs_node *parent = node->parent;

		node->on = on;
		node->chosen = on;
		node->queued = on;
		node->link.child = NULL;
		parent->running.top = on ? &node->link : NULL;
		parent->nr_queued = on;
		parent->nr_running = on;
		if (!on)
			continue;

		parent->on = true;
		parent->level = node->level;
		if (parent->width == XS_ALL_CHILDREN)
			rank_as(parent, node);
		if (parent->vclock) {
			place(node, parent->vclock);
			node->demoted = false;
			advance(parent->vclock, node);
		}
	}
}

/**
 * xs_tree_update() - add, remove or re-rank a leaf, and choose again
 * @leaf: the leaf; ranks may have changed anywhere on its path to the root
 * @competes: whether it belongs in the tree
 * @changed: gains the leaves that were turned on or off
 */
void xs_tree_update(struct xs_node *leaf, bool competes,
		    struct xs_list *changed)
{
	struct xs_node *node;

	if (is_alone(leaf)) {
		if (leaf->on != competes)
			xs_list_move_tail(&leaf->changed, changed);
		update_alone(leaf, competes);
		return;
	}

	for (node = leaf; node->parent; node = node->parent) {
		take_out(node);
		if (node->leaf ? competes : rank_group(node)) {
			if (node->parent->vclock)
				place(node, node->parent->vclock);
			put_waiting(node);
		}
		node->parent->moved = node;
	}
	settle(node, true, changed);
}

void xs_tree_set_width(struct xs_node *root, u32 width, struct xs_list *changed)
{
	root->width = width;
	settle(root, true, changed);
}

/* One of the leaves that are on, or NULL. */
struct xs_node *xs_tree_leader(struct xs_node *root)
{
	struct xs_node *node = root;

	while (node && !node->leaf)
		node = top_of(&node->running);
	return node;
}
