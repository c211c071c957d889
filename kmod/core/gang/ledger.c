// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What gangs cost their tenants under fair. Gangs stand above a device's tree:
 * they keep each other out of it, and ranks borrow grants that it never gave.
 * So each group of groups has a second virtual time, for keeping gangs out.
 */
#include "kmod/core/internal.h"

/* Weights are whole numbers, so virtual time needs a finer unit. */
#define TIME_SCALE 100
/* In turns: what a tenant may owe or be owed in the ordinary course. */
#define LEEWAY_TURNS 2
/* In stall_ms: a job that is evicted may deadlock, and ranks are often late. */
#define EVICTION_STALLS 10

/* The ranks on devices under fair, in the gangs' order, starting from NULL. */
static struct xs_rank *next_rank(struct xs_sched *sched, struct xs_rank *rank)
{
	struct xs_gang *gang = rank ? rank->gang : NULL;
	struct xs_list *at = rank ? rank->link.next : NULL;

	for (;;) {
		if (!gang || at == &gang->ranks) {
			at = gang ? gang->link.next : sched->gangs.next;
			if (at == &sched->gangs)
				return NULL;
			gang = container_of(at, struct xs_gang, link);
			at = gang->ranks.next;
			continue;
		}
		rank = container_of(at, struct xs_rank, link);
		if (xs_rq_is_fair(rank->process->rq))
			return rank;
		at = at->next;
	}
}

static u64 slice_ns(const struct xs_rq *rq)
{
	return xs_knob_ns(rq, XS_KNOB_TIMESLICE_US);
}

static u64 leeway_ns(const struct xs_rq *rq)
{
	return slice_ns(rq) * XS_GANG_TURN_SLICES * LEEWAY_TURNS;
}

static u64 patience_ns(const struct xs_rq *rq)
{
	return leeway_ns(rq) +
	       xs_knob_ns(rq, XS_KNOB_STALL_MS) * EVICTION_STALLS;
}

static struct xs_ledger_clock *clock_of(struct xs_group *group)
{
	return group->up ? &group->up->ledger.members : &group->rq->claim.top;
}

/* For how much longer than its share it has kept gangs out. */
u64 xs_ledger_lead_ns(struct xs_group *group)
{
	s64 lead = group->ledger.time - clock_of(group)->now;

	if (lead <= 0 || !group->ledger.round)
		return 0;
	return div_u64(lead, TIME_SCALE) * group->node.weight;
}

/* Enters the time since the last note. Nobody keeps a lag behind the clock. */
static void settle(struct xs_group *group, u64 round)
{
	struct xs_ledger *ledger = &group->ledger;
	const struct xs_rq *rq = group->rq;
	u64 lead = xs_ledger_lead_ns(group);
	u64 ns = xs_now(rq) - rq->sched->audit.at;

	/* No gang of it was there to be noted. */
	if (ledger->round != rq->sched->audit.round)
		ledger->stance = XS_STANCE_AWAY;
	if (ledger->stance == XS_STANCE_AWAY)
		ns = 0;
	/* Whoever waits for it may be waiting for another device too. */
	else if (ledger->stance == XS_STANCE_IN_TURN)
		ns = lead < leeway_ns(rq) ? min(ns, leeway_ns(rq) - lead) : 0;

	if (!lead)
		ledger->time = clock_of(group)->now;
	ledger->time += div_u64(ns * TIME_SCALE, group->node.weight);
	ledger->round = round;
}

/* The clock is the lowest time among the siblings that have a gang ready. */
static void set_clock(struct xs_group *group, u64 round)
{
	struct xs_ledger_clock *clock = clock_of(group);

	if (clock->round != round || (s64)(group->ledger.time - clock->now) < 0)
		clock->now = group->ledger.time;
	clock->round = round;
}

/* Tells whether any gang is on a device under fair. */
static bool settle_all(struct xs_sched *sched, u64 round)
{
	struct xs_rank *rank = NULL;
	struct xs_group *group;
	bool any = false;

	while ((rank = next_rank(sched, rank))) {
		any = true;
		for (group = rank->process->up; group; group = group->up) {
			if (group->ledger.round != round)
				settle(group, round);
		}
	}
	if (!any)
		return false;

	/* Gangs are in order of priority, and only the highest has a share. */
	while ((rank = next_rank(sched, rank))) {
		struct xs_claim *claim = &rank->process->rq->claim;

		if (!rank->gang->ready)
			continue;
		if (claim->top.round != round)
			claim->priority = rank->gang->priority;
		if (rank->gang->priority != claim->priority)
			continue;
		for (group = rank->process->up; group; group = group->up)
			set_clock(group, round);
	}
	return true;
}

static bool is_overdrawn(struct xs_rank *rank)
{
	struct xs_rq *rq = rank->process->rq;
	struct xs_group *group;
	bool overdrawn = false;

	xs_turn_catch_up(rq);
	for (group = rank->process->up; group; group = group->up) {
		/* It has had no queue in the tree yet, or it is its turn. */
		if (!group->node.parent || group->node.on)
			continue;
		xs_usage_ns(rq, &group->node.usage);
		overdrawn |= xs_node_debt_ns(&group->node) > leeway_ns(rq);
	}
	return overdrawn && xs_rq_leader(rq);
}

