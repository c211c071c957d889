// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a host can do to a queue: add it, hint it, ring for it and remove it.
 */
#include "internal.h"

static s64 default_of(const struct xs_queue *q, enum xsched_hint hint)
{
	return hint == XSCHED_HINT_PRIORITY ? q->default_priority :
					      xs_hint_ranges[hint].initial;
}

/* Whether a hint is the default priority, kept or borrowed from a sibling. */
static bool is_default_priority(const struct xs_queue *q, enum xsched_hint hint)
{
	if (hint == XSCHED_HINT_INHERITED)
		return q->hint[hint] == q->default_priority;
	return hint == XSCHED_HINT_PRIORITY &&
	       !(q->given & XSCHED_HINT_BIT(hint));
}

/* What a priority hint counts for against other owners. */
s32 xs_queue_bounded(const struct xs_queue *q, enum xsched_hint hint)
{
	if (q->trusted & XSCHED_HINT_BIT(hint) ||
	    (q->default_trusted && is_default_priority(q, hint)))
		return q->hint[hint];
	return min_t(s32, q->hint[hint], q->ceiling);
}

/* The CPU priority of the queue's process, or 0 if the host cannot tell. */
s32 xs_queue_cpu_priority(struct xs_queue *q)
{
	const struct xs_host_ops *ops = q->rq->sched->ops;

	return ops->cpu_priority ? ops->cpu_priority(q) : 0;
}

static void derive_priority(struct xs_queue *q)
{
	q->priority = q->hint[XSCHED_HINT_INHERITED];
	q->effective = xs_queue_bounded(q, XSCHED_HINT_INHERITED);
	if (q->hint[XSCHED_HINT_SUSPENDED])
		return;
	q->priority = max_t(s32, q->priority, q->hint[XSCHED_HINT_PRIORITY]);
	q->effective =
		max(q->effective, xs_queue_bounded(q, XSCHED_HINT_PRIORITY));
}

static void tell(struct xs_queue *q, void (*hook)(struct xs_queue *q))
{
	if (hook)
		hook(q);
}

/* Enters the domain and the tree that the device's policy calls for. */
void xs_queue_join(struct xs_queue *q)
{
	q->rq->policy->attach(q);
	xs_bundle_attach(q);
	xs_rivals_enter(q);
	q->rq->domain->nr_queues++;
	xs_queue_requeue(q);
}

/*
 * Takes a queue out of its domain and tree. Its state stays until it rejoins.
 */
void xs_queue_leave(struct xs_queue *q)
{
	xs_turn_prepare(q, false);
	if (q->node.queued)
		xs_tree_update(&q->node, false, &q->rq->sched->changed);
	xs_timer_cancel(xs_clock_of(q->rq), &q->rerank);
	xs_timer_cancel(xs_clock_of(q->rq), &q->comeback);
	xs_rivals_leave(q);
	q->rq->domain->nr_queues--;
	xs_list_del(&q->state_link);
	xs_slot_end_linger(q);
	xs_queue_set_contending(q, false);
}

static void rerank_expired(struct xs_timer *timer)
{
	struct xs_queue *q = container_of(timer, struct xs_queue, rerank);

	q->rq->sched->reason = XSCHED_REASON_RANK;
	xs_queue_requeue(q);
}

/**
 * xs_queue_add() - add an idle queue with default hints to its device
 * @q: zeroed, but for the members that the host sets
 */
