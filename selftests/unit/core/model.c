// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A naive model of who is chosen, from hints alone: it compares every pair.
 */
#include "sim.h"

#define HINT(q, name) ((q)->core.hint[XSCHED_HINT_##name])

static bool under(const struct sim_queue *q, const struct xs_policy *policy)
{
	return q->core.rq->policy == policy;
}

static s64 value_of(const struct sim_queue *q, int hint, bool bounded)
{
	bool kept = hint == XSCHED_HINT_PRIORITY &&
		    !(q->core.given & XSCHED_HINT_BIT(hint));
	bool borrowed = hint == XSCHED_HINT_INHERITED &&
			q->core.hint[hint] == q->core.default_priority;

	if ((kept || borrowed) && q->core.default_trusted)
		return q->core.default_priority;
	if (!bounded || (q->core.trusted & XSCHED_HINT_BIT(hint)))
		return q->core.hint[hint];
	return min_t(s64, q->core.hint[hint], q->core.ceiling);
}

static s64 priority_of(const struct sim_queue *q, bool bounded)
{
	s64 inherited = value_of(q, XSCHED_HINT_INHERITED, bounded);
	int own = XSCHED_HINT_PRIORITY;

	if (HINT(q, SUSPENDED))
		return inherited;
	if (under(q, &xs_policy_lax) &&
	    (s64)(sim.now - q->core.ready_at) < HINT(q, LAXITY) * (s64)US)
		own = XSCHED_HINT_LAX_PRIORITY;
	return max(inherited, value_of(q, own, bounded));
}

static s64 level_of(const struct sim_queue *q)
{
	const struct xs_floor *floor = &q->core.rq->floor;

	if (floor->boosting && floor->queue == &q->core)
		return S64_MAX;
	if (under(q, &xs_policy_chpf))
		return q->cpu_priority;
	if (under(q, &xs_policy_awf))
		return q->core.focused;
	if (under(q, &xs_policy_kedf))
		return HINT(q, DEADLINE) > 0;
	if (under(q, &xs_policy_up))
		return HINT(q, SHARE) > 0;
	if (under(q, &xs_policy_pup) || under(q, &xs_policy_spup))
		return q->core.process->share > 0;
	if (under(q, &xs_policy_cfs) || under(q, &xs_policy_mlfq))
		return 0;
	return priority_of(q, true);
}

static u64 deadline_of(const struct sim_queue *q)
{
	return q->core.ready_at + HINT(q, DEADLINE) * US;
}

static bool arrived_first(const struct sim_queue *a, const struct sim_queue *b)
{
	const struct xs_node *x = &a->core.node, *y = &b->core.node;

	if (x->parent != y->parent) {
		x = a->grant.apart ? x : x->parent;
		y = b->grant.apart ? y : y->parent;
	}
	return x->seq < y->seq;
}

static bool beats(const struct sim_queue *a, const struct sim_queue *b)
{
	if (level_of(a) != level_of(b))
		return level_of(a) > level_of(b);
	if (under(a, &xs_policy_kedf))
		return deadline_of(a) == deadline_of(b) ?
			       arrived_first(a, b) :
			       deadline_of(a) < deadline_of(b);
	if (under(a, &xs_policy_fair))
		return a->core.process == b->core.process &&
		       priority_of(a, false) > priority_of(b, false);
	if (a->core.rq->policy->attach == xs_attach_to_owner)
		return a->owner == b->owner &&
		       priority_of(a, false) > priority_of(b, false);
	return false;
}

static bool are_alike(const struct sim_queue *a, const struct sim_queue *b)
{
	for (int i = 0; i < XSCHED_NR_HINTS; i++) {
		if (i != XSCHED_HINT_INHERITED &&
		    a->core.hint[i] != b->core.hint[i])
			return false;
	}
	return a->core.together && b->core.together && a->owner == b->owner;
}

bool sim_go_together(const struct sim_queue *a, const struct sim_queue *b)
{
	const struct xs_group *process = a->core.process;
	struct sim_queue *other;

	if (b->core.process != process)
		return false;
	if (process->bundle.frozen)
		return process->bundle.formed;
	sim_for_each(other) {
		if (other->core.process == process && !are_alike(a, other))
			return false;
	}
	return true;
}

