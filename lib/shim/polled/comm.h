/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Libraries for collectives on polled streams, such as NCCL and HCCL.
 */
#ifndef XS_POLLED_COMM_H
#define XS_POLLED_COMM_H

#include "polled.h"

/**
 * struct xs_polled_comm - the start of what a shim knows of a communicator
 * @comm: for the engine
 * @stream: a reference to a stream on its device, once the engine knows of it
 * @place: what xs_polled_comm_number() has reserved, or NULL
 */
struct xs_polled_comm {
	struct xs_comm comm;
	struct xs_stream *stream;
	void *place;
};

/**
 * struct xs_polled_comms - a library for collectives
 * @size: of its communicators, which start with a &struct xs_polled_comm
 * @libraries: what the names of its files start with, ending with NULL
 * @in_progress: optional: its error for a call that goes on in the background
 * @captured: a collective on this channel has gone into the stream's capture
 * @group_ended: optional: a call or a group has ended, with this result
 */
struct xs_polled_comms {
	size_t size;
	const char *const *libraries;
	int in_progress;
	void (*captured)(void *stream, u64 channel);
	void (*group_ended)(int err);
};

static inline bool xs_polled_comms_accepted(int err)
{
	return !err || err == xs_shim.polled->comms->in_progress;
}

/* comm.c */
void *xs_polled_comm_new(u64 id, u32 rank, u32 size);
void xs_polled_comm_number(struct xs_polled_comm *comm);
void xs_polled_comm_attach(struct xs_polled_comm *comm, void *stream);
void xs_polled_comm_keep(struct xs_polled_comm *comm, void *handle);
void *xs_polled_comm_find(void *handle);
const struct xs_comm *xs_polled_comm(void *handle, void *stream);
bool xs_polled_any_comm(void);
void xs_polled_comms_of_process(struct xs_polled_call *c, void **made,
				u32 count);
void xs_polled_destroy_comm(struct xs_polled_call *c, void *handle);

/* collective.c */
bool xs_polled_in_group(void);
bool xs_polled_add(struct xs_polled_call *c, void *stream, void *comm,
		   u64 shape, const u32 *peer);
void xs_polled_launch(struct xs_polled_call *c);
void xs_polled_collective(struct xs_polled_call *c, void *stream, void *comm,
			  u64 shape);
void xs_polled_transfer(struct xs_polled_call *c, void *stream, void *comm,
			u64 shape, u32 peer);
void xs_polled_one_sided(struct xs_polled_call *c, void *stream, u64 shape,
			 bool waits);
void xs_polled_begin_group(struct xs_polled_call *c);
void xs_polled_end_group(struct xs_polled_call *c, bool launches);

#endif /* XS_POLLED_COMM_H */
