// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Which gangs run. Every change to a gang's queue has it surveyed again, at a
 * cost in proportion to its size.
 */
#include "private.h"

#define GATHER_SLICES 2
/* In one decision. A gang that others push around needs fewer than half. */
#define MOVES_MAX 32

/* Has the gang decided again. */
void xs_gang_touch(struct xs_gang *gang)
{
	gang->changed = true;
	gang->sched->gangs_changed = true;
}

void xs_gangs_touch(struct xs_sched *sched)
{
	struct xs_gang *gang;

	xs_list_for_each(gang, &sched->gangs, link)
		xs_gang_touch(gang);
}

void xs_gang_timer_expired(struct xs_gang *gang)
{
	gang->sched->reason = XSCHED_REASON_GANG;
	xs_gang_touch(gang);
}

void xs_gang_gather_expired(struct xs_timer *timer)
{
	xs_gang_timer_expired(container_of(timer, struct xs_gang, gather));
}

/* Whether a queue of a gang may be in its device's tree. */
bool xs_gang_lets_compete(const struct xs_queue *q)
{
	const struct xs_gang *gang = xs_gang_of(q);

	if (gang->stop.entitled && q->process->rank->goes_on && !q->undrained)
		return true;
	if (gang->phase == XS_GANG_LURK)
		return q->rq->domain == gang->lurks_on;
	return gang->phase != XS_GANG_OUT;
}

struct xs_gang_terms xs_gang_terms(const struct xs_queue *q)
{
	const struct xs_gang *gang = xs_gang_of(q);

	return (struct xs_gang_terms){
		.stretch_ns = gang->stretch_ns,
		.restrained = gang->restrained,
		.stepwise = gang->stop.state == XS_STOP_RUN_ON,
		.borrowed = q->process->rank->borrowed,
		.may_append = xs_queue_may_append(q),
	};
}

static void arm_gather(struct xs_gang *gang)
{
	u32 slices = xs_gang_keeps_out_slow(gang) ? XS_SLOW_DRAIN_SLICES :
						    GATHER_SLICES;

	xs_gang_arm(gang, &gang->gather, slices * xs_gang_slice_ns(gang));
}

void xs_gang_set_phase(struct xs_gang *gang, enum xs_gang_phase phase)
{
	if (phase == gang->phase)
		return;

	xs_gang_charge(gang);
	if (gang->phase == XS_GANG_OUT)
		gang->keeps_until = 0;
	xs_timer_cancel(&gang->sched->clock, &gang->gather);
	if (phase == XS_GANG_GATHER)
		arm_gather(gang);
	if (phase == XS_GANG_RUN)
		xs_stop_end(gang);
	else if (gang->phase == XS_GANG_RUN)
		xs_stop_begin(gang);
	gang->stretch_ns = phase == XS_GANG_RUN ? xs_gang_stretch_ns(gang) : 0;
	gang->has_lurked = gang->phase == XS_GANG_LURK;
	gang->phase = phase;
	xs_gang_touch(gang);
}

static void survey_rank(struct xs_rank *rank)
{
	bool exclusive = false;
	struct xs_queue *q;

	rank->ready = false;
	rank->pending = false;
	rank->reluctant = false;
	rank->undrained = false;
	rank->launched = false;
	rank->outranked = false;
	xs_list_for_each(q, &rank->process->queues, process_link) {
		rank->ready |= xs_queue_wants(q);
		rank->pending |= xs_queue_is_active(q) && !q->undrained;
		rank->reluctant |= xs_queue_is_active(q) && !xs_queue_wants(q);
		rank->undrained |= q->undrained;
		rank->launched |= xs_queue_has_work(q) &&
				  READ_ONCE(q->progress->inflight);
		rank->outranked |= xs_rivals_outrank(q);
		exclusive |= !q->timesliced;
	}
	if (exclusive && !rank->exclusive && !rank->gang->tangled_at)
		rank->gang->tangled_at = xs_now(rank->process->rq);
	rank->exclusive = exclusive;
}

static bool has_idle_rank(const struct xs_gang *gang)
{
	const struct xs_rank *rank;
	const struct xs_queue *q;

	xs_list_for_each(rank, &gang->ranks, link) {
		xs_list_for_each(q, &rank->process->busy, busy_link) {
			if (xs_queue_has_work(q))
				break;
		}
		if (!q)
			return true;
	}
	return false;
}

