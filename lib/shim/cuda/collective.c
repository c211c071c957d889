// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * NCCL's collectives and transfers. The kernels that NCCL launches for them are
 * nested in these calls, so a rank is held before it starts one, never inside.
 */
#include <stdlib.h>

#include "driver.h"

/* What one stream is given by a call or a group: a channel for each item. */
struct part {
	struct part *next;
	struct xs_stream *stream;
	u64 shape;
	size_t count;
	u64 *channels;
};

/* NCCL launches nothing until the outermost group ends. */
static __thread struct part *parts;
static __thread unsigned int nr_groups;

bool xs_cu_in_group(void)
{
	return nr_groups;
}

/* Takes over the reference. */
static struct part *part_of(struct xs_stream *s)
{
	struct part *part;

	for (part = parts; part && part->stream != s; part = part->next)
		;
	if (part) {
		xs_stream_put(s);
		return part;
	}

	part = malloc(sizeof(*part));
	if (!part) {
		xs_stream_put(s);
		return NULL;
	}
	*part = (struct part){ .next = parts, .stream = s };
	parts = part;
	return part;
}

static void add(struct xs_held_call *c, struct xs_stream *s, u64 channel,
		u64 shape)
{
	struct part *part = part_of(s);
	u64 *channels = part ? reallocarray(part->channels, part->count + 1,
					    sizeof(*channels)) :
			       NULL;

	if (!channels)
		return;
	channels[part->count++] = channel;
	part->channels = channels;
	part->shape += xs_hash((uintptr_t)c->function + shape, 64);
}

static void drop_first(void)
{
	struct part *part = parts;

	parts = part->next;
	xs_stream_put(part->stream);
	free(part->channels);
	free(part);
}

static void ended(struct xs_held_call *c, int err)
{
	while (parts)
		drop_first();
	if (!nr_groups)
		xs_cu_comms_settle(err);
}

/* @number tells whether other streams' parts count as launched already. */
static void launched(struct xs_held_call *c, int err)
{
	xs_leave_collective(parts->stream, &c->work, parts->channels,
			    parts->count,
			    !err || err == XS_NCCL_IN_PROGRESS || c->number);
	ended(c, err);
}

/* The engine follows one call at a time, so all parts but the last go ahead. */
static void launch(struct xs_held_call *c)
{
	c->after = ended;
	for (c->number = false; parts; drop_first()) {
		c->work = (struct xs_call){ .signature = parts->shape };
		if (!parts->count ||
		    !xs_enter_collective(parts->stream, &c->work,
					 parts->channels, parts->count))
			continue;
		if (!parts->next) {
			c->after = launched;
			return;
		}
		xs_leave_collective(parts->stream, &c->work, parts->channels,
				    parts->count, true);
		c->number = true;
	}
}

/* With no @peer, a collective. */
static void submit(struct xs_held_call *c, void *stream, void *handle,
		   u64 shape, const u32 *peer)
{
	const struct xs_comm *comm;
	struct xs_stream *s;

	if (c->nested)
		return;
	stream = xs_held_named(c, stream);
	comm = xs_cu_comm(handle, stream);
	if (!comm) {
		xs_held_command(c, stream, shape);
		return;
	}

	s = xs_held_stream(stream);
	if (s)
		add(c, s, peer ? xs_comm_pair(comm, *peer) : comm->id, shape);
	else if (!peer)
		xs_cu_capture_channel(stream, comm->id);
	if (!nr_groups)
		launch(c);
}

void xs_cu_collective(struct xs_held_call *c, void *stream, void *comm,
		      u64 shape)
{
	submit(c, stream, comm, shape, NULL);
}

void xs_cu_transfer(struct xs_held_call *c, void *stream, void *comm, u64 shape,
		    u32 peer)
{
	submit(c, stream, comm, shape, &peer);
}

static void group_begun(struct xs_held_call *c, int err)
{
	nr_groups += !err;
}

void xs_cu_begin_group(struct xs_held_call *c)
{
	if (!c->nested)
		c->after = group_begun;
}

void xs_cu_end_group(struct xs_held_call *c, bool launches)
{
	if (c->nested || !nr_groups || --nr_groups)
		return;
	if (launches)
		launch(c);
	else
		c->after = ended;
}
