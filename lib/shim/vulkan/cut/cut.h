/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What cutting adds to the layer's devices and queues.
 */
#ifndef XS_VULKAN_CUT_H
#define XS_VULKAN_CUT_H

#include "commands.h"
#include "kmod/core/base/list.h"
#include "lib/base/lock.h"
#include "lib/shim/common/notes.h"
#include "stubs.h"

/**
 * DOC: Cutting Vulkan submissions
 *
 * The program's command buffers are recorded as it asks, and the layer keeps a
 * log of each beside it (log.h). A submission that has proved long is planned
 * as a row of pieces (plan.h). Where a piece has only part of a buffer, that
 * part is replayed from the log into a buffer of the layer's. Each piece is
 * then submitted like any call of the program's.
 *
 * All pieces are recorded before the first is submitted, so whatever goes wrong
 * until then, the submission can still run whole.
 */

struct xvk_device;
struct xvk_instance;
struct xvk_queue;

/* The kinds of the program's objects that have shadows; see shadow.h. */
enum xvk_kind {
	XVK_POOL,
	XVK_BUFFER,
	XVK_LAYOUT,
	XVK_TEMPLATE,
	XVK_SHADER,
	XVK_PIPELINE,
	XVK_NR_KINDS
};

/**
 * struct xvk_cut_device - a device's part in cutting
 * @enabled: whether the layer follows the device's command buffers
 * @has_base: whether the program's version of Vulkan has vkCmdDispatchBase()
 * @resident_groups: for a CPU, how many workgroups it runs at once; else 0
 * @resident_invocations: for a GPU, the most invocations it may run at once
 * @commands: the next layer's functions for the commands that the layer knows
 * @lock: protects @shadows, and additions to @unknown
 * @notes: for each kind of object, the shadows by handle
 * @shadows: the shadows of all objects that the program has not destroyed
 * @out_of_stubs: atomic: whether a command can be recorded unseen
 * @unknown: for each stub in use, a command that the layer cannot replay
 * @unknown.real: the next layer's function for the command
 * @unknown.reason: why a buffer with the command runs whole
 */
struct xvk_cut_device {
	bool enabled;
	bool has_base;
	u32 resident_groups;
	u32 resident_invocations;
	PFN_vkVoidFunction commands[XVK_NR_OPS];
	struct xs_mutex lock;
	struct xs_notes notes[XVK_NR_KINDS];
	struct xs_list shadows;
	bool out_of_stubs;
	struct {
		PFN_vkVoidFunction real;
		enum xsched_whole reason;
	} unknown[XVK_NR_STUBS];
};

/**
 * struct xvk_cut_queue - a queue's part in cutting; only its submitter uses it
 * @family: the queue's family, or VK_QUEUE_FAMILY_IGNORED if it is never cut
 * @pool: where the layer's command buffers come from, or NULL before the first
 * @replays: the layer's buffers that have been submitted, oldest first
 * @turn: counts the submissions that have been planned
 */
struct xvk_cut_queue {
	u32 family;
	VkCommandPool pool;
	struct xs_list replays;
	u32 turn;
};

/**
 * struct xvk_request - the arguments of a call that submits
 * @q: the queue
 * @s: the queue's stream
 * @real: the next layer's function
 * @is_submit2: whether the entries are VkSubmitInfo2 and not VkSubmitInfo
 * @count: how many entries there are
 * @entries: the entries
 * @fence: the program's fence, or NULL
 */
struct xvk_request {
	struct xvk_queue *q;
	struct xs_stream *s;
	void *real;
	bool is_submit2;
	u32 count;
	const void *entries;
	VkFence fence;
};

/* Returns NULL beyond the last of the entry's command buffers. */
static inline VkCommandBuffer xvk_buffer_at(const struct xvk_request *r,
					    u32 entry, u32 index)
{
	const VkSubmitInfo2 *e2 = r->entries;
	const VkSubmitInfo *e1 = r->entries;

	if (!r->is_submit2)
		return index < e1[entry].commandBufferCount ?
			       e1[entry].pCommandBuffers[index] :
			       NULL;
	return index < e2[entry].commandBufferInfoCount ?
		       e2[entry].pCommandBufferInfos[index].commandBuffer :
		       NULL;
}

/* device.c */
void xvk_cut_device_init(struct xvk_device *dev, VkPhysicalDevice physical,
			 const VkDeviceCreateInfo *info);
void xvk_cut_device_destroy(struct xvk_device *dev);
PFN_vkVoidFunction xvk_cut_hook(struct xvk_device *dev, const char *name,
				PFN_vkVoidFunction real);

/* commands.c */
void xvk_commands_load(struct xvk_device *dev, struct xvk_instance *instance);
PFN_vkVoidFunction xvk_command_hook(const char *name);
PFN_vkVoidFunction xvk_label_hook(const char *name);

/* buffers.c */
void xvk_describe(struct xvk_device *dev, VkCommandBuffer buffer,
		  struct xs_call *call);

/* replay.c */
void xvk_replays_reap(struct xvk_queue *q);
void xvk_replays_destroy(struct xvk_queue *q);

/* pieces.c */
bool xvk_cut(const struct xvk_request *r, const struct xs_call *whole,
	     VkResult *ret);

#endif /* XS_VULKAN_CUT_H */
