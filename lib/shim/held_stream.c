// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Held streams and their marks. A mark's event is used again, but only once it
 * has ended: the engine may let go sooner, when the program's own wait returns.
 */
#include <stdlib.h>
#include <time.h>

#include "held.h"

#define STOP_PATIENCE_MS 1000

struct xs_held_mark {
	struct xs_held_mark *next;
	struct xs_held *stream;
	void *event;
	bool ended;
};

__thread unsigned int xs_held_depth;

static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;
/* Both atomic. */
static unsigned int nr_inside;
static bool stopped;

static void leave(void)
{
	xs_held_depth--;
	__atomic_sub_fetch(&nr_inside, 1, __ATOMIC_SEQ_CST);
}

/* Whether the runtime may be called. If so, leave() must follow. */
static bool enter(void)
{
	xs_held_depth++;
	__atomic_add_fetch(&nr_inside, 1, __ATOMIC_SEQ_CST);
	if (!__atomic_load_n(&stopped, __ATOMIC_SEQ_CST))
		return true;
	leave();
	return false;
}

/* At exit: no helper thread may call a runtime that is being torn down. */
static void stop(void)
{
	const struct timespec pause = { .tv_nsec = NSEC_PER_MSEC };

	__atomic_store_n(&stopped, true, __ATOMIC_SEQ_CST);
	for (int i = 0; i < STOP_PATIENCE_MS &&
			__atomic_load_n(&nr_inside, __ATOMIC_SEQ_CST);
	     i++)
		nanosleep(&pause, NULL);
}

static bool finished(void *data)
{
	struct xs_held_mark *m = data;

	if (m->ended || !enter())
		return true;
	m->ended = m->stream->ops->ended(m->stream, m->event);
	leave();
	return m->ended;
}

static void mark_free(struct xs_held_mark *m)
{
	if (m->event && enter()) {
		m->stream->ops->destroy(m->stream, m->event);
		leave();
	}
	free(m);
}

static void release(void *data)
{
	struct xs_held_mark *m = data;
	struct xs_held *h = m->stream;
	bool gone;

	m->next = NULL;
	pthread_mutex_lock(&h->lock);
	gone = h->gone;
	if (!gone) {
		*(h->oldest ? &h->newest->next : &h->oldest) = m;
		h->newest = m;
	}
	pthread_mutex_unlock(&h->lock);
	if (gone)
		mark_free(m);
}

static struct xs_held_mark *take_spare(struct xs_held *h)
{
	struct xs_held_mark *m;

	pthread_mutex_lock(&h->lock);
	m = h->oldest;
	if (m)
		h->oldest = m->next;
	pthread_mutex_unlock(&h->lock);
	return m;
}

static void *mark(void *handle, void *context)
{
	struct xs_held *h = context;
	struct xs_held_mark *m = take_spare(h);
	bool recorded = false;

	if (m && !finished(m)) {
		release(m);
		m = NULL;
	}
	m = m ?: calloc(1, sizeof(*m));
	if (!m)
		return NULL;

	m->stream = h;
	m->ended = false;
	if (enter()) {
		m->event = m->event ?: h->ops->create(h);
		recorded = m->event && h->ops->record(h, m->event);
		leave();
	}
	if (recorded)
		return m;
	mark_free(m);
	return NULL;
}

const struct xs_backend xs_held_backend = {
	.mark = mark,
	.finished = finished,
	.release = release,
};

static void after_fork_in_child(void)
{
	pthread_mutex_init(&open_lock, NULL);
	nr_inside = 0;
}

/* Comes after the runtime's constructors, so stops before its destructors. */
static void watch_process(void)
{
	pthread_atfork(NULL, NULL, after_fork_in_child);
	atexit(stop);
}

/**
 * xs_held_open() - schedule a stream, unless another thread just has
 * @desc: the stream; its context starts with a &struct xs_held, and is copied
 * @size: of that context
 *
 * Return: a reference, or NULL if the stream runs unscheduled.
 */
struct xs_stream *xs_held_open(struct xs_stream_desc *desc, size_t size)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct xs_stream *s;
	struct xs_held *h;

	pthread_once(&once, watch_process);
	pthread_mutex_lock(&open_lock);
	s = xs_held_get(desc->handle);
	h = s ? NULL : malloc(size);
	if (h) {
		desc->context = memcpy(h, desc->context, size);
		desc->backend = &xs_held_backend;
		desc->free_context = free;
		pthread_mutex_init(&h->lock, NULL);
		xs_stream_open(desc);
		s = xs_held_get(desc->handle);
	}
	pthread_mutex_unlock(&open_lock);
	return s;
}

/* The engine stops using the handle. Its events are still polled. */
void xs_held_close(struct xs_stream *s)
{
	struct xs_held *h = xs_held_of(s);
	struct xs_held_mark *m;
	bool was_gone;

	pthread_mutex_lock(&h->lock);
	was_gone = h->gone;
	h->gone = true;
	pthread_mutex_unlock(&h->lock);
	if (!was_gone)
		xs_stream_close(&xs_held_backend, xs_stream_desc(s)->handle);
	while ((m = take_spare(h)))
		mark_free(m);
}

/* Its work counts as finished, and none of its events is left. */
void xs_held_tear_down(struct xs_stream *s)
{
	xs_stream_abandon(s);
	xs_held_close(s);
}

static void tear_down_owned(struct xs_stream *s, void *owner)
{
	const struct xs_held *h = xs_held_of(s);

	if (h->owner == owner)
		xs_held_tear_down(s);
}

void xs_held_tear_down_all(void *owner)
{
	xs_streams_visit(&xs_held_backend, tear_down_owned, owner);
}
