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

/* Notes where a process's debt is, should @q be its last queue. */
void xs_group_note_debt(struct xs_queue *q)
{
	struct xs_node *node = q->node.parent;

	while (node->parent && !node->parent->vclock)
		node = node->parent;
	q->process->last_account = node->parent ? node : NULL;
	q->process->last_policy = q->rq->policy;
}

/*
 * A process that had no queue gets one. A change of policy resets only groups
 * that have queues, so catch up on any that this process has missed.
 */
void xs_group_resume(struct xs_group *process)
{
	struct xs_tenant all = xs_bundle_tenant(&process->bundle);

	if (process->last_policy == process->rq->policy)
		return;
	xs_tenant_reset(process->rq, &all);
	xs_turn_reset(process->rq, &process->node);
}

static bool node_owes(struct xs_rq *rq, struct xs_node *node)
{
	xs_turn_catch_up(rq);
	xs_usage_ns(rq, &node->usage);
	return xs_node_debt_ns(node) || xs_node_has_shelved_debt(node);
}

static bool process_owes(struct xs_group *process)
{
	struct xs_rq *rq = process->rq;

	if (process->last_policy != rq->policy)
		return false;
	if (process->last_account)
		return node_owes(rq, process->last_account);
	return process->bundle.feedback.barred_until > xs_now(rq);
}

/**
 * xs_group_owes() - whether a group has had more than its share
 * @group: a group that has no queue, nor has any below it
 *
 * Return: true if the host should keep it, since a new one would start afresh.
 */
bool xs_group_owes(struct xs_group *group)
{
	struct xs_node *node = &group->node;

	if (!group->vclock)
		return process_owes(group);
	if (!group->rq->policy->by_cgroup || !node->parent) {
		/* A change of policy does not reset a group with no queue. */
		xs_turn_reset(group->rq, node);
		return false;
	}
	return node_owes(group->rq, node);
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
		xs_turn_pause(group);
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

/* Makes a process part of another group, or of none. */
void xs_group_move(struct xs_group *process, struct xs_group *up)
{
	int holders = process->node.usage.holders;
	struct xs_group *old = process->up;
	struct xs_queue *q;

	process->rq->sched->reason = XSCHED_REASON_HINT;
	xs_turn_pause(process);
	xs_list_for_each(q, &process->queues, process_link)
		xs_queue_leave(q);

	xs_list_del(&process->link);
	xs_account_group(old, -holders);
	xs_account_group(up, holders);
	process->up = up;
	process->last_account = NULL;
	if (up)
		xs_list_add_tail(&process->link, &up->groups);
	/* Its virtual time was on the old group's clock. */
	if (old && process->node.parent == &old->node)
		xs_turn_reset(process->rq, &process->node);

	xs_list_for_each(q, &process->queues, process_link)
		xs_queue_join(q);
	xs_sched_commit(process->rq->sched);
}
