// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What must hold between any two calls into the core, under every policy.
 */
#include "sim.h"

static bool may_run(const struct sim_queue *q)
{
	const struct xs_queue *core = &q->core;
	const struct xs_gang *gang = xs_gang_of(core);

	if (gang && !xs_gang_lets_compete(core))
		return false;
	for (const struct xs_group *g = core->process; g; g = g->up) {
		if (g->cap.throttled)
			return false;
	}
	return (xs_queue_has_work(core) || core->grace.armed) &&
	       q->state != XSCHED_STATE_STALLED &&
	       core->priority != XSCHED_PRIORITY_NEVER;
}

/* Reads a copy, so that to check changes nothing. */
static void check_charge(const struct xs_rq *rq, struct xs_usage usage,
			 double expected)
{
	struct xs_rq copy = *rq;
	double charged = xs_usage_ns(&copy, &usage);

	sim_assert(charged <= expected + 1);
	/* Each step rounds down by less than 1 ns for each holder. */
	sim_assert(charged >= expected - 32.0 * sim.steps);
}

/* Reads copies, as check_charge() does. */
static void check_delays(const struct sim_queue *q)
{
	struct xs_rq rq = *q->core.rq;
	struct xs_queue copy = q->core;

	copy.rq = &rq;
	sim_assert(xs_queue_delayed_ns(&copy) == q->delayed_ns);
	sim_assert(xs_queue_delaying_ns(&copy) == q->delaying_ns);
}

static void check_state(const struct sim_queue *q)
{
	const struct xs_queue *core = &q->core;
	bool run = q->grant.flags & XSCHED_GRANT_RUN;
	bool stalled = q->grant.flags & XSCHED_GRANT_STALLED;

	sim_assert(q->state == core->state);
	sim_assert(core->node.queued == may_run(q));
	/* A gang's holder has the flag too, while its work stands still. */
	if (!xs_gang_of(core) || !xs_state_holds(q->state))
		sim_assert(stalled == (q->state == XSCHED_STATE_STALLED));
	sim_assert(stalled || run == (q->state == XSCHED_STATE_GRANTED));
	if (q->state == XSCHED_STATE_STALLED)
		sim_assert(core->watchdog.armed || !core->alive);
	else
		sim_assert(core->watchdog.armed == xs_state_holds(q->state));
	sim_assert((q->state != XSCHED_STATE_IDLE) ==
		   (xs_queue_has_work(core) || core->grace.armed));
	if (core->grace.armed)
		sim_assert(q->state == XSCHED_STATE_GRANTED);
	sim_assert((q->state == XSCHED_STATE_IDLE) ==
		   xs_list_empty(&core->busy_link));
	if (core->comeback.armed)
		sim_assert(!xs_queue_has_work(core));
	/* An excuse is used at once, or it would cover a later absence. */
	sim_assert(!core->node.credit_max);
	if (q->state == XSCHED_STATE_GRANTED)
		sim_assert(core->node.on || xs_gang_of(core));
	else if (core->node.on && !xs_gang_of(core))
		sim_assert(core->rq->policy->drains &&
			   core->rq->turns.nr_draining);
	if (q->state == XSCHED_STATE_WAITING)
		sim_assert(!q->progress.inflight || q->parked || q->unwatched);
	if (q->state == XSCHED_STATE_DRAINING)
		sim_assert(q->progress.inflight);

	sim_assert(xs_queue_wait_ns(core) == q->wait_ns);
	check_delays(q);
	check_charge(core->rq, core->node.usage, q->held_ns);
}

/* Nobody is ever behind virtual time, which would be credit to spend later. */
static void check_credit(const struct xs_node *n)
{
	for (; n->parent && n->queued; n = n->parent) {
		const struct xs_vclock *vclock = n->parent->vclock;

		if (vclock)
			sim_assert(n->order >=
				   vclock->now[n->level - XS_LEVEL_MIN]);
	}
}

static void check_group(struct xs_group *group)
{
	struct sim_queue *q;
	u32 holders = 0;

	sim_for_each(q) {
		for (struct xs_group *g = q->core.process; g; g = g->up)
			holders += g == group && xs_state_holds(q->state);
	}
	sim_assert(group->node.usage.holders == holders);
	check_charge(group->rq, group->node.usage,
		     sim_group_of(group)->held_ns);
	if (group->cap.throttled && group->cap.percent)
		sim_assert(group->cap.timer.armed);
}

static void check_domain(const struct xs_domain *domain)
{
	u32 queues = 0, blocked = 0, granted = 0, holders = 0;
	struct xs_queue *core;
	struct sim_queue *q;

	sim_for_each(q) {
		if (q->core.rq->domain != domain)
			continue;
		queues++;
		blocked += may_run(q) && q->state != XSCHED_STATE_GRANTED;
		granted += q->state == XSCHED_STATE_GRANTED;
		holders += xs_state_holds(q->state) ||
			   (q->core.node.on && xs_gang_of(&q->core));
	}
	sim_assert(domain->nr_queues == queues);
	sim_assert(domain->nr_contenders == blocked);
	sim_assert(holders || !blocked);
	xs_list_for_each(core, &domain->granted, state_link)
		granted--;
	xs_list_for_each(core, &domain->lent, state_link)
		granted--;
	sim_assert(!granted);
}

