// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * An ordinary OpenCL program that knows of no scheduler. A task is some
 * launches of one kernel, then clFinish; tasks.c has the protocol.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dirent.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "tools/testbed/workloads/host.h"
#include "tools/testbed/workloads/tasks.h"

#define MAX_THREADS 1024
#define MAX_PLATFORMS 16

static const char source[] =
	"kernel void empty(global uint *out, uint n) {}\n"
	"kernel void spin(global uint *out, uint n) {\n"
	"	uint x = get_global_id(0) + n;\n"
	"	while (n--) {\n"
	"		_Pragma(\"unroll\") for (int i = 0; i < 8; i++) {\n"
	"			x ^= x << 13; x ^= x >> 17; x ^= x << 5;\n"
	"		}\n"
	"	}\n"
	"	out[get_global_id(0)] = x;\n"
	"}\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_kernel empty, spin, kernel;
static cl_mem buffer;
static size_t global_size, local_size;
static unsigned int nr_kernels;

struct threads {
	int count;
	int tid[MAX_THREADS];
};

/* Threads alive just before the runtime started, and just after. */
static struct threads before_runtime, after_runtime;

static void check(cl_int status, const char *what)
{
	if (status != CL_SUCCESS)
		errx(1, "cannot %s: OpenCL error %d", what, status);
}

static void list_threads(struct threads *list)
{
	DIR *dir = opendir("/proc/self/task");
	struct dirent *entry;

	if (!dir)
		err(1, "/proc/self/task");
	list->count = 0;
	while ((entry = readdir(dir)) && list->count < MAX_THREADS)
		if (entry->d_name[0] != '.')
			list->tid[list->count++] =
				strtol(entry->d_name, NULL, 10);
	closedir(dir);
}

static bool has_thread(const struct threads *list, int tid)
{
	for (int i = 0; i < list->count; i++)
		if (list->tid[i] == tid)
			return true;
	return false;
}

/*
 * A CPU runtime's workers are the device, and a real device never delays a
 * host thread. So every thread but those, whoever started it, gets SCHED_RR.
 */
static bool raise_host_threads(void)
{
	struct threads all;

	list_threads(&all);
	for (int i = 0; i < all.count; i++)
		if (has_thread(&before_runtime, all.tid[i]) ||
		    !has_thread(&after_runtime, all.tid[i]))
			set_realtime(all.tid[i], true);
	return set_realtime(0, true);
}

static void find_device(void)
{
	cl_platform_id platforms[MAX_PLATFORMS];
	cl_uint count = 0;

	clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
	for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
		if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device,
				   NULL) == CL_SUCCESS)
			return;
	errx(1, "no OpenCL device; install a runtime such as PoCL");
}

static void query(cl_device_info what, void *to, size_t size)
{
	check(clGetDeviceInfo(device, what, size, to, NULL), "ask a device");
}

/* One work-group per compute unit, so that a kernel fills the device. */
static void size_launches(void)
{
	cl_device_type type;
	cl_uint units;

	query(CL_DEVICE_TYPE, &type, sizeof(type));
	query(CL_DEVICE_MAX_COMPUTE_UNITS, &units, sizeof(units));
	query(CL_DEVICE_MAX_WORK_GROUP_SIZE, &local_size, sizeof(local_size));
	if (type & CL_DEVICE_TYPE_CPU)
		local_size = 1;
	else if (local_size > 64)
		local_size = 64;
	global_size = units * local_size;
}

static void open_queue(void)
{
	cl_int status;

	queue = clCreateCommandQueue(context, device, 0, &status);
	check(status, "create a queue");
}

static void close_queue(void)
{
	check(clReleaseCommandQueue(queue), "release the queue");
}

static void open_device(void)
{
	const char *text = source;
	cl_program program;
	char name[1024];
	cl_int status;
	bool realtime;

	set_realtime(0, false);
	list_threads(&before_runtime);
	find_device();
	context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	check(status, "create a context");
	list_threads(&after_runtime);

	size_launches();
	program = clCreateProgramWithSource(context, 1, &text, NULL, &status);
	check(status, "create the program");
	check(clBuildProgram(program, 1, &device, "", NULL, NULL), "compile");
	empty = clCreateKernel(program, "empty", &status);
	check(status, "create a kernel");
	spin = clCreateKernel(program, "spin", &status);
	check(status, "create a kernel");
	buffer = clCreateBuffer(context, CL_MEM_WRITE_ONLY,
				global_size * sizeof(cl_uint), NULL, &status);
	check(status, "create a buffer");

	realtime = raise_host_threads();
	open_queue();
	query(CL_DEVICE_NAME, name, sizeof(name));
	printf("\n@device %d %s\n", realtime, name);
}

static void load(unsigned int iterations, unsigned int kernels)
{
	nr_kernels = kernels;
	kernel = iterations ? spin : empty;
	check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer),
	      "set an argument");
	check(clSetKernelArg(kernel, 1, sizeof(iterations), &iterations),
	      "set an argument");
}

static void run(void)
{
	for (unsigned int i = 0; i < nr_kernels; i++)
		check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL,
					     &global_size, &local_size, 0, NULL,
					     NULL),
		      "launch a kernel");
	tasks_queued();
	check(clFinish(queue), "finish");
}

static void warmed(void)
{
	raise_host_threads();
}

int main(void)
{
	const struct task_ops ops = { load, run, open_queue, close_queue,
				      warmed };

	open_device();
	tasks_serve(&ops);
	return 0;
}
