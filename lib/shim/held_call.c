// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Calls on held streams. The program's own waits go through unchanged, and tell
 * the engine what has finished sooner than a poll would.
 */
#include "held.h"

/* For each event, the stream that is to end it, and a ticket. */
static struct xs_notes records;

static void submitted(struct xs_held_call *c, int err)
{
	xs_leave(c->stream, &c->work, !err, NULL);
	if (c->work.blocking)
		xs_stream_check(c->stream);
}

/*
 * Holds the thread until the call's stream, if it has one, may take a command.
 * Commands of one function and @shape are expected to take equally long.
 */
void xs_held_submit(struct xs_held_call *c, u64 shape, bool blocking)
{
	c->work.signature = xs_hash((uintptr_t)c->function, 64) + shape;
	c->work.blocking = blocking;
	if (c->stream && xs_enter(c->stream, &c->work))
		c->after = submitted;
}

/* A query or a time-out proves nothing. Polls find work that has failed. */
static void synced(struct xs_held_call *c, int err)
{
	if (!err && c->stream)
		xs_sync_end(c->stream, c->number);
}

void xs_held_sync_stream(struct xs_held_call *c, void *handle)
{
	c->stream = xs_held_get(handle);
	c->number = xs_sync_begin();
	c->after = synced;
}

static void end_owned(struct xs_stream *s, void *data)
{
	const struct xs_held *h = xs_held_of(s);
	const struct xs_held_call *c = data;

	if (h->owner == c->pointer)
		xs_sync_end(s, c->number);
}

static void all_synced(struct xs_held_call *c, int err)
{
	if (!err)
		xs_streams_visit(&xs_held_backend, end_owned, c);
}

void xs_held_sync_all(struct xs_held_call *c, void *owner)
{
	c->pointer = owner;
	c->number = xs_sync_begin();
	c->after = all_synced;
}

/* Is a wait for the whole stream that began when the event was noted. */
void xs_held_sync_event(struct xs_held_call *c, void *event)
{
	struct xs_note record;

	if (!xs_note_get(&records, event, &record))
		return;
	c->stream = xs_held_get(record.pointer);
	c->number = record.number;
	c->after = synced;
}

/* @event ends with what the stream had when xs_sync_begin() gave @ticket. */
void xs_held_note_event(struct xs_stream *s, void *event, u64 ticket)
{
	struct xs_note record = { xs_stream_desc(s)->handle, ticket };

	if (event)
		xs_note_put(&records, event, record);
}

void xs_held_forget_event(void *event)
{
	xs_note_take(&records, event, NULL);
}

/* A reference to the stream that is to end @event, or NULL. */
struct xs_stream *xs_held_source(void *event)
{
	struct xs_note record;

	if (!xs_note_get(&records, event, &record))
		return NULL;
	return xs_held_get(record.pointer);
}
