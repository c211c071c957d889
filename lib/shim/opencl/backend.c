// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * OpenCL for the engine: a gate is a user event, and callbacks show progress.
 */
#include "opencl.h"

static void *gate_create(void *context)
{
	const struct xs_cl_queue *queue = context;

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

/* OpenCL 1.1's marker, because a 1.2 marker would crash a 1.1 platform. */
static void *mark(void *queue, void *context)
{
	cl_event event;

	return REAL(clEnqueueMarker)(queue, &event) == CL_SUCCESS ? event :
								    NULL;
}

/*
 * A flush that blocks could wait for something that the calling thread has yet
 * to do. The runtimes that have one start their commands without it.
 */
static void flush(void *handle, void *context)
{
	const struct xs_cl_queue *queue = context;

	if (!queue->flush_blocks)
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
