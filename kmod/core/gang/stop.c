// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Getting a gang off its devices, without ever holding back for long a rank
 * that another may be waiting for. &enum xs_stop_state has the steps.
 *
 * The ranks that go on compete like any queue, at their gang's place in the
 * order. Where that gets them nowhere they borrow grants: for one turn, and
 * then for a small part of the time, so that never stopping is no escape.
 */
#include "private.h"

/* For a client to notice that its batch has finished, and to say so. */
#define PATIENCE_MIN_NS NSEC_PER_MSEC
/* A gang borrows for this part of the time. */
#define BORROW_RATIO 32

#define gang_of_timer(timer, name) \
	container_of(timer, struct xs_gang, stop.name)

/* Whether the work of one rank may well be waiting for another. */
static bool has_late_rank(const struct xs_gang *gang)
{
	const struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		if (rank->nr_behind)
			return true;
	}
	return gang->has_idle_rank;
}

/*
 * Whether a queue with no grant has work on the device. A stopped process
 * cannot say that its work has ended, so we go by its peers for a while.
 */
bool xs_queue_is_draining(const struct xs_queue *q)
{
	const struct xs_gang *gang = xs_gang_of(q);
	u64 heard_at = max(q->since, q->answered_at);

	if (q->state != XSCHED_STATE_STALLED)
		return q->state == XSCHED_STATE_DRAINING;
	if (!READ_ONCE(q->progress->inflight) || !q->watchdog.armed)
		return false;
	return q->alive || (xs_now(q->rq) - heard_at < xs_gang_doubt_ns(gang) &&
			    has_late_rank(gang));
}

/*
 * Work that stands still while a peer is idle may be waiting for that peer, and
 * the peer for the thread that we hold in this queue's next launch. So that may
 * go behind it, where it blocks nothing new. Its window bounds how far.
 */
bool xs_queue_may_append(const struct xs_queue *q)
{
	return xs_gang_of(q)->has_idle_rank && xs_state_holds(q->state) &&
	       q->priority != XSCHED_PRIORITY_NEVER &&
	       xs_watchdog_stands_still(q);
}

/* How long the gang should need to drain, if no rank waits for another. */
u64 xs_stop_patience_ns(const struct xs_gang *gang)
{
	return PATIENCE_MIN_NS + xs_gang_knob_ns(gang, XS_KNOB_PREEMPT_US) +
	       gang->stop.usual_ns + gang->stop.usual_ns / 2;
}

/* Whether the gang has been stopping for a whole turn. */
bool xs_stop_is_overdue(const struct xs_gang *gang)
{
	return gang->stop.state != XS_STOP_NONE &&
	       gang->sched->clock.now - gang->stop.began >=
		       xs_gang_turn_ns(gang);
}

bool xs_stop_may_borrow(const struct xs_gang *gang)
{
	return gang->stop.state != XS_STOP_NONE &&
	       (gang->stop.in_urgent_way ||
		gang->stop.borrow_at <= gang->sched->clock.now);
}

static void set_state(struct xs_gang *gang, enum xs_stop_state state)
{
	struct xs_rank *rank;
	struct xs_queue *q;

	gang->stop.state = state;
	xs_timer_cancel(&gang->sched->clock, &gang->stop.timeout);
	xs_list_for_each(rank, &gang->ranks, link)
		rank->goes_on = state == XS_STOP_RUN_ON;
	xs_gang_for_each_queue(gang, rank, q)
		q->undrained = state == XS_STOP_RUN_ON &&
			       xs_queue_is_draining(q);
}

void xs_stop_begin(struct xs_gang *gang)
{
	gang->stop.began = gang->sched->clock.now;
	gang->stop.patience_ns = xs_stop_patience_ns(gang);
	set_state(gang, XS_STOP_CATCH_UP);
}

void xs_stop_end(struct xs_gang *gang)
{
	set_state(gang, XS_STOP_NONE);
	gang->stop.entitled = false;
	gang->stop.in_urgent_way = false;
	xs_timer_cancel(&gang->sched->clock, &gang->stop.tick);
}

static bool is_in_flight(const struct xs_rank *rank)
{
	const struct xs_queue *q;

	xs_list_for_each(q, &rank->process->queues, process_link) {
		if (xs_queue_is_draining(q) ||
		    (q->state == XSCHED_STATE_GRANTED &&
		     READ_ONCE(q->progress->inflight)))
			return true;
	}
	return false;
}

/* A rank owes nothing to peers whose work has finished, whatever the counts. */
static void review_catch_up(struct xs_gang *gang)
{
	u32 in_flight = 0, going_on = 0;
	struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link)
		in_flight += is_in_flight(rank);
	xs_list_for_each(rank, &gang->ranks, link) {
		rank->goes_on = rank->nr_behind &&
				in_flight > is_in_flight(rank);
		going_on += rank->goes_on;
	}
	if (!going_on)
		gang->stop.state = XS_STOP_DRAIN;
}

