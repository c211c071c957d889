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
/* A gang borrows for one time slice in this many. */
#define BORROW_RATIO 32

#define gang_of_timer(timer, name) \
	container_of(timer, struct xs_gang, stop.name)

/*
 * Whether a queue with no grant has work on the device. A stopped process
 * cannot say that its work has ended, but a collective that is owed has not.
 */
bool xs_queue_is_draining(const struct xs_queue *q)
{
	const struct xs_rank *rank;
	u64 silent_ns;

	if (q->state != XSCHED_STATE_STALLED)
		return q->state == XSCHED_STATE_DRAINING;
	if (!READ_ONCE(q->progress->inflight))
		return false;
	xs_list_for_each(rank, &xs_gang_of(q)->ranks, link) {
		if (rank->nr_behind)
			break;
	}
	silent_ns = xs_now(q->rq) - max(q->since, q->answered_at);
	return q->alive || (rank && silent_ns < xs_doubt_ns(q->rq));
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

/* Whether the gang has been stopping for too long, by its own fault. */
bool xs_stop_is_doubted(const struct xs_gang *gang, const struct xs_rq *rq)
{
	return xs_now(rq) - gang->stop.began >=
	       gang->stop.excused_ns + xs_doubt_ns(rq);
}

bool xs_stop_may_borrow(struct xs_gang *gang)
{
	return gang->stop.state != XS_STOP_NONE &&
	       gang->stop.borrow_at <= gang->sched->clock.now &&
	       !xs_gang_is_overdrawn(gang);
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
		q->stuck = state == XS_STOP_RUN_ON && xs_queue_is_draining(q);
}

void xs_stop_begin(struct xs_gang *gang)
{
	gang->stop.began = gang->sched->clock.now;
	gang->stop.excused_ns = 0;
	gang->stop.patience_ns = xs_stop_patience_ns(gang);
	set_state(gang, XS_STOP_CATCH_UP);
}

void xs_stop_end(struct xs_gang *gang)
{
	set_state(gang, XS_STOP_NONE);
	gang->stop.entitled = false;
	xs_timer_cancel(&gang->sched->clock, &gang->stop.tick);
	xs_timer_cancel(&gang->sched->clock, &gang->stop.recheck);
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
 * A stuck queue that drains soon after its peers were let go was waiting for
 * them. One that takes long may just have long commands: give those more time.
 */
static void review_run_on(struct xs_gang *gang)
{
	u64 took = gang->sched->clock.now - gang->stop.since;
	struct xs_stop *stop = &gang->stop;
	bool stuck = false, drained = false;
	struct xs_rank *rank;
	struct xs_queue *q;

	xs_gang_for_each_queue(gang, rank, q) {
		stuck |= q->stuck;
		drained |= q->stuck && !xs_queue_is_draining(q);
	}
	if (stuck && !drained)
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

/* Takes the next step, if the states of the gang's queues call for one. */
void xs_stop_review(struct xs_gang *gang)
{
	struct xs_stop *stop = &gang->stop;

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
}

/* Whether a rank waits, or has begun to drain since the gang ran on. */
static bool is_held_back(const struct xs_rank *rank)
{
	const struct xs_queue *q;

	xs_list_for_each(q, &rank->process->queues, process_link) {
		if (q->state == XSCHED_STATE_WAITING && !rank->goes_on)
			return true;
		if (q->state == XSCHED_STATE_DRAINING && !q->stuck &&
		    rank->gang->stop.state == XS_STOP_RUN_ON)
			return true;
	}
	return false;
}

static bool is_borrowing(const struct xs_rank *rank)
{
	return rank->borrowed && rank->process->node.usage.holders;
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
	if (!stop->recheck.armed)
		xs_gang_arm(gang, &stop->recheck,
			    xs_gang_knob_ns(gang, XS_KNOB_STALL_MS));
}

static void timeout_expired(struct xs_timer *timer)
{
	struct xs_gang *gang = gang_of_timer(timer, timeout);

	gang->stop.since = gang->sched->clock.now;
	set_state(gang, XS_STOP_RUN_ON);
	xs_gang_timer_expired(gang);
}

/* A barred gang holds nothing, so only its claim shows that it waits. */
static bool bars_urgent_gang(const struct xs_gang *gang, const struct xs_rq *rq)
{
	const struct xs_claim *claim = &rq->claim;

	return rq->policy->by_priority && claim->blocked &&
	       claim->round == gang->sched->gang_round &&
	       claim->rank->gang->priority > gang->priority;
}

/* Whether a stuck queue blocks the device for a more urgent one. */
static bool is_in_urgent_way(const struct xs_gang *gang)
{
	const struct xs_queue *q, *holder;
	const struct xs_rank *rank;

	xs_gang_for_each_queue(gang, rank, q) {
		if (!q->stuck || !rank->exclusive)
			continue;
		if (bars_urgent_gang(gang, q->rq))
			return true;
		xs_list_for_each(holder, &q->rq->holders, holder_link) {
			if (holder->node.level > q->node.level &&
			    xs_gang_of(holder) != gang)
				return true;
		}
	}
	return false;
}

/*
 * A rank that we hold back is not late. The part of the time that it could
 * borrow counts all the same, or having a rank held would excuse any lie.
 */
static void excuse_slice(struct xs_gang *gang)
{
	u64 slice = xs_gang_slice_ns(gang);
	const struct xs_rank *rank;
	const struct xs_queue *q;

	xs_gang_for_each_queue(gang, rank, q) {
		if (q->state == XSCHED_STATE_WAITING &&
		    !xs_stop_is_doubted(gang, q->rq)) {
			gang->stop.excused_ns += slice - slice / BORROW_RATIO;
			return;
		}
	}
}

static void tick_expired(struct xs_timer *timer)
{
	struct xs_gang *gang = gang_of_timer(timer, tick);
	struct xs_stop *stop = &gang->stop;
	u64 price = BORROW_RATIO * xs_gang_slice_ns(gang);
	u64 now = gang->sched->clock.now;
	/* It can save up for one turn. */
	u64 earliest = now - min(now, (XS_GANG_TURN_SLICES - 1) * price);
	struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		if (!is_borrowing(rank))
			continue;
		stop->borrow_at = min(max(stop->borrow_at, earliest) + price,
				      now + xs_doubt_ns(rank->process->rq));
		break;
	}
	excuse_slice(gang);
	if (is_in_urgent_way(gang))
		stop->borrow_at = min(stop->borrow_at, now);
	/* It has no turn that could end, and would stay ahead of its equals. */
	if (stop->entitled && gang->phase == XS_GANG_OUT && !gang->blocked)
		xs_gang_go_last(gang);
	xs_gang_timer_expired(gang);
}

static void recheck_expired(struct xs_timer *timer)
{
	xs_gang_timer_expired(gang_of_timer(timer, recheck));
}

void xs_stop_init(struct xs_stop *stop)
{
	stop->timeout.fire = timeout_expired;
	stop->tick.fire = tick_expired;
	stop->recheck.fire = recheck_expired;
}
