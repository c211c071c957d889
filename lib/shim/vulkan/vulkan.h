/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the files of the Vulkan layer share.
 */
#ifndef XS_VULKAN_H
#define XS_VULKAN_H

#include <pthread.h>
#include <vulkan/vk_layer.h>

#include "cut/cut.h"
#include "kmod/core/base/list.h"
#include "lib/base/lock.h"
#include "lib/engine/engine.h"
#include "lib/shim/interpose/args.h"
#include "uapi/xsched.h"

/**
 * DOC: The Vulkan layer
 *
 * A command is one call of vkQueueSubmit(), or a piece of one (see cut/cut.h).
 * Each queue has two timeline semaphores of ours. A call may signal the next
 * value of one, which is its event, and may wait for a value of the other,
 * which is its gate. A mark is a submission of our own, so the layer has a lock
 * for each queue.
 *
 * A device without timeline semaphores has no gates, and its events are fences.
 */

/* Debian 12's headers are older than this extension. */
#ifndef VK_NV_low_latency2
#define VkOutOfBandQueueTypeInfoNV void
typedef void (*PFN_vkQueueNotifyOutOfBandNV)(VkQueue queue, const void *info);
#endif

#define XS_CALLS "lib/shim/vulkan/calls.h"

/**
 * enum xvk_when - when a program gets a hook in place of a device's function
 * @XVK_ALWAYS: from any device
 * @XVK_SCHEDULED: from a device that is scheduled
 * @XVK_BY_INSTANCE: from such a device, and from any instance, which is where
 *	the loader asks for this function
 * @XVK_CUTTING: from a device whose submissions may be cut
 */
enum xvk_when {
	XVK_ALWAYS = 1 << 0,
	XVK_SCHEDULED = 1 << 1,
	XVK_BY_INSTANCE = 1 << 2,
	XVK_CUTTING = 1 << 3,
};

/* Declares a pointer to the next layer's function. */
#define XVK_POINTER(name) PFN_vk##name name
/* Declares a hook that is written out. */
#define XVK_PROTOTYPE(name) typeof(*(PFN_vk##name)NULL) xvk_##name;

/**
 * struct xvk_instance - an instance
 * @handle: the next layer's name for it
 * @api_version: the highest that the program may use
 * @real: the next layer's functions
 * @look_up: finds more of them
 */
struct xvk_instance {
	VkInstance handle;
	u32 api_version;
	struct {
		XVK_POINTER(DestroyInstance);
		XVK_POINTER(EnumeratePhysicalDevices);
		XVK_POINTER(EnumerateDeviceExtensionProperties);
		XVK_POINTER(GetPhysicalDeviceProperties);
		XVK_POINTER(GetPhysicalDeviceProperties2);
		XVK_POINTER(GetPhysicalDeviceProperties2KHR);
	} real;
	PFN_vkGetInstanceProcAddr look_up;
};

/**
 * struct xvk_device - a logical device
 * @handle: the next layer's name for it
 * @real: the next layer's functions
 * @look_up: finds more of them
 * @wait: vkWaitSemaphores(), by whichever name it has
 * @key: the scheduler's name for its hardware, or empty if it is unscheduled
 * @timelines: whether timeline semaphores are enabled
 * @shares_semaphores: whether one queue's signal can reach another queue
 * @shares_fences: whether a fence can be exported
 * @lock: serialises additions to @queues
 * @queues: those that the program has asked for; read without the lock
 * @cut: what cutting needs
 */
struct xvk_device {
	VkDevice handle;
	struct {
#define ROW(name, ...) XVK_POINTER(name);
#define OWN ROW
#define USED ROW
#include "lib/shim/interpose/table.h"
	} real;
	PFN_vkGetDeviceProcAddr look_up;
	PFN_vkWaitSemaphores wait;
	char key[XSCHED_KEY_SIZE];
	bool timelines;
	bool shares_semaphores;
	bool shares_fences;
	struct xs_mutex lock;
	struct xvk_queue *queues;
	struct xvk_cut_device cut;
};

/**
 * struct xvk_timeline - a timeline semaphore, the program's or ours
 * @device: its device
 * @refs: atomic: one for its creator and one for each event
 * @lock: protects @handle and @reached
 * @handle: the semaphore, or NULL once it is destroyed
 * @reached: it has at least this value
 * @promised: atomic: the last value that a queue was told to signal
 * @signaller: atomic: that queue
 */
struct xvk_timeline {
	struct xvk_device *device;
	u32 refs;
	struct xs_mutex lock;
	VkSemaphore handle;
	u64 reached;
	u64 promised;
	struct xvk_queue *signaller;
};

