// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Bundles: the queues of a process on a device, while they go together.
 *
 * A bundle is a node of the tree, between the queues and the parent that their
 * policy gives them. It ranks as its best queue does, and chooses all its
 * queues. It takes turns and runs up debts in their place, so a policy needs to
 * know nothing of bundles.
 */
#include "internal.h"

static struct xs_queue *queue_at(struct xs_group *process, struct xs_list *at)
{
	return xs_list_item(&process->queues, at, struct xs_queue,
			    process_link);
}

static bool differ(const struct xs_queue *a, const struct xs_queue *b)
{
	if (!a || !b)
		return false;
	if (a->together != b->together || a->owner != b->owner)
		return true;
	for (int i = 0; i < XSCHED_NR_HINTS; i++) {
		if (i != XSCHED_HINT_INHERITED && a->hint[i] != b->hint[i])
			return true;
	}
	return false;
}

/*
 * All queues are alike if each is like the next in the list. So a change to one
 * needs a look at two others, however many there are. This tells how many more
 * neighbours differ with @q in the list than they would without it.
 */
static int differences_due_to(const struct xs_queue *q)
{
	struct xs_queue *prev = queue_at(q->process, q->process_link.prev);
	struct xs_queue *next = queue_at(q->process, q->process_link.next);

	return differ(prev, q) + differ(q, next) - differ(prev, next);
}

static bool all_go_together(struct xs_group *process)
{
	struct xs_queue *first = queue_at(process, process->queues.next);

	return first && first->together && !process->bundle.nr_differences;
}

/*
 * Carries debt and feedback over when a bundle forms or dissolves, so that a
 * process cannot shed them by changing a hint.
 */
static void hand_over(struct xs_rq *rq, struct xs_tenant *to,
		      struct xs_tenant *from, struct xs_vclock *vclock)
{
	u64 used = xs_usage_ns(rq, &from->node->usage) - from->feedback->used;
	u64 barred =
		max(to->feedback->barred_until, from->feedback->barred_until);

	if (vclock)
		xs_node_take_debt(to->node, from->node, vclock);
	if (from->feedback->tier >= to->feedback->tier) {
		*to->feedback = *from->feedback;
		to->feedback->used = xs_usage_ns(rq, &to->node->usage) - used;
	}
	to->feedback->barred_until = barred;
}

static void carry_history(struct xs_group *process, bool forming)
{
	struct xs_bundle *bundle = &process->bundle;
	struct xs_tenant all = xs_bundle_tenant(bundle);
	struct xs_rq *rq = process->rq;
	struct xs_queue *q;

	xs_list_for_each(q, &process->queues, process_link) {
		struct xs_tenant one = { &q->node, &q->feedback };

		if (forming)
			hand_over(rq, &all, &one, q->node.parent->vclock);
		xs_tenant_reset(rq, &one);
		if (!forming)
			hand_over(rq, &one, &all, bundle->node.parent->vclock);
	}
	if (!forming)
		xs_tenant_reset(rq, &all);
}

/* A queue that would run either way keeps its grant. A commit must follow. */
static void set_formed(struct xs_group *process, bool formed)
{
	struct xs_queue *q;

	if (process->bundle.formed == formed)
		return;

	xs_turn_keep_still(process);
	xs_list_for_each(q, &process->queues, process_link)
		xs_queue_leave(q);
	carry_history(process, formed);
	process->bundle.formed = formed;
	xs_list_for_each(q, &process->queues, process_link)
		xs_queue_join(q);
}

/* Forms or dissolves a bundle, as its queues' hints call for. */
void xs_bundle_review(struct xs_group *process)
{
	xs_list_del(&process->bundle.review_link);
	if (!process->bundle.frozen && !xs_list_empty(&process->queues))
		set_formed(process, all_go_together(process));
}

/*
 * A new queue differs from the others until it has been given its hints. To
 * dissolve the bundle for that moment would cost as much as it has queues.
 */
static void review_later(struct xs_group *process)
{
	xs_list_move_tail(&process->bundle.review_link,
			  &process->rq->sched->bundles_to_review);
}

void xs_bundles_review(struct xs_sched *sched)
{
	struct xs_group *process;

	while ((process = xs_list_first(&sched->bundles_to_review,
					struct xs_group, bundle.review_link)))
		xs_bundle_review(process);
}

void xs_bundle_init(struct xs_group *process)
{
	xs_list_init(&process->bundle.review_link);
	process->bundle.node.width = XS_ALL_CHILDREN;
}

/* Makes a queue one of its process's. It has yet to join the tree. */
void xs_bundle_add(struct xs_queue *q)
{
	struct xs_group *process = q->process;
	struct xs_queue *first = queue_at(process, process->queues.next);

	if (!first)
		process->bundle.formed = q->together;
	else if (!q->together || q->owner != first->owner)
		set_formed(process, false);

	xs_list_add_tail(&q->process_link, &process->queues);
	process->bundle.nr_differences += differences_due_to(q);
	review_later(process);
}

/* Takes a queue that has left the tree from its process. */
void xs_bundle_remove(struct xs_queue *q)
{
	q->process->bundle.nr_differences -= differences_due_to(q);
	xs_list_del(&q->process_link);
	review_later(q->process);
}

/* Stores a queue's new hints. xs_bundle_review() must follow if it has work. */
void xs_bundle_store_hints(struct xs_queue *q, const struct xsched_hints *hints)
{
	struct xs_bundle *bundle = &q->process->bundle;

	bundle->nr_differences -= differences_due_to(q);
	for (int i = 0; i < XSCHED_NR_HINTS; i++) {
		if (hints->mask & XSCHED_HINT_BIT(i))
			q->hint[i] = hints->value[i];
	}
	bundle->nr_differences += differences_due_to(q);
	review_later(q->process);
}

/* Puts the bundle between a queue and the parent that its policy has given. */
void xs_bundle_attach(struct xs_queue *q)
{
	struct xs_bundle *bundle = xs_bundle_of(q);

	if (!bundle)
		return;
	bundle->node.parent = q->node.parent;
	q->node.parent = &bundle->node;
}

/**
 * xs_bundle_freeze() - keep a process's queues together, or apart, for now
 * @process: the process on one device
 * @frozen: true before its queues get the same hints one by one, false after
 */
void xs_bundle_freeze(struct xs_group *process, bool frozen)
{
	process->rq->sched->reason = XSCHED_REASON_HINT;
	process->bundle.frozen = frozen;
	review_later(process);
}
