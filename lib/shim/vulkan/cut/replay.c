// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Recording the parts of a plan into command buffers of the layer's.
 *
 * Barriers reach from one buffer of a queue to the next, but state does not. So
 * a part's first work is preceded by the state commands that came before it, in
 * their order, less those that a later one has made needless.
 */
#include <stdlib.h>

#include "plan.h"

/**
 * struct player - records the parts of one log, in order
 * @dev: the device
 * @buffer: the buffer that is being recorded
 * @states: the state commands so far that still count, oldest first
 * @nr_states: how many of @states are in use
 */
struct player {
	struct xvk_device *dev;
	VkCommandBuffer buffer;
	const struct xvk_command **states;
	u32 nr_states;
};

/* Every argument is a word; see XS_WORDS(). A function ignores any extra. */
typedef void command_fn(VkCommandBuffer, uintptr_t, uintptr_t, uintptr_t,
			uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
			uintptr_t);

static void play(const struct player *p, const struct xvk_command *c)
{
	command_fn *real = (command_fn *)p->dev->cut.commands[c->op];
	const uintptr_t *a = c->args;

	real(p->buffer, a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]);
}

static bool makes_needless(const struct xvk_command *c,
			   const struct xvk_command *earlier)
{
#ifdef VK_EXT_descriptor_buffer
	/* An offset is valid only until other buffers are bound. */
	if (c->op == XVK_BindDescriptorBuffersEXT &&
	    earlier->op == XVK_SetDescriptorBufferOffsetsEXT)
		return true;
#endif
	return c->op == earlier->op && c->key == earlier->key;
}

static void remember(struct player *p, const struct xvk_command *c)
{
	u32 kept = 0;

	for (u32 i = 0; i < p->nr_states; i++) {
		if (!makes_needless(c, p->states[i]))
			p->states[kept++] = p->states[i];
	}
	p->states[kept] = c;
	p->nr_states = kept + 1;
}

/*
 * A run of groups is at most five boxes: the rest of a row, the rest of a
 * layer, whole layers, whole rows, and the start of a row.
 */
static void play_groups(const struct player *p, const struct xvk_part *part)
{
	PFN_vkCmdBindPipeline bind = XVK_REAL(p->dev, BindPipeline);
	PFN_vkCmdDispatchBase dispatch = XVK_REAL(p->dev, DispatchBase);
	u64 at = part->first_group, end = at + part->nr_groups;
	u32 count[3], base[3];

	if (part->twin)
		bind(p->buffer, VK_PIPELINE_BIND_POINT_COMPUTE, part->twin);
	xvk_grid(part->dispatch, count, base);
	while (at < end) {
		u64 row = count[0], layer = row * count[1], left = end - at;
		u32 x = at % row, y = at % layer / row, z = at / layer;
		u64 width = min(row - x, left), height = 1, depth = 1;

		if (width == row)
			height = min_t(u64, count[1] - y, left / row);
		if (width * height == layer)
			depth = left / layer;
		dispatch(p->buffer, base[0] + x, base[1] + y, base[2] + z,
			 width, height, depth);
		at += width * height * depth;
	}
}

/*
 * Records a part up to the first command that needs state, and returns that.
 * Programs often bind everything anew for each dispatch, and what a part would
 * replace at once need not be restored.
 */
static const struct xvk_command *restore(struct player *p,
					 const struct xvk_part *part)
{
	const struct xvk_command *c;

	for (c = part->from; c != part->to; c = c->next) {
		if (c->role == XVK_STATE)
			remember(p, c);
		else if (c->role == XVK_PLAIN)
			play(p, c);
		else
			break;
	}
	for (u32 i = 0; i < p->nr_states; i++)
		play(p, p->states[i]);
	return c;
}

static VkResult record(struct player *p, const struct xvk_part *part)
{
	static const VkCommandBufferBeginInfo info = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
		.flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
	};
	const struct xvk_command *c;
	VkResult ret;

	if (part->from == part->log->first) {
		free(p->states);
		p->states = calloc(part->log->nr_states + 1, sizeof(void *));
		p->nr_states = 0;
	}
	if (!p->states)
		return VK_ERROR_OUT_OF_HOST_MEMORY;
	ret = p->dev->real.BeginCommandBuffer(p->buffer, &info);
	if (ret)
		return ret;

	for (c = restore(p, part); c != part->to; c = c->next) {
		if (c == part->dispatch)
			play_groups(p, part);
		else
			play(p, c);
		if (c->role == XVK_STATE)
			remember(p, c);
	}
	return p->dev->real.EndCommandBuffer(p->buffer);
}

