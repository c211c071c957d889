/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The log of a command buffer: a copy of its commands, from which any part of
 * the buffer can be recorded again.
 *
 * The commands fall into steps. A step is a dispatch, a transfer or a whole
 * scope, with the commands that lead up to it. Cuts go between steps, or
 * through a dispatch.
 */
#ifndef XS_VULKAN_LOG_H
#define XS_VULKAN_LOG_H

#include "shadow.h"

/* So much of a log is in the log itself, and a small buffer needs no more. */
#define XVK_LOG_ROOM 960

/* The arguments of a command, from the command buffer on. */
typedef uintptr_t xvk_args[10];

/**
 * struct xvk_command - a logged command
 * @next: the next in the log, or NULL
 * @op: which command it is
 * @role: what it means for cutting
 * @key: its key in calls.h
 * @signature: if it ends a step, the step's signature for the engine
 * @units: if it ends a step, the step's workgroups, or 1 for other work; else 0
 * @pipeline: if it is a dispatch that is a step, its pipeline; else NULL
 * @args: its arguments, whose pointers point into the log
 */
struct xvk_command {
	struct xvk_command *next;
	enum xvk_op op;
	enum xvk_role role;
	u64 key;
	u64 signature;
	u64 units;
	VkPipeline pipeline;
	xvk_args args;
};

/* How the last dynamic render pass of a command buffer ends. */
enum xvk_last_pass {
	XVK_NO_PASS,
	XVK_PASS_ENDS,
	XVK_PASS_SUSPENDS,
};

/* One of a log's references to layouts, which lies in the log's memory. */
struct xvk_layout_ref {
	struct xvk_layout_ref *older;
	struct xvk_layout *layout;
};

/**
 * struct xvk_log - the log of a command buffer; empty when zeroed
 * @device: the buffer's device, once recording has begun
 * @whole: why the buffer cannot be cut, if so; the commands are then incomplete
 * @last_pass: how the buffer's last dynamic render pass ends
 * @submitted: atomic: whether this recording has been submitted before
 * @first: the first command
 * @last: the last command
 * @nr_states: how many commands set state
 * @signature: a hash of the steps so far
 * @units: the sum of the units of those steps
 * @pipeline: the compute pipeline that is bound
 * @constants: a hash of the rough sizes of the push constants
 * @constants_used: whether a dispatch has followed the last push of constants
 * @depth: how many scopes are open
 * @scope: a hash of the work in the scopes that are open
 * @nr_labels: how many labels the buffer has begun and not ended
 * @layouts: the pipeline layouts that the log has references to
 * @chunk: the newest block of memory that the log has allocated
 * @free: where the unused part of the log's newest memory begins
 * @nr_free: how many bytes are unused at @free
 * @room: the log's first memory; placed last, since clearing leaves it alone
 */
struct xvk_log {
	struct xvk_device *device;
	enum xsched_whole whole;
	enum xvk_last_pass last_pass;
	bool submitted;
	struct xvk_command *first;
	struct xvk_command *last;
	u32 nr_states;
	u64 signature;
	u64 units;
	VkPipeline pipeline;
	u64 constants;
	bool constants_used;
	u32 depth;
	u64 scope;
	int nr_labels;
	struct xvk_layout_ref *layouts;
	struct xvk_chunk *chunk;
	char *free;
	size_t nr_free;
	char room[XVK_LOG_ROOM];
};

/* Continues @hash over one more value. A plain number may start a hash. */
static inline u64 xvk_mix(u64 hash, u64 value)
{
	hash = xs_hash(hash, 64);
	return xs_hash((hash ^ hash >> 32) + value + 1, 64);
}

/* A dispatch's numbers of workgroups, and the first workgroup's id. */
static inline void xvk_grid(const struct xvk_command *dispatch, u32 count[3],
			    u32 base[3])
{
	bool has_base = dispatch->op == XVK_DispatchBase;

	for (int i = 0; i < 3; i++) {
		base[i] = has_base ? dispatch->args[1 + i] : 0;
		count[i] = dispatch->args[(has_base ? 4 : 1) + i];
	}
}

/*
 * log.c, and the inline functions below it. After a failure, those that return
 * memory or a layout mark the log as whole and return NULL.
 */