void xs_queue_add(struct xs_queue *q)
{
	struct xs_rq *rq = q->rq;

	q->node.leaf = true;
	xs_turn_reset(rq, &q->node);
	xs_list_init(&q->node.changed);
	xs_list_init(&q->busy_link);
	xs_list_init(&q->holder_link);
	xs_list_init(&q->state_link);
	xs_list_init(&q->contender_link);
	xs_list_init(&q->linger_link);
	q->rerank.fire = rerank_expired;
	q->grace.fire = xs_grace_expired;
	q->comeback.fire = xs_comeback_expired;
	q->watchdog.fire = xs_watchdog_expired;
	for (int i = 0; i < XSCHED_NR_HINTS; i++)
		q->hint[i] = default_of(q, i);
	derive_priority(q);

	xs_list_add_tail(&q->rq_link, &rq->queues);
	xs_bundle_add(q);
	xs_kdeadline_add(q);
	rq->count[XS_COUNT_QUEUES]++;
	rq->sched->reason = XSCHED_REASON_OPEN;
	xs_event(rq, q, XSCHED_EVENT_CREATED, q->state);
	xs_queue_join(q);
	xs_group_inherit(q);
	xs_sched_commit(rq->sched);
}

/**
 * xs_queue_remove() - take a queue away, whatever its state
 * @q: the queue; the core keeps no pointer to it or to its slots
 */
void xs_queue_remove(struct xs_queue *q)
{
	struct xs_rq *rq = q->rq;

	rq->sched->reason = XSCHED_REASON_CLOSE;
	if (xs_queue_has_work(q))
		tell(q, rq->policy->idle);
	if (xs_queue_has_work(q) && xs_gang_of(q))
		xs_gang_drop_work(q);
	xs_watchdog_recover(q);
	q->completed = q->submitted;
	xs_timer_cancel(xs_clock_of(rq), &q->grace);
	xs_queue_requeue(q);
	xs_sched_commit(rq->sched);

	xs_queue_leave(q);
	xs_list_del(&q->rq_link);
	xs_group_bequeath(q);
	xs_bundle_remove(q);
	xs_kdeadline_remove(q);
	/* The gang may have had its priority from this queue. */
	if (xs_gang_of(q))
		xs_gang_touch(xs_gang_of(q));
	rq->count[XS_COUNT_QUEUES]--;
	xs_event(rq, q, XSCHED_EVENT_DESTROYED, q->state);
}

static void reconsider(struct xs_queue *q)
{
	struct xs_rq *rq = q->rq;

	rq->sched->reason = XSCHED_REASON_HINT;
	derive_priority(q);
	xs_rivals_enter(q);
	/* Dissolve the bundle first, or a raised priority would lift it all. */
	if (!xs_queue_stays_idle(q))
		xs_bundle_review(q->process);
	tell(q, rq->policy->hinted);
	xs_queue_requeue(q);
	xs_sched_commit(rq->sched);
}

static u32 hint_or(const struct xsched_hints *hints, enum xsched_hint hint,
		   u32 otherwise)
{
	return hints->mask & XSCHED_HINT_BIT(hint) ? hints->value[hint] :
						     otherwise;
}

/* @given marks those of @hints that someone has set; the rest are defaults. */
static void change_hints(struct xs_queue *q, const struct xsched_hints *hints,
			 u64 given, u64 trusted)
{
	xs_bundle_store_hints(q, hints);
	q->given = (q->given & ~hints->mask) | (given & hints->mask);
	q->trusted = (q->trusted & ~hints->mask) | (trusted & hints->mask);
	if (hints->mask & XSCHED_HINT_BIT(XSCHED_HINT_KDEADLINE))
		xs_kdeadline_set(q);
	reconsider(q);

	xs_group_set(q->process,
		     hint_or(hints, XSCHED_HINT_SHARE, q->process->share),
		     hint_or(hints, XSCHED_HINT_CAP, q->process->limit));
}

/**
 * xs_queue_set_hints() - change some of a queue's hints
 * @q: the queue
 * @hints: must have passed xs_hints_check()
 * @trusted: XSCHED_HINT_BIT() of each hint that was set with privilege, and so
 *	is exempt from the ceiling
 */
void xs_queue_set_hints(struct xs_queue *q, const struct xsched_hints *hints,
			u64 trusted)
{
	change_hints(q, hints, hints->mask, trusted);
}

