// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Who could take the device from whom, and so who is restrained.
 */
#include "internal.h"

#define top_of(set) xs_heap_top(&(set)->heap, struct xs_rival, link)

/*
 * One number that compares first by the priority within the ceiling, and then
 * by the full priority. It is never 0.
 */
static u32 urgency_at(s32 effective, s32 priority)
{
	return (effective - XS_LEVEL_MIN + 1) * XS_NR_LEVELS +
	       (priority - XS_LEVEL_MIN);
}

/* The part of an urgency that counts against other owners. */
static u32 within_ceiling(u32 urgency)
{
	return urgency / XS_NR_LEVELS;
}

static bool more_urgent(const struct xs_heap_node *a,
			const struct xs_heap_node *b)
{
	return container_of(a, const struct xs_rival, link)->urgency >
	       container_of(b, const struct xs_rival, link)->urgency;
}

static u32 top_urgency(const struct xs_rivals *set)
{
	return set->heap.top ? top_of(set)->urgency : 0;
}

/* Adds, moves or with 0 removes a rival. Tells whether the top two changed. */
static bool update(struct xs_rivals *set, struct xs_rival *rival, u32 urgency)
{
	u32 first = set->first, second = set->second;
	struct xs_heap_node *top;

	if (rival->urgency == urgency)
		return false;
	if (rival->urgency)
		xs_heap_del(&set->heap, &rival->link, more_urgent);
	rival->urgency = urgency;
	if (urgency)
		xs_heap_add(&set->heap, &rival->link, more_urgent);

	set->first = top_urgency(set);
	set->second = 0;
	top = set->heap.top;
	if (top) {
		xs_heap_del(&set->heap, top, more_urgent);
		set->second = top_urgency(set);
		xs_heap_add(&set->heap, top, more_urgent);
	}
	return set->first != first || set->second != second;
}

static bool update_both(struct xs_rivalry *rivalry, struct xs_rivals *all,
			struct xs_rivals *owners, u32 urgency)
{
	bool changed = update(all, &rivalry->of_all, urgency);

	return update(owners, &rivalry->of_owner, urgency) || changed;
}

static void set_urgency(struct xs_queue *q, u32 urgency)
{
	struct xs_bundle *bundle = xs_bundle_of(q);
	struct xs_rivalry *rivalry = &q->rivalry;
	struct xs_domain *domain = q->rq->domain;

	if (bundle) {
		update(&bundle->members, &q->rivalry.of_all, urgency);
		urgency = bundle->members.first;
		rivalry = &bundle->rivalry;
	}
	if (update_both(rivalry, &domain->rivals, &xs_owner_of(q)->rivals,
			urgency))
		xs_list_move_tail(&domain->link, &q->rq->sched->stale_domains);
}

/* Makes a queue a rival of those in its domain, at the priority it has now. */
void xs_rivals_enter(struct xs_queue *q)
{
	set_urgency(q, urgency_at(q->effective, q->priority));
}

void xs_rivals_leave(struct xs_queue *q)
{
	set_urgency(q, 0);
}

static void set_announced(struct xs_sched *sched,
			  struct xs_announcement *announcement, u32 urgency)
{
	struct xs_domain *domain;

	if (!update_both(&announcement->rivalry, &sched->announced,
			 &announcement->machine_owner->announced, urgency))
		return;
	while ((domain =
			xs_list_first(&sched->domains, struct xs_domain, link)))
		xs_list_move_tail(&domain->link, &sched->stale_domains);
}

/**
 * xs_announcement_set() - make or change an announcement
 * @sched: the scheduler
 * @announcement: at first zeroed, but for the members that the host sets
 * @priority: the priority that its process will use
 * @ceiling: the highest priority that counts against other owners
 */
void xs_announcement_set(struct xs_sched *sched,
			 struct xs_announcement *announcement, s32 priority,
			 s32 ceiling)
{
	set_announced(sched, announcement,
		      urgency_at(min(priority, ceiling), priority));
}

void xs_announcement_end(struct xs_sched *sched,
			 struct xs_announcement *announcement)
{
	set_announced(sched, announcement, 0);
}

/* The urgency of the most urgent member of @set other than @member. */
static u32 top_besides(const struct xs_rivals *set,
		       const struct xs_rival *member)
{
	return member->urgency == set->first ? set->second : set->first;
}

/* Whether a queue or an announcement would preempt @q by its priority. */
bool xs_rivals_outrank(const struct xs_queue *q)
{
	const struct xs_bundle *bundle = xs_bundle_of(q);
	const struct xs_rivalry *self = bundle ? &bundle->rivalry : &q->rivalry;
	u32 urgency = urgency_at(q->effective, q->priority);
	u32 anyones = top_besides(&q->rq->domain->rivals, &self->of_all);
	u32 owners = top_besides(&xs_owner_of(q)->rivals, &self->of_owner);

	anyones = max(anyones, q->rq->sched->announced.first);
	owners = max(owners, q->machine_owner->announced.first);
	return within_ceiling(anyones) > within_ceiling(urgency) ||
	       owners > urgency;
}

/* Whether @q has any rival, apart from its own process's announcement. */
bool xs_rivals_exist(const struct xs_queue *q)
{
	const struct xs_rivals *announced = &q->rq->sched->announced;
	const struct xs_announcement *only;

	if (q->rq->domain->rivals.second || announced->second)
		return true;
	only = xs_heap_top(&announced->heap, struct xs_announcement,
			   rivalry.of_all.link);
	return only && only->process_id != q->process->id;
}

/* Sets &xs_claim.free_from. */
void xs_rivals_restrain_below(struct xs_rq *rq, s32 priority)
{
	if (rq->claim.free_from != priority && rq->domain->rivals.first)
		xs_list_move_tail(&rq->domain->link, &rq->sched->stale_domains);
	rq->claim.free_from = priority;
}

/* Tells the queues that are granted of any change to their rivals. */
void xs_rivals_publish(struct xs_sched *sched)
{
	struct xs_domain *domain;
	struct xs_queue *q;

	while ((domain = xs_list_first(&sched->stale_domains, struct xs_domain,
				       link))) {
		xs_list_for_each(q, &domain->granted, state_link)
			xs_slot_publish(q, q->state);
		xs_list_for_each(q, &domain->lent, state_link)
			xs_slot_publish(q, q->state);

		/* The host may free a device that has no queue. */
		xs_list_del(&domain->link);
		if (domain->rivals.first)
			xs_list_add_tail(&domain->link, &sched->domains);
	}
}
