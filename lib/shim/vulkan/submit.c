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
 * @signature: continues a hash over an entry's command buffers
 * @each_semaphore: visits an entry's semaphores
 * @submit: calls @real on @count entries and on ours, for which there is room
 *	before and after them
 */
struct form {
	size_t size;
	u64 (*signature)(u64 hash, const void *entry);
	void (*each_semaphore)(struct submission *sub, const void *entry,
			       visit_fn *visit);
	int (*submit)(struct submission *sub, void *real, u32 count,
		      void *entries, void *fence);
};

typedef int submit_fn(void *queue, u32 count, const void *entries, void *fence);

static u64 hash_handle(u64 hash, void *handle)
{
	return xs_hash((hash ^ hash >> 32) + (uintptr_t)handle, 64);
}

static u64 signature1(u64 hash, const void *entry)
{
	const struct xvk_submit *e = entry;

	for (u32 i = 0; i < e->nr_buffers; i++)
		hash = hash_handle(hash, e->buffers[i]);
	return hash;
}

static inline void each_semaphore1(struct submission *sub, const void *entry,
				   visit_fn *visit)
{
	struct xvk_device *dev = sub->q->device;
	const struct xvk_submit *e = entry;
	const struct xvk_submit_values *v =
		e->head.next ? xvk_find(e, XVK_TIMELINE_SEMAPHORE_SUBMIT_INFO) :
			       NULL;

	for (u32 i = 0; i < e->nr_waits; i++) {
		struct xvk_timeline *t = xvk_timeline_of(dev, e->waits[i]);

		visit(sub, t, t && v ? v->waits[i] : 0, false);
	}
	for (u32 i = 0; i < e->nr_signals; i++) {
		struct xvk_timeline *t = xvk_timeline_of(dev, e->signals[i]);

		visit(sub, t, t && v ? v->signals[i] : 0, true);
	}
}

static int submit1(struct submission *sub, void *real, u32 count, void *entries,
		   void *fence)
{
	static const u32 stages = XVK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
	static const struct xvk_submit blank = { .head.type = XVK_SUBMIT_INFO };
	struct xvk_submit *first = entries, *last = first + count - 1;
	struct xvk_submit_values values[2] = {
		{ .head.type = XVK_TIMELINE_SEMAPHORE_SUBMIT_INFO },
		{ .head.type = XVK_TIMELINE_SEMAPHORE_SUBMIT_INFO },
	};

	if (sub->gate && (first->head.next || first->nr_waits))
		*--first = blank;
	if (sub->value && (last->head.next || last->nr_signals))
		*++last = blank;
	if (sub->gate) {
		values[0].nr_waits = 1;
		values[0].waits = &sub->gate;
		first->head.next = &values[0];
		first->nr_waits = 1;
		first->waits = &sub->q->gates->handle;
		first->wait_stages = &stages;
	}
	if (sub->value) {
		values[first != last].nr_signals = 1;
		values[first != last].signals = &sub->value;
		last->head.next = &values[first != last];
		last->nr_signals = 1;
		last->signals = &sub->q->progress->handle;
	}
	return ((submit_fn *)real)(sub->q->handle, last - first + 1, first,
				   fence);
}

static u64 signature2(u64 hash, const void *entry)
{
	const struct xvk_submit2 *e = entry;

	for (u32 i = 0; i < e->nr_buffers; i++)
		hash = hash_handle(hash, e->buffers[i].buffer);
	return hash;
}

static void each_semaphore2(struct submission *sub, const void *entry,
			    visit_fn *visit)
{
	struct xvk_device *dev = sub->q->device;
	const struct xvk_submit2 *e = entry;

	for (u32 i = 0; i < e->nr_waits; i++)
		visit(sub, xvk_timeline_of(dev, e->waits[i].semaphore),
		      e->waits[i].value, false);
	for (u32 i = 0; i < e->nr_signals; i++)
		visit(sub, xvk_timeline_of(dev, e->signals[i].semaphore),
		      e->signals[i].value, true);
}

static struct xvk_semaphore_use use_of(struct xvk_timeline *t, u64 value)
{
	return (struct xvk_semaphore_use){
		.head.type = XVK_SEMAPHORE_SUBMIT_INFO,
		.semaphore = t ? t->handle : NULL,
		.value = value,
		.stages = XVK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
	};
}

static int submit2(struct submission *sub, void *real, u32 count, void *entries,
		   void *fence)
{
	static const struct xvk_submit2 blank = { .head.type =
							  XVK_SUBMIT_INFO_2 };
	struct xvk_semaphore_use event = use_of(sub->q->progress, sub->value);
	struct xvk_semaphore_use gate = use_of(sub->q->gates, sub->gate);
	struct xvk_submit2 *first = entries, *last = first + count - 1;

	if (sub->gate && (first->head.next || first->nr_waits))
		*--first = blank;
	if (sub->value && (last->head.next || last->nr_signals))
		*++last = blank;
	if (sub->gate) {
		first->nr_waits = 1;
		first->waits = &gate;
	}
	if (sub->value) {
		last->nr_signals = 1;
		last->signals = &event;
	}
	return ((submit_fn *)real)(sub->q->handle, last - first + 1, first,
				   fence);
}

