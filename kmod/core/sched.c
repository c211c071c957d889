// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The queue's state machine, which is drawn at &enum xsched_state in
 * uapi/xsched.h. A change first updates the tree, through xs_queue_requeue().
 * xs_sched_commit() then makes each queue's state follow the tree's choice.
 */
#include "internal.h"

#define first_queue(list) xs_list_first(list, struct xs_queue, node.changed)

/* Whether a queue would compete, if it were in no gang. */
bool xs_queue_wants(const struct xs_queue *q)
{
	return xs_queue_is_active(q) && q->priority != XSCHED_PRIORITY_NEVER &&
	       !xs_cap_throttles(q);
}

static bool competes(const struct xs_queue *q)
{
	return xs_queue_wants(q) && (!xs_gang_of(q) || xs_gang_lets_compete(q));
}

static void rank(struct xs_queue *q)
{
	struct xs_rq *rq = q->rq;
	struct xs_node *node;

	for (node = &q->node; node->parent && !node->queued;
	     node = node->parent) {
		/*
		 * A node that left the tree before it had run keeps its place.
		 */
		if (q->state == XSCHED_STATE_WAITING && node->seq &&
		    node->seq_usage == node->usage.ns)
			continue;
		node->seq = ++rq->sched->seq;
		node->seq_usage = node->usage.ns;
	}

	rq->policy->rank(q);
	if (rq->floor.boosting && rq->floor.queue == q)
		q->node.level = XS_LEVEL_BOOST;
}

/* To be called when a queue may compete, or rank, differently than before. */
void xs_queue_requeue(struct xs_queue *q)
{
	struct xs_sched *sched = q->rq->sched;
	bool in = competes(q);

	if ((in || xs_queue_has_work(q)) && xs_list_empty(&q->busy_link))
		xs_list_add_tail(&q->busy_link, &q->process->busy);
	if (q->rq->policy->weighted)
		xs_turn_prepare(q, in);
	if (in)
		rank(q);
	else
		xs_timer_cancel(&sched->clock, &q->rerank);
	if (in || q->node.queued)
		xs_tree_update(&q->node, in, &sched->changed);
	xs_list_move_tail(&q->node.changed, &sched->changed);
}

void xs_queue_set_contending(struct xs_queue *q, bool contending)
{
	struct xs_rq *rq = q->rq;
	struct xs_queue *other;

	if (contending != xs_list_empty(&q->contender_link))
		return;

	while ((other = xs_list_first(&rq->domain->lingering, struct xs_queue,
				      linger_link)))
		xs_slot_end_linger(other);

	rq->domain->nr_contenders += contending ? 1 : -1;
	xs_list_del(&q->contender_link);
	if (contending)
		xs_list_add_tail(&q->contender_link, &rq->floor.contenders);
	q->contending_since = xs_now(rq);
}

static enum xsched_event event_of(enum xsched_state from, enum xsched_state to)
{
	if (to == XSCHED_STATE_IDLE)
		return XSCHED_EVENT_IDLE;
	if (to == XSCHED_STATE_GRANTED)
		return XSCHED_EVENT_GRANTED;
	if (to == XSCHED_STATE_STALLED)
		return XSCHED_EVENT_STALLED;
	if (from == XSCHED_STATE_GRANTED)
		return XSCHED_EVENT_PREEMPTED;
	return from == XSCHED_STATE_DRAINING ? XSCHED_EVENT_DRAINED :
					       XSCHED_EVENT_READY;
}

