// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Queues, each a stream from when the program first asks for it, and the
 * program's calls on them that are no work.
 */
#include <stdlib.h>

#include "vulkan.h"

static struct xvk_queue *first_queue(struct xvk_device *dev)
{
	/* Pairs with the release in queue_add(). */
	return smp_load_acquire(&dev->queues);
}

struct xvk_queue *xvk_queue(struct xvk_device *dev, VkQueue handle)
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
	xvk_replays_destroy(q);
	xvk_timeline_destroy(q->progress);
	xvk_timeline_destroy(q->gates);
	free(q);
}

static void queue_add(struct xvk_device *dev, VkQueue handle, u32 family)
{
	struct xvk_queue *q = calloc(1, sizeof(*q));
	const struct xs_stream_desc desc = {
		.backend = &xvk_backend,
		.handle = handle,
		.priv = q,
		.key = dev->key,
	};

	if (!q) {
		xs_warn("a queue on %s runs unscheduled: no memory", dev->key);
		xs_end_if_strict();
		return;
	}
	q->next = dev->queues;
	q->device = dev;
	q->handle = handle;
	q->cut.family = family;
	xs_list_init(&q->cut.replays);
	xvk_waiter_init(&q->waiter);
	if (dev->timelines)
		q->progress = xvk_timeline_create(dev);
	if (q->progress)
		q->gates = xvk_timeline_create(dev);
	/* Pairs with the acquire in first_queue(). */
	smp_store_release(&dev->queues, q);
	xs_stream_open(&desc);
}

static void adopt(struct xvk_device *dev, VkQueue handle, u32 family)
{
	xs_mutex_lock(&dev->lock);
	if (handle && !xvk_queue(dev, handle))
		queue_add(dev, handle, family);
	xs_mutex_unlock(&dev->lock);
}

void xvk_GetDeviceQueue(VkDevice handle, u32 family, u32 index, VkQueue *queue)
{
	struct xvk_device *dev = xvk_object(handle);

	dev->real.GetDeviceQueue(handle, family, index, queue);
	adopt(dev, *queue, family);
}

void xvk_GetDeviceQueue2(VkDevice handle, const VkDeviceQueueInfo2 *info,
			 VkQueue *queue)
{
	struct xvk_device *dev = xvk_object(handle);

	dev->real.GetDeviceQueue2(handle, info, queue);
	/* A queue with flags may be protected, or used by threads at once. */
	adopt(dev, *queue,
	      info->flags ? VK_QUEUE_FAMILY_IGNORED : info->queueFamilyIndex);
}

/* For a call that may be long: until its next work, the queue gets no mark. */
void xvk_queue_seal(VkQueue handle)
{
	struct xs_stream *s = xs_stream_find(&xvk_backend, handle);

	if (s)
		xs_stream_seal(s);
}

static void report_idle(struct xvk_queue *q, u64 ticket)
{
	struct xs_stream *s = xs_stream_find(&xvk_backend, q->handle);

	if (s)
		xs_sync_end(s, ticket);
}

/* After a wait that succeeds, some work has probably finished. */
VkResult xvk_report_wait(struct xvk_device *dev, VkResult ret)
{
	for (struct xvk_queue *q = first_queue(dev); q && !ret; q = q->next)
		xvk_waiter_reap(&q->waiter);
	return ret;
}

VkResult xvk_QueueWaitIdle(VkQueue handle)
{
	struct xvk_device *dev = xvk_object(handle);
	struct xvk_queue *q = xvk_queue(dev, handle);
	VkResult ret;

	xvk_queue_seal(handle);
	ret = dev->real.QueueWaitIdle(handle);
	/* Nobody may submit during this call, so a late ticket will do. */
	if (!ret && q)
		report_idle(q, xs_sync_begin());
	return xvk_report_wait(dev, ret);
}

VkResult xvk_DeviceWaitIdle(VkDevice handle)
{
	struct xvk_device *dev = xvk_object(handle);
	struct xvk_queue *q;
	VkResult ret;

	for (q = first_queue(dev); q; q = q->next)
		xvk_queue_seal(q->handle);
	ret = dev->real.DeviceWaitIdle(handle);
	for (q = first_queue(dev); q && !ret; q = q->next)
		report_idle(q, xs_sync_begin());
	return xvk_report_wait(dev, ret);
}

/* To be called after the submission that has the fence. */
void xvk_queue_note_fence(struct xvk_queue *q, VkFence fence)
{
	WRITE_ONCE(q->fence, fence);
	/* Pairs with the acquire in queue_with(). */
	smp_store_release(&q->ticket, xs_sync_begin());
}

/*
 * If the fence has been used since, it had ended on that queue before. The
 * ticket must be read before the wait, after which the fence may be used again.
 */
static struct xvk_queue *queue_with(struct xvk_device *dev, VkFence fence,
				    u64 *ticket)
{
	struct xvk_queue *q;

	for (q = first_queue(dev); q; q = q->next) {
		/* So the fence is no older than the ticket. */
		*ticket = smp_load_acquire(&q->ticket);
		if (READ_ONCE(q->fence) == fence)
			break;
	}
	return q;
}

VkResult xvk_WaitForFences(VkDevice handle, u32 count, const VkFence *fences,
			   VkBool32 all, uint64_t ns)
{
	struct xvk_device *dev = xvk_object(handle);
	struct xvk_queue *q = NULL;
	u64 ticket;
	VkResult ret;

	if (count == 1 || (count && all))
		q = queue_with(dev, fences[count - 1], &ticket);
	ret = dev->real.WaitForFences(handle, count, fences, all, ns);
	if (!ret && q)
		report_idle(q, ticket);
	return xvk_report_wait(dev, ret);
}

void xvk_queues_destroy(struct xvk_device *dev)
{
	struct xvk_queue *q;

	/* The program has waited for its own signals, but not for ours. */
	if (dev->queues)
		xvk_DeviceWaitIdle(dev->handle);
	for (q = first_queue(dev); q; q = q->next)
		xvk_waiter_stop(&q->waiter);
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
