// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Opening and closing polled streams. A stream is opened with its first work,
 * so streams that idle in a program's pool cost nothing and are nobody's
 * rivals.
 *
 * Destroying a context destroys its streams and events, so the engine must stop
 * using them first. If the context survives after all, new work opens its
 * streams again. Other threads may be submitting meanwhile, so every call has a
 * reference to its stream.
 */
#include <stdlib.h>

#include "polled.h"
#include "lib/api/xqueue/hal.h"
#include "lib/base/tls.h"

static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;
static struct xs_notes ignored;
static pthread_key_t at_thread_exit;
static bool has_key;

/* A name for this thread's per-thread stream: odd, unlike any real handle. */
void *xs_polled_thread_name(const void *context)
{
	u64 number = xs_hash((uintptr_t)xs_polled_self(), 64);
	void *name;

	number = (number ^ (uintptr_t)context << 1) | 1;
	memcpy(&name, &number, sizeof(name));
	return name;
}

/* The stream is to run unscheduled. */
void xs_polled_ignore(void *name)
{
	xs_note_put(&ignored, name, (struct xs_note){});
}

bool xs_polled_is_ignored(void *name)
{
	return xs_note_get(&ignored, name, NULL);
}

/* Undoes xs_polled_ignore(). Returns whether the stream was ignored. */
bool xs_polled_unignore(void *name)
{
	return xs_note_take(&ignored, name, NULL);
}

/* The engine stops using the handle. Its events are still polled. */
void xs_polled_close(struct xs_stream *s)
{
	const struct xs_stream_desc *desc = xs_stream_desc(s);
	struct xs_polled *h = desc->priv;
	bool was_gone;

	pthread_mutex_lock(&h->lock);
	was_gone = h->gone;
	h->gone = true;
	pthread_mutex_unlock(&h->lock);
	if (!was_gone)
		xs_stream_close(desc->backend, desc->handle);
	xs_polled_drop_spares(s, NULL);
}

/* Work that is left goes on, and is still scheduled if it is safe to poll. */
static void close_destroyed(struct xs_stream *s)
{
	if (xs_shim.polled->query_reads_stream)
		xs_polled_tear_down(s);
	else
		xs_polled_close(s);
}

static void close_if_of(struct xs_stream *s, void *thread)
{
	if (xs_polled_of(s)->thread == thread)
		close_destroyed(s);
}

static void thread_exits(void *self)
{
	xs_polled_visit(close_if_of, self);
}

/*
 * The runtime destroys a thread's streams in a thread_local destructor, which
 * runs before that of our key. One that is registered now runs earlier still.
 */
static void precede_runtime_at_thread_exit(const void *self)
{
	static __thread bool registered;

	if (!registered)
		__cxa_thread_atexit_impl(thread_exits, (void *)self,
					 &open_lock);
	registered = true;
}

static void after_fork_in_child(void)
{
	pthread_mutex_init(&open_lock, NULL);
	xs_polled_marks_forget();
	xs_polled_delegates_forget();
	if (xs_shim.polled->forked)
		xs_shim.polled->forked();
}

/*
 * Runs after the runtime's constructors, so our exit handler precedes its own.
 */
static void watch_process(void)
{
	has_key = !pthread_key_create(&at_thread_exit, thread_exits);
	pthread_atfork(NULL, NULL, after_fork_in_child);
	atexit(xs_polled_marks_stop);
}

static void free_priv(void *priv)
{
	if (xs_shim.polled->closed)
		xs_shim.polled->closed(priv);
	free(priv);
}

/**
 * xs_polled_open() - schedule a stream, unless another thread just has
 * @desc: the stream; its @priv starts with a &struct xs_polled, and is copied
 * @size: the size of that @priv
 *
 * Return: a reference, or NULL if the stream runs unscheduled.
 */
struct xs_stream *xs_polled_open(struct xs_stream_desc *desc, size_t size)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	const struct xs_polled *wanted = desc->priv;
	u64 copies = xs_runtime_keep();
	struct xs_stream *s;
	struct xs_polled *h;

	pthread_once(&once, watch_process);
	if (wanted->thread && xs_shim.polled->query_reads_stream)
		precede_runtime_at_thread_exit(wanted->thread);
	pthread_mutex_lock(&open_lock);
	s = xs_polled_get(desc->handle);
	h = s ? NULL : malloc(size);
	if (h) {
		desc->priv = memcpy(h, desc->priv, size);
		h->copies = copies;
		desc->backend = &xs_shim.polled->backend;
		desc->free_priv = free_priv;
		if (xs_shim.polled->words && xs_gates_wanted())
			desc->words = xs_shim.polled->words(h);
		pthread_mutex_init(&h->lock, NULL);
		if (h->thread && has_key)
			pthread_setspecific(at_thread_exit, h->thread);
		xs_stream_open(desc);
		s = xs_polled_get(desc->handle);
	}
	pthread_mutex_unlock(&open_lock);
	if (!s)
		xs_polled_ignore(desc->handle);
	return s;
}

