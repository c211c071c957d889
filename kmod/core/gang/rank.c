// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Who is in a gang, and how far each rank has come through the collectives.
 */
#include "private.h"

/**
 * xs_gang_init() - set up a gang with no ranks
 * @gang: zeroed; it needs no tearing down once its ranks are gone
 * @sched: its scheduler, which is not touched, so no lock is needed
 */
void xs_gang_init(struct xs_gang *gang, struct xs_sched *sched)
{
	gang->sched = sched;
	gang->gather.fire = xs_gang_gather_expired;
	gang->turn.fire = xs_gang_turn_expired;
	gang->clearing.fire = xs_gang_clearing_expired;
	xs_stop_init(&gang->stop);
	xs_list_init(&gang->link);
	xs_list_init(&gang->ranks);
}

static struct xs_channel *channel_of(struct xs_rank *rank, u64 key)
{
	for (u32 i = 0; i < rank->nr_channels; i++) {
		if (rank->channels[i].key == key)
			return &rank->channels[i];
	}
	return NULL;
}

static void set_behind(struct xs_rank *rank, struct xs_channel *channel,
		       bool behind)
{
	if (channel->behind == behind)
		return;
	channel->behind = behind;
	rank->nr_behind += behind ? 1 : -1;
	/* While it runs, all who want a grant have one anyway. */
	if (rank->gang->phase != XS_GANG_RUN || rank->reluctant)
		xs_gang_touch(rank->gang);
}

static void compare_ranks(struct xs_gang *gang, u64 key)
{
	struct xs_channel *channel;
	struct xs_rank *rank;
	u64 most = 0;

	xs_list_for_each(rank, &gang->ranks, link) {
		channel = channel_of(rank, key);
		if (channel)
			most = max(most, channel->launched);
	}
	xs_list_for_each(rank, &gang->ranks, link) {
		channel = channel_of(rank, key);
		if (channel)
			set_behind(rank, channel, channel->launched < most);
	}
}

/*
 * With nothing in flight, no rank owes another a collective. Counts that still
 * differ are wrong, as when a chief has run graphs that its peers do not.
 */
void xs_gang_forget_counts(struct xs_gang *gang)
{
	struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		rank->nr_behind = 0;
		for (u32 i = 0; i < rank->nr_channels; i++) {
			rank->channels[i].launched = 0;
			rank->channels[i].behind = false;
		}
	}
}

static void leave_order(struct xs_gang *gang)
{
	xs_gang_set_phase(gang, XS_GANG_OUT);
	xs_gang_set_obstructed(gang, false);
	xs_stop_end(gang);
	xs_timer_cancel(&gang->sched->clock, &gang->gather);
	xs_timer_cancel(&gang->sched->clock, &gang->turn);
	xs_list_del(&gang->link);
}

static void unlink_rank(struct xs_rank *rank)
{
	struct xs_gang *gang = rank->gang;

	xs_rank_set_occupies(rank, false);
	if (gang->ranks.next == gang->ranks.prev)
		leave_order(gang);
	rank->process->rq->claim.nr_engaged -= gang->nr_occupants > 0;
	xs_list_del(&rank->link);
}

static void link_rank(struct xs_rank *rank, struct xs_gang *gang)
{
	struct xs_group *process = rank->process;
	struct xs_queue *q;

	rank->gang = gang;
	process->gang = gang;
	process->rq->claim.nr_engaged += gang->nr_occupants > 0;
	rank->charged_ns = xs_usage_ns(process->rq, &process->node.usage);
	rank->nr_solos = 0;
	/* The next survey sees to a device that is new to the gang. */
	rank->exclusive = false;
	xs_list_add_tail(&rank->link, &gang->ranks);
	if (xs_list_empty(&gang->link))
		xs_gang_go_last(gang);
	xs_list_for_each(q, &process->queues, process_link)
		xs_queue_requeue(q);
}

/**
 * xs_rank_add() - make a process's queues on one device part of a gang
 * @rank: zeroed, but for its process
 * @gang: the gang
 */
void xs_rank_add(struct xs_rank *rank, struct xs_gang *gang)
{
	gang->sched->reason = XSCHED_REASON_GANG;
	xs_list_init(&rank->occupant_link);
	rank->process->rank = rank;
	rank->process->rq->claim.nr_ranks++;
	link_rank(rank, gang);
	xs_rank_inherit(rank);
	xs_gangs_touch(gang->sched);
	xs_sched_commit(gang->sched);
}

