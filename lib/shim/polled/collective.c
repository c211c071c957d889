// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Collectives and transfers. The kernels that a library launches for them are
 * nested in these calls, so a rank is held before it starts one, never inside.
 */
#include <stdlib.h>

#include "comm.h"

/* What one stream is given by a call or a group: a channel for each item. */
struct part {
	struct part *next;
	struct xs_stream *stream;
	u64 shape;
	size_t count;
	u64 *channels;
};

/* A library launches nothing until the outermost group ends. */
static __thread struct part *parts;
static __thread unsigned int nr_groups;

bool xs_polled_in_group(void)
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

static void add(struct xs_polled_call *c, struct xs_stream *s, u64 channel,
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

static void ended(struct xs_polled_call *c, int err)
{
	while (parts)
		drop_first();
	if (!nr_groups && xs_shim.polled->comms->group_ended)
		xs_shim.polled->comms->group_ended(err);
}

/* @number tells whether other streams' parts count as launched already. */
static void launched(struct xs_polled_call *c, int err)
{
	xs_leave_collective(parts->stream, &c->work, parts->channels,
			    parts->count,
			    xs_polled_comms_accepted(err) || c->number);
	ended(c, err);
}

/* The engine follows one call at a time, so all parts but the last go ahead. */
void xs_polled_launch(struct xs_polled_call *c)
{
	if (nr_groups)
		return;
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

/*
 * Adds a transfer to the call, or with no @peer a collective. Returns whether
 * xs_polled_launch() must follow. Otherwise the call needs nothing more.
 */
bool xs_polled_add(struct xs_polled_call *c, void *stream, void *comm,
		   u64 shape, const u32 *peer)
{
	const struct xs_comm *known;
	struct xs_stream *s;

	if (c->nested)
		return false;
	stream = xs_polled_named(c, stream);
	known = xs_polled_comm(comm, stream);
	if (!known) {
		xs_polled_own_thread();
		xs_polled_command(c, stream, shape);
		return false;
	}

	s = xs_polled_stream(stream);
	if (s)
		add(c, s, peer ? xs_comm_pair(known, *peer) : known->id, shape);
	else if (!peer)
		xs_shim.polled->comms->captured(stream, known->id);
	return true;
}

void xs_polled_collective(struct xs_polled_call *c, void *stream, void *comm,
			  u64 shape)
{
	if (xs_polled_add(c, stream, comm, shape, NULL))
		xs_polled_launch(c);
}

void xs_polled_transfer(struct xs_polled_call *c, void *stream, void *comm,
			u64 shape, u32 peer)
{
	if (xs_polled_add(c, stream, comm, shape, &peer))
		xs_polled_launch(c);
}

static void group_begun(struct xs_polled_call *c, int err)
{
	nr_groups += !err;
}

void xs_polled_begin_group(struct xs_polled_call *c)
{
	if (!c->nested)
		c->after = group_begun;
}

void xs_polled_end_group(struct xs_polled_call *c, bool launches)
{
	if (c->nested || !nr_groups || --nr_groups)
		return;
	if (launches)
		xs_polled_launch(c);
	else
		c->after = ended;
}
