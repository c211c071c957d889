// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Groups: the processes and cgroups that weights and caps apply to.
 */
#include "internal.h"

/**
 * xs_group_add() - set up a group with the default weight and no cap
 * @group: zeroed, but for the members that the host sets
 */
void xs_group_add(struct xs_group *group)
{
	xs_list_init(&group->link);
	xs_list_init(&group->groups);
	xs_list_init(&group->queues);
	xs_list_init(&group->busy);
	xs_bundle_init(group);
	if (group->up)
		xs_list_add_tail(&group->link, &group->up->groups);

	xs_turn_reset(group->rq, &group->node);
	group->node.vclock = group->vclock;
	group->node.width = group->vclock ? 1 : XS_ALL_TIES;
	group->node.weight = XSCHED_WEIGHT_DEFAULT;
	group->share = XSCHED_WEIGHT_DEFAULT;
	group->limit = 100;
	group->cap.percent = 100;
	group->cap.timer.fire = xs_cap_expired;
}

/* The node whose virtual time pays for a queue, or NULL if it has none. */
static struct xs_node *account_of(struct xs_queue *q)
{
	struct xs_node *node = &q->node;

	while (node->parent && !node->parent->vclock)
		node = node->parent;
	return node->parent ? node : NULL;
}

static bool is_only_queue(const struct xs_queue *q)
{
	return q->process_link.next == q->process_link.prev;
}

/* Whether a queue's account begins and ends with the queue. */
static bool has_own_account(struct xs_queue *q)
{
	return is_only_queue(q) || q->node.parent == &q->rq->domain->root;
}

/* What a group's former members owe. It means nothing to another policy. */
static struct xs_share_debt *debt_in(struct xs_group *group)
{
	struct xs_share_debt *debt = &group->share_debt;

	if (debt->policy != group->rq->policy)
		*debt = (struct xs_share_debt){ .policy = group->rq->policy };
	return debt;
}

/* Where the debts of a process are kept for the next one. */
struct xs_share_debt *xs_group_estate(struct xs_group *process)
{
	return debt_in(process->up ?: process);
}

/*
 * A queue has left the tree for good. A program that makes a new queue, or
 * starts a new process, for each task would never pay for an overrun, so the
 * group above the process keeps the debt for whoever comes next.
 */
void xs_group_bequeath(struct xs_queue *q)
{
	struct xs_share_debt *debt = xs_group_estate(q->process);
	struct xs_node *account = account_of(q);
	u64 barred_until = xs_tenant_of(q).feedback->barred_until;
	bool largest = barred_until > debt->barred_until;

	if (!has_own_account(q))
		return;
	if (account) {
		xs_usage_ns(q->rq, &account->usage);
		largest = xs_node_save_debt(account, &debt->virtual);
	}
	if (largest) {
		debt->barred_until = barred_until;
		debt->last_drain_ns = q->process->last_drain_ns;
	}
}

/* A new queue has got its place in the tree, and does not compete yet. */
void xs_group_inherit(struct xs_queue *q)
{
	struct xs_share_debt *debt = xs_group_estate(q->process);
	struct xs_tenant tenant = xs_tenant_of(q);
	struct xs_node *account = account_of(q);
	bool owes = debt->barred_until > xs_now(q->rq);

	if (!has_own_account(q))
		return;
	xs_tenant_reset(q->rq, &tenant);
	tenant.feedback->barred_until = debt->barred_until;
	if (account) {
		xs_turn_catch_up(q->rq);
		xs_turn_reset(q->rq, account);
		owes = xs_node_restore_debt(account, &debt->virtual);
	}
	if (owes)
		q->process->last_drain_ns = debt->last_drain_ns;
}

/**
 * xs_group_owes() - whether a group has had more than its share
 * @group: a group of groups that has no queue below it
 *
 * Return: true if the host should keep it, since a new one would start afresh.
 */