static void check_device(const struct sim_device *dev)
{
	u32 holders = 0, draining = 0, granted = 0;
	struct xs_rq copy = dev->rq;
	struct sim_queue *q;

	sim_for_each(q) {
		if (q->core.rq != &dev->rq)
			continue;
		holders += xs_state_holds(q->state);
		draining += q->state == XSCHED_STATE_DRAINING &&
			    q->core.drain_round &&
			    q->core.drain_round == copy.turns.drain_round;
		granted += q->state == XSCHED_STATE_GRANTED && q->core.node.on;
	}
	sim_assert(copy.nr_holders == holders);
	sim_assert(copy.turns.nr_draining == draining);
	sim_assert(xs_rq_counter(&copy, XS_COUNT_BUSY_US) == dev->busy_ns / US);
	for (int i = 0; i < XS_NR_COUNTERS; i++)
		sim_assert(i == XS_COUNT_BUSY_US || i == XS_COUNT_DOORBELLS ||
			   copy.count[i] == dev->count[i]);
	if (copy.policy->weighted && granted && copy.own.nr_contenders)
		sim_assert(copy.turns.slice.armed);
	check_domain(copy.domain);
}

/* Nothing is restrained without a reason, and everything with one is. */
static void check_budget(const struct sim_queue *q)
{
	bool unrivalled = q->grant.flags & XSCHED_GRANT_UNRIVALLED;
	bool parks = q->grant.level > 1;

	sim_assert(q->grant.batch_us == q->core.rq->knob[XS_KNOB_PREEMPT_US]);
	sim_assert(q->grant.depth == (!parks && sim_has_reason_to_restrain(q)));
	sim_assert(unrivalled == (!q->grant.depth && !parks));
}

static bool has_foreign_holder(struct xs_queue *q)
{
	struct xs_queue *other;

	xs_list_for_each(other, &q->rq->holders, holder_link) {
		if (other->process != q->process)
			return true;
	}
	return false;
}

static void check_holder(struct sim_queue *q)
{
	u32 holders = min_t(u32, q->core.rq->nr_holders, XSCHED_HOLDERS_MAX);

	if (xs_state_holds(q->state)) {
		sim_assert(q->grant.holders == holders);
		sim_assert(holders == XSCHED_HOLDERS_MAX ||
			   q->grant.shared == has_foreign_holder(&q->core));
		sim_assert(!q->joined || holders == XSCHED_HOLDERS_MAX ||
			   q->grant.holders_seq != q->holders_seq);
	}
	sim_assert(q->joined || q->grant.holders_seq == q->holders_seq);
	q->joined = false;
	q->holders_seq = q->grant.holders_seq;
}

/* A queue that competes never waits while one that goes with it is granted. */
static void check_siblings(const struct sim_queue *q)
{
	struct sim_queue *other;

	sim_assert(!q->grant.apart == sim_go_together(q, q));
	if (q->grant.apart || q->state != XSCHED_STATE_GRANTED ||
	    xs_gang_of(&q->core))
		return;
	sim_for_each(other) {
		if (other->core.process == q->core.process && may_run(other))
			sim_assert(other->state == XSCHED_STATE_GRANTED);
	}
}

/* A chosen queue waits only for a drain that is not its own bundle's. */
static void check_deferral(const struct sim_queue *q)
{
	struct sim_queue *other;

	if (q->grant.apart || !q->core.node.on || xs_gang_of(&q->core) ||
	    q->state == XSCHED_STATE_GRANTED)
		return;
	sim_for_each(other) {
		if (other->core.rq == q->core.rq &&
		    other->core.process != q->core.process &&
		    other->state == XSCHED_STATE_DRAINING)
			return;
	}
	sim_assert(!"it waits for another tenant");
}

void sim_check(void)
{
	struct sim_queue *q;

	sim_assert(sim.deadline > sim.now && !sim.sched.still);
	sim_for_each(q) {
		check_state(q);
		check_credit(&q->core.node);
		check_holder(q);
		check_siblings(q);
		check_deferral(q);
		if (q->state == XSCHED_STATE_GRANTED)
			check_budget(q);
		if (q->core.process->queues.next == &q->core.process_link) {
			for (struct xs_group *g = q->core.process; g; g = g->up)
				check_group(g);
		}
		if (q->core.rq->queues.next == &q->core.rq_link)
			check_device(sim_device_of(q));
	}
	sim_check_choice();
	sim_check_gangs();
}
