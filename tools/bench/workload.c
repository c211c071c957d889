// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * An ordinary OpenCL program that knows of no scheduler. It runs tasks: some
 * launches of one kernel, then clFinish. It obeys lines on standard input:
 *
 *   load ITERATIONS KERNELS TASKS GAP_US PERIOD_US DROP
 *	Set the task (see struct load in bench.h), warm up and say "ready".
 *   go
 *	Run TASKS tasks or, if that is 0, until "stop". Then say "stopped".
 *   report
 *	Say "task DUE START END" for each, in nanoseconds, and "done".
 *
 * Answers start with '@', since a preloaded library may print too.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dirent.h>
#include <err.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

#define MAX_TASKS (1 << 16)
#define MAX_THREADS 1024
#define MAX_PLATFORMS 16
#define WARM_TASKS 3
#define WARM_NS (50 * NSEC_PER_MSEC)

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

static cl_command_queue queue;
static cl_kernel empty, spin, kernel;
static cl_mem buffer;
static size_t global_size, local_size;

static unsigned int iterations, kernels, tasks, gap_us, period_us, drop;
static unsigned int tasks_run;

static struct {
	int64_t due, start, end;
} times[MAX_TASKS];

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

static cl_device_id first_device(void)
{
	cl_platform_id platforms[MAX_PLATFORMS];
	cl_device_id device;
	cl_uint count = 0;

	clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
	for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
		if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device,
				   NULL) == CL_SUCCESS)
			return device;
	errx(1, "no OpenCL device; install a runtime such as PoCL");
}

static void query(cl_device_id device, cl_device_info what, void *to,
		  size_t size)
{
	check(clGetDeviceInfo(device, what, size, to, NULL), "ask a device");
}

/* One work-group per compute unit, so that a kernel fills the device. */
static void size_launches(cl_device_id device)
{
	cl_device_type type;
	cl_uint units;

	query(device, CL_DEVICE_TYPE, &type, sizeof(type));
	query(device, CL_DEVICE_MAX_COMPUTE_UNITS, &units, sizeof(units));
	query(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, &local_size,
	      sizeof(local_size));
	if (type & CL_DEVICE_TYPE_CPU)
		local_size = 1;
	else if (local_size > 64)
		local_size = 64;
	global_size = units * local_size;
}

static void open_device(void)
{
	const char *text = source;
	cl_device_id device;
	cl_context context;
	cl_program program;
	char name[1024];
	cl_int status;
	bool realtime;

	set_realtime(0, false);
	list_threads(&before_runtime);
	device = first_device();
	context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
	check(status, "create a context");
	list_threads(&after_runtime);

	size_launches(device);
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
	queue = clCreateCommandQueue(context, device, 0, &status);
	check(status, "create a queue");
	query(device, CL_DEVICE_NAME, name, sizeof(name));
	printf("\n@device %d %s\n", realtime, name);
}

static void run_task(void)
{
	for (unsigned int i = 0; i < kernels; i++)
		check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL,
					     &global_size, &local_size, 0, NULL,
					     NULL),
		      "launch a kernel");
	check(clFinish(queue), "finish");
}

static void warm_up(void)
{
	int64_t start = now_ns();

	kernel = iterations ? spin : empty;
	check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer),
	      "set an argument");
	check(clSetKernelArg(kernel, 1, sizeof(iterations), &iterations),
	      "set an argument");
	memset(times, 0, sizeof(times));

	run_task();
	for (int i = 1; i < WARM_TASKS && now_ns() - start < WARM_NS; i++)
		run_task();
	raise_host_threads();
	printf("\n@ready\n");
}

/* When task @n is due, given that the device is free from @now. */
static int64_t next_due(unsigned int n, int64_t now, unsigned short seed[3])
{
	int64_t period = period_us * NSEC_PER_USEC;
	int64_t due;

	if (gap_us)
		return now + gap_us * NSEC_PER_USEC * (0.5 + erand48(seed));
	if (!period || !n)
		return now;
	due = times[n - 1].due + period;
	if (drop && due < now)
		due += (now - due) / period * period;
	return due;
}

static bool finished(unsigned int n)
{
	struct pollfd input = { .fd = 0, .events = POLLIN };

	return tasks ? n == tasks : poll(&input, 1, 0) > 0;
}

static void run(void)
{
	unsigned short seed[3] = { 0x330e, 0xabcd, 0x1234 };
	int64_t now = now_ns();
	unsigned int n;

	for (n = 0; !finished(n); n++) {
		if (n == MAX_TASKS)
			errx(1, "more than %d tasks", MAX_TASKS);
		times[n].due = next_due(n, now, seed);
		if (times[n].due > now)
			sleep_until(times[n].due);
		times[n].start = now_ns();
		run_task();
		now = now_ns();
		times[n].end = now;
	}
	tasks_run = n;
	printf("\n@stopped\n");
}

static void report(void)
{
	for (unsigned int i = 0; i < tasks_run; i++)
		printf("\n@task %" PRId64 " %" PRId64 " %" PRId64 "\n",
		       times[i].due, times[i].start, times[i].end);
	printf("\n@done\n");
}

static bool parse_load(const char *line)
{
	int64_t n[6];

	if (!scan_line(line, "load", n, 6))
		return false;
	iterations = n[0];
	kernels = n[1];
	tasks = n[2];
	gap_us = n[3];
	period_us = n[4];
	drop = n[5];
	return true;
}

int main(void)
{
	char line[256];

	/* Unbuffered, so that poll() sees every line not yet obeyed. */
	setvbuf(stdin, NULL, _IONBF, 0);
	open_device();
	while (!fflush(stdout) && fgets(line, sizeof(line), stdin)) {
		if (parse_load(line))
			warm_up();
		else if (kernel && !strcmp(line, "go\n"))
			run();
		else if (kernel && !strcmp(line, "report\n"))
			report();
		else if (strcmp(line, "stop\n") != 0)
			errx(2, "expected load, go, stop or report: %s", line);
	}
	return 0;
}
