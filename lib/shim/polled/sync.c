// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The program's own waits and events, which tell the engine what has finished
 * sooner than a poll would, and which stream waits for which. The calls go
 * through unchanged, time-outs and all.
 */
#include "polled.h"

/*
 * Where each event was last recorded. The pointer is the engine's name for the
 * stream, or NULL in a capture. The number is a ticket from xs_sync_begin(), or
 * 0 if the stream was not open.
 */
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

	if (xs_polled_of(s)->context == c->pointer)
		xs_sync_end(s, c->number);
}

static void context_synced(struct xs_polled_call *c, int err)
{
	if (!err)
		xs_streams_visit_active(&xs_shim.polled->backend, end_if_owned,
					c);
}

void xs_polled_sync_context(struct xs_polled_call *c, void *context)
{
	if (c->nested)
		return;
	c->pointer = context;
	c->number = xs_sync_begin();
	c->after = context_synced;
}

/* A wait for an event counts as a wait for its stream, begun at the record. */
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

/* Forgets where an event was recorded. Returns whether that was known. */
bool xs_polled_forget_event(struct xs_polled_call *c, void *event)
{
	return xs_note_take(&records, event, NULL);
}

static void recorded(struct xs_polled_call *c, int err)
{
	if (err)
		xs_polled_forget_event(c, c->pointer);
}

void xs_polled_record(struct xs_polled_call *c, void *stream, void *event)
{
	struct xs_note record = {};

	xs_polled_forget_event(c, event);
	if (c->nested || !event)
		return;
	stream = xs_polled_named(c, stream);
	if (!xs_shim.polled->captured(stream)) {
		record.pointer = xs_polled_name(stream);
		c->stream = xs_polled_get(record.pointer);
	}
	if (c->stream) {
		xs_polled_keep_order(c->stream);
		record.number = xs_sync_begin();
	}
	xs_note_put(&records, event, record);
	c->pointer = event;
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

static void waited(struct xs_polled_call *c, int err)
{
	/*
	 * Waiting for an unknown event may have joined the stream to a capture.
	 */
	if (!err && !xs_shim.polled->captured(xs_polled_of(c->stream)->stream))
		xs_wait_end(c->stream, c->number, c->pointer);
	else
		xs_stream_put(c->pointer);
}

/* Takes over the reference to @source, which is NULL for the host. */
static void wait_for(struct xs_polled_call *c, void *stream,
		     struct xs_stream *source)
{
	if (!xs_polled_take(c, stream) || c->stream == source) {
		xs_stream_put(source);
		return;
	}
	c->number = xs_wait_begin(c->stream);
	c->pointer = source;
	c->after = waited;
}

/* The stream is about to wait for a value, a host function or the like. */
void xs_polled_wait_for_host(struct xs_polled_call *c, void *stream)
{
	wait_for(c, stream, NULL);
}

/* The stream is about to wait for an event, which may be another process's. */
void xs_polled_wait(struct xs_polled_call *c, void *stream, void *event)
{
	struct xs_stream *source;
	struct xs_note record;

	if (!xs_note_get(&records, event, &record)) {
		wait_for(c, stream, NULL);
		return;
	}
	if (!record.pointer) {
		xs_polled_capture(c, stream);
		return;
	}
	source = xs_polled_get(record.pointer);
	/* A stream that has been destroyed may still have work. */
	if (source ? xs_stream_has_work(source) : record.number)
		wait_for(c, stream, source);
	else
		xs_stream_put(source);
}
