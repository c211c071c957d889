// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Adding to a log, and finding its steps on the way.
 */
#include <stdlib.h>

#include "log.h"

/* A program may have thousands of small buffers, or one of many megabytes. */
#define FIRST_CHUNK 960UL
#define LARGEST_CHUNK (60UL * 1024)

struct xvk_chunk {
	struct xvk_chunk *older;
	size_t size;
	size_t used;
	char bytes[];
};

struct xvk_layout_ref {
	struct xvk_layout_ref *older;
	struct xvk_layout *layout;
};

/* Unknown commands lead up to a render pass, which is the better reason. */
void xvk_log_refuse(struct xvk_log *log, enum xsched_whole reason)
{
	if (!log->whole || reason == XSCHED_WHOLE_RENDER_PASS)
		log->whole = reason;
}

static struct xvk_chunk *add_chunk(struct xvk_log *log, size_t least)
{
	size_t size = log->chunk ? 2 * log->chunk->size : FIRST_CHUNK;
	struct xvk_chunk *chunk;

	size = min(size, LARGEST_CHUNK);
	size = max(size, least);
	chunk = malloc(sizeof(*chunk) + size);
	if (!chunk) {
		xvk_log_refuse(log, XSCHED_WHOLE_FAILED);
		return NULL;
	}
	*chunk = (struct xvk_chunk){ .older = log->chunk, .size = size };
	log->chunk = chunk;
	return chunk;
}

/* The memory lasts until the log is cleared. */
void *xvk_log_alloc(struct xvk_log *log, size_t size)
{
	struct xvk_chunk *chunk = log->chunk;

	size += -size % sizeof(u64);
	if (!chunk || chunk->size - chunk->used < size)
		chunk = add_chunk(log, size);
	if (!chunk)
		return NULL;
	chunk->used += size;
	return chunk->bytes + chunk->used - size;
}

void *xvk_keep(struct xvk_log *log, const void *data, size_t size)
{
	void *copy = size ? xvk_log_alloc(log, size) : NULL;

	return copy ? memcpy(copy, data, size) : NULL;
}

/* The layer cannot copy a chain, whose structures may be of any size. */
void *xvk_keep_structs(struct xvk_log *log, const void *structs, u32 count,
		       size_t size)
{
	for (u32 i = 0; i < count; i++) {
		const VkBaseInStructure *head = structs + i * size;

		if (head->pNext)
			xvk_log_refuse(log, XSCHED_WHOLE_UNKNOWN_COMMAND);
	}
	return xvk_keep(log, structs, count * size);
}

/* Returns a layout that stands in for @handle until the log is cleared. */
VkPipelineLayout xvk_keep_layout(struct xvk_log *log, VkPipelineLayout handle)
{
	struct xvk_layout_ref *ref = log->layouts;
	struct xvk_layout *layout;

	/* A layout may not be destroyed while a buffer with it is recording. */
	if (ref && ref->layout->shadow.handle == handle)
		return ref->layout->copy;

	ref = xvk_log_alloc(log, sizeof(*ref));
	layout = ref ? xvk_shadow_get(log->device, XVK_LAYOUT, handle) : NULL;
	if (!layout) {
		xvk_log_refuse(log, XSCHED_WHOLE_FAILED);
		return NULL;
	}
	*ref = (struct xvk_layout_ref){ log->layouts, layout };
	log->layouts = ref;
	return layout->copy;
}

void xvk_log_clear(struct xvk_log *log)
{
	struct xvk_chunk *chunk;

	for (struct xvk_layout_ref *ref = log->layouts; ref; ref = ref->older)
		xvk_shadow_put(&ref->layout->shadow);
	while ((chunk = log->chunk)) {
		log->chunk = chunk->older;
		free(chunk);
	}
	*log = (struct xvk_log){};
}

/* A shader often gets the size of its problem as constants. */
static void note_constants(struct xvk_log *log, const u32 *words, size_t size)
{
	if (log->constants_used)
		log->constants = 0;
	log->constants_used = false;
	for (size_t i = 0; i < size / sizeof(*words); i++)
		log->constants = log->constants * 37 + xs_magnitude(words[i]);
}

static void note_state(struct xvk_log *log, const struct xvk_command *c)
{
	log->nr_states++;
	if (c->op == XVK_PushConstants)
		note_constants(log, (const u32 *)c->args[5], c->args[4]);
	else if (c->op == XVK_BindPipeline &&
		 c->args[1] == VK_PIPELINE_BIND_POINT_COMPUTE)
		log->pipeline = (VkPipeline)c->args[2];
}

static void end_step(struct xvk_log *log, struct xvk_command *c, u64 signature,
		     u64 units)
{
	c->signature = signature;
	c->units = units;
	log->signature =
		xvk_mix(log->signature, signature + xs_magnitude(units));
	log->units += units;
}

static void note_work(struct xvk_log *log, struct xvk_command *c)
{
	bool direct = c->op == XVK_Dispatch || c->op == XVK_DispatchBase;
	u64 signature = xvk_mix(c->op, c->key), units = 1;
	u32 count[3], base[3];

	if (direct) {
		xvk_grid(c, count, base);
		units = (u64)count[0] * count[1] * count[2];
	}
	if (direct || c->op == XVK_DispatchIndirect) {
		signature = xvk_mix(signature, (uintptr_t)log->pipeline);
		signature = xvk_mix(signature, log->constants);
		log->constants_used = true;
	}

	if (log->depth) {
		log->scope =
			xvk_mix(log->scope, signature + xs_magnitude(units));
	} else {
		c->pipeline = direct ? log->pipeline : NULL;
		end_step(log, c, signature, units);
	}
}

/* Copies @args, but not what they point to. */
void xvk_log_add(struct xvk_log *log, enum xvk_op op, enum xvk_role role,
		 u64 key, const xvk_args args)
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
	*c = (struct xvk_command){ .op = op, .role = role, .key = key };
	memcpy(c->args, args, sizeof(c->args));
	*(log->last ? &log->last->next : &log->first) = c;
	log->last = c;

	if (c->role == XVK_STATE)
		note_state(log, c);
	else if (c->role == XVK_WORK)
		note_work(log, c);
	else if (c->role == XVK_OPEN && !log->depth++)
		log->scope = 0;
	else if (c->role == XVK_CLOSE && !--log->depth)
		end_step(log, c, log->scope, 1);
}