/* Tells whether the gang should let those that owe nothing go first. */
static bool judge(struct xs_gang *gang)
{
	struct xs_group *group;
	bool indebted = false;
	struct xs_rank *rank;

	/* To let it back would stop every other gang half-way once more. */
	gang->evicted &= gang->occupies && gang->phase != XS_GANG_RUN;
	xs_list_for_each(rank, &gang->ranks, link) {
		const struct xs_rq *rq = rank->process->rq;
		bool overdrawn = xs_rq_is_fair(rq) && is_overdrawn(rank);

		gang->changed |= rank->overdrawn != overdrawn;
		rank->overdrawn = overdrawn;
		if (!xs_rq_is_fair(rq))
			continue;
		for (group = rank->process->up; group; group = group->up) {
			u64 lead = xs_ledger_lead_ns(group);

			indebted |= lead > slice_ns(rq);
			gang->evicted |= lead > patience_ns(rq);
		}
	}
	/* A turn that has begun goes on. */
	return indebted && gang->phase == XS_GANG_OUT;
}

/**
 * xs_ledger_review() - bring the accounts up to date, and act on them
 * @sched: the scheduler, whose gangs have been surveyed and are about to move
 */
void xs_ledger_review(struct xs_sched *sched)
{
	struct xs_list last = XS_LIST_INIT(last), *at = sched->gangs.next;
	u64 round = ++sched->seq;
	bool any = settle_all(sched, round);
	s32 priority = 0;

	/* After a change of policy, earlier verdicts have to be undone. */
	if (!any && !sched->audit.round)
		return;
	sched->audit.round = any ? round : 0;
	sched->audit.at = sched->clock.now;

	for (;;) {
		struct xs_gang *gang =
			xs_list_item(&sched->gangs, at, struct xs_gang, link);

		while ((!gang || gang->priority != priority) &&
		       !xs_list_empty(&last))
			xs_list_move_tail(last.next, at);
		if (!gang)
			return;
		priority = gang->priority;
		at = at->next;
		if (judge(gang))
			xs_list_move_tail(&gang->link, &last);
	}
}

static bool is_kept_out(const struct xs_gang *gang)
{
	return gang->ready && gang->phase == XS_GANG_OUT;
}

static enum xs_stance stance_of(const struct xs_gang *gang,
				const struct xs_rq *rq)
{
	if (!rq->claim.contested)
		return XS_STANCE_AWAY;
	if (gang->occupies && !gang->evicted && gang->phase != XS_GANG_RUN)
		return XS_STANCE_OUT_OF_TURN;
	if (gang->phase == XS_GANG_OUT ||
	    (gang->phase == XS_GANG_LURK && gang->lurks_on != rq->domain))
		return XS_STANCE_AWAY;
	return XS_STANCE_IN_TURN;
}

/* Whether it is about to use, or uses, time that it was made to miss. */
static bool is_making_up(const struct xs_group *group)
{
	return group->node.credit && group->node.queued &&
	       group->node.level >= group->rq->claim.priority;
}

static void note_stance(struct xs_rank *rank)
{
	struct xs_rq *rq = rank->process->rq;
	enum xs_stance stance = stance_of(rank->gang, rq);
	struct xs_group *group;

	rq->claim.barred |= stance != XS_STANCE_AWAY;
	for (group = rank->process->up; group; group = group->up) {
		if (stance != XS_STANCE_IN_TURN || !is_making_up(group))
			group->ledger.stance =
				max(group->ledger.stance, stance);
	}
}

/* A tenant makes up later for the turns that another's gang makes it miss. */
static void allow_credit(struct xs_rank *rank)
{
	const struct xs_rq *rq = rank->process->rq;
	struct xs_group *group;

	for (group = rank->process->up; group; group = group->up) {
		if (rq->claim.barred && !group->node.queued &&
		    group->ledger.stance == XS_STANCE_AWAY)
			group->node.credit_max = patience_ns(rq);
	}
}

void xs_ledger_expired(struct xs_timer *timer)
{
	struct xs_sched *sched =
		container_of(timer, struct xs_sched, audit.timer);

	sched->reason = XSCHED_REASON_GANG;
	sched->gangs_changed = true;
}

/**
 * xs_ledger_note() - remember who is in whose way, until the next review
 * @sched: the scheduler, whose gangs have been decided
 */
void xs_ledger_note(struct xs_sched *sched)
{
	u64 period = XS_NEVER;
	struct xs_rank *rank = NULL;
	struct xs_group *group;

	if (!sched->audit.round) {
		xs_timer_cancel(&sched->clock, &sched->audit.timer);
		return;
	}

	while ((rank = next_rank(sched, rank))) {
		rank->process->rq->claim.contested = false;
		rank->process->rq->claim.barred = false;
		for (group = rank->process->up; group; group = group->up) {
			group->ledger.stance = XS_STANCE_AWAY;
			group->node.credit_max = 0;
		}
	}
	while ((rank = next_rank(sched, rank)))
		rank->process->rq->claim.contested |= is_kept_out(rank->gang);
	while ((rank = next_rank(sched, rank)))
		note_stance(rank);
	while ((rank = next_rank(sched, rank))) {
		const struct xs_gang *gang = rank->gang;

		if (is_kept_out(gang) && rank->ready)
			allow_credit(rank);
		/* Any other gang that matters has a turn that will end. */
		if (gang->occupies && gang->phase == XS_GANG_OUT)
			period = min(period, slice_ns(rank->process->rq) *
						     XS_GANG_TURN_SLICES);
	}

	if (period == XS_NEVER)
		xs_timer_cancel(&sched->clock, &sched->audit.timer);
	else
		xs_timer_arm(&sched->clock, &sched->audit.timer,
			     sched->clock.now + period);
}