/**
 * xs_queue_reset_hints() - give some hints the process's values, or defaults
 * @q: the queue
 * @mask: XSCHED_HINT_BIT() of each of those hints
 * @process: the hints that were set for the queue's whole process
 * @trusted: as for xs_queue_set_hints(), of @process
 */
void xs_queue_reset_hints(struct xs_queue *q, u64 mask,
			  const struct xsched_hints *process, u64 trusted)
{
	struct xsched_hints hints = {};

	for (int i = 0; i < XSCHED_NR_HINTS; i++)
		xs_hints_put(&hints, i, default_of(q, i));
	xs_hints_merge(&hints, process);
	xs_hints_drop(&hints, ~mask);
	change_hints(q, &hints, process->mask, trusted & process->mask);
}

void xs_queue_set_ceiling(struct xs_queue *q, s32 ceiling)
{
	if (q->ceiling == ceiling)
		return;
	q->ceiling = ceiling;
	reconsider(q);
}

/**
 * xs_queue_set_default_priority() - change what holds until a priority is given
 * @q: the queue
 * @priority: such as that of its cgroup
 * @trusted: whether it is exempt from the ceiling
 */
void xs_queue_set_default_priority(struct xs_queue *q, s32 priority,
				   bool trusted)
{
	struct xsched_hints hints = {};

	if (q->default_priority == priority && q->default_trusted == trusted)
		return;
	q->default_priority = priority;
	q->default_trusted = trusted;
	if (is_default_priority(q, XSCHED_HINT_PRIORITY)) {
		xs_hints_put(&hints, XSCHED_HINT_PRIORITY, priority);
		xs_bundle_store_hints(q, &hints);
	}
	reconsider(q);
	q->rq->sched->ops->wake(q);
}

void xs_queue_set_focus(struct xs_queue *q, bool focused)
{
	if (q->focused == focused)
		return;
	q->focused = focused;
	reconsider(q);
}

/* Makes the queue's deadline and laxity count from now. */
void xs_queue_stamp_ready(struct xs_queue *q)
{
	q->ready_at = xs_now(q->rq);
	q->ready_wait_ns = xs_queue_wait_ns(q);
}

static void become_ready(struct xs_queue *q)
{
	struct xs_rq *rq = q->rq;

	rq->sched->reason = XSCHED_REASON_SUBMIT;
	xs_queue_stamp_ready(q);
	xs_grace_return(q);
	xs_event(rq, q, XSCHED_EVENT_READY,
		 q->state == XSCHED_STATE_IDLE ? XSCHED_STATE_WAITING :
						 q->state);
	tell(q, rq->policy->ready);
}

static void become_idle(struct xs_queue *q)
{
	xs_grace_begin(q);
	tell(q, q->rq->policy->idle);
}

/**
 * xs_queue_doorbell() - take a report of a queue's work, and decide
 * @q: the queue
 * @submitted: how much work it has ever had
 * @completed: how much of that has finished; at most @submitted
 *
 * Return: its XSCHED_GRANT_* flags.
 */
u32 xs_queue_doorbell(struct xs_queue *q, u64 submitted, u64 completed)
{
	struct xs_sched *sched = q->rq->sched;
	bool had_work = xs_queue_has_work(q);

	q->rq->count[XS_COUNT_DOORBELLS]++;
	sched->reason = XSCHED_REASON_COMPLETE;
	q->submitted = max(q->submitted, submitted);
	q->completed = max(q->completed, completed);

	if (q->stalled && xs_watchdog_has_recovered(q))
		xs_watchdog_recover(q);
	if (had_work && !xs_queue_has_work(q))
		become_idle(q);
	else if (!had_work && xs_queue_has_work(q))
		become_ready(q);

	sched->ringing = q;
	xs_queue_requeue(q);
	xs_sched_commit(sched);
	sched->ringing = NULL;
	return q->grant->flags;
}
