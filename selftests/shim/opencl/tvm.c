// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Calls OpenCL as TVM's runtime does: dlsym() on every call, no flush after a
 * launch, and a new queue whenever profiling starts or stops. Uses 3 queues.
 */
#include "dynamic.h"

#define ITEMS 64
#define LAUNCHES 50

static cl_command_queue queue;

void *find(const char *name)
{
	static void *library;
	void *fn;

	if (!library)
		library = dlopen("libOpenCL.so", RTLD_LAZY);
	CHECK(library);
	fn = dlsym(library, name);
	CHECK(fn);
	return fn;
}

static bool is_profiling(void)
{
	cl_command_queue_properties properties;

	OK(CL(clGetCommandQueueInfo)(queue, CL_QUEUE_PROPERTIES,
				     sizeof(properties), &properties, NULL));
	return properties & CL_QUEUE_PROFILING_ENABLE;
}

static void swap_queue(cl_command_queue_properties properties)
{
	OK(CL(clFlush)(queue));
	OK(CL(clFinish)(queue));
	OK(CL(clReleaseCommandQueue)(queue));
	queue = make_queue(properties);
}

static void check_timer(cl_event *events)
{
	cl_ulong start, end, last = 0;

	OK(CL(clWaitForEvents)(1, &events[LAUNCHES - 1]));
	for (int i = 0; i < LAUNCHES; i++) {
		OK(CL(clGetEventProfilingInfo)(events[i],
					       CL_PROFILING_COMMAND_START,
					       sizeof(start), &start, NULL));
		OK(CL(clGetEventProfilingInfo)(events[i],
					       CL_PROFILING_COMMAND_END,
					       sizeof(end), &end, NULL));
		CHECK(last < end && start <= end);
		last = end;
		OK(CL(clReleaseEvent)(events[i]));
	}
}

static void infer(cl_kernel kernel, bool timed)
{
	cl_uint data[ITEMS] = {};
	cl_event events[LAUNCHES];
	size_t size = sizeof(data);
	cl_mem in = CL(clCreateBuffer)(context, 0, size, NULL, NULL);
	cl_mem out = CL(clCreateBuffer)(context, 0, size, NULL, NULL);

	CHECK_EQ(is_profiling(), timed);
	OK(CL(clEnqueueWriteBuffer)(queue, in, CL_FALSE, 0, size, data, 0, NULL,
				    NULL));
	OK(CL(clFinish)(queue));
	for (int i = 0; i < LAUNCHES; i++)
		launch(queue, kernel, in, ITEMS, i + 1,
		       timed ? &events[i] : NULL);
	OK(CL(clEnqueueCopyBuffer)(queue, in, out, 0, 0, size, 0, NULL, NULL));
	OK(CL(clReleaseMemObject)(in));
	if (timed)
		check_timer(events);
	OK(CL(clEnqueueReadBuffer)(queue, out, CL_FALSE, 0, size, data, 0, NULL,
				   NULL));
	OK(CL(clFinish)(queue));
	OK(CL(clReleaseMemObject)(out));
	for (int i = 0; i < ITEMS; i++)
		CHECK_EQ(data[i], folded(LAUNCHES));
}

int main(void)
{
	cl_kernel kernel;

	open_device();
	queue = make_queue(0);
	kernel = make_kernel();
	infer(kernel, false);
	swap_queue(CL_QUEUE_PROFILING_ENABLE);
	infer(kernel, true);
	swap_queue(0);
	infer(kernel, false);
	return 0;
}
