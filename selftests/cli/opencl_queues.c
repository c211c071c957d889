// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * opencl_queues COMMAND...: runs COMMAND while holding two OpenCL queues.
 */
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl.h>
#include <err.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	cl_platform_id platform;
	cl_device_id device;
	cl_context context;
	int status;
	pid_t pid;

	if (argc < 2)
		errx(2, "expected COMMAND");
	if (clGetPlatformIDs(1, &platform, NULL) ||
	    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
		errx(1, "no OpenCL device");
	context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	for (int i = 0; i < 2; i++) {
		if (!clCreateCommandQueue(context, device, 0, NULL))
			errx(1, "cannot make a queue");
	}
	if (posix_spawnp(&pid, argv[1], NULL, NULL, argv + 1, environ) ||
	    waitpid(pid, &status, 0) != pid || !WIFEXITED(status))
		errx(1, "cannot run %s", argv[1]);
	return WEXITSTATUS(status);
}
