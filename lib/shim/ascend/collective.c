// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Work that other ranks must match: collectives, transfers, and the graphs that
 * have them inside.
 */
#include <stdlib.h>

#include "ascend.h"

/*
 * The channels of the call that this thread is about to make. Within a group,
 * HCCL launches nothing until the group ends, so they add up until then.
 */
static __thread struct {
	u64 *ids;
	size_t count;
	u64 first;
	size_t room;
	unsigned int nr_groups;
	void *stream;
	bool has_stream;
} next;

/* For each captured graph that has collectives, the channel of one. */
static struct xs_notes graphs;

/* Most calls have one, which needs no memory. With none, the rest are lost. */
static void add_channel(u64 id)
{
	if (!next.count) {
		next.ids = &next.first;
		next.room = 1;
	} else if (next.count == next.room) {
		u64 *ids = reallocarray(next.room > 1 ? next.ids : NULL,
					2 * next.room, sizeof(*ids));

		if (!ids)
			return;
		ids[0] = next.first;
		next.ids = ids;
		next.room *= 2;
	}
	next.ids[next.count++] = id;
}

static void clear(void)
{
	if (next.count > 1)
		free(next.ids);
	next.count = 0;
	next.has_stream = false;
}

static void launched(struct xs_held_call *c, int err)
{
	xs_leave_collective(c->stream, &c->work, next.ids, next.count, !err);
	clear();
}

static void launch(struct xs_held_call *c, void *stream, u64 shape)
{
	if (next.nr_groups) {
		next.stream = next.has_stream ? next.stream : stream;
		next.has_stream = true;
		return;
	}
	if (xs_held_take(c, stream) &&
	    xs_held_submit_collective(c, shape, XS_HELD, next.ids,
				      next.count) &&
	    next.count)
		c->after = launched;
	else
		clear();
}

void xs_acl_collective(struct xs_held_call *c, void *stream, void *comm,
		       u64 shape)
{
	const struct xs_comm *known;
	void *graph;

	if (c->nested)
		return;
	known = xs_acl_comm(comm, stream);
	graph = known ? xs_acl_capture_graph(stream) : NULL;
	if (graph)
		xs_note_put(&graphs, graph,
			    (struct xs_note){ .number = known->id });
	if (known)
		add_channel(known->id);
	launch(c, stream, shape);
}

void xs_acl_transfer(struct xs_held_call *c, void *stream, void *comm,
		     u64 shape, u32 peer)
{
	const struct xs_comm *known;

	if (c->nested)
		return;
	known = xs_acl_comm(comm, stream);
	if (known)
		add_channel(xs_comm_pair(known, peer));
	launch(c, stream, shape);
}

void xs_acl_transfers(struct xs_held_call *c, void *stream, void *comm,
		      const struct hccl_transfer *items, u32 count)
{
	const struct xs_comm *known;
	u64 total = 0;

	if (c->nested)
		return;
	known = xs_acl_comm(comm, stream);
	for (u32 i = 0; known && items && i < count; i++) {
		add_channel(xs_comm_pair(known, items[i].peer));
		total += items[i].count;
	}
	launch(c, stream, xs_magnitude(total));
}

static void group_begun(struct xs_held_call *c, int err)
{
	next.nr_groups += !err;
}

void xs_acl_begin_group(struct xs_held_call *c)
{
	if (!c->nested)
		c->after = group_begun;
}

/* The whole group is one command, of its first stream. */
void xs_acl_end_group(struct xs_held_call *c)
{
	if (!c->nested && next.nr_groups && !--next.nr_groups &&
	    next.has_stream)
		launch(c, next.stream, xs_magnitude(next.count));
}

/*
 * A graph that was built, not captured, may have collectives inside. That is
 * assumed in a job that has a rank table and makes no communicator by itself.
 */
void xs_acl_graph(struct xs_held_call *c, void *stream, void *graph,
		  bool blocking)
{
	struct xs_note note = {};

	if (c->nested)
		return;
	if (!xs_note_get(&graphs, graph, &note) && !xs_acl_any_comm()) {
		/* The job is joined with the first work, which this may be. */
		xs_stream_put(xs_held_stream(stream));
		note.number = xs_acl_job_channel();
	}
	xs_held_graph(c, stream, graph, blocking ? XS_BLOCKING : XS_HELD,
		      note.number);
}

void xs_acl_destroy_graph(struct xs_held_call *c, void *graph)
{
	xs_note_take(&graphs, graph, NULL);
}