static bool is_outranked_by(const struct sim_queue *q, int owner, s64 effective,
			    s64 priority)
{
	if (effective != priority_of(q, true))
		return effective > priority_of(q, true);
	return owner == q->owner && priority > priority_of(q, false);
}

static bool has_rival(const struct sim_queue *q)
{
	const struct xs_rq *rq = q->core.rq;
	bool strict = rq->policy->by_priority &&
		      !rq->knob[XS_KNOB_FLOOR_PERCENT];
	struct sim_announcement *a;
	struct sim_queue *other;

	for (const struct xs_group *g = q->core.process; g; g = g->up) {
		if (g->cap.percent < 100)
			return true;
	}
	sim_for_each(other) {
		if (other == q || other->core.rq->domain != rq->domain ||
		    sim_go_together(q, other))
			continue;
		if (!strict ||
		    is_outranked_by(q, other->owner, priority_of(other, true),
				    priority_of(other, false)))
			return true;
	}
	xs_list_for_each(a, &sim.announcements, link) {
		if (strict ? is_outranked_by(q, a->owner,
					     min(a->priority, a->ceiling),
					     a->priority) :
			     a->core.process_id != q->core.process->id)
			return true;
	}
	return false;
}

static bool is_beside_restrained_gang(const struct sim_queue *q)
{
	const struct xs_gang *gang;
	const struct xs_rank *rank;

	xs_list_for_each(gang, &sim.sched.gangs, link) {
		xs_list_for_each(rank, &gang->ranks, link) {
			if (rank->process->rq == q->core.rq &&
			    gang->restrained && !rank->outranked &&
			    gang->priority >= priority_of(q, true))
				return true;
		}
	}
	return false;
}

/* What stops one rank stops its gang, and gangs on one device take turns. */
bool sim_has_reason_to_restrain(const struct sim_queue *q)
{
	const struct xs_gang *gang = xs_gang_of(&q->core);
	const struct xs_rank *rank;
	struct sim_queue *peer;

	if (!gang)
		return has_rival(q) || is_beside_restrained_gang(q);
	xs_list_for_each(rank, &gang->ranks, link) {
		if (rank->process->rq->claim.nr_ranks > 1)
			return true;
	}
	sim_for_each(peer) {
		if (xs_gang_of(&peer->core) == gang && has_rival(peer))
			return true;
	}
	return false;
}

/* The best of the queues that compete and go together with @q. */
static const struct sim_queue *best_with(const struct sim_queue *q)
{
	struct sim_queue *other;

	sim_for_each(other) {
		if (other->core.node.queued && sim_go_together(q, other) &&
		    beats(other, q))
			q = other;
	}
	return q;
}

static void check_queue(const struct sim_queue *q)
{
	const struct xs_rq *rq = q->core.rq;
	u32 width = under(q, &xs_policy_kedf) ? rq->kdeadline.value : 1;
	bool by_process = rq->policy->attach != xs_attach_to_root;
	struct sim_queue *other;
	const struct sim_queue *best = best_with(q);
	u32 ahead = 0;

	sim_for_each(other) {
		if (other == q || !other->core.node.queued ||
		    other->core.rq->domain != rq->domain ||
		    sim_go_together(q, other))
			continue;
		/* Those that go together count once. */
		ahead += beats(other, best) && best_with(other) == other;
		if (rq->policy->drains && q->core.node.on &&
		    other->core.node.on)
			sim_assert(by_process &&
				   other->core.process == q->core.process);
	}
	/* Whose turn it is depends on history, but must be of the top level. */
	if (rq->policy->drains)
		sim_assert(!q->core.node.on || !ahead);
	else
		sim_assert(q->core.node.on == (ahead < width));
}

void sim_check_choice(void)
{
	struct sim_queue *q;

	/* The core hears of a renice only when it next polls. */
	sim_for_each(q) {
		if (q->core.node.queued && under(q, &xs_policy_chpf) &&
		    q->core.node.level != XS_LEVEL_BOOST &&
		    q->core.node.level != q->cpu_priority) {
			sim_assert(q->core.rerank.expires <=
				   sim.now + 250 * MS);
			return;
		}
	}
	sim_for_each(q) {
		if (q->core.node.queued)
			check_queue(q);
	}
}
