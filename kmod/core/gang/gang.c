// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Which gangs run. Every change to a gang's queue has it surveyed again, at a
 * cost in proportion to its size.
 */
#include "kmod/core/internal.h"

#define GATHER_SLICES 2

#define gang_of_link(at) container_of(at, struct xs_gang, link)

void xs_gang_touch(struct xs_gang *gang)
{
	gang->changed = true;
	gang->sched->gangs_changed = true;
}

/* Whether a queue of a gang may be in its device's tree. */
bool xs_gang_lets_compete(const struct xs_gang *gang, const struct xs_queue *q)
{
	if (gang->phase == XS_GANG_LURK)
		return q->rq->domain == gang->lurks_on;
	return gang->phase != XS_GANG_OUT;
}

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

static u64 slices(const struct xs_gang *gang, u32 count)
{
	const struct xs_rank *rank;

	rank = xs_list_first(&gang->ranks, struct xs_rank, link);
	return xs_knob_ns(rank->process->rq, XS_KNOB_TIMESLICE_US) * count;
}

/* A gang has a whole turn to get its devices in, and then its share of one. */
static void begin_turn(struct xs_gang *gang, bool runs)
{
	struct xs_clock *clock = &gang->sched->clock;
	const struct xs_rank *rank;
	u64 turn = slices(gang, XS_GANG_TURN_SLICES);

	rank = xs_list_first(&gang->ranks, struct xs_rank, link);
	if (runs)
		turn = div_u64(turn * rank->process->share, 100);
	gang->has_run = runs;
	xs_timer_arm(clock, &gang->slice,
		     clock->now + max(turn, slices(gang, 1)));
}

/* A turn that began afresh after each interruption might never end. */
static void follow_turn(struct xs_gang *gang, enum xs_gang_phase to)
{
	struct xs_clock *clock = &gang->sched->clock;

	if (to == XS_GANG_OUT) {
		u64 end = max(gang->slice.expires, clock->now + 1);

		gang->turn_left = gang->in_line ? end - clock->now : 0;
		xs_timer_cancel(clock, &gang->slice);
	} else if (gang->phase == XS_GANG_OUT && gang->turn_left) {
		xs_timer_arm(clock, &gang->slice, clock->now + gang->turn_left);
	} else if (gang->phase == XS_GANG_OUT ||
		   (to == XS_GANG_RUN && !gang->has_run)) {
		begin_turn(gang, to == XS_GANG_RUN);
	}
}

void xs_gang_slice_expired(struct xs_timer *timer)
{
	struct xs_gang *gang = container_of(timer, struct xs_gang, slice);

	gang->sched->reason = XSCHED_REASON_GANG;
	xs_gang_go_last(gang);
	begin_turn(gang, false);
	xs_gang_touch(gang);
}

void xs_gang_gather_expired(struct xs_timer *timer)
{
	struct xs_gang *gang = container_of(timer, struct xs_gang, gather);

	gang->sched->reason = XSCHED_REASON_GANG;
	gang->impatient = true;
	xs_gang_touch(gang);
}

void xs_gang_set_phase(struct xs_gang *gang, enum xs_gang_phase phase)
{
	struct xs_clock *clock = &gang->sched->clock;
	struct xs_rank *rank;
	struct xs_queue *q;

	if (phase == gang->phase)
		return;

	follow_turn(gang, phase);
	xs_timer_cancel(clock, &gang->gather);
	if (phase == XS_GANG_GATHER)
		xs_timer_arm(clock, &gang->gather,
			     clock->now + slices(gang, GATHER_SLICES));

	gang->phase = phase;
	if (phase != XS_GANG_LURK)
		gang->lurks_on = NULL;
	gang->impatient = false;
	gang->occupies |= phase == XS_GANG_RUN;
	xs_gang_touch(gang);
	xs_gang_for_each_queue(gang, rank, q) {
		if (q->node.queued || xs_queue_wants(q))
			xs_queue_requeue(q);
	}
}

static void survey(struct xs_gang *gang)
{
	s32 priority = XS_LEVEL_MIN;
	bool ready = false, capped = false, in_line;
	struct xs_rank *rank;
	struct xs_queue *q;

	xs_list_for_each(rank, &gang->ranks, link) {
		rank->ready = false;
		rank->reluctant = false;
	}
	xs_gang_for_each_queue(gang, rank, q) {
		rank->ready |= xs_queue_wants(q);
		rank->reluctant |= xs_queue_is_active(q) && !xs_queue_wants(q);
		ready |= rank->ready;
		capped |= xs_queue_has_work(q) && xs_cap_throttles(q);
		priority = max(priority, q->effective);
		/* One that opens a channel late is behind at once. */
		gang->occupies |= rank->nr_behind > 0;
	}

	/* Or one gang would begin every turn after a shared cap's pause. */
	in_line = ready || capped;
	gang->ready = ready && !capped;
	if (priority != gang->priority || in_line != gang->in_line) {
		gang->priority = priority;
		gang->in_line = in_line;
		xs_gang_go_last(gang);
	}
}

/* Whether nothing of a gang is on its devices, or owed to a peer. */
static bool has_left(const struct xs_gang *gang)
{
	const struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		if (rank->nr_behind || rank->process->node.usage.holders)
			return false;
	}
	return gang->phase != XS_GANG_RUN;
}

