// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Submitting the pieces of a plan. A wait holds back all that follows it in a
 * queue, and a signal comes after all that precedes it. So an entry's waits go
 * with its first part, its signals with its last, and the program's fence with
 * the last piece.
 */
#include <stdlib.h>

#include "plan.h"

/* Fewer pieces than this do not pay for a probe; see xs_wants_probe(). */
#define PIECES_FOR_PROBE 4

/**
 * struct scratch - room for the arguments of one piece, each of any size
 * @entries: VkSubmitInfo or VkSubmitInfo2
 * @buffers: VkCommandBuffer or VkCommandBufferSubmitInfo
 * @values: for each VkSubmitInfo, its timeline values
 */
struct scratch {
	void *entries;
	void *buffers;
	VkTimelineSemaphoreSubmitInfo *values;
};

/**
 * struct stretch - the parts that a piece has from one entry
 * @parts: the first part
 * @count: how many parts there are, or 0 if the entry has no buffers
 * @waits: whether they are the entry's first
 * @signals: whether they are the entry's last
 */
struct stretch {
	const struct xvk_part *parts;
	u32 count;
	bool waits;
	bool signals;
};

/* Any other structure may count buffers or semaphores, or apply just once. */
static bool is_plain1(const VkSubmitInfo *e)
{
	const VkBaseInStructure *next = e->pNext;

	return !next ||
	       (next->sType ==
			VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO &&
		!next->pNext);
}

static bool is_plain2(const VkSubmitInfo2 *e)
{
	for (u32 i = 0; i < e->commandBufferInfoCount; i++) {
		if (e->pCommandBufferInfos[i].pNext)
			return false;
	}
	return !e->pNext && !e->flags;
}

static bool is_plain(const struct xvk_request *r)
{
	for (u32 i = 0; i < r->count; i++) {
		if (r->is_submit2 ?
			    !is_plain2((const VkSubmitInfo2 *)r->entries + i) :
			    !is_plain1((const VkSubmitInfo *)r->entries + i))
			return false;
	}
	return r->q->cut.family != VK_QUEUE_FAMILY_IGNORED && r->q->progress &&
	       !READ_ONCE(r->q->device->cut.out_of_stubs);
}

static void trim1(VkSubmitInfo *e, const struct stretch *s,
		  VkCommandBuffer *buffers,
		  VkTimelineSemaphoreSubmitInfo *values)
{
	for (u32 i = 0; i < s->count; i++)
		buffers[i] = s->parts[i].buffer;
	e->commandBufferCount = s->count;
	e->pCommandBuffers = buffers;
	e->waitSemaphoreCount *= s->waits;
	e->signalSemaphoreCount *= s->signals;
	if (!e->waitSemaphoreCount && !e->signalSemaphoreCount)
		e->pNext = NULL;
	if (!e->pNext)
		return;
	*values = *(const VkTimelineSemaphoreSubmitInfo *)e->pNext;
	values->waitSemaphoreValueCount *= s->waits;
	values->signalSemaphoreValueCount *= s->signals;
	e->pNext = values;
}

static void trim2(VkSubmitInfo2 *e, const struct stretch *s,
		  VkCommandBufferSubmitInfo *buffers)
{
	for (u32 i = 0; i < s->count; i++) {
		buffers[i] = e->pCommandBufferInfos[s->parts[i].index];
		buffers[i].commandBuffer = s->parts[i].buffer;
	}
	e->commandBufferInfoCount = s->count;
	e->pCommandBufferInfos = buffers;
	e->waitSemaphoreInfoCount *= s->waits;
	e->signalSemaphoreInfoCount *= s->signals;
}

/* Makes entry @n of a piece, whose buffers go from @slot on. */
static void make_entry(const struct xvk_request *r, const struct scratch *room,
		       u32 n, u32 slot, const struct stretch *s)
{
	if (r->is_submit2) {
		VkSubmitInfo2 *e = (VkSubmitInfo2 *)room->entries + n;

		*e = ((const VkSubmitInfo2 *)r->entries)[s->parts->entry];
		trim2(e, s, (VkCommandBufferSubmitInfo *)room->buffers + slot);
	} else {
		VkSubmitInfo *e = (VkSubmitInfo *)room->entries + n;

		*e = ((const VkSubmitInfo *)r->entries)[s->parts->entry];
		trim1(e, s, (VkCommandBuffer *)room->buffers + slot,
		      &room->values[n]);
	}
}

/* Submits the parts from @first up to @end. */
static VkResult submit_piece(const struct xvk_request *r,
			     const struct xvk_plan *plan,
			     const struct scratch *room, u32 first, u32 end,
			     u64 *done_at)
{
	const struct xvk_part *parts = plan->parts;
	struct xvk_request piece = *r;

	piece.entries = room->entries;
	piece.count = 0;
	piece.fence = end == plan->nr_parts ? r->fence : NULL;
	for (u32 i = first, next = first; i < end; i = next) {
		u32 entry = parts[i].entry;
		struct stretch s = { .parts = &parts[i] };

		while (next < end && parts[next].entry == entry)
			next++;
		s.count = parts[i].buffer ? next - i : 0;
		s.waits = !i || parts[i - 1].entry != entry;
		s.signals = next == plan->nr_parts ||
			    parts[next].entry != entry;
		make_entry(r, room, piece.count++, i, &s);
	}
	return xvk_submit_piece(&piece, &parts[first].call, done_at);
}

