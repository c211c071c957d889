// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * usage: probe WORK [CALLS [SIZE [HOST_US]]]
 *
 * An ordinary CUDA program, which knows of no scheduler. A task is CALLS calls
 * of one kind of WORK, HOST_US of work on the host, and a wait. The probe warms
 * up, says "ready", and then obeys lines:
 *
 * MS [rest]	Runs one task, and more for MS milliseconds or until another
 *		line comes. With "rest", a pause comes before each. It answers
 *		with the P50, P99 and mean of their times, and with the time
 *		until the last task's calls had returned, all in nanoseconds.
 * stop		Does nothing, and so only ends such a run.
 * end		Checks its results, and exits.
 *
 * frameworks.py does the same for work that needs Python.
 */
#include <err.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "probe.h"

#define WARM_TASKS 3
#define TASKS_MAX 100000

CUdevice device;
CUstream stream;
long nr_calls = 1, call_size = 1;

static const struct work *work;
static int64_t host_ns, submit_ns;

int64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 * NSEC_PER_MSEC + now.tv_nsec;
}

void sleep_ns(int64_t ns)
{
	const int64_t second = 1000 * NSEC_PER_MSEC;

	if (ns)
		nanosleep(&(struct timespec){ ns / second, ns % second }, NULL);
}

/* It goes with the process. */
void *device_memory(size_t size)
{
	CUdeviceptr memory;

	MUST(cuMemAlloc(&memory, size));
	return (void *)memory;
}

static int64_t run_task(void)
{
	int64_t began = now_ns();

	work->submit();
	submit_ns = now_ns() - began;
	sleep_ns(host_ns);
	MUST(stream ? cuStreamSynchronize(stream) : cuCtxSynchronize());
	return now_ns() - began;
}

static int compare(const void *left, const void *right)
{
	const int64_t *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

static bool has_input(void)
{
	return poll(&(struct pollfd){ .events = POLLIN }, 1, 0) > 0;
}

/* Rests vary, so that tasks meet another program's at every point. */
static void run_tasks(long ms, bool rests)
{
	int64_t until = now_ns() + ms * NSEC_PER_MSEC, last = 0, sum = 0;
	static int64_t times[TASKS_MAX];
	size_t count = 0;

	do {
		if (rests)
			sleep_ns(last * (8 + count * 7 % 17) / 8);
		last = run_task();
		times[count++] = last;
		sum += last;
	} while (count < TASKS_MAX && now_ns() < until && !has_input());
	qsort(times, count, sizeof(*times), compare);
	printf("%ld %ld %ld %ld\n", times[count / 2], times[count * 99 / 100],
	       sum / (int64_t)count, submit_ns);
}

static const struct work *find(const struct work *row, const char *name)
{
	while (row->name && strcmp(row->name, name) != 0)
		row++;
	return row->name ? row : NULL;
}

/* The primary context is the one that the CUDA runtime's libraries use. */
static void open_device(void)
{
	CUresult result = cuInit(0);
	CUcontext context;

	if (result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_STUB_LIBRARY)
		errx(ABSENT, "the driver finds no GPU");
	MUST(result);
	MUST(cuDeviceGet(&device, 0));
	MUST(cuDevicePrimaryCtxRetain(&context, device));
	MUST(cuCtxSetCurrent(context));
}

static void obey(void)
{
	char line[64];

	while (fgets(line, sizeof(line), stdin) && strcmp(line, "end\n") != 0) {
		if (!strcmp(line, "stop\n"))
			continue;
		if (work->submit)
			run_tasks(strtol(line, NULL, 10), strstr(line, "rest"));
		else
			work->serve(strtol(line, NULL, 10));
	}
}

int main(int argc, char **argv)
{
	const char *name = argc > 1 ? argv[1] : "";

	work = find(driver_works, name) ?: find(library_works, name);
	if (!work)
		errx(2, "usage: probe WORK [CALLS [SIZE [HOST_US]]]");
	if (argc > 2)
		nr_calls = strtol(argv[2], NULL, 10);
	if (argc > 3)
		call_size = strtol(argv[3], NULL, 10);
	if (argc > 4)
		host_ns = strtol(argv[4], NULL, 10) * NSEC_PER_USEC;
	/* A line in a buffer would be hidden from poll(). */
	setvbuf(stdin, NULL, _IONBF, 0);
	setvbuf(stdout, NULL, _IOLBF, 0);

	open_device();
	if (work->prepare)
		work->prepare();
	for (int i = 0; work->submit && i < WARM_TASKS; i++)
		run_task();
	puts("ready");
	obey();
	if (work->finish)
		work->finish();
	return 0;
}