/*
 * An undrained queue that finishes soon after its peers ran on was waiting for
 * them. One that takes long may just have long commands: give those more time.
 */
static void review_run_on(struct xs_gang *gang)
{
	u64 took = gang->sched->clock.now - gang->stop.since;
	struct xs_stop *stop = &gang->stop;
	bool undrained = false, finished = false;
	struct xs_rank *rank;
	struct xs_queue *q;

	xs_gang_for_each_queue(gang, rank, q) {
		undrained |= q->undrained;
		finished |= q->undrained && !xs_queue_is_draining(q);
	}
	if (undrained && !finished)
		return;
	stop->patience_ns +=
		clamp_t(u64, took, PATIENCE_MIN_NS / 4, 3 * stop->patience_ns);
	set_state(gang, XS_STOP_DRAIN);
}

static bool is_on_a_device(const struct xs_gang *gang)
{
	const struct xs_rank *rank;
	const struct xs_queue *q;

	xs_gang_for_each_queue(gang, rank, q) {
		if (xs_state_holds(q->state) || xs_queue_is_draining(q))
			return true;
	}
	return false;
}

static bool is_borrowing(const struct xs_rank *rank)
{
	return rank->borrowed && rank->process->node.usage.holders;
}

/* A cap is repaid in full, so a short loan from it costs nobody anything. */
static bool borrows_only_from_cap(const struct xs_rank *rank)
{
	const struct xs_rq *rq = rank->process->rq;
	const struct xs_gang *gang = rank->gang;

	return gang->capped && !rq->domain->nr_contenders &&
	       rq->nr_holders == rank->process->node.usage.holders &&
	       xs_now(rq) - gang->stop.began < xs_knob_ns(rq, XS_KNOB_STALL_MS);
}

/*
 * Until all ranks have launched, an undrained rank's command may be spinning
 * for a peer, whose grant it must not put off.
 */
static bool must_pay(const struct xs_rank *rank, bool all_launched)
{
	return is_borrowing(rank) && !borrows_only_from_cap(rank) &&
	       (rank->undrained ? all_launched :
				  !rank->gang->stop.in_urgent_way);
}

/* Charges for the time since the last review, in which no state has changed. */
static void charge_loans(struct xs_gang *gang)
{
	u64 now = gang->sched->clock.now, savings, price;
	struct xs_stop *stop = &gang->stop;
	const struct xs_rank *rank;
	bool all_launched = true;

	savings = BORROW_RATIO * xs_gang_turn_ns(gang);
	price = BORROW_RATIO * (now - stop->charged_at);
	stop->charged_at = now;
	if (stop->state == XS_STOP_NONE)
		return;
	xs_list_for_each(rank, &gang->ranks, link)
		all_launched &= rank->launched;
	xs_list_for_each(rank, &gang->ranks, link) {
		if (must_pay(rank, all_launched))
			break;
	}
	if (!rank)
		return;
	stop->borrow_at = max(stop->borrow_at, now - min(now, savings)) + price;
	stop->borrow_at = min(stop->borrow_at, now + xs_gang_doubt_ns(gang));
}

/*
 * A rank that had to borrow will be refused again. If the gang is idle, a peer
 * that returns first would start a collective, and make it borrow once more.
 */
static void wait_for_borrowers(struct xs_gang *gang)
{
	const struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		if (rank->borrowed && !gang->ready)
			gang->out_until =
				gang->sched->clock.now + xs_gang_slice_ns(gang);
	}
}

/* Takes the next step, if the states of the gang's queues call for one. */
void xs_stop_review(struct xs_gang *gang)
{
	struct xs_stop *stop = &gang->stop;

	charge_loans(gang);
	if (gang->phase == XS_GANG_RUN)
		return;
	if (stop->state == XS_STOP_NONE) {
		/* With work from before it joined, or from while it stalled. */
		if (!is_on_a_device(gang))
			return;
		xs_stop_begin(gang);
	}
	if (stop->state == XS_STOP_CATCH_UP)
		review_catch_up(gang);
	else if (stop->state == XS_STOP_RUN_ON)
		review_run_on(gang);
	if (is_on_a_device(gang))
		return;

	if (stop->timeout.armed)
		stop->usual_ns = max(gang->sched->clock.now - stop->since,
				     stop->usual_ns - stop->usual_ns / 8);
	xs_stop_end(gang);
	xs_gang_forget_counts(gang);
	wait_for_borrowers(gang);
}

