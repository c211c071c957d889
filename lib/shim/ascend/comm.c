// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * HCCL's communicators, and the ids by which their ranks become a gang.
 */
#include "ascend.h"

static void made_one(struct xs_polled_call *c, int err)
{
	struct xs_polled_comm *comm = c->pointer;

	/* Only now is a table's size known, and with it the pairs of ranks. */
	if (!err && !comm->comm.size &&
	    !CALL(HcclGetRankSize, *c->made, &comm->comm.size) && comm->stream)
		xs_comm_open(comm->stream, &comm->comm);
	xs_polled_comm_keep(comm, err ? NULL : *c->made);
}

/* The real call waits for all ranks, so none can run ahead of its gang. */
static void expect(struct xs_polled_call *c, void **made, u64 id, u32 rank,
		   u32 size)
{
	c->pointer = c->nested ? NULL : xs_polled_comm_new(id, rank, size);
	if (!c->pointer)
		return;
	xs_polled_comm_number(c->pointer);
	xs_polled_comm_attach(c->pointer, NULL);
	c->made = made;
	c->after = made_one;
}

void xs_acl_comm_from_root(struct xs_polled_call *c, void **made, u32 rank,
			   u32 size, void *root)
{
	if (root)
		expect(c, made, xs_hash_bytes(0, root, HCCL_ROOT_INFO_BYTES),
		       rank, size);
}

void xs_acl_comm_from_table(struct xs_polled_call *c, void **made, u32 rank,
			    char *path)
{
	expect(c, made, xs_acl_table_id(path), rank, 0);
}

void xs_acl_comm_from_comm(struct xs_polled_call *c, void **made, u32 rank,
			   u32 size, void **parent, const u32 *ranks, u64 id)
{
	struct xs_polled_comm *from = parent ? xs_polled_comm_find(*parent) :
					       NULL;

	if (!from || !ranks)
		return;
	id += from->comm.id;
	expect(c, made, xs_hash_bytes(id, ranks, size * sizeof(*ranks)), rank,
	       size);
}
