// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Queues, each a stream from when the program first asks for it, and the
 * program's waits for them.
 */
#include <stdlib.h>

#include "vulkan.h"

static struct xvk_queue *first_queue(struct xvk_device *dev)
{
	/* Pairs with the release in queue_add(). */
	return smp_load_acquire(&dev->queues);
}

struct xvk_queue *xvk_queue(struct xvk_device *dev, void *handle)
{
	struct xvk_queue *q;

	for (q = first_queue(dev); q; q = q->next) {
		if (q->handle == handle)
			break;
	}
	return q;
}

static void queue_free(struct xvk_queue *q)
{
	xvk_timeline_destroy(q->progress);
	xvk_timeline_destroy(q->gates);
	free(q);
}

static void queue_add(struct xvk_device *dev, void *handle)
{
	struct xvk_queue *q = calloc(1, sizeof(*q));
	const struct xs_stream_desc desc = {
		.backend = &xvk_backend,
		.handle = handle,
		.context = q,
		.key = dev->key,
	};

	if (!q) {
		xs_warn("a queue on %s runs unscheduled: no memory", dev->key);
		return;
	}
	q->next = dev->queues;
	q->device = dev;
	q->handle = handle;
	if (dev->timelines)
		q->progress = xvk_timeline_create(dev);
	if (q->progress)
		q->gates = xvk_timeline_create(dev);
	/* Pairs with the acquire in first_queue(). */
	smp_store_release(&dev->queues, q);
	xs_stream_open(&desc);
}

static void adopt(struct xvk_device *dev, void *handle)
{
	pthread_mutex_lock(&dev->lock);
	if (handle && !xvk_queue(dev, handle))
		queue_add(dev, handle);
	pthread_mutex_unlock(&dev->lock);
}

void xvk_GetDeviceQueue(void *handle, u32 family, u32 index, void **queue)
{
	struct xvk_device *dev = xvk_object(handle);

	dev->real.GetDeviceQueue(handle, family, index, queue);
	adopt(dev, *queue);
}

void xvk_GetDeviceQueue2(void *handle, const void *info, void **queue)
{
	struct xvk_device *dev = xvk_object(handle);

	dev->real.GetDeviceQueue2(handle, info, queue);
	adopt(dev, *queue);
}

void xvk_queues_destroy(struct xvk_device *dev)
{
	struct xvk_queue *q;

	/* The program has waited for its own signals, but not for ours. */
	if (dev->queues)
		dev->real.DeviceWaitIdle(dev->handle);
	for (q = first_queue(dev); q; q = q->next) {
		struct xs_stream *s = xs_stream_find(&xvk_backend, q->handle);

		if (s)
			xs_stream_abandon(s);
		xs_stream_close(&xvk_backend, q->handle);
	}
	while ((q = dev->queues)) {
		dev->queues = q->next;
		queue_free(q);
	}
}

static void report_idle(void *queue, u64 ticket)
{
	struct xs_stream *s = xs_stream_find(&xvk_backend, queue);

	if (s)
		xs_sync_end(s, ticket);
}

int xvk_QueueWaitIdle(void *handle)
{
	struct xvk_device *dev = xvk_object(handle);
	u64 ticket = xs_sync_begin();
	int ret = dev->real.QueueWaitIdle(handle);

	if (!ret)
		report_idle(handle, ticket);
	return ret;
}

int xvk_DeviceWaitIdle(void *handle)
{
	struct xvk_device *dev = xvk_object(handle);
	u64 ticket = xs_sync_begin();
	int ret = dev->real.DeviceWaitIdle(handle);
	struct xvk_queue *q;

	if (ret)
		return ret;
	for (q = first_queue(dev); q; q = q->next)
		report_idle(q->handle, ticket);
	return XVK_SUCCESS;
}

static int report_wait(struct xvk_device *dev, int ret)
{
	struct xvk_queue *q;

	if (ret)
		return ret;
	for (q = first_queue(dev); q; q = q->next) {
		struct xs_stream *s = xs_stream_find(&xvk_backend, q->handle);

		if (s)
			xs_stream_check(s);
	}
	return XVK_SUCCESS;
}

#define DEFINE_WAIT(name, result, ...)                                         \
	result xvk_##name(XS_PARAMS(__VA_ARGS__))                              \
	{                                                                      \
		struct xvk_device *dev = xvk_object(a1);                       \
                                                                               \
		return report_wait(dev, dev->real.name(XS_ARGS(__VA_ARGS__))); \
	}

XVK_DEVICE_WAITS(DEFINE_WAIT)
