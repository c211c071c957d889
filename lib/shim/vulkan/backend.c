// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Vulkan for the engine: events, marks and gates.
 */
#include <stdlib.h>

#include "vulkan.h"

static struct xvk_event *event_new(struct xvk_queue *q)
{
	struct xvk_event *e = malloc(sizeof(*e));

	if (e)
		*e = (struct xvk_event){ .queue = q, .refs = 1 };
	return e;
}

struct xvk_event *xvk_event_at(struct xvk_queue *q, struct xvk_timeline *t,
			       u64 value)
{
	struct xvk_event *e = event_new(q);

	if (!e)
		return NULL;
	e->is_dependency = t != q->progress;
	e->timeline = t;
	e->value = value;
	__atomic_add_fetch(&t->refs, 1, __ATOMIC_RELAXED);
	return e;
}

void xvk_event_put(void *event)
{
	struct xvk_event *e = event;

	if (__atomic_sub_fetch(&e->refs, 1, __ATOMIC_ACQ_REL))
		return;
	if (e->timeline) {
		xvk_timeline_put(e->timeline);
	} else {
		struct xvk_device *dev = e->queue->device;

		dev->real.DestroyFence(dev->handle, e->fence, NULL);
	}
	free(e);
}

bool xvk_event_ended(void *event)
{
	struct xvk_event *e = event;
	struct xvk_device *dev;

	if (e->timeline)
		return xvk_timeline_reached(e->timeline, e->value);
	dev = e->queue->device;
	return dev->real.GetFenceStatus(dev->handle, e->fence) <= VK_SUCCESS;
}

/* Only for the layer's own semaphores and fences, which outlast the wait. */
VkResult xvk_event_wait(struct xvk_event *e, u64 ns)
{
	struct xvk_device *dev = e->queue->device;
	const uint64_t value = e->value;
	VkSemaphoreWaitInfo wait = {
		.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
		.semaphoreCount = 1,
		.pValues = &value,
	};

	if (!e->timeline)
		return dev->real.WaitForFences(dev->handle, 1, &e->fence, true,
					       ns);
	wait.pSemaphores = &e->timeline->handle;
	return dev->wait(dev->handle, &wait, ns);
}

static struct xvk_event *mark_by_fence(struct xvk_queue *q)
{
	static const VkFenceCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
	};
	struct xvk_event *e = event_new(q);
	struct xvk_device *dev = q->device;
	VkResult ret;

	if (!e || dev->real.CreateFence(dev->handle, &info, NULL, &e->fence)) {
		free(e);
		return NULL;
	}
	xs_mutex_lock(&q->lock);
	ret = dev->real.QueueSubmit(q->handle, 0, NULL, e->fence);
	xs_mutex_unlock(&q->lock);
	if (!ret)
		return e;
	xvk_event_put(e);
	return NULL;
}

static void *mark(void *handle, void *priv)
{
	struct xvk_queue *q = priv;

	return q->progress ? xvk_signal(q) : mark_by_fence(q);
}

/* Batches are launched in order, so one timeline serves all their gates. */
static void *gate_create(void *priv)
{
	struct xvk_queue *q = priv;

	return q->gates ? xvk_event_at(q, q->gates, ++q->last_gate) : NULL;
}

static void gate_open(void *gate)
{
	struct xvk_event *e = gate;

	xvk_timeline_raise(e->timeline, e->value);
}

const struct xs_backend xvk_backend = {
	.mark = mark,
	.finished = xvk_event_ended,
	.release = xvk_event_put,
	.notify = xvk_waiter_add,
	.gate_create = gate_create,
	.gate_open = gate_open,
	.gate_release = xvk_event_put,
};
