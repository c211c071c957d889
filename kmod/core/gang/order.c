// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The order of gangs: by priority, and then in turns.
 *
 * Turns know nothing of cgroups. Under fair, a tenant whose gang is kept out of
 * a device's tree by another's gains credit there for the time that it misses,
 * and its gang's next turn lasts until the credit is spent.
 */
#include "private.h"

/* In stall_ms: enough to make up for several evictions. */
#define CREDIT_STALLS 200
/* In turns: what a tenant may owe in the ordinary course. */
#define LEEWAY_TURNS 2

#define gang_of_link(at) container_of(at, struct xs_gang, link)

/* Puts the gang last among those of its priority. */
void xs_gang_go_last(struct xs_gang *gang)
{
	struct xs_list *gangs = &gang->sched->gangs;
	struct xs_list *next = gangs;

	gang->turn_left = 0;
	xs_list_del(&gang->link);
	while (next->prev != gangs &&
	       gang_of_link(next->prev)->priority < gang->priority)
		next = next->prev;
	xs_list_add_tail(&gang->link, next);
}

/* A gang has a whole turn to get its devices in, and then its share of one. */
static void begin_turn(struct xs_gang *gang, bool runs)
{
	u64 turn = xs_gang_turn_ns(gang);
	const struct xs_rank *rank;
	u32 share = 100;

	xs_list_for_each(rank, &gang->ranks, link)
		share = min(share, rank->process->share);
	if (runs)
		turn = div_u64(turn * share, 100);
	gang->has_run = runs;
	xs_gang_arm(gang, &gang->turn, max(turn, xs_gang_slice_ns(gang)));
}

/* A turn that began afresh after each interruption might never end. */
void xs_gang_follow_turn(struct xs_gang *gang, enum xs_gang_phase to)
{
	struct xs_clock *clock = &gang->sched->clock;

	if (to == XS_GANG_OUT) {
		u64 end = max(gang->turn.expires, clock->now + 1);

		gang->turn_left = gang->in_line ? end - clock->now : 0;
		xs_timer_cancel(clock, &gang->turn);
	} else if (gang->phase == XS_GANG_OUT && gang->turn_left) {
		xs_gang_arm(gang, &gang->turn, gang->turn_left);
	} else if (gang->phase == XS_GANG_OUT ||
		   (to == XS_GANG_RUN && !gang->has_run)) {
		begin_turn(gang, to == XS_GANG_RUN);
	}
}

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

static bool has_credit(const struct xs_gang *gang)
{
	const struct xs_group *group;
	const struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		for_each_tenant(group, rank) {
			if (group->node.credit && group->node.queued)
				return true;
		}
	}
	return false;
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
static void send_tenant_last(struct xs_gang *last,
			     const struct xs_group *tenant)
{
	struct xs_list *gangs = &last->sched->gangs, *at, *next;

	for (at = gangs->next; at != &last->link; at = next) {
		struct xs_gang *gang = gang_of_link(at);

		next = at->next;
		if (gang->priority == last->priority &&
		    gang->phase == XS_GANG_OUT && belongs_to(gang, tenant))
			xs_gang_go_last(gang);
	}
	xs_gang_go_last(last);
}

void xs_gang_turn_expired(struct xs_timer *timer)
{
	struct xs_gang *gang = container_of(timer, struct xs_gang, turn);
	const struct xs_group *group;
	const struct xs_rank *rank;

	if (!(gang->has_run || gang->phase == XS_GANG_RUN) ||
	    !has_credit(gang)) {
		xs_gang_go_last(gang);
		rank = xs_list_first(&gang->ranks, struct xs_rank, link);
		for_each_tenant(group, rank)
			send_tenant_last(gang, group);
	}
	begin_turn(gang, false);
	xs_gang_timer_expired(gang);
}

/* Brings a tenant's credit up to date, and returns its debt. */
static u64 settle(struct xs_group *group)
{
	/* It has no place in the tree before its first queue. */
	if (!group->node.parent || group->node.on)
		return 0;
	xs_turn_catch_up(group->rq);
	xs_usage_ns(group->rq, &group->node.usage);
	return xs_node_debt_ns(&group->node);
}

/* Whether the gang's tenant has had much more of a device than its share. */
bool xs_gang_is_overdrawn(struct xs_gang *gang)
{
	u64 leeway = LEEWAY_TURNS * xs_gang_turn_ns(gang);
	struct xs_group *group;
	struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		if (!rank->exclusive || !rank->pending ||
		    xs_rank_occupies(rank))
			continue;
		for_each_tenant(group, rank) {
			if (settle(group) > leeway)
				return true;
		}
	}
	return false;
}

/* The rank of another gang that keeps a ready rank from its device, or NULL. */
static const struct xs_rank *kept_out_by(const struct xs_rank *rank)
{
	const struct xs_claim *claim = &rank->process->rq->claim;
	const struct xs_gang *gang = rank->gang;

	if (!rank->ready || !gang->ready || gang->phase != XS_GANG_OUT)
		return NULL;
	if (claim->round == gang->sched->gang_round &&
	    claim->rank->gang != gang)
		return claim->rank;
	return xs_rank_blocker(rank);
}

/* To be called before any gang moves. */
void xs_rank_settle_credit(struct xs_rank *rank)
{
	struct xs_group *group;

	for_each_tenant(group, rank) {
		settle(group);
		group->node.credit_max = 0;
	}
}

/* To be called when all gangs have been decided. */
void xs_rank_allow_credit(struct xs_rank *rank)
{
	const struct xs_rank *rival = kept_out_by(rank);
	struct xs_group *group;

	for_each_tenant(group, rank) {
		if (!rival || is_within(rival, group) || group->node.queued)
			return;
		group->node.credit_max =
			xs_knob_ns(group->rq, XS_KNOB_STALL_MS) * CREDIT_STALLS;
	}
}
