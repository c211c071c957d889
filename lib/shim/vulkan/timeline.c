// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Timeline semaphores. The engine may ask after one of the program's at any
 * time, so what the layer knows of a semaphore outlives it.
 */
#include <stdlib.h>

#include "lib/shim/common/notes.h"
#include "vulkan.h"

static struct xs_notes programs;

static struct xvk_timeline *timeline_new(struct xvk_device *dev,
					 VkSemaphore handle)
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

/* Drops the creator's reference. From now on every value counts as reached. */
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
	static const VkSemaphoreTypeCreateInfo type = {
		.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
		.semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
	};
	static const VkSemaphoreCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
		.pNext = &type,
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
	VkSemaphore handle;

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

/*
 * Signals from the host, which may only ever increase the value. No value is
 * skipped: the validation layer 1.3.239 would lose track of the semaphore, and
 * report every later signal as an error.
 */
void xvk_timeline_raise(struct xvk_timeline *t, u64 value)
{
	VkSemaphoreSignalInfo signal = {
		.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
	};

	xs_mutex_lock(&t->lock);
	signal.semaphore = t->handle;
	while (t->reached < value) {
		signal.value = t->reached + 1;
		if (t->device->real.SignalSemaphore(t->device->handle, &signal))
			break;
		t->reached++;
	}
	xs_mutex_unlock(&t->lock);
}

/* Returns NULL for a binary semaphore, and for one that is not tracked. */
struct xvk_timeline *xvk_timeline_of(struct xvk_device *dev,
				     VkSemaphore semaphore)
{
	struct xs_note note;

	if (!xs_note_get(&programs, semaphore, &note) ||
	    note.number != (uintptr_t)dev)
		return NULL;
	return note.pointer;
}

VkResult xvk_CreateSemaphore(VkDevice handle, const VkSemaphoreCreateInfo *info,
			     const VkAllocationCallbacks *allocator,
			     VkSemaphore *semaphore)
{
	const VkSemaphoreTypeCreateInfo *type =
		xvk_find(info, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
	struct xvk_device *dev = xvk_object(handle);
	VkResult ret =
		dev->real.CreateSemaphore(handle, info, allocator, semaphore);
	struct xs_note note = { .number = (uintptr_t)dev };

	if (ret || !dev->timelines || !type ||
	    type->semaphoreType != VK_SEMAPHORE_TYPE_TIMELINE)
		return ret;
	note.pointer = timeline_new(dev, *semaphore);
	if (note.pointer && !xs_note_put(&programs, *semaphore, note))
		free(note.pointer);
	return VK_SUCCESS;
}

void xvk_DestroySemaphore(VkDevice handle, VkSemaphore semaphore,
			  const VkAllocationCallbacks *allocator)
{
	struct xvk_device *dev = xvk_object(handle);
	struct xvk_timeline *t = xvk_timeline_of(dev, semaphore);

	if (t) {
		xs_note_take(&programs, semaphore, NULL);
		retire(t);
	}
	dev->real.DestroySemaphore(handle, semaphore, allocator);
}
