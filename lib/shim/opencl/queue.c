// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Command queues: each is a stream for as long as the program holds it.
 */
#include <stdlib.h>

#include "cut/pieces.h"
#include "uapi/xsched.h"

static struct xs_cl_queue *describe(cl_context context, cl_device_id device)
{
	struct xs_cl_queue *q = malloc(sizeof(*q));

	if (!q)
		return NULL;
	*q = (struct xs_cl_queue){ .context = context, .device = device };
	if (!GET(Device, device, CL_DEVICE_TYPE, q->type) ||
	    !GET(Device, device, CL_DEVICE_MAX_COMPUTE_UNITS, q->compute_units))
		q->type = CL_DEVICE_TYPE_CUSTOM;
	q->runtime = xs_cl_runtime_of(device, q->type);
	if (!xs_cl_is_usual(q))
		q->type = CL_DEVICE_TYPE_CUSTOM;
	return q;
}

cl_command_queue xs_cl_adopt(cl_context context, cl_device_id device,
			     cl_command_queue queue)
{
	char key[XSCHED_KEY_SIZE];
	struct xs_stream_desc desc = {
		.backend = &xs_cl_backend,
		.handle = queue,
		.key = key,
		.free_priv = free,
	};
	struct xs_cl_queue *q;
	cl_ulong properties;

	if (!queue ||
	    !GET(CommandQueue, queue, CL_QUEUE_PROPERTIES, properties) ||
	    (properties & CL_QUEUE_ON_DEVICE))
		return queue;

	xs_runtime_keep();
	xs_cl_device_key(device, key);
	q = describe(context, device);
	if (!q) {
		xs_warn("a queue on %s runs unscheduled: out of memory", key);
		xs_end_if_strict();
		return queue;
	}
	desc.priv = q;
	desc.unordered = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
	desc.no_gates = q->runtime != XS_CL_POCL;
	desc.no_reentry = q->runtime != XS_CL_POCL;
	desc.no_callbacks = !xs_cl_is_usual(q);
	desc.callers_only = q->runtime == XS_CL_OLD ||
			    q->runtime == XS_CL_OCLGRIND;
	xs_stream_open(&desc);
	return queue;
}

#define DEFINE_CREATE(name, type)                                            \
	cl_command_queue name(cl_context context, cl_device_id device,       \
			      type properties, cl_int *error)                \
	{                                                                    \
		__auto_type real = REAL_FOR(name, NULL, device);             \
                                                                             \
		if (real)                                                    \
			return xs_cl_adopt(context, device,                  \
					   real(context, device, properties, \
						error));                     \
		xs_cl_set_error(error, CL_INVALID_OPERATION);                \
		return NULL;                                                 \
	}

DEFINE_CREATE(clCreateCommandQueue, cl_ulong)
DEFINE_CREATE(clCreateCommandQueueWithProperties, const cl_ulong *)
DEFINE_CREATE(clCreateCommandQueueWithPropertiesKHR, const cl_ulong *)

static cl_int finish(struct xs_cl_queue *q, cl_command_queue queue)
{
	cl_event marker;

	if (q->runtime == XS_CL_OCLGRIND)
		q->blocked = false;
	if (q->runtime == XS_CL_RUSTICL &&
	    REAL(clEnqueueMarker)(queue, &marker) == CL_SUCCESS) {
		REAL(clWaitForEvents)(1, &marker);
		REAL(clReleaseEvent)(marker);
	}
	return REAL(clFinish)(queue);
}

cl_int clFinish(cl_command_queue queue)
{
	__auto_type real = REAL(clFinish);
	struct xs_stream *s = xs_stream_get(&xs_cl_backend, queue);
	u64 ticket;
	cl_int err;

	if (!s)
		return real ? real(queue) : CL_INVALID_OPERATION;
	ticket = xs_finish_begin(s);
	err = finish(xs_cl_queue(s), queue);
	xs_finish_end(s, ticket, err == CL_SUCCESS);
	xs_stream_put(s);
	xs_cl_events_reap();
	return err;
}

cl_int clRetainCommandQueue(cl_command_queue queue)
{
	__auto_type real = REAL(clRetainCommandQueue);
	cl_int err = real ? real(queue) : CL_INVALID_OPERATION;

	if (err == CL_SUCCESS)
		xs_stream_retain(&xs_cl_backend, queue);
	return err;
}

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
	__auto_type real = REAL(clReleaseCommandQueue);

	/* First, since another thread's new queue may get the same handle. */
	xs_stream_close(&xs_cl_backend, queue);
	xs_cl_events_reap();
	return real ? real(queue) : CL_INVALID_OPERATION;
}
