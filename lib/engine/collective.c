// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Collectives, for the shims of libraries such as HCCL and NCCL.
 */
#include "stream.h"

/* Only a stream that runs on a stalled grant ever sleeps here. */
#define RETRY_NS NSEC_PER_MSEC
/* Ranks on one machine are close in number; others need no channel. */
#define NEIGHBOURS 15U

static int tell(struct xs_stream *s, enum xsched_collective_op op, u64 channel)
{
	int err;

	if (!xs_has_gangs())
		return 0;
	err = xs_process.transport->collective(&s->link, op, channel);
	/* Collectives on a channel that has found no room still go together. */
	if (err && err != -EAGAIN && err != -ENOSPC)
		xs_disconnect(err);
	return err;
}

/* The channel of a communicator's transfers between two of its ranks. */
u64 xs_comm_pair(const struct xs_comm *comm, u32 peer)
{
	u64 pair = (u64)min(comm->rank, peer) << 32 | max(comm->rank, peer);

	return xs_hash(comm->id ^ xs_hash(pair + 1, 64), 64) + 1;
}

static void tell_pairs(struct xs_stream *s, const struct xs_comm *comm,
		       enum xsched_collective_op op)
{
	u32 first = comm->rank - min(comm->rank, NEIGHBOURS);
	u32 end = min_t(u64, comm->size, comm->rank + 1ULL + NEIGHBOURS);

	for (u32 peer = first; peer < end; peer++) {
		if (peer != comm->rank)
			tell(s, op, xs_comm_pair(comm, peer));
	}
}

/**
 * xs_comm_open() - the program is about to make a communicator
 * @s: any stream on its device, which must last until xs_comm_close()
 * @comm: the communicator
 *
 * Its ranks become one gang, unless XSCHED_GANG says otherwise. The real call
 * waits for all of them, so if this precedes it, no collective can be launched
 * before every rank is known.
 */
void xs_comm_open(struct xs_stream *s, const struct xs_comm *comm)
{
	/* It has no peer to wait for, and a gang would cost it its gates. */
	if (comm->size == 1)
		return;
	if (xs_process.gangs == XS_GANGS_AUTO)
		xs_join_gang(comm->id);
	tell(s, XSCHED_COLLECTIVE_OPEN, comm->id);
	tell_pairs(s, comm, XSCHED_COLLECTIVE_OPEN);
}

/* A rank that goes without this, and has not done its part, counts as lost. */
void xs_comm_close(struct xs_stream *s, const struct xs_comm *comm)
{
	tell_pairs(s, comm, XSCHED_COLLECTIVE_CLOSE);
	tell(s, XSCHED_COLLECTIVE_CLOSE, comm->id);
}

/**
 * xs_enter_collective() - xs_enter() for a call that other ranks must match
 * @s: its stream
 * @call: the call
 * @channels: for each collective in it, &xs_comm.id; for each transfer,
 *	xs_comm_pair()
 * @count: how many, at least 1
 *
 * Return: true if xs_leave_collective() must follow the real call.
 */
bool xs_enter_collective(struct xs_stream *s, struct xs_call *call,
			 const u64 *channels, size_t count)
{
	/* The scheduler counts it as launched, so no gate may hold it back. */
	call->no_gate = true;
	for (;;) {
		if (!xs_enter(s, call))
			return false;
		if (tell(s, XSCHED_COLLECTIVE_LAUNCH, channels[0]) != -EAGAIN)
			break;
		xs_leave(s, call, false, NULL);
		xs_mutex_lock(&s->lock);
		if (xs_has_grant(s))
			xs_stream_wait(s, xs_clock_ns() + RETRY_NS);
		xs_mutex_unlock(&s->lock);
	}
	for (size_t i = 1; i < count; i++)
		tell(s, XSCHED_COLLECTIVE_ADD, channels[i]);
	xs_mutex_lock(&s->lock);
	s->collective_seq = max(s->collective_seq, call->batch->seq);
	xs_mutex_unlock(&s->lock);
	return true;
}

void xs_leave_collective(struct xs_stream *s, struct xs_call *call,
			 const u64 *channels, size_t count, bool accepted)
{
	for (size_t i = 0; !accepted && i < count; i++)
		tell(s, XSCHED_COLLECTIVE_UNDO, channels[i]);
	xs_leave(s, call, accepted, NULL);
}
