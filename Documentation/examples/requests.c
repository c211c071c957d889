// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A server gives each request a priority. Two requests arrive on two OpenCL
 * queues, and the urgent one finishes first, whichever came first.
 *
 *	cc requests.c $(pkg-config --cflags --libs xsched OpenCL) -o requests
 *	xsched run -- ./requests
 */
#define CL_TARGET_OPENCL_VERSION 200

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <xsched/opencl/hal.h>
#include <xsched/xsched.h>

#define BYTES (16 << 20)
#define STEPS 50

#define CHECK(call) check(call, #call)

struct worker {
	cl_command_queue queue;
	cl_mem buffer;
	cl_event done;
	HwQueueHandle hwq;
	XQueueHandle xq;
};

static void check(int result, const char *what)
{
	if (!result)
		return;
	fprintf(stderr, "%s: error %d\n", what, result);
	exit(EXIT_FAILURE);
}

static void start(struct worker *w, cl_context context, cl_device_id device)
{
	const cl_queue_properties timed[] = { CL_QUEUE_PROPERTIES,
					      CL_QUEUE_PROFILING_ENABLE, 0 };
	cl_int err;

	w->queue = clCreateCommandQueueWithProperties(context, device, timed,
						      &err);
	CHECK(err);
	w->buffer = clCreateBuffer(context, 0, BYTES, NULL, &err);
	CHECK(err);
	CHECK(OclQueueCreate(&w->hwq, w->queue));
	CHECK(XQueueCreate(&w->xq, w->hwq, kPreemptLevelBlock,
			   kQueueCreateFlagNone));
}

/* The work waits until the queue is resumed, so that two can start together. */
static void take_request(struct worker *w, Priority priority)
{
	CHECK(XHintPriority(w->xq, priority));
	CHECK(XQueueSuspend(w->xq, kQueueSuspendFlagNone));
	for (cl_uint step = 1; step <= STEPS; step++)
		CHECK(clEnqueueFillBuffer(w->queue, w->buffer, &step,
					  sizeof(step), 0, BYTES, 0, NULL,
					  step == STEPS ? &w->done : NULL));
}

/* Returns when the request's work ended. */
static cl_ulong finish_request(struct worker *w)
{
	cl_ulong end;

	CHECK(XQueueWaitAll(w->xq));
	CHECK(clGetEventProfilingInfo(w->done, CL_PROFILING_COMMAND_END,
				      sizeof(end), &end, NULL));
	CHECK(clReleaseEvent(w->done));
	return end;
}

static void stop(struct worker *w)
{
	CHECK(XQueueDestroy(w->xq));
	CHECK(HwQueueDestroy(w->hwq));
	CHECK(clReleaseMemObject(w->buffer));
	CHECK(clReleaseCommandQueue(w->queue));
}

int main(void)
{
	struct worker workers[2];
	cl_platform_id platform;
	cl_device_id device;
	cl_context context;
	cl_int err;

	CHECK(clGetPlatformIDs(1, &platform, NULL));
	CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
	CHECK(err);
	start(&workers[0], context, device);
	start(&workers[1], context, device);

	for (int urgent = 0; urgent < 2; urgent++) {
		struct worker *high = &workers[urgent],
			      *low = &workers[!urgent];
		cl_ulong high_end;

		take_request(low, 0);
		take_request(high, 1);
		CHECK(XQueueResume(high->xq, kQueueResumeFlagNone));
		CHECK(XQueueResume(low->xq, kQueueResumeFlagNone));
		high_end = finish_request(high);
		printf("worker %d was urgent, and finished %s\n", urgent,
		       high_end < finish_request(low) ? "first" : "last");
	}

	stop(&workers[0]);
	stop(&workers[1]);
	return clReleaseContext(context);
}