static void record(struct xs_queue *q, enum xsched_state to)
{
	enum xsched_event event = event_of(q->state, to);
	struct xs_rq *rq = q->rq;

	rq->count[XS_COUNT_GRANTS] += event == XSCHED_EVENT_GRANTED;
	rq->count[XS_COUNT_STALLS] += event == XSCHED_EVENT_STALLED &&
				      rq->sched->reason != XSCHED_REASON_CLOSE;
	rq->count[XS_COUNT_PREEMPTIONS] += event == XSCHED_EVENT_PREEMPTED;
	q->preemptions += event == XSCHED_EVENT_PREEMPTED;

	/* become_ready() has reported that an idle queue got work. */
	if (event != XSCHED_EVENT_READY || q->state != XSCHED_STATE_IDLE)
		xs_event(rq, q, event, to);
	if (q->state == XSCHED_STATE_DRAINING)
		q->process->last_drain_ns = xs_now(rq) - q->since;
	xs_account_state(q, to);
	q->since = xs_now(rq);
	q->state = to;
}

/* Whether to wake the client. A doorbell's caller has its answer already. */
static bool client_must_know(const struct xs_queue *q, enum xsched_state from)
{
	enum xsched_state to = q->state;

	if (q == q->rq->sched->ringing &&
	    (from == XSCHED_STATE_IDLE || to == XSCHED_STATE_IDLE))
		return false;
	return from == XSCHED_STATE_GRANTED || from == XSCHED_STATE_STALLED ||
	       to == XSCHED_STATE_GRANTED || to == XSCHED_STATE_STALLED;
}

static void change_state(struct xs_queue *q, enum xsched_state to)
{
	enum xsched_state from = q->state;
	struct xs_rq *rq = q->rq;

	record(q, to);
	q->process->bundle.nr_granted += to == XSCHED_STATE_GRANTED;
	q->process->bundle.nr_granted -= from == XSCHED_STATE_GRANTED;
	if (xs_state_holds(from) != xs_state_holds(to)) {
		if (xs_state_holds(to))
			xs_watchdog_start(q);
		else if (to != XSCHED_STATE_STALLED)
			xs_timer_cancel(xs_clock_of(rq), &q->watchdog);
		xs_account_holder(q, xs_state_holds(to));
		if (rq->policy->released && !xs_state_holds(to))
			rq->policy->released(q);
	}
	if (client_must_know(q, from))
		rq->sched->ops->wake(q);
}

static void set_state(struct xs_queue *q, enum xsched_state to)
{
	enum xsched_state from = q->state;
	struct xs_rq *rq = q->rq;

	xs_queue_set_contending(q,
				q->node.queued && to != XSCHED_STATE_GRANTED);
	if (xs_state_holds(from) != xs_state_holds(to))
		xs_slot_count_holders(q, xs_state_holds(to));
	xs_slot_publish(q, to);
	if (to == XSCHED_STATE_IDLE)
		xs_list_del(&q->busy_link);
	xs_list_del(&q->state_link);
	if (to == XSCHED_STATE_GRANTED)
		xs_list_add_tail(&q->state_link, q->node.on ?
							 &rq->domain->granted :
							 &rq->domain->lent);
	else if (q->node.on)
		xs_list_add_tail(&q->state_link, &rq->turns.deferred);
	if (from != to)
		change_state(q, to);
	xs_account_working(q,
			   to == XSCHED_STATE_GRANTED && xs_queue_has_work(q));

	if (q->offered_level)
		xs_level_follow(q);
	xs_turn_follow(q, from);
	if (rq->knob[XS_KNOB_FLOOR_PERCENT] || rq->floor.queue)
		xs_floor_follow(q);
	if (rq->policy->follow && q->node.queued)
		rq->policy->follow(q);
}

/* Takes the grant away, and tells whether work of the queue may still run. */
static bool drains(struct xs_queue *q)
{
	/*
	 * A parked queue that drops to preemption level 1 has its work resumed.
	 */
	if (q->parked)
		return (!q->park_confirmed || xs_queue_level(q) == 1) &&
		       xs_slot_withdraw(q);
	/*
	 * Stalling and recovering must not let it hold the device out of turn.
	 */
	if (q->state == XSCHED_STATE_STALLED && q->rq->policy->weighted &&
	    xs_queue_level(q) == 1 && !xs_gang_of(q))
		return false;
	/*
	 * If an idle queue's launched work becomes able to run, the queue
	 * waits. It drains only if its driver can then park it.
	 */
	if (q->state == XSCHED_STATE_IDLE && xs_queue_level(q) == 1)
		return false;
	return q->state != XSCHED_STATE_WAITING && xs_slot_withdraw(q);
}

