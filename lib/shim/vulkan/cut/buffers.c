// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The program's command pools and buffers. The program serialises all calls on
 * a pool and its buffers, so their shadows need no lock.
 */
#include <stdlib.h>

#include "log.h"

struct pool {
	struct xvk_shadow shadow;
	struct xs_list buffers;
};

struct buffer {
	struct xvk_shadow shadow;
	struct xs_list sibling;
	struct xvk_log log;
};

/* Atomic. While this stays the same, a handle keeps its meaning. */
static u64 nr_freed;

/* A thread records many commands in a row into one buffer. */
static __thread struct {
	VkCommandBuffer handle;
	struct xvk_log *log;
	u64 nr_freed;
} last;

static __attribute__((noinline)) struct xvk_log *look_up(struct xvk_device *dev,
							 VkCommandBuffer handle)
{
	struct buffer *buffer;

	last.nr_freed = READ_ONCE(nr_freed);
	buffer = xvk_shadow_find(dev, XVK_BUFFER, handle);
	last.handle = buffer ? handle : NULL;
	last.log = buffer ? &buffer->log : NULL;
	return last.log;
}

struct xvk_log *xvk_log_of(struct xvk_device *dev, VkCommandBuffer buffer)
{
	if (last.handle == buffer && last.nr_freed == READ_ONCE(nr_freed))
		return last.log;
	return look_up(dev, buffer);
}

/*
 * Adds a buffer to the signature and the units of a submission. A buffer that
 * is recorded afresh for each submission is known by its steps, since its
 * handle says nothing. Equal steps may work on different data, though, so a
 * recording that is submitted again is known by its handle as well.
 */
void xvk_describe(struct xvk_device *dev, VkCommandBuffer buffer,
		  struct xs_call *call)
{
	struct xvk_log *log = dev->cut.enabled ? xvk_log_of(dev, buffer) : NULL;
	u64 signature = (uintptr_t)buffer, units = 1;

	if (log && !log->whole) {
		if (!READ_ONCE(log->submitted)) {
			WRITE_ONCE(log->submitted, true);
			signature = 0;
		}
		signature += log->signature;
		units = log->units;
	}
	call->signature = xvk_mix(call->signature, signature);
	call->units += units;
}

static void release_buffer(void *shadow)
{
	struct buffer *buffer = shadow;

	__atomic_add_fetch(&nr_freed, 1, __ATOMIC_RELAXED);
	xs_list_del(&buffer->sibling);
	xvk_log_clear(&buffer->log);
}

static void release_pool(void *shadow)
{
	struct pool *pool = shadow;
	struct buffer *buffer;

	while ((buffer = xs_list_first(&pool->buffers, struct buffer, sibling)))
		xvk_shadow_drop(&buffer->shadow);
}

VkResult xvk_CreateCommandPool(VkDevice device,
			       const VkCommandPoolCreateInfo *info,
			       const VkAllocationCallbacks *allocator,
			       VkCommandPool *handle)
{
	struct xvk_device *dev = xvk_object(device);
	struct pool *pool;
	VkResult ret;

	ret = dev->real.CreateCommandPool(device, info, allocator, handle);
	pool = ret || info->pNext ? NULL : calloc(1, sizeof(*pool));
	if (pool) {
		xs_list_init(&pool->buffers);
		pool->shadow.release = release_pool;
		xvk_shadow_add(&pool->shadow, dev, XVK_POOL, *handle);
	}
	return ret;
}

VkResult xvk_ResetCommandPool(VkDevice device, VkCommandPool handle,
			      VkCommandPoolResetFlags flags)
{
	struct xvk_device *dev = xvk_object(device);
	struct pool *pool = xvk_shadow_find(dev, XVK_POOL, handle);
	struct buffer *buffer;

	if (pool) {
		xs_list_for_each(buffer, &pool->buffers, sibling)
			xvk_log_clear(&buffer->log);
	}
	return dev->real.ResetCommandPool(device, handle, flags);
}

