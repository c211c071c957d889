// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Who is in a gang, and how far each rank has come through the collectives.
 */
#include "kmod/core/internal.h"

/**
 * xs_gang_init() - set up a gang with no ranks
 * @gang: zeroed; it needs no tearing down once its ranks are gone
 * @sched: its scheduler, which is not touched, so no lock is needed
 */
void xs_gang_init(struct xs_gang *gang, struct xs_sched *sched)
{
	gang->sched = sched;
	gang->gather.fire = xs_gang_gather_expired;
	gang->slice.fire = xs_gang_slice_expired;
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

static void close_channel(struct xs_rank *rank, struct xs_channel *channel)
{
	set_behind(rank, channel, false);
	*channel = rank->channels[--rank->nr_channels];
}

static void requeue_all(struct xs_rank *rank)
{
	struct xs_queue *q;

	xs_list_for_each(q, &rank->process->queues, process_link)
		xs_queue_requeue(q);
}

static void leave_order(struct xs_gang *gang)
{
	xs_gang_set_phase(gang, XS_GANG_OUT);
	xs_list_del(&gang->link);
	gang->occupies = false;
	gang->sched->gangs_changed = true;
}

/* A job that makes a new communicator has got over the loss of a rank. */
static void mend(struct xs_gang *gang)
{
	struct xs_rank *rank;

	if (!gang->broken)
		return;
	gang->broken = false;
	if (!xs_list_empty(&gang->ranks))
		xs_gang_go_last(gang);
	xs_gang_touch(gang);
	xs_list_for_each(rank, &gang->ranks, link)
		requeue_all(rank);
}

static void link_rank(struct xs_rank *rank, struct xs_gang *gang)
{
	rank->gang = gang;
	xs_list_move_tail(&rank->link, &gang->ranks);
	if (xs_list_empty(&gang->link) && !gang->broken)
		xs_gang_go_last(gang);
	xs_gang_touch(gang);
	requeue_all(rank);
}

/**
 * xs_rank_add() - make a process's queues on one device part of a gang
 * @rank: zeroed, but for its process
 * @gang: the gang
 */
void xs_rank_add(struct xs_rank *rank, struct xs_gang *gang)
{
	gang->sched->reason = XSCHED_REASON_GANG;
	xs_list_init(&rank->link);
	rank->process->rank = rank;
	link_rank(rank, gang);
	xs_sched_commit(gang->sched);
}

/* What the survivors have launched may never finish, so nobody waits for it. */
static void break_up(struct xs_gang *gang)
{
	struct xs_rank *rank;
	struct xs_queue *q;

	leave_order(gang);
	gang->broken = true;
	xs_gang_for_each_queue(gang, rank, q) {
		xs_watchdog_give_up(q);
		xs_queue_requeue(q);
	}
}

/* A channel that has lost a rank leads nowhere. */
static void close_everywhere(struct xs_gang *gang, u64 key)
{
	struct xs_rank *rank;

	xs_list_for_each(rank, &gang->ranks, link) {
		struct xs_channel *channel = channel_of(rank, key);

		if (channel)
			close_channel(rank, channel);
	}
}

/* Its process must have no queues left on the device. */
void xs_rank_remove(struct xs_rank *rank)
{
	struct xs_gang *gang = rank->gang;

	gang->sched->reason = XSCHED_REASON_CLOSE;
	xs_list_del(&rank->link);
	rank->process->rank = NULL;
	for (u32 i = 0; i < rank->nr_channels; i++)
		close_everywhere(gang, rank->channels[i].key);
	if (xs_list_empty(&gang->ranks))
		leave_order(gang);
	else if (rank->nr_channels && !gang->broken)
		break_up(gang);
	xs_gang_touch(gang);
	xs_sched_commit(gang->sched);
}

/* Two ranks become peers, which can only put them behind. */
static void introduce(struct xs_rank *a, struct xs_rank *b)
{
	for (u32 i = 0; i < a->nr_channels; i++) {
		struct xs_channel *ours = &a->channels[i];
		struct xs_channel *theirs = channel_of(b, ours->key);

		if (theirs && ours->launched < theirs->launched)
			set_behind(a, ours, true);
		else if (theirs && theirs->launched < ours->launched)
			set_behind(b, theirs, true);
	}
}

/* Moves every rank of one gang to another. */
void xs_gang_merge(struct xs_gang *into, struct xs_gang *from)
{
	struct xs_rank *rank, *peer;

	into->sched->reason = XSCHED_REASON_GANG;
	xs_list_for_each(rank, &from->ranks, link) {
		xs_list_for_each(peer, &into->ranks, link)
			introduce(rank, peer);
	}
	if (!from->broken)
		mend(into);
	into->occupies |= from->occupies;
	leave_order(from);
	while ((rank = xs_list_first(&from->ranks, struct xs_rank, link)))
		link_rank(rank, into);
	xs_sched_commit(into->sched);
}

static int open_channel(struct xs_rank *rank, u64 key)
{
	if (rank->nr_channels == XSCHED_CHANNELS_MAX)
		return -ENOSPC;
	rank->channels[rank->nr_channels++] = (struct xs_channel){ .key = key };
	mend(rank->gang);
	return 0;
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
	int err = 0;

	/* One that is behind may need others to reach the one that it owes. */
	if (op == XSCHED_COLLECTIVE_LAUNCH && !gang->broken &&
	    gang->phase != XS_GANG_RUN && !rank->nr_behind)
		return -EAGAIN;

	if (!channel && op != XSCHED_COLLECTIVE_OPEN)
		return 0;

	if (!channel)
		err = open_channel(rank, key);
	else if (op == XSCHED_COLLECTIVE_CLOSE)
		close_channel(rank, channel);
	else if (op == XSCHED_COLLECTIVE_UNDO)
		channel->launched -= channel->launched > 0;
	else if (op != XSCHED_COLLECTIVE_OPEN)
		channel->launched++;

	gang->sched->reason = XSCHED_REASON_GANG;
	compare_ranks(gang, key);
	xs_sched_commit(gang->sched);
	return err;
}
