// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Work, waits and events. The thread is held before the real call, so that its
 * arguments and its result stay its own.
 */
#include "hip.h"

/* The stream of the next hipLaunchByPtr(). */
static __thread void *configured;

void xs_hip_command(struct xs_held_call *c, void *stream, u64 shape)
{
	c->stream = xs_hip_stream(stream);
	xs_held_submit(c, shape, false);
}

void xs_hip_blocking(struct xs_held_call *c, void *stream, u64 shape)
{
	c->stream = xs_hip_stream(stream);
	xs_held_submit(c, shape, true);
}

/* A call has one stream, so the first device's scheduler decides for all. */
void xs_hip_launches(struct xs_held_call *c, const struct xs_hip_launch *list,
		     int count)
{
	if (list && count > 0)
		xs_hip_command(c, list->stream, (uintptr_t)list->func);
}

void xs_hip_configure(struct xs_held_call *c, void *stream)
{
	configured = stream;
}

void xs_hip_configured(struct xs_held_call *c, u64 shape)
{
	xs_hip_command(c, configured, shape);
	configured = NULL;
}

void xs_hip_sync_stream(struct xs_held_call *c, void *stream)
{
	xs_held_sync_stream(c, xs_hip_handle(stream));
}

void xs_hip_sync_device(struct xs_held_call *c)
{
	xs_held_sync_all(c, xs_hip_owner(xs_hip_device()));
}

static void recorded(struct xs_held_call *c, int err)
{
	if (!err && c->stream)
		xs_held_note_event(c->stream, c->pointer, c->number);
}

void xs_hip_record(struct xs_held_call *c, void *stream, void *event)
{
	xs_held_forget_event(event);
	if (xs_hip_captured(stream))
		return;
	c->stream = xs_held_get(xs_hip_handle(stream));
	c->pointer = event;
	c->number = xs_sync_begin();
	c->after = recorded;
}

/* While a stream waits for another, that one inherits its urgency. */
void xs_hip_wait(struct xs_held_call *c, void *stream, void *event)
{
	struct xs_stream *source = xs_held_source(event);

	if (!source) {
		xs_hip_may_join_capture(stream);
		return;
	}
	if (!xs_hip_ops.ended(xs_held_of(source), event))
		c->stream = xs_hip_stream(stream);
	if (c->stream)
		xs_depend_on_stream(c->stream, source);
	xs_stream_put(source);
}