/* Whether a rank waits, or has begun to drain since the gang ran on. */
static bool is_held_back(const struct xs_rank *rank)
{
	const struct xs_queue *q;

	xs_list_for_each(q, &rank->process->queues, process_link) {
		if (q->state == XSCHED_STATE_WAITING && !rank->goes_on)
			return true;
		if (q->state == XSCHED_STATE_DRAINING && !q->undrained &&
		    rank->gang->stop.state == XS_STOP_RUN_ON)
			return true;
	}
	return false;
}

/* Sets the timers. To be called when the gang's queues have followed it. */
void xs_stop_plan(struct xs_gang *gang)
{
	struct xs_stop *stop = &gang->stop;
	bool held = stop->state == XS_STOP_CATCH_UP, ticks = false;
	struct xs_rank *rank;

	if (stop->state == XS_STOP_NONE)
		return;
	xs_list_for_each(rank, &gang->ranks, link) {
		held |= is_held_back(rank);
		ticks |= rank->goes_on && rank->pending;
		ticks |= is_borrowing(rank);
	}
	if (held && !stop->timeout.armed) {
		if (stop->state != XS_STOP_RUN_ON)
			stop->since = gang->sched->clock.now;
		xs_gang_arm(gang, &stop->timeout, stop->patience_ns);
	}
	if (ticks && !stop->tick.armed)
		xs_gang_arm(gang, &stop->tick, xs_gang_slice_ns(gang));
}

static void timeout_expired(struct xs_timer *timer)
{
	struct xs_gang *gang = gang_of_timer(timer, timeout);

	gang->stop.since = gang->sched->clock.now;
	set_state(gang, XS_STOP_RUN_ON);
	xs_gang_timer_expired(gang);
}

static bool is_of_same_user(const struct xs_queue *q,
			    const struct xs_group *process)
{
	const struct xs_queue *other =
		xs_list_first(&process->queues, struct xs_queue, process_link);

	return !other || other->machine_owner == q->machine_owner;
}

/*
 * Whether the peers of @undrained may have the priority of a process that waits
 * for it. That must not take them past more urgent work. Nor, under fair, may a
 * user get past other tenants' shares by waiting for their own gang.
 */
static bool inherits(const struct xs_queue *undrained,
		     const struct xs_group *waiter, s32 priority)
{
	const struct xs_gang *gang = xs_gang_of(undrained);
	bool own = is_of_same_user(undrained, waiter);
	const struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		struct xs_rq *rq = rank->process->rq;
		const struct xs_queue *leader = xs_rq_leader(rq);

		if (rank->undrained || !rank->pending || !leader ||
		    xs_gang_of(leader) == gang)
			continue;
		if (leader->effective > priority ||
		    (leader->effective == priority && own &&
		     rq->policy->by_cgroup &&
		     leader->process->up != rank->process->up))
			return false;
	}
	return true;
}

/* A barred gang holds nothing, so only its claim shows that it waits. */
static bool bars_urgent_gang(const struct xs_queue *q)
{
	const struct xs_gang *gang = xs_gang_of(q);
	const struct xs_rq *rq = q->rq;
	const struct xs_claim *claim = &rq->claim;

	return rq->policy->by_priority && claim->obstructed &&
	       claim->round == gang->sched->gang_round &&
	       claim->rank->gang->priority > gang->priority &&
	       inherits(q, claim->rank->process, claim->rank->gang->priority);
}

/* Whether an undrained queue keeps a more urgent one off the device. */
static bool is_in_urgent_way(const struct xs_gang *gang)
{
	const struct xs_queue *q, *holder;
	const struct xs_rank *rank;

	xs_gang_for_each_queue(gang, rank, q) {
		if (!q->undrained || !rank->exclusive)
			continue;
		if (bars_urgent_gang(q))
			return true;
		xs_list_for_each(holder, &q->rq->holders, holder_link) {
			if (holder->node.level > q->node.level &&
			    xs_gang_of(holder) != gang &&
			    inherits(q, holder->process, holder->effective))
				return true;
		}
	}
	return false;
}

static void tick_expired(struct xs_timer *timer)
{
	struct xs_gang *gang = gang_of_timer(timer, tick);
	struct xs_stop *stop = &gang->stop;

	stop->in_urgent_way = is_in_urgent_way(gang);
	/* It has no turn that could end, and would stay ahead of its equals. */
	if (stop->entitled && gang->phase == XS_GANG_OUT && !gang->obstructed)
		xs_gang_yield(gang);
	xs_gang_timer_expired(gang);
}

void xs_stop_init(struct xs_stop *stop)
{
	stop->timeout.fire = timeout_expired;
	stop->tick.fire = tick_expired;
}
