// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Communicators, and the ids by which their ranks become a gang. What HCCL
 * submits while it sets one up is nested in that call, and so is never held.
 */
#include <stdlib.h>

#include "ascend.h"

/**
 * struct comm - a communicator
 * @comm: for the engine
 * @stream: a reference to a stream on its device, once the engine knows of it
 * @place: its key in @places
 */
struct comm {
	struct xs_comm comm;
	struct xs_stream *stream;
	void *place;
};

static struct xs_notes comms;
/* The ids and ranks in use. One table can make any number of communicators. */
static struct xs_notes places;

bool xs_acl_any_comm(void)
{
	return xs_notes_any(&comms);
}

static void attach(struct comm *comm, void *stream)
{
	comm->stream = xs_held_stream(stream);
	if (comm->stream)
		xs_comm_open(comm->stream, &comm->comm);
}

/* What the engine knows of a communicator that is used on @stream, or NULL. */
const struct xs_comm *xs_acl_comm(void *handle, void *stream)
{
	struct xs_note note;
	struct comm *comm;

	if (!xs_note_get(&comms, handle, &note))
		return NULL;
	comm = note.pointer;
	if (!comm->stream)
		attach(comm, stream);
	return &comm->comm;
}

/* Ranks make their communicators in one order, so find the same id free. */
static void take_place(struct comm *comm, u64 id)
{
	for (;; id++) {
		u64 place = xs_hash(id, 64) + comm->comm.rank;

		comm->comm.id = id;
		memcpy(&comm->place, &place, sizeof(place));
		if (!xs_note_get(&places, comm->place, NULL))
			break;
	}
	xs_note_put(&places, comm->place, (struct xs_note){});
}

static struct comm *comm_new(u64 id, u32 rank, u32 size)
{
	struct comm *comm = calloc(1, sizeof(*comm));

	if (!comm)
		return NULL;
	comm->comm.rank = rank;
	comm->comm.size = size;
	take_place(comm, id);
	return comm;
}

static void comm_free(struct comm *comm)
{
	if (comm->stream)
		xs_comm_close(comm->stream, &comm->comm);
	xs_stream_put(comm->stream);
	xs_note_take(&places, comm->place, NULL);
	free(comm);
}

static bool keep(struct comm *comm, void *handle)
{
	return xs_note_put(&comms, handle, (struct xs_note){ .pointer = comm });
}

static void made_one(struct xs_held_call *c, int err)
{
	struct comm *comm = c->pointer;

	/* Only now is a table's size known, and with it the pairs of ranks. */
	if (!err && !comm->comm.size &&
	    !CALL(HcclGetRankSize, *c->made, &comm->comm.size) && comm->stream)
		xs_comm_open(comm->stream, &comm->comm);
	if (err || !keep(comm, *c->made))
		comm_free(comm);
}

/* The real call waits for all ranks, so none can run ahead of its gang. */
static void expect(struct xs_held_call *c, void **made, u64 id, u32 rank,
		   u32 size)
{
	c->pointer = c->nested ? NULL : comm_new(id, rank, size);
	if (!c->pointer)
		return;
	attach(c->pointer, NULL);
	c->made = made;
	c->after = made_one;
}

void xs_acl_comm_from_root(struct xs_held_call *c, void **made, u32 rank,
			   u32 size, void *root)
{
	if (root)
		expect(c, made, xs_hash_bytes(0, root, HCCL_ROOT_INFO_BYTES),
		       rank, size);
}

void xs_acl_comm_from_table(struct xs_held_call *c, void **made, u32 rank,
			    char *path)
{
	expect(c, made, xs_acl_table_id(path), rank, 0);
}

void xs_acl_comm_from_comm(struct xs_held_call *c, void **made, u32 rank,
			   u32 size, void **parent, const u32 *ranks, u64 id)
{
	struct xs_note note;

	if (!parent || !ranks || !xs_note_get(&comms, *parent, &note))
		return;
	id += ((struct comm *)note.pointer)->comm.id;
	expect(c, made, xs_hash_bytes(id, ranks, size * sizeof(*ranks)), rank,
	       size);
}

/* They are on other devices, so each is attached by its first collective. */
static void made_all(struct xs_held_call *c, int err)
{
	static u64 serial;
	u64 id = xs_acl_process_id() +
		 __atomic_add_fetch(&serial, 1, __ATOMIC_RELAXED);

	for (u32 rank = 0; !err && !c->nested && rank < c->number; rank++) {
		struct comm *comm = comm_new(id, rank, c->number);

		if (comm && !keep(comm, c->made[rank]))
			comm_free(comm);
	}
}

void xs_acl_comms_of_process(struct xs_held_call *c, void **made, u32 count)
{
	c->made = made;
	c->number = count;
	c->after = made_all;
}

static void destroyed(struct xs_held_call *c, int err)
{
	comm_free(c->pointer);
}

void xs_acl_destroy_comm(struct xs_held_call *c, void *handle)
{
	struct xs_note note;

	if (!xs_note_take(&comms, handle, &note))
		return;
	c->pointer = note.pointer;
	c->after = destroyed;
}
