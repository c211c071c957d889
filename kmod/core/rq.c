// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A device's run queue: its policy, knobs and counters.
 */
#include "internal.h"

const struct xs_knob_range xs_knob_ranges[XS_NR_KNOBS] = {
	[XS_KNOB_TIMESLICE_US] = { 100, 1000000, XS_DEFAULT_TIMESLICE_US },
	[XS_KNOB_PREEMPT_US] = { 10, 1000000, 500 },
	[XS_KNOB_GRACE_US] = { 0, 100000, 200 },
	[XS_KNOB_STALL_MS] = { 10, 600000, 500 },
	[XS_KNOB_FLOOR_PERCENT] = { 0, 50, 0 },
};

static u32 root_width(const struct xs_rq *rq)
{
	return rq->policy->width == XS_KDEADLINE ? rq->kdeadline.value :
						   rq->policy->width;
}

/* The device's own tree must be empty. */
static void adopt_policy(struct xs_rq *rq, const struct xs_policy *policy)
{
	rq->policy = policy;
	rq->domain = policy->machine_wide ? &rq->sched->shared : &rq->own;
	rq->own.root.width = root_width(rq);
	rq->own.root.vclock = policy->weighted ? &rq->turns.vclock : NULL;
}

void xs_domain_init(struct xs_domain *domain)
{
	xs_list_init(&domain->link);
	xs_list_init(&domain->granted);
	xs_list_init(&domain->lent);
	xs_list_init(&domain->lingering);
}

/**
 * xs_rq_init() - set up a device with no queues
 * @rq: zeroed; it needs no tearing down once its queues are gone
 * @sched: its scheduler, which is not touched, so no lock is needed
 * @policy: its first policy
 */
void xs_rq_init(struct xs_rq *rq, struct xs_sched *sched,
		const struct xs_policy *policy)
{
	rq->sched = sched;
	xs_kdeadline_init(rq);
	adopt_policy(rq, policy);
	rq->turns.slice.fire = xs_turn_expired;
	rq->floor.timer.fire = xs_floor_expired;
	xs_list_init(&rq->turns.deferred);
	xs_list_init(&rq->floor.contenders);
	xs_domain_init(&rq->own);
	xs_list_init(&rq->holders);
	xs_list_init(&rq->claim.occupants);
	rq->claim.free_from = XS_LEVEL_MIN;
	xs_list_init(&rq->queues);
	for (int i = 0; i < XS_NR_KNOBS; i++)
		rq->knob[i] = xs_knob_ranges[i].initial;
}

bool xs_knob_takes(enum xs_knob knob, u32 value)
{
	return value >= xs_knob_ranges[knob].min &&
	       value <= xs_knob_ranges[knob].max;
}

int xs_rq_set_knob(struct xs_rq *rq, enum xs_knob knob, u32 value)
{
	struct xs_queue *q;

	if (!xs_knob_takes(knob, value))
		return -ERANGE;

	rq->knob[knob] = value;
	xs_gangs_touch(rq->sched);
	if (knob == XS_KNOB_FLOOR_PERCENT || knob == XS_KNOB_TIMESLICE_US)
		xs_floor_reset(rq);
	xs_list_for_each(q, &rq->queues, rq_link) {
		xs_slot_publish(q, q->state);
		if (knob == XS_KNOB_STALL_MS && q->watchdog.armed)
			xs_watchdog_start(q);
	}
	return 0;
}

/* Makes a tenant that is out of the tree start afresh. */
void xs_tenant_reset(struct xs_rq *rq, const struct xs_tenant *tenant)
{
	xs_turn_reset(rq, tenant->node);
	*tenant->feedback = (struct xs_feedback){
		.since = xs_now(rq),
		.used = xs_usage_ns(rq, &tenant->node->usage),
	};
}

/* One policy's orders and debts mean nothing to the next, so clear them. */
static void forget_ranks(struct xs_queue *q)
{
	struct xs_tenant tenant = xs_tenant_of(q);

	xs_turn_reset(q->rq, &q->node);
	xs_tenant_reset(q->rq, &tenant);
	for (struct xs_group *g = q->process; g; g = g->up)
		xs_turn_reset(q->rq, &g->node);
}

/* A queue that both policies would run keeps its grant throughout. */
void xs_rq_switch_policy(struct xs_rq *rq, const struct xs_policy *policy,
			 enum xsched_reason reason)
{
	struct xs_sched *sched = rq->sched;
	struct xs_queue *q;

	if (policy == rq->policy)
		return;

	xs_list_for_each(q, &rq->queues, rq_link)
		xs_queue_leave(q);
	xs_timer_cancel(&sched->clock, &rq->turns.slice);
	adopt_policy(rq, policy);
	sched->reason = reason;
	xs_event(rq, NULL, XSCHED_EVENT_POLICY, XSCHED_STATE_IDLE);

	xs_list_for_each(q, &rq->queues, rq_link)
		forget_ranks(q);
	xs_list_for_each(q, &rq->queues, rq_link)
		xs_queue_join(q);
	xs_list_for_each(q, &rq->queues, rq_link)
		xs_cap_apply(q->process);
	xs_sched_commit(sched);
}

void xs_rq_set_policy(struct xs_rq *rq, const struct xs_policy *policy)
{
	xs_rq_switch_policy(rq, policy, XSCHED_REASON_POLICY);
}

/* One of the queues that are chosen in the device's domain, or NULL. */
struct xs_queue *xs_rq_leader(struct xs_rq *rq)
{
	struct xs_node *leaf = xs_tree_leader(&rq->domain->root);

	return leaf ? container_of(leaf, struct xs_queue, node) : NULL;
}

u64 xs_rq_counter(struct xs_rq *rq, enum xs_counter counter)
{
	xs_account(rq);
	rq->count[XS_COUNT_BUSY_US] = div_u64(rq->busy_ns, NSEC_PER_USEC);
	return rq->count[counter];
}