/* The engine's name for a stream, or NULL. */
void *xs_polled_name(void *stream)
{
	return xs_shim.polled->name ? xs_shim.polled->name(stream) : stream;
}

/*
 * A reference to a lane of a runtime queue that is about to be used, or NULL if
 * its work is not to be scheduled now. See &xs_stream_desc.lane.
 */
struct xs_stream *xs_polled_lane(void *stream, u32 lane)
{
	const struct xs_polled_runtime *runtime = xs_shim.polled;
	struct xs_stream *s;
	char *name;

	if (runtime->captured && runtime->captured(stream))
		return NULL;
	name = xs_polled_name(stream);
	if (!name)
		return NULL;
	s = xs_polled_get(name + lane);
	if (!s && !xs_polled_is_ignored(name + lane) && xs_wanted(name))
		s = runtime->open(stream, name + lane);
	if (s)
		xs_polled_keep_order(s);
	return s;
}

/* Most runtimes have only one lane. */
struct xs_stream *xs_polled_stream(void *stream)
{
	return xs_polled_lane(stream, 0);
}

/* A reference to the stream, or NULL if it has had no work. */
struct xs_stream *xs_polled_stream_if_open(void *stream)
{
	return xs_polled_get(xs_polled_name(stream));
}

/*
 * Closes the stream's open batch, so that no mark is made until it has new
 * work.
 */
void xs_polled_seal(struct xs_polled_call *c, void *stream)
{
	struct xs_stream *s;

	s = c->nested ? NULL :
			xs_polled_stream_if_open(xs_polled_named(c, stream));
	if (!s)
		return;
	xs_stream_seal(s);
	/* Wait for any call of idle(), which must not overlap a capture. */
	pthread_mutex_lock(&xs_polled_of(s)->lock);
	pthread_mutex_unlock(&xs_polled_of(s)->lock);
	xs_stream_put(s);
}

/*
 * The stream is about to be captured, or to join a capture. A mark would go
 * into the graph, and one on the null stream would spoil it.
 */
void xs_polled_capture(struct xs_polled_call *c, void *stream)
{
	struct xs_stream *s;

	if (c->nested)
		return;
	xs_polled_seal_null_streams();
	xs_polled_seal(c, stream);
	if (!xs_shim.polled->query_reads_stream)
		return;
	s = xs_polled_stream_if_open(xs_polled_named(c, stream));
	if (s)
		xs_stream_forget(s);
	xs_stream_put(s);
}

void xs_polled_destroy_stream(struct xs_polled_call *c, void *stream)
{
	xs_hw_destroyed(stream);
	xs_polled_unignore(stream);
	c->stream = xs_polled_get(stream);
	if (c->stream)
		close_destroyed(c->stream);
	xs_lanes_close(stream);
}

/* Closes a stream whose context is going: its work counts as finished. */
void xs_polled_tear_down(struct xs_stream *s)
{
	/*
	 * Abandon it first, so that closing makes no mark; and again, for calls
	 * that other threads made in between.
	 */
	xs_stream_abandon(s);
	xs_polled_close(s);
	xs_stream_abandon(s);
}

static void tear_down_if_in(struct xs_stream *s, void *scope)
{
	const struct xs_polled *h = xs_polled_of(s);

	if (xs_polled_in_scope(scope, h->context, h->device))
		xs_polled_tear_down(s);
}

static void tear_down_scope(void *context, int device)
{
	struct xs_polled_scope scope = { context, device };

	xs_polled_visit(tear_down_if_in, &scope);
	if (xs_shim.polled->torn_down)
		xs_shim.polled->torn_down(&scope);
}

void xs_polled_destroy_context(struct xs_polled_call *c, void *context)
{
	xs_hw_context_destroyed(context);
	if (context)
		tear_down_scope(context, -1);
}

/* Some contexts of the device may survive, so XQueues are left alone. */
void xs_polled_tear_down_device(int device)
{
	if (device >= 0)
		tear_down_scope(NULL, device);
}

/* For calls that do not name every context that they may destroy. */
void xs_polled_destroy_all(struct xs_polled_call *c)
{
	tear_down_scope(NULL, -1);
}
