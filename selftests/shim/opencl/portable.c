// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Runs on any runtime, checks its results, and prints its device's key if it is
 * scheduled. With an argument it uses nothing newer than OpenCL 1.0.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <xsched/libxsched.h>

#include "lib/engine/engine.h"
#include "tools/testbed/adapters/opencl/common.h"

/* Many times what the window has room for. */
#define LAUNCHES 100
#define QUIET_US 50000

static char key[XSCHED_KEY_SIZE] = "unscheduled";
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
static cl_mem buffer;
static cl_uint count;
static bool resumed, called;

/* Sees what the shim tells the engine. */
void xs_stream_open(const struct xs_stream_desc *desc)
{
	typeof(xs_stream_open) *real = dlsym(RTLD_NEXT, __func__);

	snprintf(key, sizeof(key), "%s", desc->key);
	real(desc);
}

static void set_up(void)
{
	const char *source = FOLD_SOURCE;
	cl_platform_id platform;
	cl_device_id device;
	cl_uint zero = 0;

	OK(clGetPlatformIDs(1, &platform, NULL));
	OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	queue = clCreateCommandQueue(context, device, 0, NULL);
	program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	OK(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
	kernel = clCreateKernel(program, "fold", NULL);
	buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(zero),
				&zero, NULL);
	OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
}

static void launch(const cl_event *after, cl_event *event)
{
	const size_t one = 1;

	count++;
	OK(clSetKernelArg(kernel, 1, sizeof(count), &count));
	OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, !!after,
				  after, event));
}

static void launch_many(void)
{
	for (int i = 0; i < LAUNCHES; i++)
		launch(NULL, NULL);
}

static void check_result(void)
{
	cl_uint x;

	OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(x), &x, 0,
			       NULL, NULL));
	CHECK_EQ(x, folded(count));
}

static void wait_for_the_host(void)
{
	cl_event event = clCreateUserEvent(context, NULL);

	launch(&event, NULL);
	launch_many();
	OK(clSetUserEventStatus(event, CL_COMPLETE));
	launch_many();
	OK(clFinish(queue));
	OK(clReleaseEvent(event));
}

static void note_call(cl_event event, cl_int status, void *unused)
{
	CHECK_EQ(status, CL_COMPLETE);
	CHECK(!__atomic_exchange_n(&called, true, __ATOMIC_SEQ_CST));
}

static void get_called_back(void)
{
	cl_event event;

	launch(NULL, &event);
	OK(clSetEventCallback(event, CL_COMPLETE, note_call, NULL));
	OK(clFinish(queue));
	while (!__atomic_load_n(&called, __ATOMIC_SEQ_CST))
		usleep(1000);
	OK(clReleaseEvent(event));
}

static void *resume_soon(void *unused)
{
	usleep(QUIET_US);
	__atomic_store_n(&resumed, true, __ATOMIC_SEQ_CST);
	xsched_resume(queue);
	return NULL;
}

/* As TVM does, it releases what its commands use without waiting for them. */
static void release_while_suspended(void)
{
	bool suspended = !xsched_suspend(queue);
	pthread_t thread;
	cl_uint x = 0;

	CHECK_EQ(suspended, strcmp(key, "unscheduled") != 0);
	OK(pthread_create(&thread, NULL, resume_soon, NULL));
	launch_many();
	OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof(x), &x, 0,
			       NULL, NULL));
	OK(clReleaseMemObject(buffer));
	OK(clReleaseKernel(kernel));
	OK(clReleaseProgram(program));
	OK(clReleaseContext(context));
	OK(clFinish(queue));
	CHECK(!suspended || __atomic_load_n(&resumed, __ATOMIC_SEQ_CST));
	CHECK_EQ(x, folded(count));
	OK(pthread_join(thread, NULL));
}

int main(int argc, char **argv)
{
	set_up();
	launch_many();
	check_result();
	if (argc == 1) {
		wait_for_the_host();
		get_called_back();
		check_result();
	}
	release_while_suspended();
	OK(clReleaseCommandQueue(queue));
	puts(key);
	return 0;
}