static VkResult record_nothing(struct xvk_device *dev, VkCommandBuffer buffer)
{
	static const VkCommandBufferBeginInfo info = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
	};

	return dev->real.BeginCommandBuffer(buffer, &info) ?:
		       dev->real.EndCommandBuffer(buffer);
}

static bool needs_recording(const struct xvk_part *part)
{
	return part->log &&
	       (part->from != part->log->first || part->to || part->dispatch);
}

static bool allocate(struct xvk_queue *q, struct xvk_replay *replay)
{
	const VkCommandPoolCreateInfo pool_info = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
		.flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
		.queueFamilyIndex = q->cut.family,
	};
	VkCommandBufferAllocateInfo info = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
		.commandPool = q->cut.pool,
		.commandBufferCount = replay->count,
	};
	struct xvk_device *dev = q->device;

	if (!info.commandPool &&
	    dev->real.CreateCommandPool(dev->handle, &pool_info, NULL,
					&info.commandPool))
		return false;
	q->cut.pool = info.commandPool;
	if (dev->real.AllocateCommandBuffers(dev->handle, &info,
					     replay->buffers))
		return false;
	/*
	 * A command buffer begins with a pointer to the loader's dispatch
	 * table, which the layers below use to find its device. The loader sets
	 * that only in buffers that the program allocates, so copy the
	 * device's.
	 */
	for (u32 i = 0; i < replay->count; i++)
		*(void **)replay->buffers[i] = *(void **)dev->handle;
	return true;
}

static void replay_free(struct xvk_queue *q, struct xvk_replay *replay)
{
	struct xvk_device *dev = q->device;

	if (replay->count)
		dev->real.FreeCommandBuffers(dev->handle, q->cut.pool,
					     replay->count, replay->buffers);
	free(replay);
}

/* Gives each part of @plan its buffer. Returns those it made, or NULL. */
struct xvk_replay *xvk_replay_record(struct xvk_queue *q, struct xvk_plan *plan)
{
	struct player player = { .dev = q->device };
	struct xvk_replay *replay;
	VkResult ret = VK_SUCCESS;
	u32 count = plan->probes;

	for (u32 i = 0; i < plan->nr_parts; i++)
		count += needs_recording(&plan->parts[i]);
	replay = calloc(1, sizeof(*replay) + count * sizeof(VkCommandBuffer));
	if (!replay || !count)
		return replay;
	replay->count = count;
	if (!allocate(q, replay)) {
		free(replay);
		return NULL;
	}

	for (u32 i = 0, used = 0; i < plan->nr_parts && !ret; i++) {
		if (!needs_recording(&plan->parts[i]))
			continue;
		player.buffer = replay->buffers[used++];
		plan->parts[i].buffer = player.buffer;
		ret = record(&player, &plan->parts[i]);
	}
	if (plan->probes && !ret) {
		plan->probe = replay->buffers[count - 1];
		ret = record_nothing(q->device, plan->probe);
	}
	free(player.states);
	if (!ret)
		return replay;
	replay_free(q, replay);
	return NULL;
}

/* Frees the layer's buffers that have finished; on an @idle queue, all have. */
static void reap(struct xvk_queue *q, bool idle)
{
	struct xs_list *at = q->cut.replays.next;

	while (at != &q->cut.replays) {
		struct xvk_replay *replay =
			container_of(at, typeof(*replay), link);

		if (!idle &&
		    !xvk_timeline_reached(q->progress, replay->done_at))
			break;
		at = at->next;
		xs_list_del(&replay->link);
		replay_free(q, replay);
	}
}

void xvk_replays_reap(struct xvk_queue *q)
{
	reap(q, false);
}

/* The queue must be idle. */
void xvk_replays_destroy(struct xvk_queue *q)
{
	struct xvk_device *dev = q->device;

	reap(q, true);
	if (q->cut.pool)
		dev->real.DestroyCommandPool(dev->handle, q->cut.pool, NULL);
}