bool xs_group_owes(struct xs_group *group)
{
	struct xs_share_debt *debt = debt_in(group);
	struct xs_node *node = &group->node;
	struct xs_rq *rq = group->rq;

	if (rq->policy->weighted)
		xs_turn_catch_up(rq);
	if (rq->policy->by_cgroup && node->parent) {
		xs_usage_ns(rq, &node->usage);
		return xs_node_debt_ns(node) ||
		       xs_node_has_shelved_debt(node) ||
		       debt->gang_until > xs_now(rq);
	}
	/* A change of policy does not reset a group with no queue. */
	xs_turn_reset(rq, node);
	return max(debt->barred_until, debt->gang_until) > xs_now(rq) ||
	       xs_saved_debt_ns(&debt->virtual, &rq->turns.vclock);
}

/* The group must have no queues and no child groups left. */
void xs_group_remove(struct xs_group *group)
{
	xs_timer_cancel(xs_clock_of(group->rq), &group->cap.timer);
	xs_list_del(&group->bundle.review_link);
	xs_list_del(&group->link);
}

/* Has every queue with work in or below the group considered again. */
void xs_group_requeue(struct xs_group *group)
{
	struct xs_group *member;
	struct xs_queue *q;

	if (!xs_list_empty(&group->queues))
		xs_turn_keep_still(group);
	xs_list_for_each(q, &group->busy, busy_link)
		xs_queue_requeue(q);
	xs_list_for_each(member, &group->groups, link)
		xs_group_requeue(member);
}

void xs_group_set(struct xs_group *group, u32 share, u32 limit)
{
	if (group->share == share && group->limit == limit)
		return;

	group->rq->sched->reason = XSCHED_REASON_HINT;
	group->share = share;
	group->limit = limit;
	group->node.weight = max(share, 1U);
	xs_cap_apply(group);
	xs_group_requeue(group);
	xs_gangs_touch(group->rq->sched);
	xs_sched_commit(group->rq->sched);
}

static void visit_queues(struct xs_group *group,
			 void (*visit)(struct xs_queue *q))
{
	struct xs_group *member;
	struct xs_queue *q;

	if (!xs_list_empty(&group->queues))
		xs_turn_keep_still(group);
	xs_list_for_each(q, &group->queues, process_link)
		visit(q);
	xs_list_for_each(member, &group->groups, link)
		visit_queues(member, visit);
}

/* Clears the virtual time of the members that are about to change clocks. */
static void reset_members(struct xs_group *group)
{
	struct xs_group *member;

	xs_list_for_each(member, &group->groups, link) {
		xs_turn_reset(group->rq, &member->node);
		if (member->flat)
			reset_members(member);
	}
}

/* Sets &xs_group.flat, for a group of groups. */
void xs_group_set_flat(struct xs_group *group, bool flat)
{
	struct xs_rq *rq = group->rq;

	if (group->flat == flat)
		return;

	rq->sched->reason = XSCHED_REASON_HINT;
	visit_queues(group, xs_queue_leave);
	group->flat = flat;
	group->node.parent = NULL;
	xs_turn_reset(rq, &group->node);
	if (rq->policy->by_cgroup)
		reset_members(group);
	visit_queues(group, xs_queue_join);
	xs_gangs_touch(rq->sched);
	xs_sched_commit(rq->sched);
}

/* Makes a process part of another group, or of none. */
void xs_group_move(struct xs_group *process, struct xs_group *up)
{
	int holders = process->node.usage.holders;
	struct xs_group *old = process->up;
	struct xs_queue *q;

	process->rq->sched->reason = XSCHED_REASON_HINT;
	xs_turn_keep_still(process);
	xs_list_for_each(q, &process->queues, process_link)
		xs_queue_leave(q);

	xs_list_del(&process->link);
	xs_account_group(old, -holders);
	xs_account_group(up, holders);
	process->up = up;
	if (up)
		xs_list_add_tail(&process->link, &up->groups);
	/* Its virtual time was on the old group's clock. */
	if (old && process->node.parent == &old->node)
		xs_turn_reset(process->rq, &process->node);

	xs_list_for_each(q, &process->queues, process_link)
		xs_queue_join(q);
	xs_sched_commit(process->rq->sched);
}
