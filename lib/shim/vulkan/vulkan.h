/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the files of the Vulkan layer share.
 */
#ifndef XS_VULKAN_H
#define XS_VULKAN_H

#include <pthread.h>

#include "lib/engine.h"
#include "lib/shim/args.h"
#include "types.h"
#include "uapi/xsched.h"

/**
 * DOC: The Vulkan layer
 *
 * A command is one call of vkQueueSubmit(). Each queue has two timeline
 * semaphores of ours. Every call signals the next value of one, which is its
 * event, and may wait for a value of the other, which is its gate. Only the
 * program's own threads ever submit, as a queue is theirs to synchronise.
 *
 * A device without timeline semaphores has no gates, and a fence of ours
 * follows each call.
 */

#define XVK_POINTER(name, result, ...) result (*name)(__VA_ARGS__);
#define XVK_PROTOTYPE(name, result, ...) result xvk_##name(__VA_ARGS__);

/**
 * struct xvk_instance - an instance
 * @handle: the next layer's name for it
 * @api_version: the highest that the program may use
 * @real: the next layer's functions
 * @look_up: finds more of them
 */
struct xvk_instance {
	void *handle;
	u32 api_version;
	struct {
		XVK_INSTANCE_CALLS(XVK_POINTER)
	} real;
	xvk_look_up look_up;
};

/**
 * struct xvk_device - a logical device
 * @handle: the next layer's name for it
 * @real: the next layer's functions
 * @look_up: finds more of them
 * @key: the scheduler's name for its hardware, or empty if it is unscheduled
 * @timelines: whether timeline semaphores are enabled
 * @shares_semaphores: whether one queue's signal can reach another queue
 * @shares_fences: whether a fence can be exported
 * @lock: serialises additions to @queues
 * @queues: those that the program has asked for; read without the lock
 */
struct xvk_device {
	void *handle;
	struct {
		XVK_DEVICE_CALLS(XVK_POINTER)
	} real;
	xvk_look_up look_up;
	char key[XSCHED_KEY_SIZE];
	bool timelines;
	bool shares_semaphores;
	bool shares_fences;
	pthread_mutex_t lock;
	struct xvk_queue *queues;
};

/**
 * struct xvk_timeline - a timeline semaphore, the program's or ours
 * @device: its device
 * @refs: atomic: one for its owner and one for each event
 * @lock: protects @handle and @reached
 * @handle: the semaphore, or NULL once it is destroyed
 * @reached: it has at least this value
 * @promised: atomic: the last value that a queue was told to signal
 * @signaller: atomic: that queue
 */
struct xvk_timeline {
	struct xvk_device *device;
	u32 refs;
	pthread_mutex_t lock;
	void *handle;
	u64 reached;
	u64 promised;
	struct xvk_queue *signaller;
};

/**
 * struct xvk_event - an event or a gate: a value of a timeline, or a fence
 * @device: its device
 * @timeline: the timeline, or NULL
 * @value: the value
 * @fence: otherwise, a fence of ours
 */
struct xvk_event {
	struct xvk_device *device;
	struct xvk_timeline *timeline;
	u64 value;
	void *fence;
};

/**
 * struct xvk_queue - a queue; the program serialises its submissions
 * @next: the device's next queue
 * @device: its device
 * @handle: the next layer's name for it
 * @progress: counts finished calls; NULL without timeline semaphores
 * @gates: counts opened gates; likewise
 * @last_gate: the value of the newest gate
 */
struct xvk_queue {
	struct xvk_queue *next;
	struct xvk_device *device;
	void *handle;
	struct xvk_timeline *progress;
	struct xvk_timeline *gates;
	u64 last_gate;
};

XVK_DEVICE_HOOKS(XVK_PROTOTYPE)

/* layer.c */
XS_EXPORT int vkNegotiateLoaderLayerInterfaceVersion(struct xvk_negotiation *n);
bool xvk_attach(void *handle, void *object);
void xvk_detach(void *handle);
void *xvk_object(void *handle);
const void *xvk_find(const void *chain, enum xvk_type type);
struct xvk_link *xvk_take_link(const void *chain, enum xvk_type type);
bool xvk_listed(const char *const *names, u32 count, const char *name);
const char **xvk_list_plus(const char *const *names, u32 count,
			   const char *name);

/* physical.c */
bool xvk_offers(struct xvk_instance *instance, void *physical,
		const char *extension);
void xvk_device_key(struct xvk_instance *instance, void *physical, char *key,
		    size_t size);

/* device.c */
int xvk_CreateDevice(void *physical, const struct xvk_device_info *info,
		     const void *allocator, void **handle);

/* queue.c */
struct xvk_queue *xvk_queue(struct xvk_device *dev, void *handle);
void xvk_queues_destroy(struct xvk_device *dev);

/* timeline.c */
struct xvk_timeline *xvk_timeline_create(struct xvk_device *dev);
void xvk_timeline_destroy(struct xvk_timeline *t);
void xvk_timeline_put(struct xvk_timeline *t);
struct xvk_timeline *xvk_timeline_of(struct xvk_device *dev, void *semaphore);
bool xvk_timeline_reached(struct xvk_timeline *t, u64 value);
void xvk_timeline_raise(struct xvk_timeline *t, u64 value);

/* backend.c */
extern const struct xs_backend xvk_backend;
struct xvk_event *xvk_event_at(struct xvk_timeline *t, u64 value);
struct xvk_event *xvk_event_by_fence(struct xvk_queue *q);

#endif /* XS_VULKAN_H */
