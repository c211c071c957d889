// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The program's own waits and events, which tell the engine what has finished
 * sooner than a poll would, and which stream waits for which. The calls go
 * through unchanged, time-outs and all.
 */
#include "ascend.h"

/* For each event, the stream that it was last recorded on, and a ticket. */
static struct xs_notes records;

static void report(struct xs_acl_call *c, int err, int complete)
{
	const int *status = c->pointer;

	/* A time-out proves nothing, but a failure may have ended the work. */
	if (err)
		xs_stream_check(c->stream);
	else if (!status || *status == complete)
		xs_sync_end(c->stream, c->number);
}

static void stream_synced(struct xs_acl_call *c, int err)
{
	report(c, err, ACL_STREAM_COMPLETE);
}

/* A query has a @status. */
void xs_acl_sync_stream(struct xs_acl_call *c, void *stream, int *status)
{
	c->stream = c->nested ? NULL : xs_acl_stream_if_open(stream);
	if (!c->stream)
		return;
	c->pointer = status;
	c->number = xs_sync_begin();
	c->after = stream_synced;
}

static void end_in_context(struct xs_stream *s, void *data)
{
	const struct xs_acl_call *c = data;

	if (xs_acl_of(s)->context == c->pointer)
		xs_sync_end(s, c->number);
}

static void device_synced(struct xs_acl_call *c, int err)
{
	if (!err && !CALL(aclrtGetCurrentContext, &c->pointer))
		xs_streams_visit(&xs_acl_backend, end_in_context, c);
}

void xs_acl_sync_device(struct xs_acl_call *c)
{
	if (c->nested)
		return;
	c->number = xs_sync_begin();
	c->after = device_synced;
}

static void event_synced(struct xs_acl_call *c, int err)
{
	report(c, err, ACL_EVENT_COMPLETE);
}

/* Is a wait for the whole stream that began when the event was recorded. */
void xs_acl_sync_event(struct xs_acl_call *c, void *event, int *status)
{
	struct xs_note record;

	if (c->nested || !xs_note_get(&records, event, &record))
		return;
	c->stream = xs_stream_get(&xs_acl_backend, record.pointer);
	if (!c->stream)
		return;
	c->pointer = status;
	c->number = record.number;
	c->after = event_synced;
}

static void recorded(struct xs_acl_call *c, int err)
{
	struct xs_note record = { xs_stream_desc(c->stream)->handle,
				  c->number };

	if (!err)
		xs_note_put(&records, c->pointer, record);
}

void xs_acl_record(struct xs_acl_call *c, void *stream, void *event)
{
	xs_acl_forget_event(c, event);
	if (c->nested || xs_acl_captured(stream, NULL))
		return;
	c->stream = xs_acl_stream_if_open(stream);
	if (!c->stream)
		return;
	c->pointer = event;
	c->number = xs_sync_begin();
	c->after = recorded;
}

void xs_acl_forget_event(struct xs_acl_call *c, void *event)
{
	xs_note_take(&records, event, NULL);
}

static bool is_complete(void *event)
{
	int status = 0;

	return !CALL(aclrtQueryEventStatus, event, &status) &&
	       status == ACL_EVENT_COMPLETE;
}

/* While a stream waits for another, that one inherits its urgency. */
void xs_acl_wait(struct xs_acl_call *c, void *stream, void *event)
{
	struct xs_stream *source;
	struct xs_note record;

	/* The wait may make it part of a capture. */
	if (!c->nested && xs_acl_any_capture())
		xs_acl_let_go(stream);
	if (c->nested || !xs_note_get(&records, event, &record) ||
	    is_complete(event))
		return;

	source = xs_stream_get(&xs_acl_backend, record.pointer);
	c->stream = source ? xs_acl_stream(stream) : NULL;
	if (c->stream)
		xs_depend_on_stream(c->stream, source);
	xs_stream_put(source);
}
