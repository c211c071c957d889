// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Tenants' shares under fair, of which the order of gangs knows nothing. A
 * tenant whose gang is kept out of a device's tree by another tenant's gains
 * credit there for the time that it misses. Its gang then has one turn after
 * another until the credit is spent.
 */
#include "private.h"

/* A tenant can save up the credit from this many evictions. */
#define CREDIT_EVICTIONS 4

/* A rank's cgroups and user, innermost first, if its device is under fair. */
#define for_each_tenant(group, rank)                          \
	for (group = (rank)->process->rq->policy->by_cgroup ? \
			     (rank)->process->up :            \
			     NULL;                            \
	     group; group = group->up)

static bool is_within(const struct xs_rank *rank, const struct xs_group *tenant)
{
	const struct xs_group *group = rank->process;

	while (group && group != tenant)
		group = group->up;
	return group;
}

bool xs_gang_has_credit(const struct xs_gang *gang)
{
	const struct xs_group *group;
	const struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		for_each_tenant(group, rank) {
			if (group->node.credit && rank->ready)
				return true;
		}
	}
	return false;
}

/* Charges a rank's tenants for time in which it kept the device empty. */
void xs_rank_charge_tenants(struct xs_rank *rank, u64 ns)
{
	struct xs_group *group;

	if (rank->process->rq->nr_holders)
		return;
	for_each_tenant(group, rank)
		group->node.charged -= ns;
}

static bool belongs_to(const struct xs_gang *gang,
		       const struct xs_group *tenant)
{
	const struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		if (is_within(rank, tenant))
			return true;
	}
	return false;
}

/* Keeps their order. So a tenant with many gangs has no more turns for that. */
void xs_gang_send_tenant_last(struct xs_gang *gang)
{
	struct xs_list *gangs = &gang->sched->gangs, *at, *next;
	const struct xs_group *tenant;

	for_each_tenant(tenant, xs_first_rank(gang)) {
		if (tenant->flat)
			continue;
		xs_gang_go_last(gang);
		for (at = gangs->next; at != &gang->link; at = next) {
			struct xs_gang *other = xs_gang_at(at);

			next = at->next;
			if (other->priority == gang->priority && other->ready &&
			    other->phase == XS_GANG_OUT &&
			    belongs_to(other, tenant))
				xs_gang_go_last(other);
		}
	}
}

/* Brings its tenants' credit up to date, before any gang moves. */
void xs_rank_settle_credit(struct xs_rank *rank)
{
	struct xs_group *group;

	for_each_tenant(group, rank) {
		/* It has no place in the tree before its first queue. */
		if (group->node.parent && !group->node.on) {
			xs_turn_catch_up(group->rq);
			xs_usage_ns(group->rq, &group->node.usage);
			xs_node_debt_ns(&group->node);
		}
		group->node.credit_max = 0;
	}
}

/* To be called when all gangs have been decided. */
void xs_rank_allow_credit(struct xs_rank *rank)
{
	const struct xs_gang *gang = rank->gang;
	const struct xs_rank *rival;
	struct xs_group *group;

	if (!rank->ready || !gang->ready || gang->phase != XS_GANG_OUT)
		return;
	rival = xs_rank_kept_out_by(rank);
	if (!rival && gang->out_until <= gang->sched->clock.now)
		return;
	for_each_tenant(group, rank) {
		if ((rival && is_within(rival, group)) || group->node.queued)
			return;
		group->node.credit_max =
			CREDIT_EVICTIONS * xs_eviction_ns(group->rq);
	}
}
