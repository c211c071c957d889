// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The steps that all clients share, however they find their functions.
 */
#include "dynamic.h"

cl_platform_id platform;
cl_device_id device;
cl_context context;

void open_device(void)
{
	OK(CL(clGetPlatformIDs)(1, &platform, NULL));
	OK(CL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
	context = CL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
	CHECK(context);
}

cl_command_queue make_queue(cl_command_queue_properties properties)
{
	cl_command_queue queue;
	cl_int err;

	queue = CL(clCreateCommandQueue)(context, device, properties, &err);
	OK(err);
	return queue;
}

cl_kernel make_kernel(void)
{
	const char *source = FOLD_SOURCE;
	cl_program program;

	program =
		CL(clCreateProgramWithSource)(context, 1, &source, NULL, NULL);
	OK(CL(clBuildProgram)(program, 1, &device, NULL, NULL, NULL));
	return CL(clCreateKernel)(program, "fold", NULL);
}

void launch(cl_command_queue queue, cl_kernel kernel, cl_mem mem, size_t items,
	    cl_uint v, cl_event *event)
{
	size_t local = 1;

	OK(CL(clSetKernelArg)(kernel, 0, sizeof(cl_mem), &mem));
	OK(CL(clSetKernelArg)(kernel, 1, sizeof(v), &v));
	OK(CL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &items, &local, 0,
				      NULL, event));
}

void fill_once(typeof(clEnqueueFillBuffer) *fill)
{
	static cl_uint word __attribute__((aligned(128)));
	cl_command_queue queue = make_queue(0);
	cl_uint v = word + 1;
	cl_mem mem;

	mem = CL(clCreateBuffer)(context, CL_MEM_USE_HOST_PTR, sizeof(word),
				 &word, NULL);
	OK(fill(queue, mem, &v, sizeof(v), 0, sizeof(v), 0, NULL, NULL));
	OK(CL(clFinish)(queue));
	CHECK_EQ(word, v);
	OK(CL(clReleaseMemObject)(mem));
	OK(CL(clReleaseCommandQueue)(queue));
}
