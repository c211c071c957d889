// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The event of a cut command. The program has that of the last piece, which
 * ends when the command does. Only the first piece's event knows when the
 * command began, so it is kept for as long as the program may ask.
 *
 * A callback may ask, even if the program has released the event. But PoCL 3
 * never calls back for a command that has failed. So a span that only callbacks
 * still need is an orphan, and orphans are checked for failure now and then.
 */
#include <stdlib.h>

#include "lib/base/fork.h"
#include "lib/shim/common/notes.h"
#include "pieces.h"
#include "worker.h"

/**
 * struct span - the two ends of a cut command
 * @refs: under the lock: the program's references to @last, and the threads
 *	that are running a callback or checking for failure
 * @callbacks: under the lock: the callbacks that have yet to be called
 * @orphan: under the lock: in the list of orphans while @refs is 0
 * @first: a reference to the first piece's event
 * @last: a reference to the last piece's event, which keeps the handle from
 *	being used again
 * @job: frees the span, if a callback drops the last of @refs
 */
struct span {
	u32 refs;
	struct xs_list callbacks;
	struct xs_list orphan;
	cl_event first;
	cl_event last;
	struct xs_cl_job job;
};

/**
 * struct callback - a callback that the program has set on a span
 * @span: under the lock: the span, or NULL if that has failed and been freed
 * @link: under the lock: in the span's list
 * @notify: the program's function
 * @data: the argument for @notify
 *
 * Only the runtime's call frees it. OpenCL allows that call at any time after
 * the command has failed, so a call that never comes looks like a late one.
 */
struct callback {
	struct span *span;
	struct xs_list link;
	xs_cl_event_fn notify;
	void *data;
};

static struct xs_notes spans;
/* No call to the runtime is made under the lock. */
static struct xs_mutex lock;
static struct xs_list orphans = XS_LIST_INIT(orphans);
static u32 nr_orphans;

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

static void span_get_locked(struct span *span)
{
	xs_assert_locked(&lock);
	if (span->refs++)
		return;
	xs_list_del(&span->orphan);
	WRITE_ONCE(nr_orphans, nr_orphans - 1);
}

/* Returns whether the span is to be freed. */
static bool span_put(struct span *span, bool failed)
{
	struct callback *cb;
	bool unused;

	xs_mutex_lock(&lock);
	unused = !--span->refs;
	if (unused && !failed && !xs_list_empty(&span->callbacks)) {
		xs_list_add_tail(&span->orphan, &orphans);
		WRITE_ONCE(nr_orphans, nr_orphans + 1);
		unused = false;
	}
	while (unused &&
	       (cb = xs_list_first(&span->callbacks, typeof(*cb), link))) {
		xs_list_del(&cb->link);
		cb->span = NULL;
	}
	xs_mutex_unlock(&lock);

	if (unused)
		xs_note_take(&spans, span->last, NULL);
	return unused;
}

static bool has_failed(cl_event event)
{
	cl_int status;

	return GET(Event, event, CL_EVENT_COMMAND_EXECUTION_STATUS, status) &&
	       status < CL_COMPLETE;
}

/* Checks the next @most orphans, which take turns. */
static void reap(u32 most)
{
	u32 left = READ_ONCE(nr_orphans);

	for (left = min(left, most); left; left--) {
		struct span *span;

		xs_mutex_lock(&lock);
		span = xs_list_first(&orphans, struct span, orphan);
		if (span)
			span_get_locked(span);
		xs_mutex_unlock(&lock);
		if (span && span_put(span, has_failed(span->last)))
			span_free(&span->job);
	}
}

/* Frees the orphans that have failed, which keep their queues alive. */
void xs_cl_events_reap(void)
{
	reap(U32_MAX);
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
		.refs = 1,
		.callbacks = XS_LIST_INIT(span->callbacks),
		.first = first,
		.last = last,
		.job = { XS_LIST_INIT(span->job.link), span_free },
	};
	REAL(clRetainEvent)(last);
	/*
	 * Each span becomes at most one orphan, so checking two for each new
	 * span keeps up with them. Checking all would slow every cut command
	 * down when there are many.
	 */
	reap(2);
}

cl_int clRetainEvent(cl_event event)
{
	__auto_type real = REAL(clRetainEvent);
	struct span *span = span_of(event);

	if (span) {
		xs_mutex_lock(&lock);
		span_get_locked(span);
		xs_mutex_unlock(&lock);
	}
	return real ? real(event) : CL_INVALID_OPERATION;
}

cl_int clReleaseEvent(cl_event event)
{
	__auto_type real = REAL(clReleaseEvent);
	struct span *span = span_of(event);

	if (span && span_put(span, false))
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
	/*
	 * Ask the last piece even if the answer will be the first's. A command
	 * has no times until it has ended, and this gives the error for that.
	 */
	cl_int err = real ? real(event, param, size, value, size_ret) :
			    CL_INVALID_OPERATION;
	const struct span *span = err ? NULL : span_of(event);

	if (span && (param == CL_PROFILING_COMMAND_QUEUED ||
		     param == CL_PROFILING_COMMAND_SUBMIT ||
		     param == CL_PROFILING_COMMAND_START))
		return real(span->first, param, size, value, size_ret);
	return err;
}

/* Frees @cb, and returns a reference to its span if that still exists. */
static struct span *retire(struct callback *cb)
{
	struct span *span;

	xs_mutex_lock(&lock);
	span = cb->span;
	if (span) {
		span_get_locked(span);
		xs_list_del(&cb->link);
	}
	xs_mutex_unlock(&lock);
	free(cb);
	return span;
}

static void call_back(cl_event event, cl_int status, void *data)
{
	struct callback *cb = data;
	xs_cl_event_fn notify = cb->notify;
	void *its_data = cb->data;
	struct span *span = retire(cb);

	notify(span ? span->last : event, status, its_data);
	/* A runtime may call back with its locks held. */
	if (span && span_put(span, false))
		xs_cl_job_add(&span->job);
}

/* The program may release its event at once, and ask about it when called. */
cl_int clSetEventCallback(cl_event event, cl_int type, xs_cl_event_fn notify,
			  void *data)
{
	struct span *span = notify ? span_of(event) : NULL;
	struct callback *cb;
	cl_int err;

	if (!REAL(clSetEventCallback))
		return CL_INVALID_OPERATION;
	if (!span)
		return xs_cl_set_callback(event, type, notify, data);

	cb = malloc(sizeof(*cb));
	if (!cb)
		return CL_OUT_OF_HOST_MEMORY;
	*cb = (struct callback){ .span = span, .notify = notify, .data = data };
	xs_mutex_lock(&lock);
	xs_list_add_tail(&cb->link, &span->callbacks);
	xs_mutex_unlock(&lock);
	err = xs_cl_set_callback(type == CL_COMPLETE ? span->last : span->first,
				 type, call_back, cb);
	/* The caller has a reference, so this is not the last. */
	if (err)
		span_put(retire(cb), false);
	return err;
}

static void forget_orphans(void)
{
	lock = (struct xs_mutex){};
	xs_list_init(&orphans);
	nr_orphans = 0;
}

XS_RESET_ON_FORK(forget_orphans)
