// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Submissions. A semaphore wait holds back all that follows it in a queue, and
 * a signal comes after all that precedes it. So a gate goes with a call's
 * first entry and an event with its last, or each gets an entry of its own.
 *
 * A wait for a binary semaphore, a present and an exported fence may not depend
 * on a signal that has yet to be made, as a gate's has. Whatever could pass
 * such a dependency on is held instead of gated.
 */
#include <stdlib.h>

#include "vulkan.h"

#define NEARBY 8

/**
 * struct submission - a call that submits
 * @q: its queue
 * @s: that queue's stream
 * @call: for the engine
 * @gate: the value of the queue's gates to wait for, or 0
 * @value: the value of its progress to signal, or 0
 */
struct submission {
	struct xvk_queue *q;
	struct xs_stream *s;
	struct xs_call call;
	uint64_t gate;
	uint64_t value;
};

/* Visits one use of a semaphore. @t is NULL if that is binary. */
typedef void visit_fn(struct submission *sub, struct xvk_timeline *t, u64 value,
		      bool signals);

/**
 * struct form - vkQueueSubmit() or vkQueueSubmit2()
 * @size: that of an entry
 * @each_semaphore: visits an entry's semaphores
 * @submit: calls @real on @count entries and on ours, for which there is room
 *	before and after them
 */
struct form {
	size_t size;
	void (*each_semaphore)(struct submission *sub, const void *entry,
			       visit_fn *visit);
	VkResult (*submit)(struct submission *sub, void *real, u32 count,
			   void *entries, VkFence fence);
};

typedef VkResult submit_fn(VkQueue queue, u32 count, const void *entries,
			   VkFence fence);

static inline void each_semaphore1(struct submission *sub, const void *entry,
				   visit_fn *visit)
{
	struct xvk_device *dev = sub->q->device;
	const VkSubmitInfo *e = entry;
	const VkStructureType type =
		VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO;
	const VkTimelineSemaphoreSubmitInfo *v = e->pNext ? xvk_find(e, type) :
							    NULL;

	for (u32 i = 0; i < e->waitSemaphoreCount; i++) {
		struct xvk_timeline *t =
			xvk_timeline_of(dev, e->pWaitSemaphores[i]);

		visit(sub, t, t && v ? v->pWaitSemaphoreValues[i] : 0, false);
	}
	for (u32 i = 0; i < e->signalSemaphoreCount; i++) {
		struct xvk_timeline *t =
			xvk_timeline_of(dev, e->pSignalSemaphores[i]);

		visit(sub, t, t && v ? v->pSignalSemaphoreValues[i] : 0, true);
	}
}

static VkResult submit1(struct submission *sub, void *real, u32 count,
			void *entries, VkFence fence)
{
	static const VkPipelineStageFlags stages =
		VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
	static const VkSubmitInfo blank = {
		.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
	};
	VkSubmitInfo *first = entries, *last = first + count - 1;
	VkTimelineSemaphoreSubmitInfo values[2] = {
		{ .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO },
		{ .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO },
	};

	if (sub->gate && (first->pNext || first->waitSemaphoreCount))
		*--first = blank;
	if (sub->value && (last->pNext || last->signalSemaphoreCount))
		*++last = blank;
	if (sub->gate) {
		values[0].waitSemaphoreValueCount = 1;
		values[0].pWaitSemaphoreValues = &sub->gate;
		first->pNext = &values[0];
		first->waitSemaphoreCount = 1;
		first->pWaitSemaphores = &sub->q->gates->handle;
		first->pWaitDstStageMask = &stages;
	}
	if (sub->value) {
		values[first != last].signalSemaphoreValueCount = 1;
		values[first != last].pSignalSemaphoreValues = &sub->value;
		last->pNext = &values[first != last];
		last->signalSemaphoreCount = 1;
		last->pSignalSemaphores = &sub->q->progress->handle;
	}
	return ((submit_fn *)real)(sub->q->handle, last - first + 1, first,
				   fence);
}

static void each_semaphore2(struct submission *sub, const void *entry,
			    visit_fn *visit)
{
	struct xvk_device *dev = sub->q->device;
	const VkSubmitInfo2 *e = entry;

	for (u32 i = 0; i < e->waitSemaphoreInfoCount; i++)
		visit(sub,
		      xvk_timeline_of(dev, e->pWaitSemaphoreInfos[i].semaphore),
		      e->pWaitSemaphoreInfos[i].value, false);
	for (u32 i = 0; i < e->signalSemaphoreInfoCount; i++)
		visit(sub,
		      xvk_timeline_of(dev,
				      e->pSignalSemaphoreInfos[i].semaphore),
		      e->pSignalSemaphoreInfos[i].value, true);
}

static VkSemaphoreSubmitInfo use_of(struct xvk_timeline *t, u64 value)
{
	return (VkSemaphoreSubmitInfo){
		.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
		.semaphore = t ? t->handle : NULL,
		.value = value,
		.stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
	};
}

