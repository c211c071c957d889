// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Launches kernels, the last behind a user event that it sets afterwards, and
 * checks their result.
 */
#include "tools/testbed/adapters/opencl/common.h"

#define LAUNCHES 200

static cl_command_queue queue;
static cl_kernel kernel;

static void launch(cl_uint v, const cl_event *after)
{
	const size_t one = 1;

	OK(clSetKernelArg(kernel, 1, sizeof(v), &v));
	OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, !!after,
				  after, NULL));
}

int main(void)
{
	const char *source = FOLD_SOURCE;
	cl_platform_id platform;
	cl_device_id device;
	cl_context context;
	cl_program program;
	cl_uint x = 0, v = 1;
	cl_event event;
	cl_mem buffer;

	OK(clGetPlatformIDs(1, &platform, NULL));
	OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	queue = clCreateCommandQueue(context, device, 0, NULL);
	program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	OK(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
	kernel = clCreateKernel(program, "fold", NULL);
	buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(x), &x,
				NULL);
	OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));

	while (v < LAUNCHES)
		launch(v++, NULL);
	OK(clFinish(queue));
	event = clCreateUserEvent(context, NULL);
	launch(v, &event);
	OK(clSetUserEventStatus(event, CL_COMPLETE));
	OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(x), &x, 0,
			       NULL, NULL));
	CHECK_EQ(x, folded(LAUNCHES));
	puts("right");
	return 0;
}