/*
 * An empty piece shows the engine what a piece costs by itself. It needs a
 * buffer, since most of that cost may lie in starting one.
 */
static void probe(const struct xvk_request *r, VkCommandBuffer buffer,
		  u64 *done_at)
{
	const VkSubmitInfo blank = {
		.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
		.commandBufferCount = 1,
		.pCommandBuffers = &buffer,
	};
	const struct xvk_request empty = {
		.q = r->q,
		.s = r->s,
		.real = r->q->device->real.QueueSubmit,
		.count = 1,
		.entries = &blank,
	};

	xvk_submit_piece(&empty, &(struct xs_call){ .total = 1 }, done_at);
}

/*
 * The driver has refused a piece, and the earlier ones cannot be taken back.
 * Any error but a lost device would promise that nothing had happened. Waits on
 * a lost device must end, so the signals and the fence go without their work.
 */
static VkResult submit_rest(const struct xvk_request *r, struct xvk_plan *plan,
			    const struct scratch *room, u32 first, u64 *done_at)
{
	if (!submit_piece(r, plan, room, first, plan->nr_parts, done_at))
		return VK_SUCCESS;
	for (u32 i = first; i < plan->nr_parts; i++)
		plan->parts[i].buffer = NULL;
	submit_piece(r, plan, room, first, plan->nr_parts, done_at);
	return VK_ERROR_DEVICE_LOST;
}

static VkResult submit_pieces(const struct xvk_request *r,
			      struct xvk_plan *plan, const struct scratch *room,
			      u64 *done_at)
{
	for (u32 first = 0, end = 0; first < plan->nr_parts; first = end) {
		VkResult ret;

		do
			end++;
		while (end < plan->nr_parts && !plan->parts[end].starts_piece);
		if (end == plan->nr_parts && plan->probes)
			probe(r, plan->probe, done_at);
		ret = submit_piece(r, plan, room, first, end, done_at);
		if (ret && first)
			return submit_rest(r, plan, room, first, done_at);
		if (ret)
			return ret;
	}
	return VK_SUCCESS;
}

/* Returns false, with nothing submitted, if the pieces cannot be prepared. */
static bool carry_out(const struct xvk_request *r, struct xvk_plan *plan,
		      VkResult *ret)
{
	const struct scratch room = {
		.entries = calloc(r->count, max(sizeof(VkSubmitInfo),
						sizeof(VkSubmitInfo2))),
		.buffers = calloc(plan->nr_parts,
				  sizeof(VkCommandBufferSubmitInfo)),
		.values = calloc(r->count, sizeof(*room.values)),
	};
	struct xvk_replay *replay = NULL;

	plan->probes = plan->nr_pieces >= PIECES_FOR_PROBE &&
		       xs_wants_probe(r->s);
	if (room.entries && room.buffers && room.values)
		replay = xvk_replay_record(r->q, plan);
	if (replay) {
		*ret = submit_pieces(r, plan, &room, &replay->done_at);
		xs_list_add_tail(&replay->link, &r->q->cut.replays);
	}
	free(room.entries);
	free(room.buffers);
	free(room.values);
	return replay;
}

/**
 * xvk_cut() - submit the program's call in pieces, if that is called for
 * @r: the call
 * @whole: the signature and the units that it has as a whole
 * @ret: gets the call's result
 *
 * Return: false if the caller has to submit it whole.
 */
bool xvk_cut(const struct xvk_request *r, const struct xs_call *whole,
	     VkResult *ret)
{
	struct xvk_sizes sizes;
	struct xvk_plan plan = {};
	bool submitted = false;

	if (!xvk_size_up(&sizes, r, whole))
		return false;
	if (!r->q->device->cut.enabled) {
		plan.whole = XSCHED_WHOLE_RUNTIME;
	} else if (!is_plain(r)) {
		plan.whole = XSCHED_WHOLE_FEATURE;
	} else if (!xvk_plan(&plan, r, &sizes)) {
		plan.whole = XSCHED_WHOLE_FAILED;
	} else if (plan.nr_pieces > 1 || r->q->cut.turn % 2) {
		/*
		 * With one piece, the estimate of the whole or those of its
		 * steps may be wrong. They take turns at being corrected.
		 */
		submitted = carry_out(r, &plan, ret);
		plan.whole = submitted ? plan.whole : XSCHED_WHOLE_FAILED;
	}
	if (plan.whole)
		xs_ran_whole(r->s, plan.whole);
	free(plan.parts);
	return submitted;
}
