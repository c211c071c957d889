// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * OpenCL for the engine: a gate is a user event, and callbacks show progress.
 */
#include "opencl.h"

static void *gate_create(void *priv)
{
	const struct xs_cl_queue *queue = priv;

	return REAL(clCreateUserEvent)(queue->context, NULL);
}

static void gate_open(void *gate)
{
	REAL(clSetUserEventStatus)(gate, CL_COMPLETE);
}

static void release(void *event)
{
	REAL(clReleaseEvent)(event);
}

static void event_ended(cl_event event, cl_int status, void *watch)
{
	xs_watch_done(watch);
}

static bool notify(void *event, struct xs_watch *watch)
{
	return REAL(clSetEventCallback)(event, CL_COMPLETE, event_ended,
					watch) == CL_SUCCESS;
}

static bool finished(void *event)
{
	cl_int status;

	return !GET(Event, event, CL_EVENT_COMMAND_EXECUTION_STATUS, status) ||
	       status <= CL_COMPLETE;
}

static bool is_on_oclgrind(cl_event event)
{
	struct xs_stream *stream;
	cl_command_queue queue;
	bool is;

	if (!GET(Event, event, CL_EVENT_COMMAND_QUEUE, queue))
		return false;
	stream = xs_stream_get(&xs_cl_backend, queue);
	is = stream && xs_cl_queue(stream)->runtime == XS_CL_OCLGRIND;
	xs_stream_put(stream);
	return is;
}

/*
 * Sets a callback of the program's. Oclgrind never calls back for a command
 * that has ended already, and there the shim ends commands as soon as they are
 * made.
 */
cl_int xs_cl_set_callback(cl_event event, cl_int type, xs_cl_event_fn fn,
			  void *data)
{
	cl_int status;

	if (!event || !fn || type < CL_COMPLETE || type > CL_SUBMITTED ||
	    !is_on_oclgrind(event) ||
	    !GET(Event, event, CL_EVENT_COMMAND_EXECUTION_STATUS, status) ||
	    status > CL_COMPLETE)
		return REAL(clSetEventCallback)(event, type, fn, data);
	fn(event, status, data);
	return CL_SUCCESS;
}

/* OpenCL 1.1's marker, because a 1.2 marker would crash a 1.1 platform. */
static void *mark(void *queue, void *priv)
{
	const struct xs_cl_queue *q = priv;
	cl_event event;

	if (q->runtime == XS_CL_OCLGRIND)
		return NULL;
	return REAL(clEnqueueMarker)(queue, &event) == CL_SUCCESS ? event :
								    NULL;
}

/* The engine calls this only for queues that call back. */
static void flush(void *handle, void *priv)
{
	REAL(clFlush)(handle);
}

const struct xs_backend xs_cl_backend = {
	.gate_create = gate_create,
	.gate_open = gate_open,
	.gate_release = release,
	.mark = mark,
	.release = release,
	.notify = notify,
	.finished = finished,
	.flush = flush,
};
