// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Communicators. What a library submits while it sets one up is nested in that
 * call, and so is never held.
 */
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "comm.h"

static struct xs_notes comms;
/* The pairs of id and rank that xs_polled_comm_number() has given out. */
static struct xs_notes places;

void *xs_polled_comm_new(u64 id, u32 rank, u32 size)
{
	struct xs_polled_comm *comm = calloc(1, xs_shim.polled->comms->size);

	/* The shim is about to call the driver, which may have been closed. */
	xs_front_prune();
	if (comm)
		comm->comm = (struct xs_comm){ id, rank, size };
	return comm;
}

/*
 * Moves a communicator on to the first id that is free, where one id, such as a
 * rank table's, can make many. All ranks make their communicators in one order,
 * so they arrive at equal ids.
 */
void xs_polled_comm_number(struct xs_polled_comm *comm)
{
	for (;; comm->comm.id++) {
		u64 place = xs_hash(comm->comm.id, 64) + comm->comm.rank;

		memcpy(&comm->place, &place, sizeof(place));
		if (!xs_note_get(&places, comm->place, NULL))
			break;
	}
	xs_note_put(&places, comm->place, (struct xs_note){});
}

void xs_polled_comm_attach(struct xs_polled_comm *comm, void *stream)
{
	comm->stream = xs_polled_stream(stream);
	if (comm->stream)
		xs_comm_open(comm->stream, &comm->comm);
}

static void comm_free(struct xs_polled_comm *comm)
{
	if (comm->stream)
		xs_comm_close(comm->stream, &comm->comm);
	xs_stream_put(comm->stream);
	xs_note_take(&places, comm->place, NULL);
	free(comm);
}

/* Remembers @comm by @handle; or with NULL, after a failure, frees it. */
void xs_polled_comm_keep(struct xs_polled_comm *comm, void *handle)
{
	struct xs_note note = { .pointer = comm };

	if (!handle || !xs_note_put(&comms, handle, note))
		comm_free(comm);
}

void *xs_polled_comm_find(void *handle)
{
	struct xs_note note;

	return xs_note_get(&comms, handle, &note) ? note.pointer : NULL;
}

/* What the engine knows of a communicator that is used on @stream, or NULL. */
const struct xs_comm *xs_polled_comm(void *handle, void *stream)
{
	struct xs_polled_comm *comm = xs_polled_comm_find(handle);

	if (comm && !comm->stream)
		xs_polled_comm_attach(comm, stream);
	return comm ? &comm->comm : NULL;
}

bool xs_polled_any_comm(void)
{
	return xs_notes_any(&comms);
}

/* Each communicator's device is known only from its first collective. */
static void made_all(struct xs_polled_call *c, int err)
{
	struct timespec now;
	u64 id;

	clock_gettime(CLOCK_MONOTONIC, &now);
	id = xs_hash_bytes(getpid(), &now, sizeof(now));
	for (u32 rank = 0; !err && rank < c->number; rank++) {
		void *comm = xs_polled_comm_new(id, rank, c->number);

		if (comm)
			xs_polled_comm_keep(comm, c->made[rank]);
	}
}

void xs_polled_comms_of_process(struct xs_polled_call *c, void **made,
				u32 count)
{
	if (c->nested)
		return;
	c->made = made;
	c->number = count;
	c->after = made_all;
}

static void destroyed(struct xs_polled_call *c, int err)
{
	comm_free(c->pointer);
}

void xs_polled_destroy_comm(struct xs_polled_call *c, void *handle)
{
	struct xs_note note;

	if (!xs_note_take(&comms, handle, &note))
		return;
	c->pointer = note.pointer;
	c->after = destroyed;
}
