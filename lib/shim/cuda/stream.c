// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Streams. One gets its queue with its first work, so those that idle in a
 * program's pool cost nothing and are nobody's rivals.
 *
 * Only the thread that submits may mark a default stream. No other can name a
 * per-thread stream. On the legacy stream an event orders all blocking streams,
 * which adds nothing only right behind a command that has just done the same.
 */
#include <stdlib.h>

#include "driver.h"
#include "uapi/xsched.h"

static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;
static struct xs_notes unscheduled;
static pthread_key_t at_thread_exit;
static bool has_key;

static bool is_default(const void *stream)
{
	return stream == XS_CU_STREAM_LEGACY ||
	       stream == XS_CU_STREAM_PER_THREAD;
}

/*
 * The engine's name for a stream, or NULL. A legacy stream goes by its context,
 * and a per-thread one by an odd number, which no handle is.
 */
static void *resolve(void *stream)
{
	void *context = NULL;
	u64 name;

	if (!is_default(stream))
		return stream;
	if (CALL(cuCtxGetCurrent, &context) || !context)
		return NULL;
	if (stream == XS_CU_STREAM_LEGACY)
		return context;
	name = (xs_hash((uintptr_t)xs_cu_self(), 64) ^ (uintptr_t)context) | 1;
	memcpy(&stream, &name, sizeof(stream));
	return stream;
}

/* The engine stops using the handle. Its events are still polled. */
void xs_cu_close(struct xs_stream *s)
{
	struct xs_cu_stream *st = xs_cu_of(s);
	bool was_gone;

	pthread_mutex_lock(&st->lock);
	was_gone = st->gone;
	st->gone = true;
	pthread_mutex_unlock(&st->lock);
	if (!was_gone)
		xs_stream_close(&xs_cu_backend, xs_stream_desc(s)->handle);
	xs_cu_drop_spares(st);
}

static void close_if_owned(struct xs_stream *s, void *owner)
{
	if (xs_cu_of(s)->owner == owner)
		xs_cu_close(s);
}

static void thread_exits(void *self)
{
	xs_streams_visit(&xs_cu_backend, close_if_owned, self);
}

static void after_fork_in_child(void)
{
	pthread_mutex_init(&open_lock, NULL);
	xs_cu_backend_forget();
	xs_cu_gates_forget();
}

/* Comes after the driver has started, so stops before the driver does. */
static void watch_process(void)
{
	has_key = !pthread_key_create(&at_thread_exit, thread_exits);
	pthread_atfork(NULL, NULL, after_fork_in_child);
	atexit(xs_cu_backend_stop);
}

static bool identify(struct xs_cu_stream *st, char *key, size_t size)
{
	int err = CALL(cuStreamGetCtx, st->handle, &st->context);
	struct xs_cu_visit visit;

	if (err == XS_CUDA_ERROR_NOT_SUPPORTED)
		err = CALL(cuCtxGetCurrent, &st->context);
	if (err || !st->context || !xs_cu_enter(st->context, &visit))
		return false;
	err = CALL(cuCtxGetDevice, &st->device);
	if (!err)
		xs_cu_device_key(st->device, key, size);
	xs_cu_leave(&visit);
	return !err;
}

static struct xs_stream *open_once(struct xs_stream_desc *desc,
				   const struct xs_cu_stream *st)
{
	struct xs_stream *s;

	pthread_mutex_lock(&open_lock);
	s = xs_stream_get(&xs_cu_backend, desc->handle);
	desc->context = s ? NULL : malloc(sizeof(*st));
	if (desc->context) {
		memcpy(desc->context, st, sizeof(*st));
		xs_stream_open(desc);
		s = xs_stream_get(&xs_cu_backend, desc->handle);
	}
	pthread_mutex_unlock(&open_lock);
	return s;
}

static struct xs_stream *open_stream(void *stream, void *name)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct xs_cu_stream st = {
		.handle = stream,
		.lock = PTHREAD_MUTEX_INITIALIZER,
	};
	char key[XSCHED_KEY_SIZE];
	struct xs_stream_desc desc = {
		.backend = &xs_cu_backend,
		.handle = name,
		.key = key,
		.callers_only = is_default(stream),
		.prefer_holds = true,
		.free_context = free,
	};
	struct xs_stream *s;

	if (!xs_connect() || xs_note_get(&unscheduled, name, NULL) ||
	    !identify(&st, key, sizeof(key)))
		return NULL;

	pthread_once(&once, watch_process);
	if (stream == XS_CU_STREAM_PER_THREAD) {
		st.owner = xs_cu_self();
		if (has_key)
			pthread_setspecific(at_thread_exit, st.owner);
	}
	if (!is_default(stream))
		desc.bind = xs_cu_optional(XS_xpusched_stream_binding);
	s = open_once(&desc, &st);
	if (!s)
		xs_note_put(&unscheduled, name, (struct xs_note){});
	return s;
}

/* A reference to the stream, or NULL if its work is not to be scheduled now. */
struct xs_stream *xs_cu_stream(void *stream)
{
	void *name = xs_cu_captured(stream) ? NULL : resolve(stream);

	if (!name)
		return NULL;
	return xs_stream_get(&xs_cu_backend, name) ?: open_stream(stream, name);
}

/* A reference to the stream, or NULL if it has had no work. */
struct xs_stream *xs_cu_stream_if_open(void *stream)
{
	return xs_stream_get(&xs_cu_backend, resolve(stream));
}

/* The real call returns at once. The stream's work goes on, still scheduled. */
void xs_cu_destroy_stream(struct xs_cu_call *c, void *stream)
{
	xs_note_take(&unscheduled, stream, NULL);
	c->stream = xs_stream_get(&xs_cu_backend, stream);
	if (c->stream)
		xs_cu_close(c->stream);
}
