// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Streams, and the program's waits for them.
 */
#include "ascend.h"
#include "uapi/xsched.h"

/* Streams with RT_STREAM_FORBIDDEN_DEFAULT, which get no queue of their own. */
static struct xs_notes synchronous;

/* A default stream that the runtime does not name goes by its context. */
void *xs_acl_name(void *stream)
{
	void *found = NULL;

	if (stream)
		return stream;
	if (!CALL(aclrtCtxGetCurrentDefaultStream, &found) && found)
		return found;
	return CALL(aclrtGetCurrentContext, &found) ? NULL : found;
}

/* Asks the runtime, since a call with no wrapper may have made the stream. */
static bool is_unwaitable(void *stream)
{
	u32 flags = 0;

	return stream && !CALL(aclrtStreamGetFlags, stream, &flags) &&
	       (flags & ACL_STREAM_UNWAITABLE);
}

/* Fills in @h. Returns false if the current context has no such stream. */
bool xs_acl_identify(void *name, struct xs_polled *h)
{
	if (CALL(aclrtGetCurrentContext, &h->context) ||
	    CALL(aclrtGetDevice, &h->device))
		return false;
	h->stream = name == h->context ? NULL : name;
	return !h->stream || xs_polled_is_ignored(name) ||
	       is_unwaitable(name) || xs_acl_is_owned(h);
}

struct xs_stream *xs_acl_open(void *stream, void *name)
{
	char key[XSCHED_KEY_SIZE];
	struct xs_polled h = {};
	struct xs_stream_desc desc = {
		.handle = name,
		.priv = &h,
		.key = key,
	};
	struct xs_stream *s;

	if (!xs_acl_identify(name, &h))
		return NULL;
	if (is_unwaitable(h.stream)) {
		xs_polled_ignore(name);
		return NULL;
	}
	xs_acl_device_key(h.device, key, sizeof(key));
	if (h.stream)
		desc.bind = xs_optional(XS_xpusched_stream_binding);
	s = xs_polled_open(&desc, sizeof(h));
	if (s)
		xs_acl_job_join(name);
	return s;
}

static void created(struct xs_polled_call *c, int err)
{
	if (err)
		return;
	xs_note_take(&synchronous, *c->made, NULL);
	if (c->number)
		xs_polled_ignore(*c->made);
	else
		xs_polled_unignore(*c->made);
}

void xs_acl_create_stream(struct xs_polled_call *c, void **made,
			  bool unwaitable)
{
	c->made = made;
	c->number = unwaitable;
	c->after = created;
}

static void created_synchronous(struct xs_polled_call *c, int err)
{
	if (err)
		return;
	xs_polled_ignore(*c->made);
	xs_note_put(&synchronous, *c->made, (struct xs_note){});
}

void xs_acl_create_rt_stream(struct xs_polled_call *c, void **made, u32 flags)
{
	xs_acl_create_stream(c, made, flags & RT_STREAM_UNWAITABLE);
	if (flags & RT_STREAM_FORBIDDEN_DEFAULT)
		c->after = created_synchronous;
}

bool xs_acl_is_synchronous(void *stream)
{
	return xs_note_get(&synchronous, stream, NULL);
}

static void destroyed(struct xs_polled_call *c, int err)
{
	if (!err)
		xs_note_take(&synchronous, c->pointer, NULL);
	if (c->stream)
		xs_stream_abandon(c->stream);
	if (err && c->number)
		xs_polled_ignore(c->pointer);
}

/* The real call may wait for the stream's work, which stays scheduled. */
void xs_acl_destroy_stream(struct xs_polled_call *c, void *stream)
{
	c->pointer = stream;
	c->number = xs_polled_unignore(stream);
	xs_polled_destroy_stream(c, stream);
	c->after = destroyed;
}

static void stream_queried(struct xs_polled_call *c, int err)
{
	if (err || *(int *)c->pointer == ACL_STREAM_COMPLETE)
		xs_polled_synced(c, err);
}

void xs_acl_query_stream(struct xs_polled_call *c, void *stream, int *status)
{
	xs_polled_sync_stream(c, stream);
	c->pointer = status;
	c->after = c->after && status ? stream_queried : NULL;
}

static void event_queried(struct xs_polled_call *c, int err)
{
	if (err || *(int *)c->pointer == ACL_EVENT_COMPLETE)
		xs_polled_synced(c, err);
}

void xs_acl_query_event(struct xs_polled_call *c, void *event, int *status)
{
	xs_polled_sync_event(c, event);
	c->pointer = status;
	c->after = c->after && status ? event_queried : NULL;
}

void xs_acl_sync_device(struct xs_polled_call *c)
{
	void *context = NULL;

	if (!c->nested && !CALL(aclrtGetCurrentContext, &context))
		xs_polled_sync_context(c, context);
}

void xs_acl_init(struct xs_polled_call *c)
{
	xs_announce();
}
