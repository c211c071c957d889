// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * NCCL's communicators, and the ids by which their ranks become a gang.
 */
#include "driver.h"

/**
 * struct comm - a communicator
 * @polled: a child's rank and size are 0 until it has been made
 * @nr_splits: how often it has been split, which all its ranks do together
 * @next: in the list "unborn", until NCCL has made the communicator
 * @made: where NCCL will put the handle of a communicator in that list
 */
struct comm {
	struct xs_polled_comm polled;
	u64 nr_splits;
	struct comm *next;
	void **made;
};

/* Children that NCCL makes when this thread's call or group ends. */
static __thread struct comm *unborn;

/* Its handle is there at once, even in a group or if it does not block. */
static void made_one(struct xs_polled_call *c, int err)
{
	xs_polled_comm_keep(c->pointer,
			    xs_polled_comms_accepted(err) ? *c->made : NULL);
}

/* The real call waits for all ranks, so none can run ahead of its gang. */
void xs_cu_comm_from_id(struct xs_polled_call *c, void **made,
			const struct xs_nccl_id *id, u32 rank, u32 size)
{
	if (c->nested || !made || !id || rank >= size)
		return;
	c->pointer = xs_polled_comm_new(xs_hash_bytes(0, id, sizeof(*id)), rank,
					size);
	if (!c->pointer)
		return;
	xs_polled_comm_attach(c->pointer, XS_CU_STREAM_LEGACY);
	c->made = made;
	c->after = made_one;
}

int ncclCommInitRank(void **made, int size, struct xs_nccl_id id, int rank)
{
	typeof(&ncclCommInitRank) real = REAL(ncclCommInitRank);
	struct xs_polled_call call;

	if (!real)
		return XS_NCCL_SYSTEM_ERROR;
	xs_cu_begin(&call, real, false);
	xs_cu_comm_from_id(&call, made, &id, rank, size);
	xs_polled_delegate(&call);
	return xs_polled_end(&call, real(made, size, id, rank));
}

int ncclCommInitRankConfig(void **made, int size, struct xs_nccl_id id,
			   int rank, void *config)
{
	typeof(&ncclCommInitRankConfig) real = REAL(ncclCommInitRankConfig);
	struct xs_polled_call call;

	if (!real)
		return XS_NCCL_SYSTEM_ERROR;
	xs_cu_begin(&call, real, false);
	xs_cu_comm_from_id(&call, made, &id, rank, size);
	xs_polled_delegate(&call);
	return xs_polled_end(&call, real(made, size, id, rank, config));
}

/* A call or a group has ended. A child that is still not there is given up. */
static void settle(int err)
{
	while (unborn) {
		struct comm *comm = unborn;
		void *handle = err ? NULL : *comm->made;
		struct xs_comm *known = &comm->polled.comm;

		unborn = comm->next;
		if (handle && (CALL(ncclCommUserRank, handle, &known->rank) ||
			       CALL(ncclCommCount, handle, &known->size)))
			handle = NULL;
		/* Only now are its pairs of ranks known. */
		if (handle && comm->polled.stream)
			xs_comm_open(comm->polled.stream, known);
		xs_polled_comm_keep(&comm->polled, handle);
	}
}

static void made_child(struct xs_polled_call *c, int err)
{
	if (err || !xs_polled_in_group())
		settle(err);
}

static void expect_child(struct xs_polled_call *c, void **made,
			 const struct comm *parent, u64 id)
{
	const struct xs_stream_desc *desc =
		parent->polled.stream ? xs_stream_desc(parent->polled.stream) :
					NULL;
	struct comm *comm = made ? xs_polled_comm_new(id, 0, 0) : NULL;

	if (!comm)
		return;
	/* The parent's device need not be the current one. */
	if (desc)
		comm->polled.stream =
			xs_stream_get(desc->backend, desc->handle);
	if (comm->polled.stream)
		xs_comm_open(comm->polled.stream, &comm->polled.comm);
	comm->made = made;
	comm->next = unborn;
	unborn = comm;
	c->after = made_child;
}

void xs_cu_split_comm(struct xs_polled_call *c, void **made, void *parent,
		      int color)
{
	struct comm *from = c->nested ? NULL : xs_polled_comm_find(parent);
	u64 id;

	if (!from)
		return;
	id = xs_hash(from->polled.comm.id + ++from->nr_splits, 64);
	if (color != XS_NCCL_SPLIT_NOCOLOR)
		expect_child(c, made, from,
			     xs_hash_bytes(id, &color, sizeof(color)));
}

/* Only the ranks that stay make this call. */
void xs_cu_shrink_comm(struct xs_polled_call *c, void **made, void *parent,
		       const int *excluded, int count)
{
	const struct comm *from = c->nested ? NULL :
					      xs_polled_comm_find(parent);
	u64 id;

	if (!from || !excluded)
		return;
	id = ~from->polled.comm.id;
	for (int i = 0; i < count; i++)
		id += xs_hash_bytes(0, &excluded[i], sizeof(*excluded));
	expect_child(c, made, from, id);
}

const struct xs_polled_comms xs_cu_comms = {
	.size = sizeof(struct comm),
	.libraries = (const char *const[]){ "libnccl", NULL },
	.in_progress = XS_NCCL_IN_PROGRESS,
	.captured = xs_cu_capture_channel,
	.group_ended = settle,
};
