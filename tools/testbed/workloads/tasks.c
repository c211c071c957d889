// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Runs and times a workload's tasks. It obeys lines on standard input:
 *
 *   load SIZE KERNELS TASKS GAP_US PERIOD_US DROP STEP_US FRESH
 *	Set the task (see struct load in bench.h), warm up, and say "pid PID"
 *	and "ready".
 *   grow SIZE TASK
 *	From that task on, kernels have this size.
 *   go
 *	Run TASKS tasks or, if that is 0, until "stop". Then say "stopped".
 *   report
 *	Say "task DUE START END QUEUED" for each, in nanoseconds. Then say
 *	"calls COUNT", if the driver counts its calls, and "done".
 *
 * Answers start with '@', since a preloaded library may print too.
 */
#include <err.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host.h"
#include "tasks.h"

#define MAX_TASKS (1 << 16)
#define WARM_TASKS 3
#define WARM_NS (50 * NSEC_PER_MSEC)

static unsigned int size, kernels, tasks, gap_us, period_us, drop, step_us;
static unsigned int fresh, grown_size, grown_from, steps, think_us;
static unsigned int tasks_run;
static unsigned long driver_calls;

static struct {
	int64_t due, start, end, queued;
} times[MAX_TASKS];
static int64_t queued;

void tasks_queued(void)
{
	queued = now_ns();
}

static void run_task(const struct task_ops *ops)
{
	if (!step_us) {
		ops->run();
		return;
	}
	for (unsigned int i = 0; i < kernels; i++) {
		int64_t until = now_ns() + step_us * NSEC_PER_USEC;

		while (i && now_ns() < until)
			;
		ops->run();
	}
}

static void warm_up(const struct task_ops *ops)
{
	int64_t start = now_ns();

	if (fresh && !ops->open_queue)
		errx(2, "this workload cannot make fresh queues");
	ops->load(size, step_us ? 1 : kernels);
	memset(times, 0, sizeof(times));

	run_task(ops);
	for (int i = 1; i < WARM_TASKS && now_ns() - start < WARM_NS; i++)
		run_task(ops);
	if (ops->warmed)
		ops->warmed();
	printf("\n@pid %d\n@ready\n", getpid());
}

/* When task @n is due, given that the device is free from @now. */
static int64_t next_due(unsigned int n, int64_t now, unsigned short seed[3])
{
	int64_t period = period_us * NSEC_PER_USEC;
	int64_t due;

	if (steps && n % steps)
		return now +
		       think_us * NSEC_PER_USEC * (0.9 + erand48(seed) / 5);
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

static void run(const struct task_ops *ops)
{
	unsigned short seed[3] = { 0x330e, 0xabcd, 0x1234 };
	int64_t now = now_ns();
	unsigned int n;

	if (ops->driver_calls)
		driver_calls = ops->driver_calls();
	for (n = 0; !finished(n); n++) {
		if (n == MAX_TASKS)
			errx(1, "more than %d tasks", MAX_TASKS);
		times[n].due = next_due(n, now, seed);
		if (grown_size && n == grown_from)
			ops->load(grown_size, step_us ? 1 : kernels);
		if (fresh)
			ops->close_queue();
		if (times[n].due > now)
			sleep_until(times[n].due);
		if (fresh)
			ops->open_queue();
		times[n].start = now_ns();
		run_task(ops);
		now = now_ns();
		times[n].end = now;
		times[n].queued = queued;
	}
	tasks_run = n;
	if (ops->driver_calls)
		driver_calls = ops->driver_calls() - driver_calls;
	printf("\n@stopped\n");
}

static void report(void)
{
	for (unsigned int i = 0; i < tasks_run; i++)
		printf("\n@task %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64
		       "\n",
		       times[i].due, times[i].start, times[i].end,
		       times[i].queued);
	if (driver_calls)
		printf("\n@calls %lu\n", driver_calls);
	printf("\n@done\n");
}

void tasks_load(const struct task_ops *ops, unsigned int kernel_size,
		unsigned int nr_kernels, unsigned int nr_tasks,
		unsigned int mean_gap_us)
{
	size = kernel_size;
	kernels = nr_kernels;
	tasks = nr_tasks;
	gap_us = mean_gap_us;
	warm_up(ops);
}

void tasks_in_steps(unsigned int nr_steps, unsigned int mean_think_us)
{
	steps = nr_steps;
	think_us = mean_think_us;
}

static bool parse_load(const char *line)
{
	int64_t n[8];

	if (!scan_line(line, "load", n, 8))
		return false;
	size = n[0];
	kernels = n[1];
	tasks = n[2];
	gap_us = n[3];
	period_us = n[4];
	drop = n[5];
	step_us = n[6];
	fresh = n[7];
	grown_size = 0;
	return true;
}

static bool parse_growth(const char *line)
{
	int64_t n[2];

	if (!scan_line(line, "grow", n, 2))
		return false;
	grown_size = n[0];
	grown_from = n[1];
	return true;
}

void tasks_serve(const struct task_ops *ops)
{
	char line[256];

	/* Unbuffered, so that poll() sees every line not yet obeyed. */
	setvbuf(stdin, NULL, _IONBF, 0);
	while (!fflush(stdout) && fgets(line, sizeof(line), stdin)) {
		if (parse_load(line))
			warm_up(ops);
		else if (kernels && !strcmp(line, "go\n"))
			run(ops);
		else if (kernels && !strcmp(line, "report\n"))
			report();
		else if (!parse_growth(line) && strcmp(line, "stop\n") != 0)
			errx(2, "not a command: %s", line);
	}
}
