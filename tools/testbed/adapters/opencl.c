// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * OpenCL on the CPU. The kernel is a native one, which spares a guest a minute
 * of compiling. Only kernel objects and wide launches need a program.
 */
#include <pthread.h>

#include "runtime.h"
#include "tools/testbed/adapters/opencl/common.h"

/* The runtime replaces the buffer by its address. */
struct arguments {
	union {
		cl_mem buffer;
		uint32_t *cells;
	};
	uint32_t cell, value, ns;
};

static cl_device_id device;
static cl_context context;
static cl_mem cells;
static cl_program program;
static cl_kernel objects[RUNTIME_KERNELS];

static const char *source =
	"kernel void work(global uint *x, uint cell, uint value, uint ns)\n"
	"{ for (volatile uint i = 0; i < ns / 2; i++);\n"
	"  x[cell] = x[cell] * 31 + value; }\n";

/* It reads its group's id, which a cut by offset alone would change. */
#define WIDE_GROUP_NS 10000
static const char *wide_source =
	"kernel void wide(global uint *x, uint rounds)\n"
	"{ uint r = get_group_id(0) * 2 + 1;\n"
	"  while (rounds--)\n"
	"    _Pragma(\"unroll\") for (int i = 0; i < 8; i++)\n"
	"      { r ^= r << 13; r ^= r >> 17; r ^= r << 5; }\n"
	"  if (!r) x[0] = 1; }\n";

static void kernel(void *data)
{
	const struct arguments *args = data;

	for (uint32_t i = 0; i < args->ns; i++)
		__asm__ volatile("");
	args->cells[args->cell] = fold(args->cells[args->cell], args->value);
}

static void open_device(void)
{
	cl_uint zeros[RUNTIME_CELLS] = {};
	cl_platform_id platform;

	MUST(clGetPlatformIDs(1, &platform, NULL));
	MUST(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	cells = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(zeros),
			       zeros, NULL);
	MUST(!cells);
}

static void *stream_create(void)
{
	return clCreateCommandQueue(context, device, 0, NULL);
}

static void stream_destroy(void *stream)
{
	MUST(clReleaseCommandQueue(stream));
}

static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	struct arguments args = { { cells }, cell, value, ns };
	const void *place = &args.buffer;

	MUST(clEnqueueNativeKernel(stream, kernel, &args, sizeof(args), 1,
				   &cells, &place, 0, NULL, NULL));
}

static cl_kernel kernel_object(unsigned int index)
{
	if (!program) {
		program = clCreateProgramWithSource(context, 1, &source, NULL,
						    NULL);
		MUST(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	}
	if (!objects[index])
		objects[index] = clCreateKernel(program, "work", NULL);
	return objects[index];
}

static void launch_kernel(void *stream, unsigned int index, unsigned int cell,
			  uint32_t value, uint32_t ns)
{
	/* An object holds its arguments, so threads take turns. */
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	const cl_uint numbers[] = { cell, value, ns };
	const size_t one = 1;
	cl_kernel object;

	pthread_mutex_lock(&lock);
	object = kernel_object(index);
	MUST(clSetKernelArg(object, 0, sizeof(cl_mem), &cells));
	for (int i = 0; i < 3; i++)
		MUST(clSetKernelArg(object, i + 1, sizeof(cl_uint),
				    &numbers[i]));
	MUST(clEnqueueNDRangeKernel(stream, object, 1, NULL, &one, &one, 0,
				    NULL, NULL));
	pthread_mutex_unlock(&lock);
}

static cl_kernel make_wide_kernel(void)
{
	const cl_uint rounds = 128;
	cl_program built;
	cl_kernel wide;

	built = clCreateProgramWithSource(context, 1, &wide_source, NULL, NULL);
	MUST(clBuildProgram(built, 0, NULL, NULL, NULL, NULL));
	wide = clCreateKernel(built, "wide", NULL);
	MUST(clSetKernelArg(wide, 0, sizeof(cl_mem), &cells));
	MUST(clSetKernelArg(wide, 1, sizeof(rounds), &rounds));
	return wide;
}

/* The first call must come from one thread. */
static void launch_wide(void *stream, unsigned int parts, uint32_t ns)
{
	const size_t groups = ns / WIDE_GROUP_NS + 1, one = 1;
	static cl_kernel wide;

	if (!wide)
		wide = make_wide_kernel();
	MUST(clEnqueueNDRangeKernel(stream, wide, 1, NULL, &groups, &one, 0,
				    NULL, NULL));
}

static bool bad_launch(void *stream)
{
	return clEnqueueNativeKernel(stream, NULL, NULL, 0, 0, NULL, NULL, 0,
				     NULL, NULL) == CL_INVALID_VALUE;
}

static void sync_stream(void *stream)
{
	MUST(clFinish(stream));
}

static uint32_t read_cell(void *stream, unsigned int cell)
{
	cl_uint value;

	MUST(clEnqueueReadBuffer(stream, cells, CL_TRUE, cell * sizeof(value),
				 sizeof(value), &value, 0, NULL, NULL));
	return value;
}

static void copy(void *stream, unsigned int to, unsigned int from)
{
	const size_t size = sizeof(cl_uint);

	MUST(clEnqueueCopyBuffer(stream, cells, cells, from * size, to * size,
				 size, 0, NULL, NULL));
}

static void *record(void *stream)
{
	cl_event event;

	MUST(clEnqueueMarkerWithWaitList(stream, 0, NULL, &event));
	MUST(clFlush(stream));
	return event;
}

static void wait_for(void *stream, void *event)
{
	cl_event list[] = { event };

	MUST(clEnqueueBarrierWithWaitList(stream, 1, list, NULL));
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

static void *host_wait(void *stream)
{
	cl_event event = clCreateUserEvent(context, NULL);

	wait_for(stream, event);
	return event;
}

static void host_signal(void *event)
{
	MUST(clSetUserEventStatus(event, CL_COMPLETE));
	event_destroy(event);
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
	.host_wait = host_wait,
	.host_signal = host_signal,
	.launch_kernel = launch_kernel,
	.launch_wide = launch_wide,
	.gates = true,
};
