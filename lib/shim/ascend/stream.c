// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Streams. One gets its queue with its first work, so those that idle in a
 * program's pool cost nothing and are nobody's rivals.
 *
 * A reset may or may not be the one that destroys a context, so each closes the
 * queues, and new work opens them again. Other threads may be submitting
 * meanwhile, which is why every call holds a reference.
 */
#include <stdlib.h>

#include "ascend.h"
#include "uapi/xsched.h"

static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;
static struct xs_notes unscheduled;

static void after_fork_in_child(void)
{
	pthread_mutex_init(&open_lock, NULL);
	xs_acl_backend_forget();
}

/* Comes after the runtime's constructors, so stops before its destructors. */
static void watch_process(void)
{
	pthread_atfork(NULL, NULL, after_fork_in_child);
	atexit(xs_acl_backend_stop);
}

/* A default stream that the runtime does not name goes by its context. */
void *xs_acl_resolve(void *stream)
{
	void *found = NULL;

	if (stream)
		return stream;
	if (!CALL(aclrtCtxGetCurrentDefaultStream, &found) && found)
		return found;
	return CALL(aclrtGetCurrentContext, &found) ? NULL : found;
}

/* Whether the stream is one of the current context, as far as can be told. */
static bool identify(void *handle, struct xs_acl_stream *st)
{
	int status = 0, err;

	if (CALL(aclrtGetCurrentContext, &st->context) ||
	    CALL(aclrtGetDevice, &st->device))
		return false;
	st->handle = handle == st->context ? NULL : handle;
	err = st->handle ? CALL(aclrtStreamQuery, handle, &status) : 0;
	return err != ACL_ERROR_RT_STREAM_CONTEXT &&
	       err != ACL_ERROR_RT_PARAM_INVALID;
}

/* For streams that were made by calls with no wrapper. */
static bool is_unwaitable(void *stream)
{
	u32 flags = 0;

	return stream && !CALL(aclrtStreamGetFlags, stream, &flags) &&
	       (flags & ACL_STREAM_UNWAITABLE);
}

static struct xs_stream *open_once(struct xs_stream_desc *desc,
				   const struct xs_acl_stream *st)
{
	struct xs_stream *s;

	pthread_mutex_lock(&open_lock);
	s = xs_stream_get(&xs_acl_backend, desc->handle);
	desc->context = s ? NULL : malloc(sizeof(*st));
	if (desc->context) {
		memcpy(desc->context, st, sizeof(*st));
		xs_stream_open(desc);
		s = xs_stream_get(&xs_acl_backend, desc->handle);
	}
	pthread_mutex_unlock(&open_lock);
	return s;
}

static struct xs_stream *open_stream(void *handle)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct xs_acl_stream st = { .lock = PTHREAD_MUTEX_INITIALIZER };
	char key[XSCHED_KEY_SIZE];
	struct xs_stream_desc desc = {
		.backend = &xs_acl_backend,
		.handle = handle,
		.key = key,
		.free_context = free,
	};
	struct xs_stream *s = NULL;

	if (!handle || xs_note_get(&unscheduled, handle, NULL) ||
	    !xs_connect() || !identify(handle, &st))
		return NULL;

	pthread_once(&once, watch_process);
	xs_acl_device_key(st.device, key, sizeof(key));
	if (st.handle)
		desc.bind = xs_acl_optional(XS_xpusched_stream_binding);
	if (!is_unwaitable(st.handle))
		s = open_once(&desc, &st);
	if (s)
		xs_acl_job_join(handle);
	else
		xs_note_put(&unscheduled, handle, (struct xs_note){});
	return s;
}

/* A reference to the stream, or NULL if its work is not to be scheduled now. */
struct xs_stream *xs_acl_stream(void *stream)
{
	void *handle;

	if (xs_acl_captured(stream, NULL))
		return NULL;
	handle = xs_acl_resolve(stream);
	return xs_stream_get(&xs_acl_backend, handle) ?: open_stream(handle);
}

/* A reference to the stream, or NULL if it has had no work. */
struct xs_stream *xs_acl_stream_if_open(void *stream)
{
	return xs_stream_get(&xs_acl_backend, xs_acl_resolve(stream));
}

/* Until its next work, the stream is neither marked nor queried. */
void xs_acl_let_go(void *stream)
{
	struct xs_stream *s = xs_acl_stream_if_open(stream);

	if (!s)
		return;
	xs_stream_let_go(s);
	/* Lets a query end that began before there was a capture. */
	pthread_mutex_lock(&xs_acl_of(s)->lock);
	pthread_mutex_unlock(&xs_acl_of(s)->lock);
	xs_stream_put(s);
}

static void created(struct xs_acl_call *c, int err)
{
	if (err)
		return;
	if (c->number)
		xs_note_put(&unscheduled, *c->made, (struct xs_note){});
	else
		xs_note_take(&unscheduled, *c->made, NULL);
}

void xs_acl_create_stream(struct xs_acl_call *c, void **made, bool unwaitable)
{
	c->made = made;
	c->number = unwaitable;
	c->after = created;
}

/* The engine stops using the handle. Its events are still polled. */
static void close_stream(struct xs_stream *s)
{
	struct xs_acl_stream *st = xs_acl_of(s);
	bool was_gone;

	pthread_mutex_lock(&st->lock);
	was_gone = st->gone;
	st->gone = true;
	pthread_mutex_unlock(&st->lock);
	if (!was_gone)
		xs_stream_close(&xs_acl_backend, xs_stream_desc(s)->handle);
	xs_acl_drop_spares(s, NULL);
}

static void destroyed(struct xs_acl_call *c, int err)
{
	if (c->stream)
		xs_stream_abandon(c->stream);
	if (err && c->number)
		xs_note_put(&unscheduled, c->pointer, (struct xs_note){});
}

/* The real call may wait for the stream's work, which stays scheduled. */
void xs_acl_destroy_stream(struct xs_acl_call *c, void *stream)
{
	c->pointer = stream;
	c->number = xs_note_take(&unscheduled, stream, NULL);
	c->stream = xs_stream_get(&xs_acl_backend, stream);
	if (c->stream)
		close_stream(c->stream);
	c->after = destroyed;
}

static void tear_down(struct xs_stream *s, void *unused)
{
	xs_acl_job_leave(s);
	close_stream(s);
	xs_stream_abandon(s);
}

static void tear_down_in_context(struct xs_stream *s, void *context)
{
	if (xs_acl_of(s)->context == context)
		tear_down(s, NULL);
}

static void tear_down_on_device(struct xs_stream *s, void *device)
{
	if (xs_acl_of(s)->device == *(int *)device)
		tear_down(s, NULL);
}

void xs_acl_destroy_context(struct xs_acl_call *c, void *context)
{
	xs_streams_visit(&xs_acl_backend, tear_down_in_context, context);
}

void xs_acl_reset_device(struct xs_acl_call *c, int device)
{
	xs_streams_visit(&xs_acl_backend, tear_down_on_device, &device);
}

void xs_acl_finalize(struct xs_acl_call *c)
{
	xs_streams_visit(&xs_acl_backend, tear_down, NULL);
}
