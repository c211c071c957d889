// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What goes on beside a case's tasks, by the kernel's count. A helper is a
 * SCHED_RR thread of a workload other than its first. Needs root.
 */
#include <glob.h>
#include <linux/perf_event.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "bench.h"

#define TRACEPOINT "/sys/kernel/tracing/events/raw_syscalls/sys_enter/id"
#define MAX_THREADS 256
/* Longer than any timer that finished work may leave behind. */
#define SETTLE_NS (300 * NSEC_PER_MSEC)

/* The fields of /proc/PID/schedstat. */
enum {
	RUN_NS,
	WAIT_NS,
	SLICES,
	NR_FIELDS
};

static int counters[MAX_THREADS], nr_counters;
static double started_ns;

static bool read_numbers(const char *path, int64_t *numbers, int count)
{
	FILE *file = fopen(path, "re");
	char line[256];
	bool ok = file && fgets(line, sizeof(line), file) &&
		  scan_line(line, "", numbers, count);

	if (file)
		fclose(file);
	return ok;
}

static void find_threads(const struct process *procs, int count, glob_t *found)
{
	for (int i = 0; i < count; i++) {
		char *pattern = format("/proc/%d/task/*", procs[i].workload);

		glob(pattern, i ? GLOB_APPEND : 0, NULL, found);
		free(pattern);
	}
}

static pid_t thread_id(const char *path)
{
	return strtol(strrchr(path, '/') + 1, NULL, 10);
}

static double sum_helpers(const struct process *procs, int count, int field)
{
	glob_t found = {};
	double sum = 0;

	find_threads(procs, count, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		char *path = format("%s/schedstat", found.gl_pathv[i]);
		pid_t tid = thread_id(found.gl_pathv[i]);
		int64_t pid, fields[NR_FIELDS];

		if (scan_line(path, "/proc/", &pid, 1) && tid != pid &&
		    sched_getscheduler(tid) == SCHED_RR)
			sum += read_numbers(path, fields, NR_FIELDS) ?
				       fields[field] :
				       NAN;
		free(path);
	}
	globfree(&found);
	return sum;
}

void meter_start(const struct process *procs, int count)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(attr),
		.inherit = true,
	};
	glob_t found = {};
	int64_t id = -1;

	read_numbers(TRACEPOINT, &id, 1);
	attr.config = id;
	find_threads(procs, count, &found);
	for (size_t i = 0; i < found.gl_pathc && i < MAX_THREADS; i++)
		counters[nr_counters++] = syscall(SYS_perf_event_open, &attr,
						  thread_id(found.gl_pathv[i]),
						  -1, -1, PERF_FLAG_FD_CLOEXEC);
	globfree(&found);
	started_ns = sum_helpers(procs, count, RUN_NS);
}

void meter_stop(const struct process *procs, int count, struct trace *trace)
{
	trace->helper_ns = sum_helpers(procs, count, RUN_NS) - started_ns;
	trace->system_calls = 0;
	while (nr_counters) {
		int fd = counters[--nr_counters];
		uint64_t calls;

		if (read(fd, &calls, sizeof(calls)) == sizeof(calls))
			trace->system_calls += calls;
		else
			trace->system_calls = NAN;
		close(fd);
	}
}

/* The workloads have stopped, and still have their queues. */
void meter_idle(const struct process *procs, int count, struct trace *trace)
{
	double before;

	sleep_until(now_ns() + SETTLE_NS);
	before = sum_helpers(procs, count, SLICES);
	sleep_until(now_ns() + NSEC_PER_SEC);
	trace->idle_wakeups = sum_helpers(procs, count, SLICES) - before;
}
