// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The order of gangs: by priority, and then in turns.
 *
 * Two gangs are rivals if they have the same priority and share a device. A
 * gang's debt is the device time that it has had beyond its rivals, divided by
 * its share. When its turn ends it goes behind all rivals but those that owe
 * more. When a turn begins, the gang's debt is taken off all its rivals' too.
 * So rivals have equal time, despite gaps in their work and overrun turns.
 */
#include "private.h"

/*
 * A new turn, or a gap in its work, makes others stop. The gang is charged a
 * time slice divided by this.
 */
#define SWITCHES_PER_SLICE 8
/* In turns: a larger lead over a rival comes only from long commands. */
#define LEAD_TURNS 2

/* Puts the gang last among those of its priority. */
void xs_gang_go_last(struct xs_gang *gang)
{
	struct xs_list *gangs = &gang->sched->gangs;
	struct xs_list *next = gangs;

	xs_list_del(&gang->link);
	while (next->prev != gangs &&
	       xs_gang_at(next->prev)->priority < gang->priority)
		next = next->prev;
	xs_list_add_tail(&gang->link, next);
}

/* Whether undrained ranks may be spinning for one with no grant to go on. */
static bool has_held_rank(const struct xs_gang *gang)
{
	const struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		if (rank->goes_on && rank->pending && !rank->launched)
			return true;
	}
	return false;
}

/*
 * Brings the gang's debt up to date. It pays for the busiest device that it
 * shares, or for the time in which it has kept rivals out without running.
 */
void xs_gang_charge(struct xs_gang *gang)
{
	u64 now = gang->sched->clock.now, until = min(gang->keeps_until, now);
	u64 kept = until - min(gang->charged_at, until), used = kept;
	bool held = has_held_rank(gang);
	struct xs_rank *rank;
	u32 share = 100;

	if (gang->phase == XS_GANG_GATHER || gang->phase == XS_GANG_LURK)
		used = now - gang->charged_at;
	xs_list_for_each(rank, &gang->ranks, link) {
		struct xs_group *process = rank->process;
		u64 usage = xs_usage_ns(process->rq, &process->node.usage);

		if (process->rq->claim.nr_ranks > 1 &&
		    !(held && rank->undrained)) {
			used = max(used, usage - rank->charged_ns);
			xs_rank_charge_tenants(rank, kept);
		}
		rank->charged_ns = usage;
		share = min(share, process->share);
	}
	gang->charged_at = now;
	gang->debt_ns += div_u64(used, max(share, 1U)) * 100;
	gang->debt_ns = min_t(s64, gang->debt_ns, xs_gang_doubt_ns(gang));
}

/* Prepares for charge_if_rival(). */
static void mark_devices(const struct xs_gang *gang)
{
	const struct xs_rank *rank;

	gang->sched->seq++;
	xs_list_for_each(rank, &gang->ranks, link)
		rank->process->rq->claim.mark = gang->sched->seq;
}

/* Whether @other is a rival of the gang whose devices were marked last. */
static bool charge_if_rival(struct xs_gang *other, const struct xs_gang *gang)
{
	const struct xs_rank *rank;

	if (other == gang || other->priority != gang->priority)
		return false;
	xs_list_for_each(rank, &other->ranks, link) {
		if (rank->process->rq->claim.mark == gang->sched->seq) {
			xs_gang_charge(other);
			return true;
		}
	}
	return false;
}

static u64 switch_ns(const struct xs_gang *gang)
{
	return xs_gang_slice_ns(gang) / SWITCHES_PER_SLICE;
}

/*
 * Takes what a rival has had off the gang's debt. Only an obstructed gang saves
 * that up, since one long command can cost it many turns.
 */
static void relieve(struct xs_gang *gang, s64 ns)
{
	s64 least = min_t(s64, gang->debt_ns, 0);

	if (gang->obstructed)
		least = -xs_gang_doubt_ns(gang);
	if (ns > 0)
		gang->debt_ns = max(gang->debt_ns - ns, least);
}

