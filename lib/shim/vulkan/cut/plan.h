/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The plan for a submission: a row of parts, each of which is one of the
 * program's command buffers or a stretch of one. A piece is a run of parts, and
 * becomes one call of vkQueueSubmit().
 */
#ifndef XS_VULKAN_PLAN_H
#define XS_VULKAN_PLAN_H

#include "log.h"

/**
 * struct xvk_part - a command buffer to submit
 * @entry: which of the program's entries it comes from
 * @index: which of that entry's buffers it comes from
 * @buffer: the program's buffer, or the layer's once the part is recorded; NULL
 *	for an entry with no buffers
 * @log: the log to record it from, or NULL if the program's buffer will do
 * @from: its first command
 * @to: the command after its last, or NULL if it reaches the end of the log
 * @dispatch: if not NULL, its only work: a dispatch, of which it runs a part
 * @twin: the pipeline for @dispatch, or NULL to keep the program's
 * @first_group: the first group of @dispatch to run; x counts fastest
 * @nr_groups: how many groups of @dispatch to run
 * @starts_piece: whether it is the first part of a piece
 * @call: with @starts_piece, the piece's signature and size for the engine
 */
struct xvk_part {
	u32 entry;
	u32 index;
	VkCommandBuffer buffer;
	const struct xvk_log *log;
	const struct xvk_command *from;
	const struct xvk_command *to;
	const struct xvk_command *dispatch;
	VkPipeline twin;
	u64 first_group;
	u64 nr_groups;
	bool starts_piece;
	struct xs_call call;
};

/**
 * struct xvk_sizes - what a plan starts from
 * @whole_ns: how long the submission takes
 * @whole_units: how many units the submission has
 * @piece_ns: how long a piece should take
 */
struct xvk_sizes {
	u64 whole_ns;
	u64 whole_units;
	u64 piece_ns;
};

/**
 * struct xvk_plan - how to cut a submission
 * @parts: the parts in order, from malloc()
 * @nr_parts: how many parts there are
 * @nr_pieces: how many of the parts start a piece
 * @probes: whether a probe comes before the last piece
 * @probe: with @probes, an empty buffer, once the plan is recorded
 * @whole: why some long step runs whole, if one does
 */
struct xvk_plan {
	struct xvk_part *parts;
	u32 nr_parts;
	u32 nr_pieces;
	bool probes;
	VkCommandBuffer probe;
	enum xsched_whole whole;
};

/**
 * struct xvk_replay - the layer's command buffers for one submission
 * @link: in the queue's list, once they have been submitted
 * @done_at: the value of the queue's progress from which they can be freed
 * @count: how many buffers there are
 * @buffers: the buffers
 */
struct xvk_replay {
	struct xs_list link;
	u64 done_at;
	u32 count;
	VkCommandBuffer buffers[];
};

/* plan.c */
bool xvk_size_up(struct xvk_sizes *sizes, const struct xvk_request *r,
		 const struct xs_call *whole);
bool xvk_plan(struct xvk_plan *plan, const struct xvk_request *r,
	      const struct xvk_sizes *sizes);

/* replay.c */
struct xvk_replay *xvk_replay_record(struct xvk_queue *q,
				     struct xvk_plan *plan);

#endif /* XS_VULKAN_PLAN_H */
