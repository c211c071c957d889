/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Libraries for collectives on held streams, such as NCCL and HCCL.
 */
#ifndef XS_HELD_COMM_H
#define XS_HELD_COMM_H

#include "held.h"

/**
 * struct xs_held_comm - the start of what a shim knows of a communicator
 * @comm: for the engine
 * @stream: a reference to a stream on its device, once the engine knows of it
 * @place: what xs_held_comm_number() has reserved, or NULL
 */
struct xs_held_comm {
	struct xs_comm comm;
	struct xs_stream *stream;
	void *place;
};

/**
 * struct xs_held_comms - a library for collectives
 * @size: of its communicators, which start with a &struct xs_held_comm
 * @in_progress: optional: its error for a call that goes on in the background
 * @captured: a collective on this channel has gone into the stream's capture
 * @group_ended: optional: a call or a group has ended, with this result
 */
struct xs_held_comms {
	size_t size;
	int in_progress;
	void (*captured)(void *stream, u64 channel);
	void (*group_ended)(int err);
};

static inline bool xs_held_comms_accepted(int err)
{
	return !err || err == xs_shim.held->comms->in_progress;
}

/* held_comm.c */
void *xs_held_comm_new(u64 id, u32 rank, u32 size);
void xs_held_comm_number(struct xs_held_comm *comm);
void xs_held_comm_attach(struct xs_held_comm *comm, void *stream);
void xs_held_comm_keep(struct xs_held_comm *comm, void *handle);
void *xs_held_comm_find(void *handle);
const struct xs_comm *xs_held_comm(void *handle, void *stream);
bool xs_held_any_comm(void);
void xs_held_comms_of_process(struct xs_held_call *c, void **made, u32 count);
void xs_held_destroy_comm(struct xs_held_call *c, void *handle);

/* held_collective.c */
bool xs_held_in_group(void);
bool xs_held_add(struct xs_held_call *c, void *stream, void *comm, u64 shape,
		 const u32 *peer);
void xs_held_launch(struct xs_held_call *c);
void xs_held_collective(struct xs_held_call *c, void *stream, void *comm,
			u64 shape);
void xs_held_transfer(struct xs_held_call *c, void *stream, void *comm,
		      u64 shape, u32 peer);
void xs_held_begin_group(struct xs_held_call *c);
void xs_held_end_group(struct xs_held_call *c, bool launches);

#endif /* XS_HELD_COMM_H */