/* For a gang that is admitted, and whose last turn has ended. */
void xs_gang_begin_turn(struct xs_gang *gang)
{
	struct xs_gang *other;

	xs_gang_charge(gang);
	mark_devices(gang);
	xs_list_for_each(other, &gang->sched->gangs, link) {
		if (charge_if_rival(other, gang))
			relieve(other, gang->debt_ns);
	}
	gang->debt_ns = min_t(s64, gang->debt_ns, 0) + switch_ns(gang);
	gang->has_run = false;
	xs_gang_arm(gang, &gang->turn, xs_gang_turn_ns(gang));
}

/* Puts the gang behind all its rivals but those that wait and owe more. */
void xs_gang_yield(struct xs_gang *gang)
{
	struct xs_list *at, *next, *end;

	xs_gang_charge(gang);
	xs_gang_go_last(gang);
	end = gang->link.next;
	mark_devices(gang);
	for (at = gang->sched->gangs.next; at != &gang->link; at = next) {
		struct xs_gang *other = xs_gang_at(at);

		next = at->next;
		if (charge_if_rival(other, gang) &&
		    other->debt_ns > gang->debt_ns &&
		    other->phase == XS_GANG_OUT && !xs_gang_has_credit(other))
			xs_list_move_tail(at, end);
	}
}

void xs_gang_turn_expired(struct xs_timer *timer)
{
	struct xs_gang *gang = container_of(timer, struct xs_gang, turn);

	if (!gang->has_run || !xs_gang_has_credit(gang)) {
		xs_gang_send_tenant_last(gang);
		xs_gang_yield(gang);
	}
	xs_gang_timer_expired(gang);
}

/*
 * To be called when the gang has ceased to be ready. A rival that is far ahead
 * would start another long command in the gap, so it stays out for a turn, at
 * this gang's expense.
 */
void xs_gang_begin_gap(struct xs_gang *gang)
{
	s64 turn = xs_gang_turn_ns(gang);
	struct xs_gang *other;

	xs_gang_charge(gang);
	gang->debt_ns += switch_ns(gang);
	mark_devices(gang);
	xs_list_for_each(other, &gang->sched->gangs, link) {
		if (!other->ready || !charge_if_rival(other, gang) ||
		    other->debt_ns <= gang->debt_ns + LEAD_TURNS * turn ||
		    xs_gang_has_credit(other))
			continue;
		gang->keeps_until = gang->sched->clock.now + turn;
		other->out_until = gang->keeps_until;
	}
}

/*
 * To be called before a rank goes. A job that is started anew for each task
 * never begins a second turn, so the gang settles with its waiting rivals now.
 * What it still owes then goes to the next gang of the rank's user and cgroup.
 */
void xs_rank_bequeath(struct xs_rank *rank)
{
	struct xs_share_debt *estate = xs_group_estate(rank->process);
	struct xs_gang *gang = rank->gang, *other;
	s64 common;

	xs_gang_charge(gang);
	common = gang->debt_ns;
	mark_devices(gang);
	xs_list_for_each(other, &gang->sched->gangs, link) {
		if (other->ready && charge_if_rival(other, gang))
			common = min(common, other->debt_ns);
	}
	xs_list_for_each(other, &gang->sched->gangs, link) {
		if (!charge_if_rival(other, gang))
			continue;
		relieve(other, common);
		if (other->out_until == gang->keeps_until)
			other->out_until = 0;
	}
	if (gang->debt_ns <= 0)
		return;
	gang->debt_ns -= max_t(s64, common, 0);
	estate->gang_until =
		max(estate->gang_until, gang->sched->clock.now + gang->debt_ns);
}

void xs_rank_inherit(struct xs_rank *rank)
{
	u64 until = xs_group_estate(rank->process)->gang_until;
	struct xs_gang *gang = rank->gang;

	gang->debt_ns = max_t(s64, gang->debt_ns,
			      until - min(until, gang->sched->clock.now));
}
