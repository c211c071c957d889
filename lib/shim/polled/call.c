// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Calls that give a stream work. The program's thread makes the real call, so
 * its arguments, its result and the runtime's thread-local state stay its own.
 * Commands of one function and shape are expected to take equally long.
 */
#include "polled.h"

__thread unsigned int xs_polled_depth;

/*
 * Looks up the call's stream, and opens it if need be. Returns false if the
 * call is to run unscheduled.
 */
bool xs_polled_take(struct xs_polled_call *c, void *stream)
{
	if (!c->nested && !xs_polled_is_delegate())
		c->stream = xs_polled_stream(xs_polled_named(c, stream));
	return c->stream;
}

static void describe(struct xs_polled_call *c, u64 shape, bool blocking)
{
	c->work = (struct xs_call){
		.signature = xs_hash((uintptr_t)c->function, 64) + shape,
		.blocking = blocking,
	};
}

static void submitted(struct xs_polled_call *c, int err)
{
	xs_leave(c->stream, &c->work, !err, NULL);
	if (c->work.blocking)
		xs_stream_check(c->stream);
}

/* xs_enter() for a call whose stream xs_polled_take() has found. */
bool xs_polled_submit(struct xs_polled_call *c, u64 shape, bool blocking)
{
	describe(c, shape, blocking);
	c->after = xs_enter(c->stream, &c->work) ? submitted : NULL;
	return c->after;
}

void xs_polled_command(struct xs_polled_call *c, void *stream, u64 shape)
{
	if (xs_polled_take(c, stream))
		xs_polled_submit(c, shape, false);
}

void xs_polled_blocking(struct xs_polled_call *c, void *stream, u64 shape)
{
	if (xs_polled_take(c, stream))
		xs_polled_submit(c, shape, true);
}

static void submitted_collective(struct xs_polled_call *c, int err)
{
	xs_leave_collective(c->stream, &c->work, &c->number, 1, !err);
	if (c->work.blocking)
		xs_stream_check(c->stream);
}

/* @channel is that of a collective inside the graph, or 0. */
void xs_polled_graph(struct xs_polled_call *c, void *stream, void *graph,
		     bool blocking, u64 channel)
{
	if (!xs_polled_take(c, stream))
		return;
	if (!channel) {
		xs_polled_submit(c, (uintptr_t)graph, blocking);
		return;
	}
	describe(c, (uintptr_t)graph, blocking);
	c->number = channel;
	if (xs_enter_collective(c->stream, &c->work, &c->number, 1))
		c->after = submitted_collective;
}
