// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * How a gang holds its own against the other programs on its devices. They need
 * only one device to choose them, while it needs all of its own at once.
 */
#include "private.h"

/* Whose turn follows that of a gang's queue, or NULL. */
static const struct xs_group *next_in_line(const struct xs_queue *q)
{
	const struct xs_queue *next;

	if (!q->node.on || !q->rq->policy->weighted)
		return NULL;
	xs_list_for_each(next, &q->rq->floor.contenders, contender_link) {
		if (xs_gang_of(next) != xs_gang_of(q))
			return next->process;
	}
	return NULL;
}

/*
 * Whether the next in line on a device that has chosen the gang is slow to
 * drain. In any gap it would shed its debt, and start another long command.
 */
bool xs_gang_keeps_out_slow(const struct xs_gang *gang)
{
	const struct xs_rank *rank;
	const struct xs_queue *q;

	xs_gang_for_each_queue(gang, rank, q) {
		const struct xs_group *next = next_in_line(q);

		if (next && xs_group_is_slow_to_drain(next))
			return true;
	}
	return false;
}

/*
 * With others waiting on several devices, a gang that loses one may have to
 * wait for two drains to get them all back. So it may run for that long.
 */
u64 xs_gang_stretch_ns(const struct xs_gang *gang)
{
	const struct xs_rq *seen = NULL;
	const struct xs_rank *rank;
	const struct xs_queue *q;
	bool several = false;
	u64 ns = 0;

	xs_gang_for_each_queue(gang, rank, q) {
		const struct xs_group *next = next_in_line(q);

		if (!next)
			continue;
		ns = max(ns, 2 * next->last_drain_ns);
		several |= seen && seen != q->rq;
		seen = q->rq;
	}
	return several ? min(ns, xs_gang_doubt_ns(gang)) : 0;
}

/*
 * A gang can be restrained for reasons that its equals on a device do not have.
 * Unless they are restrained too, they get far ahead at each of its batches.
 */
void xs_gangs_restrain_equals(struct xs_sched *sched)
{
	const struct xs_gang *gang;
	const struct xs_rank *rank;

	xs_list_for_each(gang, &sched->gangs, link) {
		xs_list_for_each(rank, &gang->ranks, link) {
			struct xs_claim *claim = &rank->process->rq->claim;

			if (gang->restrained && !rank->outranked)
				claim->next_free_from =
					max(claim->next_free_from,
					    gang->priority + 1);
		}
	}
	xs_list_for_each(gang, &sched->gangs, link) {
		xs_list_for_each(rank, &gang->ranks, link) {
			struct xs_rq *rq = rank->process->rq;

			xs_rivals_restrain_below(rq, rq->claim.next_free_from);
		}
	}
}
