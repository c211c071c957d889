// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Calls OpenCL as hashcat does: dlsym() once for each function, before any is
 * called, and a flush and a wait for every launch. Uses 1 queue.
 */
#include "dynamic.h"

#define ITEMS 64
#define LAUNCHES 50

static const char *const names[] = {
	"clBuildProgram",	  "clCreateBuffer",
	"clCreateCommandQueue",	  "clCreateContext",
	"clCreateKernel",	  "clCreateProgramWithSource",
	"clEnqueueNDRangeKernel", "clFlush",
	"clGetDeviceIDs",	  "clGetPlatformIDs",
	"clReleaseCommandQueue",  "clReleaseEvent",
	"clSetKernelArg",	  "clWaitForEvents",
};

#define NR_NAMES (sizeof(names) / sizeof(*names))

static void *functions[NR_NAMES];

void *find(const char *name)
{
	size_t i = 0;

	while (strcmp(names[i], name) != 0)
		CHECK(++i < NR_NAMES);
	return functions[i];
}

int main(void)
{
	static cl_uint data[ITEMS] __attribute__((aligned(128)));
	void *library = dlopen("libOpenCL.so.1", RTLD_NOW);
	cl_command_queue queue;
	cl_kernel kernel;
	cl_event event;
	cl_mem mem;

	CHECK(library);
	for (size_t i = 0; i < NR_NAMES; i++) {
		functions[i] = dlsym(library, names[i]);
		CHECK(functions[i]);
	}

	open_device();
	queue = make_queue(CL_QUEUE_PROFILING_ENABLE);
	kernel = make_kernel();
	mem = CL(clCreateBuffer)(context, CL_MEM_USE_HOST_PTR, sizeof(data),
				 data, NULL);
	for (cl_uint v = 1; v <= LAUNCHES; v++) {
		launch(queue, kernel, mem, ITEMS, v, &event);
		OK(CL(clFlush)(queue));
		OK(CL(clWaitForEvents)(1, &event));
		OK(CL(clReleaseEvent)(event));
		CHECK_EQ(data[ITEMS - 1], folded(v));
	}
	OK(CL(clReleaseCommandQueue)(queue));
	/* Nothing of the shim's may call into the library after this. */
	OK(dlclose(library));
	usleep(100000);
	return 0;
}
