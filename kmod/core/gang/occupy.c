// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Which gang is on which device, and which is next.
 *
 * Gang A may come to wait for gang B if B occupies a device on which A has a
 * rank. Only a gang that starts on a device can make others wait for it anew,
 * and it starts only while it could wait for nobody. So waits form no cycle.
 * Nor do they if it starts where only gangs that occupy nothing have a rank,
 * since nobody waits for those.
 */
#include "private.h"

/* With the shortest patience, the last clearing takes over a minute. */
#define CLEARINGS_MAX 16U

/* One step may be a rank's lead over its peers. After two, it works alone. */
#define SOLOS_MIN 2

/* Counts the gang in or out of &xs_claim.nr_engaged on all its devices. */
static void set_engaged(struct xs_gang *gang, bool engaged)
{
	struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link)
		rank->process->rq->claim.nr_engaged += engaged ? 1 : -1;
}

void xs_rank_set_occupies(struct xs_rank *rank, bool occupies)
{
	struct xs_gang *gang = rank->gang;

	if (occupies == xs_rank_occupies(rank))
		return;
	xs_list_del(&rank->occupant_link);
	if (occupies)
		xs_list_add_tail(&rank->occupant_link,
				 &rank->process->rq->claim.occupants);
	gang->nr_occupants += occupies ? 1 : -1;
	if (gang->nr_occupants == occupies)
		set_engaged(gang, occupies);
	gang->sched->gangs_changed = true;
}

/*
 * A chief that evaluates alone need not wait for its peers' devices. It would
 * be as safe for any rank, but most would block theirs with a collective.
 */
bool xs_rank_may_start_alone(const struct xs_rank *rank)
{
	return rank->nr_solos >= SOLOS_MIN &&
	       !rank->process->rq->claim.nr_engaged;
}

static bool is_long_tangled(const struct xs_gang *gang)
{
	return gang->tangled_at && gang->sched->clock.now - gang->tangled_at >=
					   xs_gang_doubt_ns(gang);
}

/*
 * Gangs that seem to wait for each other are left to it in the end, as with no
 * scheduler. And under fair, one that never stops may be lying in order to shut
 * other tenants out.
 */
static bool is_evicted(const struct xs_rank *occupant, const struct xs_rank *by)
{
	const struct xs_gang *gang = occupant->gang;
	const struct xs_rq *rq = by->process->rq;

	if (gang->stop.state == XS_STOP_NONE)
		return false;
	if (is_long_tangled(gang) || is_long_tangled(by->gang))
		return true;
	return rq->policy->by_cgroup &&
	       occupant->process->up != by->process->up &&
	       xs_now(rq) - gang->stop.began >= xs_eviction_ns(rq);
}

/* The rank of another gang that occupies a rank's device, or NULL. */
static const struct xs_rank *blocker_of(const struct xs_rank *rank)
{
	const struct xs_claim *claim = &rank->process->rq->claim;
	const struct xs_rank *other;

	if (!rank->exclusive)
		return NULL;
	xs_list_for_each(other, &claim->occupants, occupant_link) {
		if (other->gang != rank->gang && !is_evicted(other, rank))
			break;
	}
	return other;
}

bool xs_gang_is_barred(const struct xs_gang *gang)
{
	const struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		if (blocker_of(rank))
			return true;
	}
	return false;
}

/*
 * Whether another gang is on the rank's device. Two occupy one only after an
 * eviction, which settles the matter unless the rank's work stands still.
 */
static bool is_taken(const struct xs_rank *rank)
{
	const struct xs_list *occupants = &rank->process->rq->claim.occupants;
	const struct xs_rank *other;
	const struct xs_queue *q;

	if (!xs_rank_occupies(rank))
		return rank->exclusive && !xs_list_empty(occupants);
	xs_list_for_each(other, occupants, occupant_link) {
		if (other->gang != rank->gang)
			break;
	}
	if (!other)
		return false;
	xs_list_for_each(q, &rank->process->queues, process_link) {
		if (q->stalled)
			return true;
	}
	return false;
}

/*
 * Waits can form a cycle after all if a gang gains a device while it occupies
 * another. Or it has work on a device that it does not occupy, from while it
 * was stopped or waited for the host, and another gang waits behind that.
 */
void xs_gang_review_bars(struct xs_gang *gang)
{
	bool barred = xs_gang_is_barred(gang), present = false, shared = false;
	const struct xs_rank *rank;

	gang->changed |= barred != gang->barred;
	gang->barred = barred;
	xs_list_for_each(rank, &gang->ranks, link) {
		bool taken = is_taken(rank);

		if (taken && rank->launched && !gang->tangled_at)
			gang->tangled_at = gang->sched->clock.now;
		present |= xs_rank_occupies(rank) || rank->launched;
		shared |= taken;
	}
	if (!present || !shared)
		gang->tangled_at = 0;
}

/* Whether a rank has work to launch: to run, or only for its gang to stop. */
static bool has_work(const struct xs_rank *rank, bool to_stop)
{
	if (to_stop)
		return rank->goes_on && rank->pending;
	return rank->ready || (rank->nr_behind && rank->pending);
}

/* Whether that takes a device which the gang does not occupy yet. */
static bool is_expanding(const struct xs_gang *gang, bool to_stop)
{
	const struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		if (has_work(rank, to_stop) && rank->exclusive &&
		    !xs_rank_occupies(rank) && !xs_rank_may_start_alone(rank))
			return true;
	}
	return !to_stop && gang->tangled_at;
}

static bool needs_device(const struct xs_rank *rank, bool to_stop, bool expands)
{
	return has_work(rank, to_stop) || (expands && rank->exclusive) ||
	       (!to_stop && xs_rank_occupies(rank));
}

