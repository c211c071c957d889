// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The program's own waits and events, which tell the engine what has finished
 * sooner than a poll would, and which stream waits for which. The calls go
 * through unchanged, time-outs and all.
 */
#include "polled.h"

/* For each event, the stream that is to end it, and a ticket. */
static struct xs_notes records;

/* A query that succeeds is as good as a wait. A failure may end work too. */
void xs_polled_synced(struct xs_polled_call *c, int err)
{
	if (!err)
		xs_sync_end(c->stream, c->number);
	else if (err != xs_shim.polled->not_ready)
		xs_stream_check(c->stream);
}

void xs_polled_sync_stream(struct xs_polled_call *c, void *stream)
{
	if (c->nested)
		return;
	c->stream = xs_polled_stream_if_open(xs_polled_named(c, stream));
	if (!c->stream)
		return;
	c->number = xs_sync_begin();
	c->after = xs_polled_synced;
}

static void end_if_owned(struct xs_stream *s, void *data)
{
	const struct xs_polled_call *c = data;

	if (xs_polled_of(s)->owner == c->pointer)
		xs_sync_end(s, c->number);
}

static void context_synced(struct xs_polled_call *c, int err)
{
	if (!err)
		xs_polled_visit(end_if_owned, c);
}

void xs_polled_sync_context(struct xs_polled_call *c, void *owner)
{
	if (c->nested)
		return;
	c->pointer = owner;
	c->number = xs_sync_begin();
	c->after = context_synced;
}

/* Is a wait for the whole stream that began when the event was noted. */
void xs_polled_sync_event(struct xs_polled_call *c, void *event)
{
	struct xs_note record;

	if (c->nested || !xs_note_get(&records, event, &record))
		return;
	c->stream = xs_polled_get(record.pointer);
	if (!c->stream)
		return;
	c->number = record.number;
	c->after = xs_polled_synced;
}

/* @event ends with what the stream had when xs_sync_begin() gave @ticket. */
void xs_polled_note_event(struct xs_stream *s, void *event, u64 ticket)
{
	struct xs_note record = { xs_stream_desc(s)->handle, ticket };

	if (event)
		xs_note_put(&records, event, record);
}

void xs_polled_forget_event(struct xs_polled_call *c, void *event)
{
	xs_note_take(&records, event, NULL);
}

static void recorded(struct xs_polled_call *c, int err)
{
	if (!err)
		xs_polled_note_event(c->stream, c->pointer, c->number);
}

void xs_polled_record(struct xs_polled_call *c, void *stream, void *event)
{
	stream = xs_polled_named(c, stream);
	xs_polled_forget_event(c, event);
	c->stream = c->nested ? NULL : xs_polled_stream_if_open(stream);
	if (!c->stream || xs_shim.polled->captured(stream))
		return;
	c->pointer = event;
	c->number = xs_sync_begin();
	c->after = recorded;
}

/* A reference to the stream that is to end @event, or NULL. */
struct xs_stream *xs_polled_source(void *event)
{
	struct xs_note record;

	if (!xs_note_get(&records, event, &record))
		return NULL;
	return xs_polled_get(record.pointer);
}

/*
 * While a stream waits for another, that one inherits its urgency. The
 * program's events must be of the kind that marks are.
 */
void xs_polled_wait(struct xs_polled_call *c, void *stream, void *event)
{
	struct xs_stream *source = c->nested ? NULL : xs_polled_source(event);

	if (source && !xs_shim.polled->ended(xs_polled_of(source), event) &&
	    xs_polled_take(c, stream))
		xs_depend_on_stream(c->stream, source);
	xs_stream_put(source);
}