/**
 * struct xvk_event - an event or a gate: a value of a timeline, or a fence
 * @queue: the queue that signals it or waits for it
 * @refs: atomic
 * @is_dependency: whether the timeline is the program's
 * @timeline: the timeline, or NULL
 * @value: the value
 * @fence: otherwise, a fence of ours
 * @link: in a list of the queue's waiter
 * @watch: meanwhile, what to tell the engine
 */
struct xvk_event {
	struct xvk_queue *queue;
	u32 refs;
	bool is_dependency;
	struct xvk_timeline *timeline;
	u64 value;
	VkFence fence;
	struct xs_list link;
	struct xs_watch *watch;
};

/**
 * struct xvk_waiter - tells the engine when a queue's events end
 * @lock: covers the rest
 * @changed: signals @stopped, the end of @running, and an event while @asleep
 * @events: the events that the queue signals, oldest first
 * @dependencies: the events that the queue waits for, oldest first
 * @naps: how many more the thread takes before it sleeps
 * @running: whether it has a thread
 * @asleep: whether that has to be woken
 * @stopped: whether that is to end
 */
struct xvk_waiter {
	struct xs_mutex lock;
	struct xs_cond changed;
	struct xs_list events;
	struct xs_list dependencies;
	unsigned int naps;
	bool running;
	bool asleep;
	bool stopped;
};

/**
 * struct xvk_queue - a queue; the program serialises its own calls on it
 * @next: the device's next queue
 * @device: its device
 * @handle: the next layer's name for it
 * @lock: keeps marks out of those calls, and covers what @progress is promised
 * @progress: counts ended events; NULL without timeline semaphores
 * @gates: counts opened gates; NULL without timeline semaphores
 * @last_gate: the value of the newest gate
 * @fence: atomic: the last fence of the program's that it was given
 * @ticket: atomic: a wait for that is one for all that it had at this ticket
 * @waiter: tells the engine when the queue's events end
 * @cut: what cutting needs
 */
struct xvk_queue {
	struct xvk_queue *next;
	struct xvk_device *device;
	VkQueue handle;
	struct xs_mutex lock;
	struct xvk_timeline *progress;
	struct xvk_timeline *gates;
	u64 last_gate;
	VkFence fence;
	u64 ticket;
	struct xvk_waiter waiter;
	struct xvk_cut_queue cut;
};

#define OWN(name, when) XVK_PROTOTYPE(name)
#include "lib/shim/interpose/table.h"

/* hooks.c */
PFN_vkVoidFunction xvk_hook(const char *name, unsigned int whens);

/* layer.c */
bool xvk_attach(void *handle, void *object);
void xvk_detach(void *handle);
/* Pure, so that a hook which names its device twice looks it up once. */
void *xvk_object(void *handle) __attribute__((pure));
const void *xvk_find(const void *chain, VkStructureType type);
bool xvk_listed(const char *const *names, u32 count, const char *name);
const char **xvk_list_plus(const char *const *names, u32 count,
			   const char *name);

/* physical.c */
bool xvk_offers(struct xvk_instance *instance, VkPhysicalDevice physical,
		const char *extension);
void xvk_device_key(struct xvk_instance *instance, VkPhysicalDevice physical,
		    char *key);

/* device.c */
XVK_PROTOTYPE(CreateDevice)

/* queue.c */
struct xvk_queue *xvk_queue(struct xvk_device *dev, VkQueue handle);
void xvk_queue_note_fence(struct xvk_queue *q, VkFence fence);
void xvk_queue_seal(VkQueue handle);
VkResult xvk_report_wait(struct xvk_device *dev, VkResult ret);
void xvk_queues_destroy(struct xvk_device *dev);

/* timeline.c */
struct xvk_timeline *xvk_timeline_create(struct xvk_device *dev);
void xvk_timeline_destroy(struct xvk_timeline *t);
void xvk_timeline_put(struct xvk_timeline *t);
struct xvk_timeline *xvk_timeline_of(struct xvk_device *dev,
				     VkSemaphore semaphore);
bool xvk_timeline_reached(struct xvk_timeline *t, u64 value);
void xvk_timeline_raise(struct xvk_timeline *t, u64 value);

/* backend.c */
extern const struct xs_backend xvk_backend;
struct xvk_event *xvk_event_at(struct xvk_queue *q, struct xvk_timeline *t,
			       u64 value);
bool xvk_event_ended(void *event);
VkResult xvk_event_wait(struct xvk_event *e, u64 ns);
void xvk_event_put(void *event);

/* submit.c */
struct xvk_event *xvk_signal(struct xvk_queue *q);
VkResult xvk_submit_piece(const struct xvk_request *r,
			  const struct xs_call *call, u64 *done_at);

/* waiter.c */
void xvk_waiter_init(struct xvk_waiter *w);
bool xvk_waiter_add(void *event, struct xs_watch *watch);
void xvk_waiter_reap(struct xvk_waiter *w);
void xvk_waiter_stop(struct xvk_waiter *w);

#endif /* XS_VULKAN_H */