VkResult xvk_AllocateCommandBuffers(VkDevice device,
				    const VkCommandBufferAllocateInfo *info,
				    VkCommandBuffer *handles)
{
	struct xvk_device *dev = xvk_object(device);
	struct pool *pool = xvk_shadow_find(dev, XVK_POOL, info->commandPool);
	VkResult ret = dev->real.AllocateCommandBuffers(device, info, handles);

	for (u32 i = 0; pool && !ret && i < info->commandBufferCount; i++) {
		struct buffer *buffer = calloc(1, sizeof(*buffer));

		if (!buffer)
			break;
		xs_list_add_tail(&buffer->sibling, &pool->buffers);
		buffer->shadow.release = release_buffer;
		xvk_shadow_add(&buffer->shadow, dev, XVK_BUFFER, handles[i]);
	}
	return ret;
}

void xvk_FreeCommandBuffers(VkDevice device, VkCommandPool pool, u32 count,
			    const VkCommandBuffer *handles)
{
	struct xvk_device *dev = xvk_object(device);

	for (u32 i = 0; i < count; i++)
		xvk_shadow_drop(xvk_shadow_find(dev, XVK_BUFFER, handles[i]));
	dev->real.FreeCommandBuffers(device, pool, count, handles);
}

VkResult xvk_ResetCommandBuffer(VkCommandBuffer buffer,
				VkCommandBufferResetFlags flags)
{
	struct xvk_device *dev = xvk_object(buffer);
	struct xvk_log *log = xvk_log_of(dev, buffer);

	if (log)
		xvk_log_clear(log);
	return dev->real.ResetCommandBuffer(buffer, flags);
}

VkResult xvk_BeginCommandBuffer(VkCommandBuffer buffer,
				const VkCommandBufferBeginInfo *info)
{
	struct xvk_device *dev = xvk_object(buffer);
	struct xvk_log *log = xvk_log_of(dev, buffer);

	if (log) {
		xvk_log_clear(log);
		log->device = dev;
		if (info->pNext)
			xvk_log_refuse(log, XSCHED_WHOLE_FEATURE);
	}
	return dev->real.BeginCommandBuffer(buffer, info);
}

VkResult xvk_EndCommandBuffer(VkCommandBuffer buffer)
{
	struct xvk_device *dev = xvk_object(buffer);
	struct xvk_log *log = xvk_log_of(dev, buffer);

	/* Pieces have no labels, so a later buffer could not end this one. */
	if (log && log->nr_labels)
		xvk_log_refuse(log, XSCHED_WHOLE_FEATURE);
	return dev->real.EndCommandBuffer(buffer);
}

/*
 * A secondary buffer may belong to one primary only, so a piece cannot execute
 * it and gets its commands instead. Their arguments stay in the secondary's
 * log: once that is cleared, the program may no longer submit the primary.
 */
static void inline_secondary(struct xvk_log *log, const struct xvk_log *from)
{
	if (!from) {
		xvk_log_refuse(log, XSCHED_WHOLE_FAILED);
		log->last_pass = XVK_PASS_SUSPENDS;
		return;
	}
	log->last_pass = from->last_pass ?: log->last_pass;
	if (from->whole)
		xvk_log_refuse(log, from->whole);
	/* Whether a scope applies to a secondary depends on how that began. */
	if (log->depth)
		xvk_log_refuse(log, XSCHED_WHOLE_FEATURE);
	for (const struct xvk_command *c = from->first; c; c = c->next)
		xvk_log_add(log, c->op, c->role, c->key, c->args);
}

void xvk_CmdExecuteCommands(VkCommandBuffer buffer, u32 count,
			    const VkCommandBuffer *secondaries)
{
	struct xvk_device *dev = xvk_object(buffer);
	struct xvk_log *log = xvk_log_of(dev, buffer);

	XVK_REAL(dev, ExecuteCommands)(buffer, count, secondaries);
	for (u32 i = 0; log && i < count; i++)
		inline_secondary(log, xvk_log_of(dev, secondaries[i]));
}

void xvk_CmdBeginRendering(VkCommandBuffer buffer, const VkRenderingInfo *info)
{
	struct xvk_device *dev = xvk_object(buffer);
	struct xvk_log *log = xvk_log_of(dev, buffer);

	XVK_REAL(dev, BeginRendering)(buffer, info);
	if (!log)
		return;
	xvk_log_refuse(log, XSCHED_WHOLE_RENDER_PASS);
	log->last_pass = info->flags & VK_RENDERING_SUSPENDING_BIT ?
				 XVK_PASS_SUSPENDS :
				 XVK_PASS_ENDS;
}
