// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The rarer steps of submitting a command; see submit.h.
 */
#include <stdlib.h>

#include "submit.h"

/* A runtime may run the program's callbacks inside a call for a piece. */
static __thread bool cutting;

/*
 * A queue's own events matter only if it is unordered, and they in turn may be
 * waiting for something else.
 */
void xs_cl_depend(struct xs_stream *stream, enum xs_waiters waiters,
		  cl_uint count, const cl_event *list)
{
	const struct xs_stream_desc *desc = xs_stream_desc(stream);
	struct xs_cl_queue *q = desc->priv;

	for (cl_uint i = 0; i < count; i++) {
		cl_event event = list[i];
		cl_command_queue source;

		/*
		 * Only a user event can be unfinished there, or wait for one.
		 */
		if (q->runtime == XS_CL_OCLGRIND) {
			q->blocked |= event && !xs_cl_backend.finished(event);
			continue;
		}
		if (!event ||
		    !GET(Event, event, CL_EVENT_COMMAND_QUEUE, source))
			continue;
		if (source == desc->handle &&
		    !(desc->unordered && xs_stream_has_dependencies(stream)))
			continue;
		if (xs_cl_backend.finished(event) ||
		    REAL(clRetainEvent)(event) != CL_SUCCESS)
			continue;
		xs_depend(stream, waiters, event,
			  xs_stream_get(&xs_cl_backend, source));
		/* Commands that are flushed together there end together. */
		if (q->runtime == XS_CL_RUSTICL)
			REAL(clFlush)(desc->handle);
	}
}

static void add_gate(struct xs_cl_submission *sub)
{
	cl_event *list = sub->short_list;

	if (sub->count >= XS_CL_SHORT_LIST)
		list = calloc(sub->count + 1UL, sizeof(cl_event));
	if (!list) {
		sub->call.gate = NULL;
		return;
	}

	for (cl_uint i = 0; i < sub->count; i++)
		list[i] = sub->list[i];
	list[sub->count++] = sub->call.gate;
	sub->list = list;
}

void xs_cl_adapt(struct xs_cl_submission *sub)
{
	if (sub->call.gate) {
		/* What it waits for may fail while it is behind the gate. */
		sub->call.wants_event |= sub->count > 0;
		add_gate(sub);
	}
	sub->own_event = NULL;
	if (sub->call.wants_event && !sub->event)
		sub->event = &sub->own_event;
}

/* Returns a reference to the command's event, or NULL. */
cl_event xs_cl_take_event(struct xs_cl_submission *sub, cl_int err)
{
	if (sub->call.gate && sub->list != sub->short_list)
		free((void *)sub->list);
	if (!err && sub->call.blocking &&
	    xs_cl_queue(sub->stream)->runtime == XS_CL_RUSTICL)
		REAL(clWaitForEvents)(1, sub->event);

	if (sub->event != &sub->own_event)
		return !err && !REAL(clRetainEvent)(*sub->event) ? *sub->event :
								   NULL;
	/* A blocking call has made its command even if that failed. */
	if (!err || err == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
		return sub->own_event;
	return NULL;
}

/* Ends a call on a runtime that lets only the submitting thread start work. */
void xs_cl_leave_and_flush(struct xs_cl_submission *sub, cl_int err,
			   cl_event event)
{
	const struct xs_cl_queue *q = xs_cl_queue(sub->stream);
	cl_command_queue queue = xs_stream_desc(sub->stream)->handle;

	if (q->runtime == XS_CL_OLD) {
		/* This may add a marker, which needs the flush too. */
		xs_leave(sub->stream, &sub->call, !err || event, event);
		REAL(clFlush)(queue);
		return;
	}
	if (event)
		REAL(clReleaseEvent)(event);
	/* Blocked work is left to the program's own wait. */
	if (!q->blocked)
		REAL(clFinish)(queue);
	xs_leave(sub->stream, &sub->call, !err, NULL);
}

/* For a call that has counted itself, and found XS_CL_CUTTING set. */
void xs_cl_await_pieces(struct xs_cl_queue *q)
{
	if (cutting)
		return;
	do {
		__atomic_sub_fetch(&q->calls, 1, __ATOMIC_RELAXED);
		xs_mutex_lock(&q->cutting);
		xs_mutex_unlock(&q->cutting);
	} while (__atomic_add_fetch(&q->calls, 1, __ATOMIC_ACQUIRE) &
		 XS_CL_CUTTING);
}

/**
 * xs_cl_reserve() - keep other threads' commands out from between pieces
 * @stream: the stream that is to get the pieces
 *
 * An in-order queue promises that no command sees another half done. A call
 * that is under way may be blocked on this very thread, so it is not awaited.
 *
 * Return: false if there is such a call. Otherwise xs_cl_unreserve() follows.
 */
bool xs_cl_reserve(struct xs_stream *stream)
{
	struct xs_cl_queue *q = xs_cl_queue(stream);
	u32 none = 0;

	if (cutting)
		return false;
	if (!xs_stream_desc(stream)->unordered) {
		xs_mutex_lock(&q->cutting);
		if (!__atomic_compare_exchange_n(&q->calls, &none,
						 XS_CL_CUTTING, false,
						 __ATOMIC_ACQUIRE,
						 __ATOMIC_RELAXED)) {
			xs_mutex_unlock(&q->cutting);
			return false;
		}
	}
	cutting = true;
	return true;
}

void xs_cl_unreserve(struct xs_stream *stream)
{
	struct xs_cl_queue *q = xs_cl_queue(stream);

	cutting = false;
	if (xs_stream_desc(stream)->unordered)
		return;
	__atomic_sub_fetch(&q->calls, XS_CL_CUTTING, __ATOMIC_RELEASE);
	xs_mutex_unlock(&q->cutting);
}
