// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The event of a cut command. The program has that of the last piece, which
 * ends when the command does. How the command began is the first piece's to
 * tell, so its event is kept for as long as the program may ask.
 */
#include <stdlib.h>

#include "lib/shim/common/notes.h"
#include "pieces.h"
#include "worker.h"

/**
 * struct span - the two ends of a cut command
 * @refs: atomic: the program's references to @last, and its pending callbacks
 * @first: a reference to the first piece's event
 * @last: a reference to the last piece's event, which keeps the handle from
 *	being used again
 * @job: frees the span, if a callback drops the last of @refs
 */
struct span {
	u32 refs;
	cl_event first;
	cl_event last;
	struct xs_cl_job job;
};

/**
 * struct callback - a callback that the program has set on a span
 * @span: holds a reference to the span
 * @notify: the program's function
 * @data: the argument for @notify
 */
struct callback {
	struct span *span;
	xs_cl_event_fn notify;
	void *data;
};

static struct xs_notes spans;

static struct span *span_of(cl_event event)
{
	struct xs_note note;

	if (!xs_notes_any(&spans) || !xs_note_get(&spans, event, &note))
		return NULL;
	return note.pointer;
}

static void span_free(struct xs_cl_job *job)
{
	struct span *span = container_of(job, struct span, job);

	REAL(clReleaseEvent)(span->first);
	REAL(clReleaseEvent)(span->last);
	free(span);
}

/* Returns whether that was the last reference, and the span is to be freed. */
static bool span_put(struct span *span)
{
	if (__atomic_sub_fetch(&span->refs, 1, __ATOMIC_ACQ_REL))
		return false;
	xs_note_take(&spans, span->last, NULL);
	return true;
}

/* Takes over the reference to @first. The program gets the one to @last. */
void xs_cl_event_span(cl_event first, cl_event last)
{
	struct span *span = malloc(sizeof(*span));

	if (!span || !xs_note_put(&spans, last, (struct xs_note){ span, 0 })) {
		REAL(clReleaseEvent)(first);
		free(span);
		return;
	}
	*span = (struct span){
		1, first, last, { XS_LIST_INIT(span->job.link), span_free }
	};
	REAL(clRetainEvent)(last);
}

cl_int clRetainEvent(cl_event event)
{
	__auto_type real = REAL(clRetainEvent);
	struct span *span = span_of(event);

	if (span)
		__atomic_add_fetch(&span->refs, 1, __ATOMIC_RELAXED);
	return real ? real(event) : CL_INVALID_OPERATION;
}

cl_int clReleaseEvent(cl_event event)
{
	__auto_type real = REAL(clReleaseEvent);
	struct span *span = span_of(event);

	if (span && span_put(span))
		span_free(&span->job);
	return real ? real(event) : CL_INVALID_OPERATION;
}

/* A command is running from its first piece's start to its last piece's end. */
static cl_int status_of(const struct span *span, cl_int last)
{
	cl_int first;

	if (last <= CL_RUNNING ||
	    !GET(Event, span->first, CL_EVENT_COMMAND_EXECUTION_STATUS, first))
		return last;
	return clamp_t(cl_int, first, CL_RUNNING, last);
}

cl_int clGetEventInfo(cl_event event, XS_CL_QUERY)
{
	__auto_type real = REAL(clGetEventInfo);
	cl_int err = real ? real(event, param, size, value, size_ret) :
			    CL_INVALID_OPERATION;
	const struct span *span = !err && value ? span_of(event) : NULL;

	if (span && param == CL_EVENT_COMMAND_EXECUTION_STATUS)
		*(cl_int *)value = status_of(span, *(cl_int *)value);
	else if (span && param == CL_EVENT_REFERENCE_COUNT)
		*(cl_uint *)value -= 1;
	return err;
}

cl_int clGetEventProfilingInfo(cl_event event, XS_CL_QUERY)
{
	__auto_type real = REAL(clGetEventProfilingInfo);
	/* Also for the first piece's times: there are none before the end. */
	cl_int err = real ? real(event, param, size, value, size_ret) :
			    CL_INVALID_OPERATION;
	const struct span *span = err ? NULL : span_of(event);

	if (span && (param == CL_PROFILING_COMMAND_QUEUED ||
		     param == CL_PROFILING_COMMAND_SUBMIT ||
		     param == CL_PROFILING_COMMAND_START))
		return real(span->first, param, size, value, size_ret);
	return err;
}

static void call_back(cl_event event, cl_int status, void *data)
{
	struct callback *cb = data;

	cb->notify(cb->span->last, status, cb->data);
	/* A runtime may call back with its locks held. */
	if (span_put(cb->span))
		xs_cl_job_add(&cb->span->job);
	free(cb);
}

/* The program may release its event at once, and ask about it when called. */
cl_int clSetEventCallback(cl_event event, cl_int type, xs_cl_event_fn notify,
			  void *data)
{
	__auto_type real = REAL(clSetEventCallback);
	struct span *span = notify ? span_of(event) : NULL;
	struct callback *cb;
	cl_int err;

	if (!real)
		return CL_INVALID_OPERATION;
	if (!span)
		return real(event, type, notify, data);

	cb = malloc(sizeof(*cb));
	if (!cb)
		return CL_OUT_OF_HOST_MEMORY;
	*cb = (struct callback){ span, notify, data };
	__atomic_add_fetch(&span->refs, 1, __ATOMIC_RELAXED);
	err = real(type == CL_COMPLETE ? span->last : span->first, type,
		   call_back, cb);
	if (err) {
		__atomic_sub_fetch(&span->refs, 1, __ATOMIC_RELAXED);
		free(cb);
	}
	return err;
}
