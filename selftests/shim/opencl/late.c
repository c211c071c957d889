// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The layer that makes callbacks late does so. */
#include <semaphore.h>

#include "kselftest.h"
#include "tools/testbed/adapters/folder.h"
#include "tools/testbed/adapters/opencl/common.h"
#include "tools/testbed/raw/client.h"

static sem_t called;

static void note(cl_event event, cl_int status, void *data)
{
	*(cl_int *)data = status;
	sem_post(&called);
}

int main(void)
{
	char build[PATH_MAX], *layer;
	cl_platform_id platform;
	cl_device_id device;
	cl_context context;
	cl_int status = 1;
	cl_event event;
	__u64 ended;

	build_folder(build);
	CHECK(asprintf(&layer, "%s/tools/testbed/standin/opencl/liblate.so",
		       build) > 0);
	OK(setenv("OPENCL_LAYERS", layer, 1));
	OK(setenv("LATE_US", "200000", 1));
	free(layer);
	OK(sem_init(&called, 0, 0));
	OK(clGetPlatformIDs(1, &platform, NULL));
	OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	event = clCreateUserEvent(context, NULL);
	OK(clSetEventCallback(event, CL_COMPLETE, note, &status));

	ended = raw_now();
	OK(clSetUserEventStatus(event, CL_COMPLETE));
	OK(clReleaseEvent(event));
	OK(sem_wait(&called));
	ksft_print_header();
	ksft_set_plan(2);
	ksft_test_result(raw_now() - ended >= 200 * RAW_MS, "it is late\n");
	ksft_test_result(status == CL_COMPLETE, "it has the status\n");
	ksft_finished();
}