/* Whether an earlier gang has claimed the rank's device in this round. */
static bool is_claimed(const struct xs_rank *rank)
{
	const struct xs_claim *claim = &rank->process->rq->claim;

	return claim->round == rank->gang->sched->gang_round &&
	       claim->rank->gang != rank->gang;
}

/* Whether an earlier gang cannot start before this one is off its devices. */
static bool is_awaited(const struct xs_gang *gang)
{
	const struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		if (rank->undrained && xs_rank_occupies(rank) &&
		    is_claimed(rank) && rank->process->rq->claim.obstructed)
			return true;
	}
	return false;
}

static bool is_being_left(const struct xs_rank *rank)
{
	const struct xs_rank *blocker = blocker_of(rank);

	return blocker && blocker->gang->phase != XS_GANG_RUN;
}

/*
 * An obstructed gang clears all its devices for as long as the gangs there
 * should need to stop. After that it waits only for those that are still
 * stopping, and lets others use the rest. Then it clears them again, for twice
 * as long.
 */
static bool has_given_way(const struct xs_gang *gang)
{
	const struct xs_rank *rank;

	if (!gang->obstructed || gang->clearing.armed)
		return false;
	xs_list_for_each(rank, &gang->ranks, link) {
		if (is_being_left(rank))
			return true;
	}
	return false;
}

static bool is_slow_to_leave(const struct xs_rank *rank)
{
	const struct xs_rank *blocker = blocker_of(rank);

	return blocker && xs_stop_is_overdue(blocker->gang);
}

/*
 * Until a gang is off its devices, it may be in anybody's way. So while it may
 * borrow grants, even earlier gangs make room for it. If one of them is slow to
 * leave, the other devices are not kept empty meanwhile.
 */
void xs_gang_reserve(struct xs_gang *gang)
{
	const struct xs_rank *rank;
	bool slow = false;

	if (!is_expanding(gang, true) || !xs_stop_may_borrow(gang))
		return;
	xs_list_for_each(rank, &gang->ranks, link)
		slow |= is_slow_to_leave(rank);
	xs_list_for_each(rank, &gang->ranks, link) {
		struct xs_claim *claim = &rank->process->rq->claim;

		if (!rank->exclusive || slow != is_slow_to_leave(rank))
			continue;
		claim->reserved = gang->sched->gang_round;
		claim->reserver = rank;
	}
}

static bool is_reserved(const struct xs_rank *rank)
{
	const struct xs_claim *claim = &rank->process->rq->claim;

	return claim->reserved == rank->gang->sched->gang_round &&
	       claim->reserver->gang != rank->gang;
}

/* Another gang's rank that has, or is to have, a rank's device; or NULL. */
const struct xs_rank *xs_rank_kept_out_by(const struct xs_rank *rank)
{
	const struct xs_claim *claim = &rank->process->rq->claim;

	if (is_claimed(rank))
		return claim->rank;
	return is_reserved(rank) ? claim->reserver : blocker_of(rank);
}

/**
 * xs_gang_claim() - claim a gang's devices against the gangs after it
 * @gang: the gang
 * @to_stop: only what it needs in order to stop, rather than to run
 * @only: the one domain that it waits to be chosen in, or NULL
 *
 * Return: whether it may use them.
 */
enum xs_verdict xs_gang_claim(struct xs_gang *gang, bool to_stop,
			      const struct xs_domain *only)
{
	bool expands = is_expanding(gang, to_stop);
	bool obstructed = expands && gang->barred && !only;
	bool given_way = obstructed && has_given_way(gang);
	bool awaited = to_stop && is_awaited(gang);
	/* Or a tenant could make new gangs to displace one with credit. */
	bool gives_room = !to_stop &&
			  (gang->barred || !xs_gang_has_credit(gang));
	struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		if (!needs_device(rank, to_stop, expands))
			continue;
		if (is_claimed(rank) &&
		    !(awaited && rank->process->rq->claim.obstructed))
			return XS_CLAIM_REFUSED;
		obstructed |= gives_room && is_reserved(rank);
	}
	xs_list_for_each(rank, &gang->ranks, link) {
		struct xs_rq *rq = rank->process->rq;

		if (!needs_device(rank, to_stop, expands) || is_claimed(rank) ||
		    (only && rq->domain != only) ||
		    (given_way && !is_being_left(rank)))
			continue;
		rq->claim.round = gang->sched->gang_round;
		rq->claim.rank = rank;
		rq->claim.obstructed = obstructed;
	}
	return obstructed ? XS_CLAIM_OBSTRUCTED : XS_CLAIM_FREE;
}

static void begin_clearing(struct xs_gang *gang)
{
	const struct xs_rank *rank, *blocker;
	u64 ns = xs_stop_patience_ns(gang);

	xs_list_for_each(rank, &gang->ranks, link) {
		blocker = blocker_of(rank);
		if (blocker)
			ns = max(ns, xs_stop_patience_ns(blocker->gang));
	}
	xs_gang_arm(gang, &gang->clearing, ns << gang->nr_clearings);
}

/* To be called once a round, when the gang has made its claims. */
void xs_gang_set_obstructed(struct xs_gang *gang, bool obstructed)
{
	if (!obstructed) {
		xs_timer_cancel(&gang->sched->clock, &gang->clearing);
		gang->nr_clearings = 0;
	} else if (!gang->clearing.armed && !has_given_way(gang)) {
		if (gang->obstructed && gang->nr_clearings < CLEARINGS_MAX)
			gang->nr_clearings++;
		begin_clearing(gang);
	}
	gang->obstructed = obstructed;
}

void xs_gang_clearing_expired(struct xs_timer *timer)
{
	xs_gang_timer_expired(container_of(timer, struct xs_gang, clearing));
}
