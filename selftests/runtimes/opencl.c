// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * OpenCL on the CPU. Each stream has a kernel of its own, whose arguments no
 * other thread sets.
 */
#include "runtime.h"
#include "selftests/opencl/common.h"

#define NS_PER_ROUND 2

static const char *source =
	"kernel void fold(global uint *x, uint cell, uint v, uint n) {"
	"	uint r = v | 1;"
	"	while (n--) { r ^= r << 13; r ^= r >> 17; r ^= r << 5; }"
	"	x[cell] = x[cell] * 31 + v + !r;"
	"}";

struct stream {
	cl_command_queue queue;
	cl_kernel kernel;
};

static cl_device_id device;
static cl_context context;
static cl_program program;
static cl_mem cells;

static void open_device(void)
{
	cl_uint zeros[RUNTIME_CELLS] = {};
	cl_platform_id platform;

	MUST(clGetPlatformIDs(1, &platform, NULL));
	MUST(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	MUST(clBuildProgram(program, 1, &device, "", NULL, NULL));
	cells = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(zeros),
			       zeros, NULL);
}

static void *stream_create(void)
{
	struct stream *s = malloc(sizeof(*s));

	MUST(!s);
	s->queue = clCreateCommandQueue(context, device, 0, NULL);
	s->kernel = clCreateKernel(program, "fold", NULL);
	MUST(clSetKernelArg(s->kernel, 0, sizeof(cl_mem), &cells));
	return s;
}

static void stream_destroy(void *stream)
{
	struct stream *s = stream;

	MUST(clReleaseCommandQueue(s->queue));
	MUST(clReleaseKernel(s->kernel));
	free(s);
}

static cl_command_queue queue_of(const struct stream *s)
{
	return s->queue;
}

static cl_int enqueue(const struct stream *s, cl_uint dimensions)
{
	const size_t one = 1;

	return clEnqueueNDRangeKernel(s->queue, s->kernel, dimensions, NULL,
				      &one, &one, 0, NULL, NULL);
}

static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	const cl_uint args[] = { cell, value, ns / NS_PER_ROUND };
	const struct stream *s = stream;

	for (int i = 0; i < 3; i++)
		MUST(clSetKernelArg(s->kernel, 1 + i, sizeof(*args), &args[i]));
	MUST(enqueue(s, 1));
}

static bool bad_launch(void *stream)
{
	return enqueue(stream, 0) == CL_INVALID_WORK_DIMENSION;
}

static void sync_stream(void *stream)
{
	MUST(clFinish(queue_of(stream)));
}

static uint32_t read_cell(void *stream, unsigned int cell)
{
	cl_uint value;

	MUST(clEnqueueReadBuffer(queue_of(stream), cells, CL_TRUE,
				 cell * sizeof(value), sizeof(value), &value, 0,
				 NULL, NULL));
	return value;
}

static void copy(void *stream, unsigned int to, unsigned int from)
{
	const size_t size = sizeof(cl_uint);

	MUST(clEnqueueCopyBuffer(queue_of(stream), cells, cells, from * size,
				 to * size, size, 0, NULL, NULL));
}

static void *record(void *stream)
{
	cl_event event;

	MUST(clEnqueueMarkerWithWaitList(queue_of(stream), 0, NULL, &event));
	MUST(clFlush(queue_of(stream)));
	return event;
}

static void wait_for(void *stream, void *event)
{
	cl_event list[] = { event };

	MUST(clEnqueueBarrierWithWaitList(queue_of(stream), 1, list, NULL));
}

static void event_sync(void *event)
{
	cl_event list[] = { event };

	MUST(clWaitForEvents(1, list));
}

static void event_destroy(void *event)
{
	MUST(clReleaseEvent(event));
}

const struct runtime runtime = {
	.name = "opencl",
	.key = KEY,
	.open = open_device,
	.stream_create = stream_create,
	.stream_destroy = stream_destroy,
	.launch = launch,
	.sync = sync_stream,
	.read = read_cell,
	.copy = copy,
	.bad_launch = bad_launch,
	.record = record,
	.wait = wait_for,
	.event_sync = event_sync,
	.event_destroy = event_destroy,
	.gates = true,
};
