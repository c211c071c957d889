// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Collectives and transfers. The kernels that a library launches for them are
 * nested in these calls, so a rank is held before it starts one, never inside.
 */
#include <stdlib.h>

#include "comm.h"

/**
 * struct part - what one stream is given by a call or a group
 * @next: another stream's part
 * @stream: a reference to the stream
 * @shape: the signature of its work
 * @count: how many collectives and transfers it has
 * @channels: the channel of each
 * @went_ahead: whether the engine launched it before the real call was made
 * @one_sided: whether it has work that is on no channel
 * @waits: whether it has a one-sided wait for another rank
 */
struct part {
	struct part *next;
	struct xs_stream *stream;
	u64 shape;
	size_t count;
	u64 *channels;
	bool went_ahead;
	bool one_sided;
	bool waits;
};

/* A library launches nothing until the outermost group ends. */
static __thread struct part *parts;
static __thread unsigned int nr_groups;

bool xs_polled_in_group(void)
{
	return nr_groups;
}

/* Finds or makes a stream's part, and takes over the reference to @s. */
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

static void submit_nothing(struct xs_stream *s, u64 shape)
{
	struct xs_call call = { .signature = shape, .no_gate = true };

	if (xs_enter(s, &call))
		xs_leave(s, &call, true, NULL);
}

/*
 * A stream that went ahead has got its work since the engine last saw it. An
 * empty command behind that work keeps the queue busy, and charged, until it
 * ends.
 */
static void ended(struct xs_polled_call *c, int err)
{
	for (; parts; drop_first()) {
		if (parts->went_ahead)
			submit_nothing(parts->stream, parts->shape);
		if (parts->waits && !err)
			xs_depend_on_mark(parts->stream, XS_LAST_COMMAND, NULL);
	}
	if (!nr_groups && xs_shim.polled->comms->group_ended)
		xs_shim.polled->comms->group_ended(err);
}

/* The call's @pointer is the last part, and @number tells if any went ahead. */
static void launched(struct xs_polled_call *c, int err)
{
	const struct part *part = c->pointer;

	xs_leave_collective(part->stream, &c->work, part->channels, part->count,
			    xs_polled_comms_accepted(err) || c->number);
	ended(c, err);
}

/* Holds the thread until the parts that are on no channel may start. */
static void launch_one_sided(void)
{
	for (struct part *part = parts; part; part = part->next) {
		if (part->count || !part->one_sided)
			continue;
		submit_nothing(part->stream, ~part->shape);
		xs_stream_seal(part->stream);
		part->went_ahead = true;
	}
}

/*
 * A stream that was left inside a call could not drain while the thread is held
 * for the next. So all parts but the last go ahead as empty commands, which are
 * marked at once so that nothing waits for room behind the collective itself.
 */
void xs_polled_launch(struct xs_polled_call *c)
{
	if (nr_groups)
		return;
	c->after = ended;
	c->number = false;
	launch_one_sided();
	for (struct part *part = parts; part; part = part->next) {
		c->work = (struct xs_call){
			.signature = part->next ? ~part->shape : part->shape,
		};
		if (!part->count ||
		    !xs_enter_collective(part->stream, &c->work, part->channels,
					 part->count))
			continue;
		if (!part->next) {
			c->pointer = part;
			c->after = launched;
			return;
		}
		xs_leave_collective(part->stream, &c->work, part->channels,
				    part->count, true);
		xs_stream_seal(part->stream);
		part->went_ahead = true;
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

/*
 * A put or a signal, or with @waits a wait for one. The other rank makes no
 * matching call, so it is an ordinary command, and no gang counts it.
 */
void xs_polled_one_sided(struct xs_polled_call *c, void *stream, u64 shape,
			 bool waits)
{
	struct part *part;

	if (!nr_groups) {
		if (waits)
			xs_polled_wait_for_host(c, stream);
		else
			xs_polled_command(c, stream, shape);
		return;
	}
	if (!xs_polled_take(c, stream))
		return;
	part = part_of(c->stream);
	c->stream = NULL;
	if (!part)
		return;
	part->shape += xs_hash((uintptr_t)c->function + shape, 64);
	part->one_sided = true;
	part->waits |= waits;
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