static VkResult submit2(struct submission *sub, void *real, u32 count,
			void *entries, VkFence fence)
{
	static const VkSubmitInfo2 blank = {
		.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
	};
	VkSemaphoreSubmitInfo event = use_of(sub->q->progress, sub->value);
	VkSemaphoreSubmitInfo gate = use_of(sub->q->gates, sub->gate);
	VkSubmitInfo2 *first = entries, *last = first + count - 1;

	if (sub->gate && (first->pNext || first->waitSemaphoreInfoCount))
		*--first = blank;
	if (sub->value && (last->pNext || last->signalSemaphoreInfoCount))
		*++last = blank;
	if (sub->gate) {
		first->waitSemaphoreInfoCount = 1;
		first->pWaitSemaphoreInfos = &gate;
	}
	if (sub->value) {
		last->signalSemaphoreInfoCount = 1;
		last->pSignalSemaphoreInfos = &event;
	}
	return ((submit_fn *)real)(sub->q->handle, last - first + 1, first,
				   fence);
}

static const struct form form1 = { sizeof(VkSubmitInfo), each_semaphore1,
				   submit1 };
static const struct form form2 = { sizeof(VkSubmitInfo2), each_semaphore2,
				   submit2 };

/* By way of another queue, any signal can lead to a binary semaphore. */
static void forbid_gate(struct submission *sub, struct xvk_timeline *t,
			u64 value, bool signals)
{
	if (!t || (signals && sub->q->device->shares_semaphores))
		sub->call.no_gate = true;
}

/* Tells the engine of a wait that the queue's own order does not satisfy. */
static void track(struct submission *sub, struct xvk_timeline *t, u64 value,
		  bool signals)
{
	struct xs_stream *source = NULL;
	struct xvk_queue *signaller;
	struct xvk_event *event;

	if (!t)
		return;
	if (signals) {
		WRITE_ONCE(t->signaller, sub->q);
		WRITE_ONCE(t->promised, value);
		return;
	}

	signaller = READ_ONCE(t->signaller);
	if ((signaller == sub->q && READ_ONCE(t->promised) >= value) ||
	    xvk_timeline_reached(t, value))
		return;
	event = xvk_event_at(sub->q, t, value);
	if (!event)
		return;
	if (signaller && signaller != sub->q)
		source = xs_stream_get(&xvk_backend, signaller->handle);
	xs_depend(sub->s, XS_NEXT_COMMAND, event, source);
}

/*
 * A held call goes on when its batch is launched. The thread that launched it
 * may not have opened the gates up to there yet.
 */
static bool enter(struct xvk_queue *q, struct xs_stream *s,
		  struct xs_call *call)
{
	bool entered = xs_enter(s, call);

	if (call->no_gate && q->gates)
		xvk_timeline_raise(q->gates, q->last_gate);
	return entered;
}

/* Holds a call that is no work itself until its queue has no closed gate. */
static void await_gates(struct xvk_device *dev, VkQueue queue)
{
	struct xs_stream *s = xs_stream_find(&xvk_backend, queue);
	struct xvk_queue *q = xvk_queue(dev, queue);
	struct xs_call call = { .no_gate = true };

	if (s && q->gates && !xvk_timeline_reached(q->gates, q->last_gate) &&
	    enter(q, s, &call))
		xs_leave(s, &call, false, NULL);
}

/* Adds the call's gate and its event, whichever it has. */
static VkResult submit_more_locked(struct submission *sub,
				   const struct form *form, submit_fn *real,
				   u32 count, const void *entries,
				   VkFence fence)
{
	struct xvk_timeline *progress = sub->q->progress;
	const struct xvk_event *gate = sub->call.gate;
	VkSubmitInfo nearby[NEARBY];
	size_t size = (count + 2UL) * form->size;
	char *room = size > sizeof(nearby) ? malloc(size) : NULL;
	char *copy = (room ?: (char *)nearby) + form->size;
	VkResult ret;

	if (size > sizeof(nearby) && !room)
		return VK_ERROR_OUT_OF_HOST_MEMORY;
	memcpy(copy, entries, count * form->size);
	sub->gate = gate ? gate->value : 0;
	sub->value = sub->call.wants_event ? progress->promised + 1 : 0;
	ret = form->submit(sub, real, count, copy, fence);
	if (!ret && sub->value)
		progress->promised = sub->value;
	free(room);
	return ret;
}

static inline VkResult submit_real(struct submission *sub,
				   const struct form *form, submit_fn *real,
				   u32 count, const void *entries,
				   VkFence fence)
{
	struct xvk_queue *q = sub->q;
	VkResult ret;

	xs_mutex_lock(&q->lock);
	if ((sub->call.gate || sub->call.wants_event) && q->progress)
		ret = submit_more_locked(sub, form, real, count, entries,
					 fence);
	else
		ret = real(q->handle, count, entries, fence);
	xs_mutex_unlock(&q->lock);
	return ret;
}