static void survey(struct xs_gang *gang)
{
	bool was_ready = gang->ready;
	s32 priority = XS_LEVEL_MIN;
	struct xs_rank *rank;
	struct xs_queue *q;
	u32 nr_ready = 0;

	gang->has_idle_rank = has_idle_rank(gang);
	xs_stop_review(gang);
	gang->restrained = false;
	gang->capped = false;
	xs_list_for_each(rank, &gang->ranks, link) {
		survey_rank(rank);
		nr_ready += rank->ready;
		gang->restrained |= rank->process->rq->claim.nr_ranks > 1;
	}
	xs_gang_for_each_queue(gang, rank, q) {
		gang->capped |= xs_queue_has_work(q) && xs_cap_throttles(q);
		priority = max(priority, q->effective);
		gang->restrained = gang->restrained || xs_queue_has_rival(q);
	}
	xs_list_for_each(rank, &gang->ranks, link) {
		if (nr_ready > rank->ready)
			rank->nr_solos = 0;
		else
			rank->nr_solos += was_ready && !nr_ready;
	}

	gang->ready = nr_ready && !gang->capped;
	if (was_ready && !gang->ready)
		xs_gang_begin_gap(gang);
	if (priority != gang->priority) {
		gang->priority = priority;
		xs_gang_go_last(gang);
	}
}

/* A survey may move its gang down the list, where it is met again. */
static void survey_changed(struct xs_sched *sched)
{
	struct xs_list *at, *next;

	for (at = sched->gangs.next; at != &sched->gangs; at = next) {
		struct xs_gang *gang = xs_gang_at(at);

		next = at->next;
		if (gang->changed && gang->surveyed != sched->gang_round) {
			gang->surveyed = sched->gang_round;
			survey(gang);
		}
	}
}

/*
 * A gang that starts while the last turn drains is charged for waiting behind
 * that turn's work. So it waits for the drain, but on one device only: with
 * long commands on two, there might never be a moment when both are empty.
 */
static bool awaits_drain(const struct xs_gang *gang, struct xs_queue *q)
{
	if (gang->phase == XS_GANG_RUN || gang->stop.state != XS_STOP_NONE ||
	    (gang->phase == XS_GANG_GATHER && gang->has_lurked))
		return false;
	return xs_turn_defers_rank(q);
}

/* A ready rank whose device has chosen none of the gang's queues, or NULL. */
static const struct xs_rank *find_unchosen(struct xs_gang *gang)
{
	u64 mark = ++gang->sched->seq;
	struct xs_rank *rank;
	struct xs_queue *q;

	xs_gang_for_each_queue(gang, rank, q) {
		if (q->node.on && !awaits_drain(gang, q))
			q->rq->domain->gang_mark = mark;
	}
	xs_list_for_each(rank, &gang->ranks, link) {
		const struct xs_domain *domain = rank->process->rq->domain;

		if (rank->ready && domain->gang_mark != mark &&
		    (gang->phase != XS_GANG_LURK || domain == gang->lurks_on))
			break;
	}
	return rank;
}

/* For a gang that no other is in the way of. */
static enum xs_gang_phase next_phase(struct xs_gang *gang)
{
	const struct xs_rank *unchosen;

	if (gang->phase == XS_GANG_OUT)
		return XS_GANG_GATHER;
	if (!gang->changed)
		return gang->phase;

	unchosen = find_unchosen(gang);
	if (!unchosen)
		return gang->phase == XS_GANG_LURK ? XS_GANG_GATHER :
						     XS_GANG_RUN;
	/* Where tenants take turns, ours is probably near. */
	if (unchosen->process->rq->policy->weighted &&
	    (gang->gather.armed ||
	     (gang->phase == XS_GANG_RUN && xs_gang_keeps_out_slow(gang))))
		return XS_GANG_GATHER;

	gang->lurks_on = unchosen->process->rq->domain;
	return XS_GANG_LURK;
}

/* Brings the devices' trees in line with the gang, and tells if they moved. */
static bool requeue(struct xs_gang *gang)
{
	struct xs_rank *rank;
	struct xs_queue *q;
	bool moved = false;

	if (!gang->changed)
		return false;
	xs_gang_for_each_queue(gang, rank, q) {
		if (q->node.queued ==
		    (xs_queue_wants(q) && xs_gang_lets_compete(q)))
			continue;
		xs_queue_requeue(q);
		moved = true;
	}
	return moved;
}

/*
 * Under a machine-wide policy, a later gang can outrank an earlier one from
 * another device, and each would displace the other without end. So a gang that
 * moves too often sits the decision out.
 */
static bool sits_out(const struct xs_gang *gang)
{
	return gang->nr_moves >= MOVES_MAX;
}

/* Gives a gang what the earlier ones have left, and tells if it had to move. */
static bool admit(struct xs_gang *gang)
{
	enum xs_verdict run = XS_CLAIM_REFUSED, stop = XS_CLAIM_REFUSED;
	enum xs_gang_phase phase = XS_GANG_OUT;
	bool moved = requeue(gang), obstructed, entitled;

	if (gang->ready && !sits_out(gang) &&
	    gang->out_until <= gang->sched->clock.now) {
		bool lurks = gang->phase == XS_GANG_LURK && find_unchosen(gang);

		run = xs_gang_claim(gang, false, lurks ? gang->lurks_on : NULL);
	}
	if (run == XS_CLAIM_FREE)
		phase = next_phase(gang);
	if (phase != gang->phase) {
		xs_gang_set_phase(gang, phase);
		requeue(gang);
		gang->nr_moves++;
		return true;
	}

	if (gang->stop.state != XS_STOP_NONE && !sits_out(gang))
		stop = xs_gang_claim(gang, true, NULL);
	obstructed = run == XS_CLAIM_OBSTRUCTED || stop == XS_CLAIM_OBSTRUCTED;
	entitled = stop == XS_CLAIM_FREE;
	xs_gang_set_obstructed(gang, obstructed);
	if (gang->stop.entitled != entitled) {
		gang->stop.entitled = entitled;
		xs_gang_touch(gang);
		gang->nr_moves++;
		return true;
	}
	gang->sched->nr_gangs_waiting += gang->ready && phase != XS_GANG_RUN;
	return moved;
}