bool xvk_log_grow(struct xvk_log *log, size_t least);
VkPipelineLayout xvk_keep_new_layout(struct xvk_log *log,
				     VkPipelineLayout handle);
void xvk_log_note_constants(struct xvk_log *log, const u32 *words, size_t size);
void xvk_log_note_step(struct xvk_log *log, struct xvk_command *c);
void xvk_log_refuse(struct xvk_log *log, enum xsched_whole reason);
void xvk_log_clear(struct xvk_log *log);

/*
 * Every command of every program comes this way, rival or not. Inlined into a
 * hook, most of the tests here are decided by the compiler.
 */

/* The memory lasts until the log is cleared. */
static inline void *xvk_log_alloc(struct xvk_log *log, size_t size)
{
	size += -size % sizeof(u64);
	if (log->nr_free < size && !xvk_log_grow(log, size))
		return NULL;
	log->nr_free -= size;
	log->free += size;
	return log->free - size;
}

static inline void *xvk_keep(struct xvk_log *log, const void *data, size_t size)
{
	void *copy = size ? xvk_log_alloc(log, size) : NULL;

	return copy ? memcpy(copy, data, size) : NULL;
}

/* The layer cannot copy a chain, whose structures may be of any size. */
static inline void *xvk_keep_structs(struct xvk_log *log, const void *structs,
				     u32 count, size_t size)
{
	for (u32 i = 0; i < count; i++) {
		const VkBaseInStructure *head = structs + i * size;

		if (head->pNext)
			xvk_log_refuse(log, XSCHED_WHOLE_UNKNOWN_COMMAND);
	}
	return xvk_keep(log, structs, count * size);
}

/* Returns a layout that stands in for @handle until the log is cleared. */
static inline VkPipelineLayout xvk_keep_layout(struct xvk_log *log,
					       VkPipelineLayout handle)
{
	const struct xvk_layout_ref *ref = log->layouts;

	/* A layout may not be destroyed while a buffer with it is recording. */
	if (ref && ref->layout->shadow.handle == handle)
		return ref->layout->copy;
	return xvk_keep_new_layout(log, handle);
}

/* Copies @args, but not what they point to. */
static __always_inline void xvk_log_add(struct xvk_log *log, enum xvk_op op,
					enum xvk_role role, u64 key,
					const xvk_args args)
{
	struct xvk_command *c;

	if (role == XVK_LABEL) {
		log->nr_labels += key;
		if (log->nr_labels < 0)
			xvk_log_refuse(log, XSCHED_WHOLE_FEATURE);
		return;
	}
	c = log->whole ? NULL : xvk_log_alloc(log, sizeof(*c));
	if (!c)
		return;
	memset(c, 0, offsetof(struct xvk_command, args));
	c->op = op;
	c->role = role;
	c->key = key;
	memcpy(c->args, args, sizeof(c->args));
	*(log->last ? &log->last->next : &log->first) = c;
	log->last = c;

	log->nr_states += role == XVK_STATE;
	if (op == XVK_PushConstants)
		xvk_log_note_constants(log, (const u32 *)args[5], args[4]);
	else if (op == XVK_BindPipeline &&
		 args[1] == VK_PIPELINE_BIND_POINT_COMPUTE)
		log->pipeline = (VkPipeline)args[2];
	else if (role != XVK_STATE && role != XVK_PLAIN)
		xvk_log_note_step(log, c);
}

/* buffers.c */
struct xvk_log *xvk_log_of(struct xvk_device *dev, VkCommandBuffer buffer);
XVK_PROTOTYPE(CmdExecuteCommands)
XVK_PROTOTYPE(CmdBeginRendering)

/* descriptors.c */
u64 xvk_writes_key(VkPipelineBindPoint point, u32 set,
		   const VkWriteDescriptorSet *writes, u32 count);
VkWriteDescriptorSet *xvk_keep_writes(struct xvk_log *log,
				      const VkWriteDescriptorSet *writes,
				      u32 count);
XVK_PROTOTYPE(CmdPushDescriptorSetWithTemplateKHR)

#endif /* XS_VULKAN_LOG_H */
