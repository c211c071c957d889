// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Vulkan for the engine. It cannot call back, so it is polled.
 */
#include <stdlib.h>

#include "vulkan.h"

struct xvk_event *xvk_event_at(struct xvk_timeline *t, u64 value)
{
	struct xvk_event *e = malloc(sizeof(*e));

	if (!e)
		return NULL;
	*e = (struct xvk_event){ .timeline = t, .value = value };
	__atomic_add_fetch(&t->refs, 1, __ATOMIC_RELAXED);
	return e;
}

static void release(void *event)
{
	struct xvk_event *e = event;

	if (e->timeline)
		xvk_timeline_put(e->timeline);
	else
		e->device->real.DestroyFence(e->device->handle, e->fence, NULL);
	free(e);
}

/* This submits, so only a call of the program's on that queue may use it. */
struct xvk_event *xvk_event_by_fence(struct xvk_queue *q)
{
	static const struct xvk_create_info info = {
		.head.type = XVK_FENCE_CREATE_INFO,
	};
	struct xvk_event *e = calloc(1, sizeof(*e));
	struct xvk_device *dev = q->device;

	if (!e || dev->real.CreateFence(dev->handle, &info, NULL, &e->fence)) {
		free(e);
		return NULL;
	}
	e->device = dev;
	if (!dev->real.QueueSubmit(q->handle, 0, NULL, e->fence))
		return e;
	release(e);
	return NULL;
}

static bool finished(void *event)
{
	struct xvk_event *e = event;

	if (e->timeline)
		return xvk_timeline_reached(e->timeline, e->value);
	return e->device->real.GetFenceStatus(e->device->handle, e->fence) <=
	       XVK_SUCCESS;
}

/* Every call has signalled already, so a mark needs no submission. */
static void *mark(void *handle, void *context)
{
	struct xvk_timeline *t = ((struct xvk_queue *)context)->progress;

	return t ? xvk_event_at(t, READ_ONCE(t->promised)) : NULL;
}

/* Batches are launched in order, so one timeline serves all their gates. */
static void *gate_create(void *context)
{
	struct xvk_queue *q = context;

	return q->gates ? xvk_event_at(q->gates, ++q->last_gate) : NULL;
}

static void gate_open(void *gate)
{
	struct xvk_event *e = gate;

	xvk_timeline_raise(e->timeline, e->value);
}

const struct xs_backend xvk_backend = {
	.mark = mark,
	.finished = finished,
	.release = release,
	.gate_create = gate_create,
	.gate_open = gate_open,
	.gate_release = release,
};