/* Returns an event that ends with all that the queue has now, or NULL. */
struct xvk_event *xvk_signal(struct xvk_queue *q)
{
	static const VkSubmitInfo blank = {
		.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
	};
	struct submission sub = { .q = q, .call.wants_event = true };

	if (submit_real(&sub, &form1, (submit_fn *)q->device->real.QueueSubmit,
			1, &blank, NULL))
		return NULL;
	return xvk_event_at(q, q->progress, sub.value);
}

/* Submits one command: the program's whole call, or a piece of it. */
static __always_inline VkResult submit_command(struct submission *sub,
					       const struct form *form,
					       const struct xvk_request *r)
{
	const char *end = (const char *)r->entries + r->count * form->size;
	struct xvk_device *dev = r->q->device;
	struct xvk_event *event = NULL;
	bool entered;
	VkResult ret;

	sub->call.no_gate = r->fence && dev->shares_fences;
	if (!r->count && sub->call.no_gate)
		await_gates(dev, r->q->handle);

	for (const char *e = r->entries; e < end; e += form->size) {
		form->each_semaphore(sub, e, forbid_gate);
		form->each_semaphore(sub, e, track);
	}
	entered = r->count && enter(r->q, r->s, &sub->call);
	/* A piece's event also tells when its buffers can be freed. */
	sub->call.wants_event |= !!sub->call.total;
	ret = submit_real(sub, form, r->real, r->count, r->entries, r->fence);
	if (entered) {
		if (!ret && sub->value)
			event = xvk_event_at(r->q, r->q->progress, sub->value);
		xs_leave(r->s, &sub->call, !ret, event);
	}
	if (!ret && r->fence)
		xvk_queue_note_fence(r->q, r->fence);
	return ret;
}

/* On success, the queue's progress reaches *@done_at when the piece ends. */
VkResult xvk_submit_piece(const struct xvk_request *r,
			  const struct xs_call *call, u64 *done_at)
{
	struct submission sub = { .q = r->q, .s = r->s, .call = *call };
	VkResult ret = submit_command(&sub, r->is_submit2 ? &form2 : &form1, r);

	if (!ret)
		*done_at = sub.value;
	return ret;
}

static __always_inline VkResult submit(struct xvk_device *dev,
				       const struct form *form, submit_fn *real,
				       VkQueue queue, u32 count,
				       const void *entries, VkFence fence)
{
	const struct xvk_request r = {
		.q = xvk_queue(dev, queue),
		.s = xs_stream_find(&xvk_backend, queue),
		.real = real,
		.is_submit2 = form == &form2,
		.count = count,
		.entries = entries,
		.fence = fence,
	};
	struct submission sub = { .q = r.q, .s = r.s };
	VkCommandBuffer buffer;
	VkResult ret;

	if (!r.s)
		return real(queue, count, entries, fence);

	for (u32 entry = 0; entry < count; entry++) {
		for (u32 i = 0; (buffer = xvk_buffer_at(&r, entry, i)); i++)
			xvk_describe(dev, buffer, &sub.call);
	}
	if (!xs_list_empty(&r.q->cut.replays))
		xvk_replays_reap(r.q);
	if (xs_may_cut(r.s, &sub.call) && xvk_cut(&r, &sub.call, &ret))
		return ret;
	return submit_command(&sub, form, &r);
}

#define DEFINE_SUBMIT(name, form, type)                                    \
	VkResult xvk_##name(VkQueue queue, u32 count, const type *entries, \
			    VkFence fence)                                 \
	{                                                                  \
		struct xvk_device *dev = xvk_object(queue);                \
                                                                           \
		return submit(dev, &(form), (submit_fn *)dev->real.name,   \
			      queue, count, entries, fence);               \
	}

DEFINE_SUBMIT(QueueSubmit, form1, VkSubmitInfo)
DEFINE_SUBMIT(QueueSubmit2, form2, VkSubmitInfo2)
DEFINE_SUBMIT(QueueSubmit2KHR, form2, VkSubmitInfo2)

VkResult xvk_QueueBindSparse(VkQueue queue, u32 count,
			     const VkBindSparseInfo *binds, VkFence fence)
{
	struct xvk_device *dev = xvk_object(queue);

	await_gates(dev, queue);
	xvk_queue_seal(queue);
	return dev->real.QueueBindSparse(queue, count, binds, fence);
}

VkResult xvk_QueuePresentKHR(VkQueue queue, const VkPresentInfoKHR *info)
{
	struct xvk_device *dev = xvk_object(queue);

	await_gates(dev, queue);
	xvk_queue_seal(queue);
	return dev->real.QueuePresentKHR(queue, info);
}