static const struct form form1 = { sizeof(struct xvk_submit), signature1,
				   each_semaphore1, submit1 };
static const struct form form2 = { sizeof(struct xvk_submit2), signature2,
				   each_semaphore2, submit2 };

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
static void await_gates(struct xvk_device *dev, void *queue)
{
	struct xs_stream *s = xs_stream_find(&xvk_backend, queue);
	struct xvk_queue *q = xvk_queue(dev, queue);
	struct xs_call call = { .no_gate = true };

	if (s && q->gates && !xvk_timeline_reached(q->gates, q->last_gate) &&
	    enter(q, s, &call))
		xs_leave(s, &call, false, NULL);
}

/* Adds the call's gate and its event, whichever it has. */
static int submit_more_locked(struct submission *sub, const struct form *form,
			      submit_fn *real, u32 count, const void *entries,
			      void *fence)
{
	struct xvk_timeline *progress = sub->q->progress;
	const struct xvk_event *gate = sub->call.gate;
	struct xvk_submit nearby[NEARBY];
	size_t size = (count + 2UL) * form->size;
	char *room = size > sizeof(nearby) ? malloc(size) : NULL;
	char *copy = (room ?: (char *)nearby) + form->size;
	int ret;

	if (size > sizeof(nearby) && !room)
		return XVK_ERROR_OUT_OF_HOST_MEMORY;
	memcpy(copy, entries, count * form->size);
	sub->gate = gate ? gate->value : 0;
	sub->value = sub->call.wants_event ? progress->promised + 1 : 0;
	ret = form->submit(sub, real, count, copy, fence);
	if (!ret && sub->value)
		progress->promised = sub->value;
	free(room);
	return ret;
}

static inline int submit_real(struct submission *sub, const struct form *form,
			      submit_fn *real, u32 count, const void *entries,
			      void *fence)
{
	struct xvk_queue *q = sub->q;
	int ret;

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
	static const struct xvk_submit blank = { .head.type = XVK_SUBMIT_INFO };
	struct submission sub = { .q = q, .call.wants_event = true };

	if (submit_real(&sub, &form1, (submit_fn *)q->device->real.QueueSubmit,
			1, &blank, NULL))
		return NULL;
	return xvk_event_at(q, q->progress, sub.value);
}

static __always_inline int submit(struct xvk_device *dev,
				  const struct form *form, submit_fn *real,
				  void *queue, u32 count, const void *entries,
				  void *fence)
{
	const char *end = (const char *)entries + count * form->size;
	struct submission sub = {
		.s = xs_stream_find(&xvk_backend, queue),
		.q = xvk_queue(dev, queue),
		.call.no_gate = fence && dev->shares_fences,
	};
	struct xvk_event *event = NULL;
	bool entered;
	int ret;

	if (!sub.s)
		return real(queue, count, entries, fence);
	if (!count && sub.call.no_gate)
		await_gates(dev, queue);

	for (const char *e = entries; e < end; e += form->size) {
		sub.call.signature = form->signature(sub.call.signature, e);
		form->each_semaphore(&sub, e, forbid_gate);
		form->each_semaphore(&sub, e, track);
	}
	entered = count && enter(sub.q, sub.s, &sub.call);
	ret = submit_real(&sub, form, real, count, entries, fence);
	if (entered) {
		if (!ret && sub.value)
			event = xvk_event_at(sub.q, sub.q->progress, sub.value);
		xs_leave(sub.s, &sub.call, !ret, event);
	}
	if (!ret && fence)
		xvk_queue_note_fence(sub.q, fence);
	return ret;
}

#define DEFINE_SUBMIT(name, form, type)                                  \
	int xvk_##name(void *queue, u32 count, const type *entries,      \
		       void *fence)                                      \
	{                                                                \
		struct xvk_device *dev = xvk_object(queue);              \
                                                                         \
		return submit(dev, &(form), (submit_fn *)dev->real.name, \
			      queue, count, entries, fence);             \
	}

DEFINE_SUBMIT(QueueSubmit, form1, struct xvk_submit)
DEFINE_SUBMIT(QueueSubmit2, form2, struct xvk_submit2)
DEFINE_SUBMIT(QueueSubmit2KHR, form2, struct xvk_submit2)

int xvk_QueueBindSparse(void *queue, u32 count, const void *binds, void *fence)
{
	struct xvk_device *dev = xvk_object(queue);

	await_gates(dev, queue);
	xvk_queue_seal(queue);
	return dev->real.QueueBindSparse(queue, count, binds, fence);
}

int xvk_QueuePresentKHR(void *queue, const void *info)
{
	struct xvk_device *dev = xvk_object(queue);

	await_gates(dev, queue);
	xvk_queue_seal(queue);
	return dev->real.QueuePresentKHR(queue, info);
}