/* What the survivors have launched may never finish, so nobody waits for it. */
static void abandon_survivors(struct xs_gang *gang)
{
	struct xs_rank *rank;
	struct xs_queue *q;

	xs_gang_forget_counts(gang);
	xs_gang_for_each_queue(gang, rank, q) {
		xs_watchdog_give_up(q);
		xs_queue_requeue(q);
	}
}

/* To be called when a queue goes with work left. */
void xs_gang_drop_work(const struct xs_queue *q)
{
	q->process->rank->cut_short = true;
}

/* Its process must have no queues left on the device. */
void xs_rank_remove(struct xs_rank *rank)
{
	struct xs_gang *gang = rank->gang;

	gang->sched->reason = XSCHED_REASON_CLOSE;
	xs_gangs_touch(gang->sched);
	xs_rank_bequeath(rank);
	xs_rank_settle_credit(rank);
	unlink_rank(rank);
	rank->process->rank = NULL;
	rank->process->gang = NULL;
	if (!--rank->process->rq->claim.nr_ranks)
		xs_rivals_restrain_below(rank->process->rq, XS_LEVEL_MIN);
	/* Many exit without closing, once they have done their part. */
	if (rank->nr_behind || (rank->nr_channels && rank->cut_short))
		abandon_survivors(gang);
	xs_sched_commit(gang->sched);
}

/* Moves every rank of one gang to another. */
void xs_gang_merge(struct xs_gang *into, struct xs_gang *from)
{
	struct xs_rank *rank;

	into->sched->reason = XSCHED_REASON_GANG;
	into->debt_ns = max(into->debt_ns, from->debt_ns);
	xs_stop_end(from);
	while ((rank = xs_first_rank(from))) {
		bool occupies = xs_rank_occupies(rank);

		unlink_rank(rank);
		link_rank(rank, into);
		xs_rank_set_occupies(rank, occupies);
	}
	xs_gang_touch(into);
	xs_sched_commit(into->sched);
}

static bool may_launch(const struct xs_rank *rank)
{
	const struct xs_queue *q;

	if ((rank->gang->phase == XS_GANG_RUN || rank->goes_on) &&
	    (!rank->exclusive || xs_rank_occupies(rank)))
		return true;
	/*
	 * What it has on the device may be waiting for the very thread that
	 * asks. That would only queue behind it, and so blocks nothing new.
	 */
	xs_list_for_each(q, &rank->process->queues, process_link) {
		if (xs_queue_may_append(q) || (q->stalled && q->alive))
			return true;
	}
	return false;
}

/**
 * xs_rank_collective() - as XSCHED_IOC_COLLECTIVE
 * @rank: who asks
 * @op: what
 * @key: the channel
 *
 * Return: 0, -EAGAIN or -ENOSPC.
 */
int xs_rank_collective(struct xs_rank *rank, enum xsched_collective_op op,
		       u64 key)
{
	struct xs_channel *channel = channel_of(rank, key);
	struct xs_gang *gang = rank->gang;

	if (op == XSCHED_COLLECTIVE_LAUNCH && !may_launch(rank))
		return -EAGAIN;

	rank->cut_short = false;
	if (op == XSCHED_COLLECTIVE_OPEN && !channel) {
		if (rank->nr_channels == XSCHED_CHANNELS_MAX)
			return -ENOSPC;
		rank->channels[rank->nr_channels++] =
			(struct xs_channel){ .key = key };
	} else if (op == XSCHED_COLLECTIVE_CLOSE && channel) {
		set_behind(rank, channel, false);
		*channel = rank->channels[--rank->nr_channels];
	} else if (op == XSCHED_COLLECTIVE_UNDO && channel) {
		channel->launched -= channel->launched > 0;
	} else if (op != XSCHED_COLLECTIVE_OPEN && channel) {
		channel->launched++;
	}

	gang->sched->reason = XSCHED_REASON_GANG;
	compare_ranks(gang, key);
	/* Undrained ranks may need this one, but a second would overshoot. */
	if (op == XSCHED_COLLECTIVE_LAUNCH && rank->goes_on &&
	    !rank->nr_behind) {
		rank->goes_on = false;
		xs_gang_touch(gang);
	}
	xs_sched_commit(gang->sched);
	return 0;
}
