// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The lifetime of an XQueue.
 */
#include "xqueue.h"

/* Under xs_xq_lock. */
static XQueueHandle last_xq;

/* Whether the shim schedules queues that nobody has named. */
bool xs_hal_is_automatic(const struct xs_hal *hal)
{
	return hal->interposes && xs_connect();
}

/* A @level of 0 leaves the preemption level as it is. */
static XResult create(XQueueHandle *xq, struct xs_hwq *q, s64 level,
		      bool blocking)
{
	XResult result = kXSchedSuccess;
	bool is_new;

	xs_connect_named();
	xs_mutex_lock(&xs_xq_lock);
	while (q->ending && !q->gone)
		xs_cond_wait(&q->changed, &xs_xq_lock, U64_MAX);
	is_new = !q->xq && !q->gone && !xs_name_add(q->hw.handle);
	if (is_new) {
		q->xq = ++last_xq;
		q->blocking = blocking;
		q->suspended = xs_hint_get(q->hw.handle, XSCHED_HINT_SUSPENDED);
		q->uncounted = 0;
		q->error = kXSchedSuccess;
		if (level)
			xs_xq_set(q, XSCHED_HINT_LEVEL, level);
	}
	if (q->gone)
		result = kXSchedErrorNotFound;
	else if (!q->xq)
		result = kXSchedErrorUnknown;
	else
		*xq = q->xq;
	xs_mutex_unlock(&xs_xq_lock);

	if (is_new && q->hal->stream)
		xs_stream_put(q->hal->stream(&q->hw));
	return result;
}

XResult XQueueCreate(XQueueHandle *xq, HwQueueHandle hwq, int64_t level,
		     int64_t flags)
{
	struct xs_hwq *q;
	XResult result;

	if (!xq || level <= kPreemptLevelUnknown || level >= kPreemptLevelMax)
		return kXSchedErrorInvalidValue;
	q = xs_hwq_get(hwq);
	if (!q)
		return kXSchedErrorNotFound;
	result = create(xq, q, level, flags & kQueueCreateFlagBlockingSubmit);
	xs_hwq_put(q);
	return result;
}

XResult XQueueGet(XQueueHandle *xq, HwQueueHandle hwq)
{
	XQueueHandle found;
	struct xs_hwq *q;

	if (!xq)
		return kXSchedErrorInvalidValue;
	q = xs_hwq_get(hwq);
	if (!q)
		return kXSchedErrorNotFound;

	xs_mutex_lock(&xs_xq_lock);
	found = q->xq;
	xs_mutex_unlock(&xs_xq_lock);
	if (!found && xs_hal_is_automatic(q->hal))
		create(&found, q, 0, false);
	xs_hwq_put(q);
	if (!found)
		return kXSchedErrorNotFound;
	*xq = found;
	return kXSchedSuccess;
}

static void close_stream(struct xs_stream *s, void *data)
{
	const struct xs_hwq *q = data;

	q->hal->close(s);
}

/* Refuses more callbacks. @needs_sync: whether their work may still run. */
static XResult begin_destroy(struct xs_hwq *q, bool *needs_sync)
{
	XResult result = kXSchedSuccess;

	xs_mutex_lock(&xs_xq_lock);
	if (q->ending || !q->xq)
		result = kXSchedErrorNotFound;
	else if (xs_is_launcher(q))
		result = kXSchedErrorNotAllowed;
	else
		q->ending = true;
	*needs_sync = q->synced != q->submitted;
	xs_mutex_unlock(&xs_xq_lock);
	return result;
}

static void destroy(struct xs_hwq *q, bool needs_sync)
{
	xs_xq_unblock(q);

	/* With no shim to tell, the stream may have been destroyed already. */
	if (needs_sync)
		xs_xq_wait_all(q);
	else
		xs_xq_wait_streams(q);

	xs_name_del(q->hw.handle);
	if (!xs_hal_is_automatic(q->hal))
		xs_lanes_visit(q->hw.handle, close_stream, q);

	xs_mutex_lock(&xs_xq_lock);
	q->xq = 0;
	xs_cond_broadcast(&q->changed);
	/* Or its reference could outlast HwQueueDestroy(), and detach late. */
	while (q->has_launcher)
		xs_cond_wait(&q->changed, &xs_xq_lock, U64_MAX);
	q->ending = false;
	xs_cond_broadcast(&q->changed);
	xs_mutex_unlock(&xs_xq_lock);
}

XResult XQueueDestroy(XQueueHandle xq)
{
	struct xs_hwq *q = xs_xq_get(xq);
	bool needs_sync;
	XResult result;

	if (!q)
		return xs_xq_destroy_orphan(xq) ? kXSchedSuccess :
						  kXSchedErrorNotFound;
	result = begin_destroy(q, &needs_sync);
	if (!result)
		destroy(q, needs_sync);
	xs_hwq_put(q);
	return result;
}

/**
 * xs_hw_destroyed() - the program is about to destroy a runtime's queue
 * @handle: the queue, whose successor at that address must not get its hints
 *
 * Nothing could resume it later, so it is resumed now, and its callbacks run.
 */
void xs_hw_destroyed(void *handle)
{
	struct xs_hwq *q = xs_hwq_get((uintptr_t)handle);

	if (!q) {
		xs_name_forget(handle);
		return;
	}

	xs_mutex_lock(&xs_xq_lock);
	q->ending = true;
	xs_mutex_unlock(&xs_xq_lock);
	xs_xq_unblock(q);

	xs_mutex_lock(&xs_xq_lock);
	xs_launcher_wait_locked(q, q->submitted);
	q->gone = true;
	xs_name_forget(handle);
	xs_cond_broadcast(&q->changed);
	xs_mutex_unlock(&xs_xq_lock);
	xs_hwq_put(q);
}

/* The same for every queue of a context that is sure to be destroyed. */
void xs_hw_context_destroyed(void *context)
{
	void *handle;

	while (context && (handle = xs_hwq_handle_in(context)))
		xs_hw_destroyed(handle);
}
