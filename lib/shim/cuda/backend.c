// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The CUDA driver for the engine: a mark is an event, and is polled. A host
 * function would tell sooner, but the stream would stand still while it runs.
 */
#include <stdlib.h>
#include <time.h>

#include "driver.h"

#define STOP_PATIENCE_MS 1000

struct xs_cu_mark {
	struct xs_cu_mark *next;
	struct xs_cu_stream *stream;
	void *event;
};

/* Both atomic. */
static unsigned int nr_inside;
static bool stopped;

static void count_inside(int change)
{
	xs_cu_depth += change;
	__atomic_add_fetch(&nr_inside, change, __ATOMIC_SEQ_CST);
}

/**
 * xs_cu_enter() - get any thread ready for calls of the shim's own
 * @context: the context to make them in
 * @visit: for xs_cu_leave(), which must follow if this returns true
 *
 * While any thread captures in the global mode, a mere query of an event spoils
 * that capture, unless the thread that makes it is in the relaxed mode.
 */
bool xs_cu_enter(void *context, struct xs_cu_visit *visit)
{
	void *own = NULL;

	count_inside(1);
	if (__atomic_load_n(&stopped, __ATOMIC_SEQ_CST) ||
	    CALL(cuCtxGetCurrent, &own) ||
	    (own != context && CALL(cuCtxPushCurrent_v2, context))) {
		count_inside(-1);
		return false;
	}
	visit->pushed = own != context;
	visit->mode = XS_CU_STREAM_CAPTURE_MODE_RELAXED;
	visit->relaxed = !CALL(cuThreadExchangeStreamCaptureMode, &visit->mode);
	return true;
}

void xs_cu_leave(struct xs_cu_visit *visit)
{
	void *context;

	if (visit->relaxed)
		CALL(cuThreadExchangeStreamCaptureMode, &visit->mode);
	if (visit->pushed)
		CALL(cuCtxPopCurrent_v2, &context);
	count_inside(-1);
}

/* At exit: no helper thread may call a driver that is being torn down. */
void xs_cu_backend_stop(void)
{
	const struct timespec pause = { .tv_nsec = NSEC_PER_MSEC };

	__atomic_store_n(&stopped, true, __ATOMIC_SEQ_CST);
	for (int i = 0; i < STOP_PATIENCE_MS &&
			__atomic_load_n(&nr_inside, __ATOMIC_SEQ_CST);
	     i++)
		nanosleep(&pause, NULL);
}

void xs_cu_backend_forget(void)
{
	nr_inside = 0;
}

static void mark_free(struct xs_cu_mark *m)
{
	struct xs_cu_visit visit;

	if (m->event && xs_cu_enter(m->stream->context, &visit)) {
		CALL(cuEventDestroy_v2, m->event);
		xs_cu_leave(&visit);
	}
	free(m);
}

static struct xs_cu_mark *take_spare(struct xs_cu_stream *st)
{
	struct xs_cu_mark *m;

	pthread_mutex_lock(&st->lock);
	m = st->spare;
	if (m)
		st->spare = m->next;
	pthread_mutex_unlock(&st->lock);
	return m;
}

void xs_cu_drop_spares(struct xs_cu_stream *st)
{
	struct xs_cu_mark *m;

	while ((m = take_spare(st)))
		mark_free(m);
}

static void release(void *data)
{
	struct xs_cu_mark *m = data;
	struct xs_cu_stream *st = m->stream;
	bool keep;

	pthread_mutex_lock(&st->lock);
	keep = !st->gone;
	if (keep) {
		m->next = st->spare;
		st->spare = m;
	}
	pthread_mutex_unlock(&st->lock);
	if (!keep)
		mark_free(m);
}

static bool record(struct xs_cu_mark *m)
{
	void *stream = m->stream->handle, *event;

	/* The capture may have begun by a call that has no wrapper. */
	if (xs_cu_captured(stream))
		return false;
	if (!m->event &&
	    !CALL(cuEventCreate, &event, XS_CU_EVENT_DISABLE_TIMING))
		m->event = event;
	return m->event && !CALL(cuEventRecord, m->event, stream);
}

static void *mark(void *handle, void *context)
{
	struct xs_cu_stream *st = context;
	struct xs_cu_visit visit;
	bool recorded = false;
	struct xs_cu_mark *m;

	if (st->owner && st->owner != xs_cu_self())
		return NULL;
	m = take_spare(st) ?: calloc(1, sizeof(*m));
	if (!m)
		return NULL;

	m->stream = st;
	if (xs_cu_enter(st->context, &visit)) {
		recorded = record(m);
		xs_cu_leave(&visit);
	}
	if (recorded)
		return m;
	release(m);
	return NULL;
}

/* A failed query counts as an end. */
static bool finished(void *data)
{
	struct xs_cu_mark *m = data;
	struct xs_cu_visit visit;
	int err;

	if (!xs_cu_enter(m->stream->context, &visit))
		return true;
	err = CALL(cuEventQuery, m->event);
	xs_cu_leave(&visit);
	return err != XS_CUDA_ERROR_NOT_READY;
}

const struct xs_backend xs_cu_backend = {
	.mark = mark,
	.finished = finished,
	.release = release,
	.gate_create = xs_cu_gate_create,
	.gate_open = xs_cu_gate_open,
	.gate_release = xs_cu_gate_release,
};