/* Sets the state of a queue that is not to have a grant. */
static void withhold(struct xs_queue *q)
{
	enum xsched_state to = XSCHED_STATE_WAITING;

	if (q->grace.armed) {
		/* Grace lets a queue keep the device, but not wait for it. */
		xs_timer_cancel(xs_clock_of(q->rq), &q->grace);
		xs_queue_requeue(q);
		return;
	}

	if (!xs_queue_has_work(q))
		to = XSCHED_STATE_IDLE;
	else if (q->stalled)
		to = XSCHED_STATE_STALLED;
	else if (drains(q))
		to = XSCHED_STATE_DRAINING;
	set_state(q, to);
}

/* Withdrawals go first, so a device never seems to have a holder too many. */
void xs_queue_follow(struct xs_queue *q, bool chosen)
{
	xs_list_del(&q->node.changed);
	if (chosen)
		xs_list_add_tail(&q->node.changed, &q->rq->sched->chosen);
	else
		withhold(q);
}

static void grant(struct xs_queue *q)
{
	xs_list_del(&q->node.changed);
	if (!xs_gang_of(q) && xs_turn_defers(q))
		withhold(q);
	else
		set_state(q, XSCHED_STATE_GRANTED);
}

static inline void follow_changes(struct xs_sched *sched)
{
	struct xs_queue *q;

	while ((q = first_queue(&sched->changed))) {
		struct xs_gang *gang = xs_gang_of(q);

		if (gang)
			xs_gang_touch(gang);
		if (gang && !xs_queue_stays_idle(q))
			xs_list_del(&q->node.changed);
		else
			xs_queue_follow(q, q->node.on);
	}
}

void xs_sched_commit(struct xs_sched *sched)
{
	for (;;) {
		follow_changes(sched);
		if (sched->gangs_changed)
			xs_gangs_decide(sched);
		else if (!xs_list_empty(&sched->chosen))
			grant(first_queue(&sched->chosen));
		else
			break;
	}
	if (sched->still)
		xs_vclocks_resume(&sched->still);
}

void xs_sched_init(struct xs_sched *sched, const struct xs_host_ops *ops)
{
	sched->ops = ops;
	xs_list_init(&sched->changed);
	xs_list_init(&sched->chosen);
	xs_list_init(&sched->gangs);
	xs_list_init(&sched->domains);
	xs_list_init(&sched->stale_domains);
	xs_list_init(&sched->bundles_to_review);
	xs_domain_init(&sched->shared);
}

/**
 * xs_sched_begin() - move time on, and do what has fallen due
 * @sched: the scheduler
 * @now: monotonic nanoseconds
 */
void xs_sched_begin(struct xs_sched *sched, u64 now)
{
	sched->clock.now = max(sched->clock.now, now);
	while (xs_clock_fire_next(&sched->clock)) {
		follow_changes(sched);
		/* Gangs are decided once, however many timers are due. */
		if (!sched->gangs_changed ||
		    xs_clock_deadline(&sched->clock) > sched->clock.now)
			xs_sched_commit(sched);
	}
}

/**
 * xs_sched_end() - finish what xs_sched_begin() began
 * @sched: the scheduler
 *
 * Return: the latest time for the next xs_sched_begin(), or XS_NEVER.
 */
u64 xs_sched_end(struct xs_sched *sched)
{
	if (!xs_list_empty(&sched->bundles_to_review))
		xs_bundles_review(sched);
	if (!xs_list_empty(&sched->stale_domains))
		xs_gangs_touch(sched);
	if (!xs_list_empty(&sched->changed) || sched->gangs_changed)
		xs_sched_commit(sched);
	if (!xs_list_empty(&sched->stale_domains))
		xs_rivals_publish(sched);
	return xs_clock_deadline(&sched->clock);
}