/* A ready rank whose device has chosen none of the gang's queues, or NULL. */
static const struct xs_rank *find_unchosen(struct xs_gang *gang)
{
	u64 mark = ++gang->sched->seq;
	struct xs_rank *rank;
	struct xs_queue *q;

	xs_gang_for_each_queue(gang, rank, q) {
		if (q->node.on)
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

static enum xs_gang_phase next_phase(struct xs_gang *gang)
{
	const struct xs_rank *unchosen;

	if (gang->phase == XS_GANG_OUT)
		return XS_GANG_GATHER;

	unchosen = find_unchosen(gang);
	if (!unchosen)
		return gang->phase == XS_GANG_LURK ? XS_GANG_GATHER :
						     XS_GANG_RUN;
	/* Where tenants take turns, ours is probably near. */
	if (gang->phase == XS_GANG_GATHER && !gang->impatient &&
	    unchosen->process->rq->policy->weighted)
		return XS_GANG_GATHER;

	gang->lurks_on = unchosen->process->rq->domain;
	return XS_GANG_LURK;
}

static void mark_occupied(struct xs_gang *gang, u64 round)
{
	struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		struct xs_claim *claim = &rank->process->rq->claim;

		if (gang->evicted && gang->phase != XS_GANG_RUN &&
		    xs_rq_is_fair(rank->process->rq))
			continue;
		/* A rank that joins can make it two. Then both must leave. */
		if (claim->occupied != round)
			claim->occupant = gang;
		else if (claim->occupant != gang)
			claim->occupant = NULL;
		claim->occupied = round;
	}
}

/*
 * Claims a gang's devices against later gangs, and tells if it may use them.
 * While it waits for one, later gangs can have the others.
 */
static bool admit(struct xs_gang *gang, u64 round)
{
	bool waits = gang->phase == XS_GANG_LURK && find_unchosen(gang);
	struct xs_rank *rank;
	bool vacant = true;

	xs_list_for_each(rank, &gang->ranks, link) {
		const struct xs_claim *claim = &rank->process->rq->claim;

		if (claim->claimed == round)
			return false;
		vacant &= claim->occupied != round || claim->occupant == gang;
	}
	xs_list_for_each(rank, &gang->ranks, link) {
		struct xs_rq *rq = rank->process->rq;

		if (!waits || rq->domain == gang->lurks_on)
			rq->claim.claimed = round;
	}
	return vacant || waits;
}

/* A survey may move its gang down the list, where it is met again. */
static void survey_changed(struct xs_sched *sched, u64 round)
{
	struct xs_list *at, *next;

	for (at = sched->gangs.next; at != &sched->gangs; at = next) {
		struct xs_gang *gang = gang_of_link(at);

		next = at->next;
		if (gang->changed && gang->surveyed != round) {
			gang->surveyed = round;
			survey(gang);
		}
	}
}

/* Moves one gang to its next phase, and tells whether any had to move. */
static bool move_one(struct xs_sched *sched)
{
	u64 round = ++sched->seq;
	struct xs_gang *gang;

	survey_changed(sched, round);
	if (!sched->audit.current_decision)
		xs_ledger_review(sched);
	sched->audit.current_decision = true;
	xs_list_for_each(gang, &sched->gangs, link) {
		if (gang->occupies)
			mark_occupied(gang, round);
	}

	sched->nr_gangs_waiting = 0;
	xs_list_for_each(gang, &sched->gangs, link) {
		enum xs_gang_phase phase = XS_GANG_OUT;

		if (gang->ready && admit(gang, round))
			phase = gang->changed || gang->phase == XS_GANG_OUT ?
					next_phase(gang) :
					gang->phase;
		sched->nr_gangs_waiting += gang->ready && phase != XS_GANG_RUN;
		if (phase != gang->phase) {
			xs_gang_set_phase(gang, phase);
			return true;
		}
	}
	return false;
}

static bool may_run(const struct xs_rank *rank, const struct xs_queue *q)
{
	if (rank->overdrawn && !q->node.on)
		return false;
	if (rank->nr_behind)
		return xs_queue_is_active(q);
	return rank->gang->phase == XS_GANG_RUN && xs_queue_wants(q);
}

/* Takes a step towards a decision. Changed queues must be seen to first. */
void xs_gangs_decide(struct xs_sched *sched)
{
	struct xs_gang *gang;
	struct xs_rank *rank;
	struct xs_queue *q;

	if (move_one(sched))
		return;

	sched->gangs_changed = false;
	xs_list_for_each(gang, &sched->gangs, link) {
		if (!gang->changed)
			continue;
		gang->changed = false;
		xs_gang_for_each_queue(gang, rank, q) {
			if (xs_queue_is_dormant(q))
				continue;
			if (may_run(rank, q))
				rank->borrowed = gang->phase != XS_GANG_RUN;
			xs_queue_follow(q, may_run(rank, q));
		}
		if (gang->occupies && has_left(gang)) {
			gang->occupies = false;
			sched->gangs_changed = true;
		}
	}
	sched->audit.current_decision = false;
	xs_ledger_note(sched);
}
