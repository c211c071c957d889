// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Command queues: each is a stream for as long as the program holds it.
 */
#include <stdlib.h>

#include "cut/pieces.h"
#include "uapi/xsched.h"

/*
 * The runtimes of Intel's and Xilinx's FPGAs call themselves OpenCL 1.0,
 * although they have the callbacks of 1.1.
 */
static bool is_fpga_runtime(cl_device_id device)
{
	static const char oldest[] = "OpenCL 1.0";
	char version[256];

	return GET(Device, device, CL_DEVICE_VERSION, version) &&
	       !strncmp(version, oldest, strlen(oldest));
}

/*
 * PoCL is the only runtime known to bear user events in front of its commands,
 * and calls from its callbacks. Others deadlock on one or the other.
 */
static bool is_pocl(cl_device_id device)
{
	cl_platform_id platform;
	char name[256];

	return GET(Device, device, CL_DEVICE_PLATFORM, platform) &&
	       GET(Platform, platform, CL_PLATFORM_NAME, name) &&
	       !strcmp(name, "Portable Computing Language");
}

static struct xs_cl_queue *describe(cl_context context, cl_device_id device)
{
	struct xs_cl_queue *q = malloc(sizeof(*q));

	if (!q)
		return NULL;
	*q = (struct xs_cl_queue){ .context = context, .device = device };
	q->flush_blocks = is_fpga_runtime(device);
	if (!GET(Device, device, CL_DEVICE_TYPE, q->type) ||
	    !GET(Device, device, CL_DEVICE_MAX_COMPUTE_UNITS, q->compute_units))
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
		.free_context = free,
	};
	cl_ulong properties;

	if (!queue ||
	    !GET(CommandQueue, queue, CL_QUEUE_PROPERTIES, properties) ||
	    (properties & CL_QUEUE_ON_DEVICE))
		return queue;

	xs_cl_device_key(device, key);
	desc.unordered = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
	desc.no_gates = !is_pocl(device);
	desc.no_reentry = desc.no_gates;
	desc.context = describe(context, device);
	if (desc.context)
		xs_stream_open(&desc);
	else
		xs_warn("a queue on %s runs unscheduled: out of memory", key);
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

cl_int clFinish(cl_command_queue queue)
{
	__auto_type real = REAL(clFinish);
	struct xs_stream *s = xs_stream_get(&xs_cl_backend, queue);
	u64 ticket = s ? xs_finish_begin(s) : 0;
	cl_int err = real ? real(queue) : CL_INVALID_OPERATION;

	if (s)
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
