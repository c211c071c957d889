/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Submitting one command. It is the program's own call, with two changes: a
 * gate may join its wait list, and it may ask for an event.
 */
#ifndef XS_OPENCL_SUBMIT_H
#define XS_OPENCL_SUBMIT_H

#include "opencl.h"

#define XS_CL_SHORT_LIST 8

/**
 * struct xs_cl_submission - one call, as the runtime is to get it
 * @stream: its stream, or NULL if it runs unscheduled
 * @counted: the queue among whose &xs_cl_queue.calls it counts, or NULL
 * @call: the engine's view of it
 * @flushes: whether the call has to flush its queue
 * @count: the length of @list
 * @list: the wait list
 * @event: where the runtime puts the event
 * @own_event: is that place, if the program gave none
 * @short_list: holds @list with a gate added, if that fits
 */
struct xs_cl_submission {
	struct xs_stream *stream;
	struct xs_cl_queue *counted;
	struct xs_call call;
	bool flushes;
	cl_uint count;
	const cl_event *list;
	cl_event *event;
	cl_event own_event;
	cl_event short_list[XS_CL_SHORT_LIST];
};

/* The last three arguments of the real call. */
#define XS_CL_EVENTS_OF(sub) (sub)->count, (sub)->list, (sub)->event

void xs_cl_depend(struct xs_stream *stream, enum xs_waiters waiters,
		  cl_uint count, const cl_event *list);
void xs_cl_adapt(struct xs_cl_submission *sub);
cl_event xs_cl_take_event(struct xs_cl_submission *sub, cl_int err);
void xs_cl_leave_and_flush(struct xs_cl_submission *sub, cl_int err,
			   cl_event event);
void xs_cl_await_pieces(struct xs_cl_queue *q);
bool xs_cl_reserve(struct xs_stream *stream);
void xs_cl_unreserve(struct xs_stream *stream);

/* A malformed wait list is the runtime's to refuse, and must reach it whole. */
static inline struct xs_stream *
xs_cl_stream_for(cl_command_queue queue, cl_uint count, const cl_event *list)
{
	return !count == !list ? xs_stream_find(&xs_cl_backend, queue) : NULL;
}

static inline u64 xs_cl_signature(enum xs_function function, u64 shape)
{
	return xs_hash(function, 64) ^ shape;
}

/* Describes the call, and has no effect yet. */
static inline void xs_cl_prepare(struct xs_cl_submission *sub,
				 cl_command_queue queue, u64 signature,
				 bool blocking, XS_CL_EVENTS)
{
	sub->stream = xs_cl_stream_for(queue, count, list);
	sub->counted = NULL;
	sub->call = (struct xs_call){ .signature = signature,
				      .blocking = blocking };
	sub->count = count;
	sub->list = list;
	sub->event = event;
}

static inline void xs_cl_uncount(struct xs_cl_submission *sub)
{
	if (sub->counted)
		__atomic_sub_fetch(&sub->counted->calls, 1, __ATOMIC_RELEASE);
}

/* The real call and xs_cl_end() must follow. */
static inline void xs_cl_begin(struct xs_cl_submission *sub)
{
	const struct xs_stream_desc *desc;

	if (!sub->stream)
		return;
	desc = xs_stream_desc(sub->stream);
	sub->flushes = desc->callers_only;
	if (!desc->unordered) {
		sub->counted = desc->priv;
		if (__atomic_add_fetch(&sub->counted->calls, 1,
				       __ATOMIC_ACQUIRE) &
		    XS_CL_CUTTING)
			xs_cl_await_pieces(sub->counted);
	}

	if (sub->count)
		xs_cl_depend(sub->stream, XS_NEXT_COMMAND, sub->count,
			     sub->list);
	if (!xs_enter(sub->stream, &sub->call)) {
		xs_cl_uncount(sub);
		sub->stream = NULL;
	} else if (sub->call.wants_event || sub->call.gate) {
		xs_cl_adapt(sub);
	}
}

/* Takes the real call's result, and returns it. */
static inline cl_int xs_cl_end(struct xs_cl_submission *sub, cl_int err)
{
	cl_event event = NULL;

	if (!sub->stream)
		return err;
	xs_cl_uncount(sub);
	if (sub->call.wants_event)
		event = xs_cl_take_event(sub, err);
	if (sub->flushes)
		xs_cl_leave_and_flush(sub, err, event);
	else
		xs_leave(sub->stream, &sub->call, !err || event, event);
	return err;
}

#endif /* XS_OPENCL_SUBMIT_H */
