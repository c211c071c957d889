// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * CANN for the engine: a mark is an event, and is polled.
 *
 * A 310P has 1023 events, so each stream reuses a few. A mark that gets none
 * ends when its stream is empty, or with the next mark that does get one.
 */
#include <stdlib.h>
#include <time.h>

#include "ascend.h"

#define EVENTS_MAX 128
#define SPARES_MAX 4
#define STOP_PATIENCE_MS 1000

/* The stream's lock covers @next and @refs, and the setting of @event. */
struct xs_acl_mark {
	struct xs_acl_mark *next;
	struct xs_acl_stream *stream;
	void *event;
	unsigned int refs;
};

/* All atomic. */
static unsigned int nr_events;
static unsigned int nr_inside;
static bool stopped;

static void count_inside(int change)
{
	xs_acl_depth += change;
	__atomic_add_fetch(&nr_inside, change, __ATOMIC_SEQ_CST);
}

/* Borrows the stream's context. If that works, leave() must follow. */
static bool enter(const struct xs_acl_stream *st, void **own)
{
	count_inside(1);
	if (!__atomic_load_n(&stopped, __ATOMIC_SEQ_CST)) {
		if (CALL(aclrtGetCurrentContext, own))
			*own = NULL;
		if (*own == st->context ||
		    !CALL(aclrtSetCurrentContext, st->context))
			return true;
	}
	count_inside(-1);
	return false;
}

static void leave(const struct xs_acl_stream *st, void *own)
{
	if (own && own != st->context)
		CALL(aclrtSetCurrentContext, own);
	count_inside(-1);
}

/* At exit: helper threads must not call a runtime that is being torn down. */
void xs_acl_backend_stop(void)
{
	const struct timespec pause = { .tv_nsec = NSEC_PER_MSEC };

	__atomic_store_n(&stopped, true, __ATOMIC_SEQ_CST);
	for (int i = 0; i < STOP_PATIENCE_MS &&
			__atomic_load_n(&nr_inside, __ATOMIC_SEQ_CST);
	     i++)
		nanosleep(&pause, NULL);
}

void xs_acl_backend_forget(void)
{
	nr_events = 0;
	nr_inside = 0;
}

static void *event_new(void)
{
	u32 flags = ACL_EVENT_CAPTURE_STREAM_PROGRESS;
	void *event = NULL;

	if (__atomic_add_fetch(&nr_events, 1, __ATOMIC_RELAXED) <= EVENTS_MAX &&
	    (!CALL(aclrtCreateEventExWithFlag, &event, flags) ||
	     !CALL(aclrtCreateEventWithFlag, &event, flags)))
		return event;
	__atomic_sub_fetch(&nr_events, 1, __ATOMIC_RELAXED);
	return NULL;
}

static void event_free(const struct xs_acl_stream *st, void *event)
{
	void *own;

	if (!event)
		return;
	if (enter(st, &own)) {
		CALL(aclrtDestroyEvent, event);
		leave(st, own);
	}
	__atomic_sub_fetch(&nr_events, 1, __ATOMIC_RELAXED);
}

static struct xs_acl_mark *take_spare(struct xs_acl_stream *st)
{
	struct xs_acl_mark *m;

	pthread_mutex_lock(&st->lock);
	m = st->spare;
	if (m) {
		st->spare = m->next;
		st->nr_spare--;
	}
	pthread_mutex_unlock(&st->lock);
	return m;
}

void xs_acl_drop_spares(struct xs_stream *s, void *unused)
{
	struct xs_acl_mark *m;

	while ((m = take_spare(xs_acl_of(s)))) {
		event_free(m->stream, m->event);
		free(m);
	}
}

static void created_event(struct xs_acl_call *c, int err)
{
	c->again = err == ACL_ERROR_RT_NO_EVENT_RESOURCE;
	if (c->again)
		xs_streams_visit(&xs_acl_backend, xs_acl_drop_spares, NULL);
}

/* When events run out, the program's need comes first. */
void xs_acl_create_event(struct xs_acl_call *c)
{
	c->after = created_event;
}

/* Returns @event, or a new one, recorded on the stream; or NULL. */
static void *record(const struct xs_acl_stream *st, void *event)
{
	bool recorded = false;
	void *own;

	if (enter(st, &own)) {
		event = event ?: event_new();
		recorded = event && !CALL(aclrtRecordEvent, event, st->handle);
		leave(st, own);
	}
	if (recorded)
		return event;
	event_free(st, event);
	return NULL;
}

static void *mark(void *handle, void *context)
{
	struct xs_acl_stream *st = context;
	struct xs_acl_mark *m = take_spare(st) ?: calloc(1, sizeof(*m));
	void *event;

	if (!m)
		return NULL;
	event = record(st, m->event);

	pthread_mutex_lock(&st->lock);
	if (st->eventless) {
		free(m);
		m = st->eventless;
	}
	m->stream = st;
	m->event = event;
	m->refs++;
	st->eventless = event ? NULL : m;
	pthread_mutex_unlock(&st->lock);
	return m;
}

/* A failed query counts as an end. During a capture, none may be made. */
static bool finished(void *data)
{
	struct xs_acl_mark *m = data;
	struct xs_acl_stream *st = m->stream;
	void *own, *event;
	bool ended = true;
	int status = 0;

	if (!enter(st, &own))
		return true;
	pthread_mutex_lock(&st->lock);
	event = m->event;
	if (!event && !st->gone && !xs_acl_any_capture())
		ended = CALL(aclrtStreamQuery, st->handle, &status) ||
			status == ACL_STREAM_COMPLETE;
	pthread_mutex_unlock(&st->lock);
	if (event)
		ended = CALL(aclrtQueryEventStatus, event, &status) ||
			status == ACL_EVENT_COMPLETE;
	leave(st, own);
	return ended;
}

static void release(void *data)
{
	struct xs_acl_mark *m = data;
	struct xs_acl_stream *st = m->stream;
	bool unused;

	pthread_mutex_lock(&st->lock);
	unused = !--m->refs;
	if (unused && st->eventless == m)
		st->eventless = NULL;
	if (unused && m->event && !st->gone && st->nr_spare < SPARES_MAX) {
		m->next = st->spare;
		st->spare = m;
		st->nr_spare++;
		unused = false;
	}
	pthread_mutex_unlock(&st->lock);
	if (!unused)
		return;
	event_free(st, m->event);
	free(m);
}

const struct xs_backend xs_acl_backend = {
	.mark = mark,
	.finished = finished,
	.release = release,
};
