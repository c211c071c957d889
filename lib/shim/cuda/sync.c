// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The program's own waits and events, which tell the engine what has finished
 * sooner than a poll would, and which stream waits for which.
 */
#include "driver.h"

/* For each event, the stream that it was last recorded on, and a ticket. */
static struct xs_notes records;

static struct xs_stream *find(const struct xs_cu_call *c, void *stream)
{
	return c->nested ? NULL : xs_cu_stream_if_open(xs_cu_named(c, stream));
}

/*
 * The stream is about to wait for something else, or to be captured. It is
 * marked now, and then not until it has new work.
 */
void xs_cu_pause(struct xs_cu_call *c, void *stream)
{
	struct xs_stream *s = find(c, stream);

	if (s)
		xs_stream_let_go(s);
	xs_stream_put(s);
}

static void synced(struct xs_cu_call *c, int err)
{
	if (!err)
		xs_sync_end(c->stream, c->number);
	else if (err != XS_CUDA_ERROR_NOT_READY)
		xs_stream_check(c->stream);
}

/* A query that succeeds is as good as a wait. */
void xs_cu_sync_stream(struct xs_cu_call *c, void *stream)
{
	c->stream = find(c, stream);
	if (!c->stream)
		return;
	c->number = xs_sync_begin();
	c->after = synced;
}

static void end_in_context(struct xs_stream *s, void *data)
{
	const struct xs_cu_call *c = data;

	if (xs_cu_of(s)->context == c->pointer)
		xs_sync_end(s, c->number);
}

static void context_synced(struct xs_cu_call *c, int err)
{
	if (!err && (c->pointer || !CALL(cuCtxGetCurrent, &c->pointer)))
		xs_streams_visit(&xs_cu_backend, end_in_context, c);
}

void xs_cu_sync_context(struct xs_cu_call *c, void *context)
{
	if (c->nested)
		return;
	c->pointer = context;
	c->number = xs_sync_begin();
	c->after = context_synced;
}

/* Is a wait for the whole stream that began when the event was recorded. */
void xs_cu_sync_event(struct xs_cu_call *c, void *event)
{
	struct xs_note record;

	if (c->nested || !xs_note_get(&records, event, &record))
		return;
	c->stream = xs_stream_get(&xs_cu_backend, record.pointer);
	if (!c->stream)
		return;
	c->number = record.number;
	c->after = synced;
}

static void recorded(struct xs_cu_call *c, int err)
{
	struct xs_note record = { xs_stream_desc(c->stream)->handle,
				  c->number };

	if (!err)
		xs_note_put(&records, c->pointer, record);
}

void xs_cu_record(struct xs_cu_call *c, void *stream, void *event)
{
	xs_cu_forget_event(c, event);
	c->stream = find(c, stream);
	if (!c->stream || xs_cu_captured(xs_cu_named(c, stream)))
		return;
	c->pointer = event;
	c->number = xs_sync_begin();
	c->after = recorded;
}

void xs_cu_forget_event(struct xs_cu_call *c, void *event)
{
	xs_note_take(&records, event, NULL);
}

static bool is_pending(struct xs_stream *source, void *event)
{
	struct xs_cu_visit visit;
	int err;

	if (!xs_cu_enter(xs_cu_of(source)->context, &visit))
		return false;
	err = CALL(cuEventQuery, event);
	xs_cu_leave(&visit);
	return err == XS_CUDA_ERROR_NOT_READY;
}

static void waited(struct xs_cu_call *c, int err)
{
	if (!err)
		xs_depend_on_stream(c->stream, c->pointer);
	xs_stream_put(c->pointer);
}

/* While a stream waits for another, that one inherits its urgency. */
void xs_cu_wait(struct xs_cu_call *c, void *stream, void *event)
{
	struct xs_stream *source;
	struct xs_note record;

	/* The wait may also make it part of a capture. */
	xs_cu_pause(c, stream);
	if (c->nested || !xs_note_get(&records, event, &record))
		return;

	source = xs_stream_get(&xs_cu_backend, record.pointer);
	if (source && is_pending(source, event))
		c->stream = xs_cu_stream(xs_cu_named(c, stream));
	if (!c->stream) {
		xs_stream_put(source);
		return;
	}
	c->pointer = source;
	c->after = waited;
}
