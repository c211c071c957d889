// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * NCCL's communicators, and the ids by which their ranks become a gang.
 */
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "driver.h"

/**
 * struct comm - a communicator
 * @comm: for the engine; a child's rank and size are 0 until it has been made
 * @stream: a reference to a stream on its device, once the engine knows of it
 * @nr_splits: how often it has been split, which all its ranks do together
 * @next: in @unborn
 * @made: meanwhile, where NCCL will put its handle
 */
struct comm {
	struct xs_comm comm;
	struct xs_stream *stream;
	u64 nr_splits;
	struct comm *next;
	void **made;
};

static struct xs_notes comms;
/* Children that NCCL makes when this thread's call or group ends. */
static __thread struct comm *unborn;

static struct comm *find(void *handle)
{
	struct xs_note note;

	return xs_note_get(&comms, handle, &note) ? note.pointer : NULL;
}

static void attach(struct comm *comm, void *stream)
{
	comm->stream = xs_held_stream(stream);
	if (comm->stream)
		xs_comm_open(comm->stream, &comm->comm);
}

/* What the engine knows of a communicator that is used on @stream, or NULL. */
const struct xs_comm *xs_cu_comm(void *handle, void *stream)
{
	struct comm *comm = find(handle);

	if (comm && !comm->stream)
		attach(comm, stream);
	return comm ? &comm->comm : NULL;
}

static struct comm *comm_new(u64 id, u32 rank, u32 size)
{
	struct comm *comm = calloc(1, sizeof(*comm));

	if (comm)
		comm->comm = (struct xs_comm){ id, rank, size };
	return comm;
}

static void comm_free(struct comm *comm)
{
	if (comm->stream)
		xs_comm_close(comm->stream, &comm->comm);
	xs_stream_put(comm->stream);
	free(comm);
}

static void keep(struct comm *comm, void *handle)
{
	struct xs_note note = { .pointer = comm };

	if (!handle || !xs_note_put(&comms, handle, note))
		comm_free(comm);
}

/* Its handle is there at once, even in a group or if it does not block. */
static void made_one(struct xs_held_call *c, int err)
{
	keep(c->pointer, !err || err == XS_NCCL_IN_PROGRESS ? *c->made : NULL);
}

/* The real call waits for all ranks, so none can run ahead of its gang. */
void xs_cu_comm_from_id(struct xs_held_call *c, void **made,
			const struct xs_nccl_id *id, u32 rank, u32 size)
{
	if (c->nested || !made || !id || rank >= size)
		return;
	c->pointer = comm_new(xs_hash_bytes(0, id, sizeof(*id)), rank, size);
	if (!c->pointer)
		return;
	attach(c->pointer, XS_CU_STREAM_LEGACY);
	c->made = made;
	c->after = made_one;
}

int ncclCommInitRank(void **made, int size, struct xs_nccl_id id, int rank)
{
	typeof(&ncclCommInitRank) real =
		xs_real(&xs_shim.symbols[XS_ncclCommInitRank]);
	struct xs_held_call call;

	if (!real)
		return XS_NCCL_SYSTEM_ERROR;
	xs_cu_begin(&call, real, false);
	xs_cu_comm_from_id(&call, made, &id, rank, size);
	return xs_held_end(&call, real(made, size, id, rank));
}

int ncclCommInitRankConfig(void **made, int size, struct xs_nccl_id id,
			   int rank, void *config)
{
	typeof(&ncclCommInitRankConfig) real =
		xs_real(&xs_shim.symbols[XS_ncclCommInitRankConfig]);
	struct xs_held_call call;

	if (!real)
		return XS_NCCL_SYSTEM_ERROR;
	xs_cu_begin(&call, real, false);
	xs_cu_comm_from_id(&call, made, &id, rank, size);
	return xs_held_end(&call, real(made, size, id, rank, config));
}

/* They are on other devices, so each is attached by its first collective. */
static void made_all(struct xs_held_call *c, int err)
{
	struct timespec now;
	u64 id;

	clock_gettime(CLOCK_MONOTONIC, &now);
	id = xs_hash_bytes(getpid(), &now, sizeof(now));
	for (u32 rank = 0; !err && rank < c->number; rank++) {
		struct comm *comm = comm_new(id, rank, c->number);

		if (comm)
			keep(comm, c->made[rank]);
	}
}

void xs_cu_comms_of_process(struct xs_held_call *c, void **made, u32 count)
{
	if (c->nested)
		return;
	c->made = made;
	c->number = count;
	c->after = made_all;
}

/* A call or a group has ended. A child that is still not there is given up. */
void xs_cu_comms_settle(int err)
{
	while (unborn) {
		struct comm *comm = unborn;
		void *handle = err ? NULL : *comm->made;
		struct xs_comm *known = &comm->comm;

		unborn = comm->next;
		if (handle && (CALL(ncclCommUserRank, handle, &known->rank) ||
			       CALL(ncclCommCount, handle, &known->size)))
			handle = NULL;
		/* Only now are its pairs of ranks known. */
		if (handle && comm->stream)
			xs_comm_open(comm->stream, known);
		keep(comm, handle);
	}
}

static void made_child(struct xs_held_call *c, int err)
{
	if (err || !xs_cu_in_group())
		xs_cu_comms_settle(err);
}

static void expect_child(struct xs_held_call *c, void **made,
			 const struct comm *parent, u64 id)
{
	const struct xs_stream_desc *desc =
		parent->stream ? xs_stream_desc(parent->stream) : NULL;
	struct comm *comm = made ? comm_new(id, 0, 0) : NULL;

	if (!comm)
		return;
	/* The parent's device need not be the current one. */
	if (desc)
		comm->stream = xs_stream_get(desc->backend, desc->handle);
	if (comm->stream)
		xs_comm_open(comm->stream, &comm->comm);
	comm->made = made;
	comm->next = unborn;
	unborn = comm;
	c->after = made_child;
}

void xs_cu_split_comm(struct xs_held_call *c, void **made, void *parent,
		      int color)
{
	struct comm *from = c->nested ? NULL : find(parent);
	u64 id;

	if (!from)
		return;
	id = xs_hash(from->comm.id + ++from->nr_splits, 64);
	if (color != XS_NCCL_SPLIT_NOCOLOR)
		expect_child(c, made, from,
			     xs_hash_bytes(id, &color, sizeof(color)));
}

/* Only the ranks that stay make this call. */
void xs_cu_shrink_comm(struct xs_held_call *c, void **made, void *parent,
		       const int *excluded, int count)
{
	const struct comm *from = c->nested ? NULL : find(parent);
	u64 id;

	if (!from || !excluded)
		return;
	id = ~from->comm.id;
	for (int i = 0; i < count; i++)
		id += xs_hash_bytes(0, &excluded[i], sizeof(*excluded));
	expect_child(c, made, from, id);
}

static void destroyed(struct xs_held_call *c, int err)
{
	comm_free(c->pointer);
}

void xs_cu_destroy_comm(struct xs_held_call *c, void *handle)
{
	struct xs_note note;

	if (!xs_note_take(&comms, handle, &note))
		return;
	c->pointer = note.pointer;
	c->after = destroyed;
}
