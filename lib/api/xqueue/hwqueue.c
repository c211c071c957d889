// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * HwQueues: their lifetime, and finding one by either of its handles.
 */
#include <stdlib.h>

#include "lib/base/fork.h"
#include "xqueue.h"

struct xs_mutex xs_xq_lock;
static struct xs_list queues = XS_LIST_INIT(queues);

static void forget_queues(void)
{
	xs_xq_lock = (struct xs_mutex){};
	xs_list_init(&queues);
}

XS_RESET_ON_FORK(forget_queues)

static struct xs_hwq *find_locked(HwQueueHandle hwq)
{
	struct xs_hwq *q;

	xs_list_for_each(q, &queues, link) {
		if (xs_hwq_handle(q) == hwq)
			return q;
	}
	return NULL;
}

/* Returns a reference, or NULL if @hwq is unknown or its queue is gone. */
struct xs_hwq *xs_hwq_get(HwQueueHandle hwq)
{
	struct xs_hwq *q;

	xs_mutex_lock(&xs_xq_lock);
	q = find_locked(hwq);
	if (q && !q->gone)
		q->refs++;
	else
		q = NULL;
	xs_mutex_unlock(&xs_xq_lock);
	return q;
}

/* Returns a reference, or NULL if @xq is unknown or its queue is gone. */
struct xs_hwq *xs_xq_get(XQueueHandle xq)
{
	struct xs_hwq *q;

	xs_mutex_lock(&xs_xq_lock);
	xs_list_for_each(q, &queues, link) {
		if (xq && q->xq == xq && !q->gone) {
			q->refs++;
			break;
		}
	}
	xs_mutex_unlock(&xs_xq_lock);
	return q;
}

/* The handle of some HwQueue in @context whose queue is not gone, or NULL. */
void *xs_hwq_handle_in(void *context)
{
	void *handle = NULL;
	struct xs_hwq *q;

	xs_mutex_lock(&xs_xq_lock);
	xs_list_for_each(q, &queues, link) {
		if (READ_ONCE(q->hw.context) == context && !q->gone) {
			handle = q->hw.handle;
			break;
		}
	}
	xs_mutex_unlock(&xs_xq_lock);
	return handle;
}

void xs_hwq_put_and_unlock(struct xs_hwq *q)
{
	bool last = !--q->refs;

	xs_mutex_unlock(&xs_xq_lock);
	if (!last)
		return;
	if (q->hal->detach)
		q->hal->detach(&q->hw);
	free(q);
}

void xs_hwq_put(struct xs_hwq *q)
{
	if (!q)
		return;
	xs_mutex_lock(&xs_xq_lock);
	xs_hwq_put_and_unlock(q);
}

/*
 * Returns a reference for the caller to drop: @q itself if its handle already
 * has an HwQueue, or else the stale HwQueue that @q replaces, if any.
 */
static struct xs_hwq *add(struct xs_hwq *q)
{
	struct xs_hwq *old;

	xs_mutex_lock(&xs_xq_lock);
	old = find_locked(xs_hwq_handle(q));
	if (old && !old->gone) {
		old = q;
	} else {
		if (old)
			xs_list_del(&old->link);
		xs_list_add_tail(&q->link, &queues);
	}
	xs_mutex_unlock(&xs_xq_lock);
	return old;
}

/* A stream that is an HwQueue already stays as it is. */
XResult xs_hwq_create(HwQueueHandle *hwq, const struct xs_hal *hal,
		      struct xs_hw hw)
{
	struct xs_hwq *q = calloc(1, sizeof(*q));

	if (!q)
		return kXSchedErrorUnknown;
	if (hal->attach && !hal->attach(&hw)) {
		free(q);
		return kXSchedErrorHardware;
	}
	q->hal = hal;
	q->hw = hw;
	q->refs = 1;
	xs_list_init(&q->commands);

	*hwq = xs_hwq_handle(q);
	xs_hwq_put(add(q));
	return kXSchedSuccess;
}

XResult HwQueueDestroy(HwQueueHandle hwq)
{
	XResult result = kXSchedSuccess;
	struct xs_hwq *q;

	xs_mutex_lock(&xs_xq_lock);
	q = find_locked(hwq);
	if (!q)
		result = kXSchedErrorNotFound;
	else if (q->xq)
		result = kXSchedErrorNotAllowed;
	else
		xs_list_del(&q->link);
	xs_mutex_unlock(&xs_xq_lock);
	if (!result)
		xs_hwq_put(q);
	return result;
}

/* Ends an XQueue whose runtime queue is gone. Returns false if @xq is none. */
bool xs_xq_destroy_orphan(XQueueHandle xq)
{
	struct xs_hwq *q;

	xs_mutex_lock(&xs_xq_lock);
	xs_list_for_each(q, &queues, link) {
		if (xq && q->xq == xq && q->gone) {
			q->xq = 0;
			break;
		}
	}
	xs_mutex_unlock(&xs_xq_lock);
	return q;
}

XResult HwQueueSynchronize(HwQueueHandle hwq)
{
	struct xs_hwq *q = xs_hwq_get(hwq);
	bool synced;

	if (!q)
		return kXSchedErrorNotFound;
	synced = q->hal->sync(&q->hw);
	xs_hwq_put(q);
	return synced ? kXSchedSuccess : kXSchedErrorHardware;
}
