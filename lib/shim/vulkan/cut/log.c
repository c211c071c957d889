// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Adding to a log, and finding its steps on the way.
 */
#include <stdlib.h>

#include "log.h"

/* A program may have thousands of small buffers, or one of many megabytes. */
#define FIRST_CHUNK (2UL * XVK_LOG_ROOM)
#define LARGEST_CHUNK (60UL * 1024)

struct xvk_chunk {
	struct xvk_chunk *older;
	size_t size;
	char bytes[];
};

/*
 * Notes why the buffer cannot be cut. The first reason stays, unless a render
 * pass follows. The commands that prepare for one are often unknown to the
 * layer, but the render pass tells the user more.
 */
void xvk_log_refuse(struct xvk_log *log, enum xsched_whole reason)
{
	if (!log->whole || reason == XSCHED_WHOLE_RENDER_PASS)
		log->whole = reason;
}

/* Gives the log at least @least bytes of free memory. */
bool xvk_log_grow(struct xvk_log *log, size_t least)
{
	size_t size = log->chunk ? 2 * log->chunk->size : FIRST_CHUNK;
	struct xvk_chunk *chunk;

	size = min(size, LARGEST_CHUNK);
	size = max(size, least);
	chunk = malloc(sizeof(*chunk) + size);
	if (!chunk) {
		xvk_log_refuse(log, XSCHED_WHOLE_FAILED);
		return false;
	}
	*chunk = (struct xvk_chunk){ .older = log->chunk, .size = size };
	log->chunk = chunk;
	log->free = chunk->bytes;
	log->nr_free = size;
	return true;
}

VkPipelineLayout xvk_keep_new_layout(struct xvk_log *log,
				     VkPipelineLayout handle)
{
	struct xvk_layout_ref *ref;
	struct xvk_layout *layout;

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
	memset(log, 0, offsetof(struct xvk_log, free));
	log->free = log->room;
	log->nr_free = sizeof(log->room);
}

/*
 * A shader often gets the size of its problem as push constants, so their
 * magnitudes go into the signature of the next dispatch.
 */
void xvk_log_note_constants(struct xvk_log *log, const u32 *words, size_t size)
{
	if (log->constants_used)
		log->constants = 0;
	log->constants_used = false;
	for (size_t i = 0; i < size / sizeof(*words); i++)
		log->constants = log->constants * 37 + xs_magnitude(words[i]);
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

/* For a command that is work, or that opens or closes a scope. */
void xvk_log_note_step(struct xvk_log *log, struct xvk_command *c)
{
	if (c->role == XVK_WORK)
		note_work(log, c);
	else if (c->role == XVK_OPEN && !log->depth++)
		log->scope = 0;
	else if (c->role == XVK_CLOSE && !--log->depth)
		end_step(log, c, log->scope, 1);
}
