// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Timeline semaphores. The engine may ask after one of the program's at any
 * time, so what the layer knows of a semaphore outlives it.
 */
#include <stdlib.h>

#include "lib/shim/common/notes.h"
#include "vulkan.h"

static struct xs_notes programs;

static struct xvk_timeline *timeline_new(struct xvk_device *dev, void *handle)
{
	struct xvk_timeline *t = calloc(1, sizeof(*t));

	if (!t)
		return NULL;
	t->device = dev;
	t->refs = 1;
	t->handle = handle;
	return t;
}

void xvk_timeline_put(struct xvk_timeline *t)
{
	if (!__atomic_sub_fetch(&t->refs, 1, __ATOMIC_ACQ_REL))
		free(t);
}

/* Drops the owner's reference. From now on every value counts as reached. */
static void retire(struct xvk_timeline *t)
{
	xs_mutex_lock(&t->lock);
	t->handle = NULL;
	t->reached = U64_MAX;
	xs_mutex_unlock(&t->lock);
	xvk_timeline_put(t);
}

struct xvk_timeline *xvk_timeline_create(struct xvk_device *dev)
{
	static const struct xvk_semaphore_type type = {
		.head.type = XVK_SEMAPHORE_TYPE_CREATE_INFO,
		.type = XVK_SEMAPHORE_TYPE_TIMELINE,
	};
	static const struct xvk_create_info info = {
		.head = { XVK_SEMAPHORE_CREATE_INFO, &type },
	};
	struct xvk_timeline *t = timeline_new(dev, NULL);

	if (t &&
	    !dev->real.CreateSemaphore(dev->handle, &info, NULL, &t->handle))
		return t;
	free(t);
	return NULL;
}

void xvk_timeline_destroy(struct xvk_timeline *t)
{
	struct xvk_device *dev;
	void *handle;

	if (!t)
		return;
	dev = t->device;
	handle = t->handle;
	retire(t);
	dev->real.DestroySemaphore(dev->handle, handle, NULL);
}

/* On a device that is lost, nothing is left to wait for. */
bool xvk_timeline_reached(struct xvk_timeline *t, u64 value)
{
	struct xvk_device *dev = t->device;
	uint64_t now;
	bool reached;

	xs_mutex_lock(&t->lock);
	reached = t->reached >= value ||
		  dev->real.GetSemaphoreCounterValue(dev->handle, t->handle,
						     &now) ||
		  now >= value;
	if (reached)
		t->reached = max(t->reached, value);
	xs_mutex_unlock(&t->lock);
	return reached;
}

/* Signals from the host, which may only ever increase the value. */
void xvk_timeline_raise(struct xvk_timeline *t, u64 value)
{
	struct xvk_signal signal = {
		.head.type = XVK_SEMAPHORE_SIGNAL_INFO,
		.value = value,
	};

	xs_mutex_lock(&t->lock);
	signal.semaphore = t->handle;
	if (t->reached < value &&
	    !t->device->real.SignalSemaphore(t->device->handle, &signal))
		t->reached = value;
	xs_mutex_unlock(&t->lock);
}

/* Returns NULL for a binary semaphore, and for one that is not tracked. */
struct xvk_timeline *xvk_timeline_of(struct xvk_device *dev, void *semaphore)
{
	struct xs_note note;

	if (!xs_note_get(&programs, semaphore, &note) ||
	    note.number != (uintptr_t)dev)
		return NULL;
	return note.pointer;
}

int xvk_CreateSemaphore(void *handle, const struct xvk_create_info *info,
			const void *allocator, void **semaphore)
{
	const struct xvk_semaphore_type *type =
		xvk_find(info, XVK_SEMAPHORE_TYPE_CREATE_INFO);
	struct xvk_device *dev = xvk_object(handle);
	int ret = dev->real.CreateSemaphore(handle, info, allocator, semaphore);
	struct xs_note note = { .number = (uintptr_t)dev };

	if (ret || !dev->timelines || !type ||
	    type->type != XVK_SEMAPHORE_TYPE_TIMELINE)
		return ret;
	note.pointer = timeline_new(dev, *semaphore);
	if (note.pointer && !xs_note_put(&programs, *semaphore, note))
		free(note.pointer);
	return XVK_SUCCESS;
}

void xvk_DestroySemaphore(void *handle, void *semaphore, const void *allocator)
{
	struct xvk_device *dev = xvk_object(handle);
	struct xvk_timeline *t = xvk_timeline_of(dev, semaphore);

	if (t) {
		xs_note_take(&programs, semaphore, NULL);
		retire(t);
	}
	dev->real.DestroySemaphore(handle, semaphore, allocator);
}