/*
 * Goes through the order once, and tells if any gang had to move. A decision
 * takes a few such rounds, however many gangs move in each.
 */
static bool admit_all(struct xs_sched *sched)
{
	struct xs_gang *gang;
	bool moved = false;

	sched->gang_round++;
	survey_changed(sched);
	xs_list_for_each(gang, &sched->gangs, link) {
		xs_gang_review_bars(gang);
		xs_gang_reserve(gang);
	}

	sched->nr_gangs_waiting = 0;
	xs_list_for_each(gang, &sched->gangs, link)
		moved |= admit(gang);
	return moved;
}

static bool may_run(struct xs_rank *rank, const struct xs_queue *q,
		    bool borrows)
{
	struct xs_gang *gang = rank->gang;
	bool own_right;

	if (gang->phase == XS_GANG_RUN) {
		own_right = xs_queue_wants(q);
		/* A suspended queue still launches what its peers wait for. */
		borrows = rank->nr_behind;
	} else if (rank->goes_on && !q->undrained) {
		own_right = gang->stop.entitled && q->node.on;
	} else {
		return false;
	}

	if (!own_right && !(borrows && xs_queue_is_active(q)))
		return false;
	rank->borrowed = !own_right;
	return true;
}

static void follow_rank(struct xs_rank *rank, bool barred, bool borrows)
{
	bool may_hold = !barred || !rank->exclusive || xs_rank_occupies(rank) ||
			xs_rank_may_start_alone(rank);
	bool granted = false, present = false;
	struct xs_queue *q;

	xs_list_for_each(q, &rank->process->queues, process_link) {
		enum xsched_state from = q->state;
		bool runs;

		if (xs_queue_stays_idle(q))
			continue;
		runs = may_hold && may_run(rank, q, borrows);
		xs_queue_follow(q, runs);
		granted |= runs;
		present |= xs_state_holds(q->state) || xs_queue_is_draining(q);
		/* Only the withdrawal tells whether work is in flight. */
		if (q->state != from && rank->gang->phase != XS_GANG_RUN)
			xs_gang_touch(rank->gang);
	}
	present &= xs_rank_occupies(rank);
	xs_rank_set_occupies(rank, rank->exclusive && (granted || present));
}

/* Makes the states of a gang's queues follow what has been decided. */
static void follow(struct xs_gang *gang)
{
	/* An earlier gang may have started since the bars were reviewed. */
	bool barred = xs_gang_is_barred(gang);
	bool borrows = xs_stop_may_borrow(gang);
	struct xs_rank *rank;

	gang->changed = false;
	xs_list_for_each(rank, &gang->ranks, link)
		follow_rank(rank, barred, borrows);
	xs_stop_plan(gang);
	if (gang->phase != XS_GANG_OUT && !gang->turn.armed)
		xs_gang_begin_turn(gang);
	gang->has_run |= gang->phase == XS_GANG_RUN;
}

static void begin_decision(struct xs_sched *sched)
{
	struct xs_gang *gang;
	struct xs_rank *rank;

	sched->gangs_deciding = true;
	xs_list_for_each(gang, &sched->gangs, link) {
		gang->nr_moves = 0;
		xs_list_for_each(rank, &gang->ranks, link) {
			xs_rank_settle_credit(rank);
			rank->process->rq->claim.next_free_from = XS_LEVEL_MIN;
		}
	}
}

static void end_decision(struct xs_sched *sched)
{
	struct xs_gang *gang;
	struct xs_rank *rank;

	sched->gangs_deciding = false;
	xs_gangs_restrain_equals(sched);
	xs_list_for_each(gang, &sched->gangs, link) {
		if (sits_out(gang))
			arm_gather(gang);
		else if (gang->out_until > sched->clock.now)
			xs_timer_arm(&sched->clock, &gang->gather,
				     gang->out_until);
		xs_list_for_each(rank, &gang->ranks, link)
			xs_rank_allow_credit(rank);
	}
}

/* Takes a step towards a decision. Changed queues must be seen to first. */
void xs_gangs_decide(struct xs_sched *sched)
{
	struct xs_gang *gang;

	if (!sched->gangs_deciding)
		begin_decision(sched);
	if (admit_all(sched))
		return;

	sched->gangs_changed = false;
	xs_list_for_each(gang, &sched->gangs, link) {
		if (gang->changed)
			follow(gang);
	}
	if (!sched->gangs_changed)
		end_decision(sched);
}
