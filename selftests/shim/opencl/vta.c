// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Calls OpenCL as VTA's FPGA driver does: from a library's constructor, which
 * runs before those of preloaded libraries, with blocking copies and one work
 * item. Uses 1 queue. This library holds the program's main() too.
 */
#include "tools/testbed/adapters/opencl/common.h"

#define RUNS 20

static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem memory;

static void __attribute__((constructor)) program_device(void)
{
	const char *source = FOLD_SOURCE;
	cl_platform_id platform;
	cl_device_id device;
	cl_context context;
	cl_program program;
	cl_uint zero = 0;

	OK(clGetPlatformIDs(1, &platform, NULL));
	OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	OK(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
	kernel = clCreateKernel(program, "fold", NULL);
	queue = clCreateCommandQueue(context, device, 0, NULL);
	memory = clCreateBuffer(context, 0, 4096, NULL, NULL);
	OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &memory));
	OK(clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, sizeof(zero), &zero,
				0, NULL, NULL));
}

static void __attribute__((destructor)) release_device(void)
{
	OK(clReleaseCommandQueue(queue));
}

EXPORT int main(void)
{
	cl_uint data = 0;
	size_t one = 1;

	for (cl_uint v = 1; v <= RUNS; v++) {
		OK(clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, sizeof(data),
					&data, 0, NULL, NULL));
		OK(clSetKernelArg(kernel, 1, sizeof(v), &v));
		OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0,
					  NULL, NULL));
		OK(clFinish(queue));
		OK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, sizeof(data),
				       &data, 0, NULL, NULL));
		CHECK_EQ(data, folded(v));
	}
	return 0;
}
