// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The example BPF policies on a mix of short and long tasks. Several programs
 * run each of two loads, and every column runs the same tasks.
 */
#include <err.h>
#include <math.h>
#include <stdlib.h>

#include "bench.h"

#define VACCEL_WORKLOAD \
	"\"$BENCH_DIR/../tools/testbed/workloads/ascend-workload\""
#define NR_COPIES 3
#define NR_PROGRAMS (2 * NR_COPIES)
/* Three short tasks that coincide need 6 ms. */
#define TARGET "10ms"

/* Alone, the programs would keep the device busy for about 80% of 4 s. */
static const struct load bpf_short = {
	.kernel_us = 100,
	.kernels = 20,
	.tasks = 180,
	.period_us = 22000,
};

static const struct load bpf_long = {
	.kernel_us = 500,
	.kernels = 100,
	.tasks = 14,
	.period_us = 280000,
};

enum {
	MEAN,
	OF_UNSCHEDULED,
	SHORT_MEAN,
	SHORT_P99,
	LONG_MEAN,
	NR_FIGURES
};

#define FIGURES(most, target)                                              \
	{                                                                  \
		[MEAN] = { "mean latency", "ms" },                         \
		[OF_UNSCHEDULED] = { "of unscheduled", "%", .max = most }, \
		[SHORT_MEAN] = { "short tasks, mean", "ms" },              \
		[SHORT_P99] = { "short tasks, P99", "ms", .max = target }, \
		[LONG_MEAN] = { "long tasks, mean", "ms" }, {},            \
	}

const struct figure bpf_srtf_figures[] = FIGURES(50, 0);
const struct figure bpf_closed_figures[] = FIGURES(50, 0);
const struct figure bpf_pocl_figures[] = FIGURES(50, 0);
const struct figure bpf_latency_figures[] = FIGURES(0, 10);

const char *bpf_lacks(void)
{
	if (!command_works("test -e \"$BENCH_DIR/../bpf/srtf.bpf.o\""))
		return "the BPF examples are not built";
	if (!command_works(XSCHED_COMMAND " bpf list 2>&1"))
		return "the module offers no BPF policies";
	return NULL;
}

const char *bpf_vaccel_lacks(void)
{
	return bpf_lacks() ?: ascend_lacks();
}

/* Frees @arguments. */
static bool xsched_bpf(char *arguments)
{
	char *command = format(XSCHED_COMMAND " bpf %s", arguments);
	bool works = command_works(command);

	free(command);
	free(arguments);
	return works;
}

/* It becomes the policy of every device, and of those that appear later. */
bool bpf_load(const char *name)
{
	return xsched_bpf(format("load \"$BENCH_DIR/../bpf/%s.bpf.o\"", name));
}

bool bpf_unload(const char *name)
{
	return xsched_bpf(format("unload %s", name));
}

static bool start(const struct bench_case *c, const struct column *col, int i,
		  struct process *p)
{
	const struct load *model = i < NR_COPIES ? &bpf_short : &bpf_long;
	bool on_pocl = c->figures == bpf_pocl_figures;
	const char *prefix = "exec " XSCHED_COMMAND " run --";
	struct load load = *model;

	if (col->kind == UNSCHEDULED)
		prefix = "exec";
	else if (c->figures == bpf_latency_figures && model == &bpf_short)
		prefix = "exec " XSCHED_COMMAND " run --deadline " TARGET " --";
	if (on_pocl)
		workload_start(p, prefix);
	else
		workload_spawn(p, prefix, VACCEL_WORKLOAD);

	/* With one period, the programs would keep in step. */
	load.period_us = load.period_us * (9 + i % NR_COPIES) / 10;
	/* A program that pauses after each task asks less of a slow device. */
	if (c->figures == bpf_closed_figures) {
		load.gap_us = load.period_us - load.kernels * load.kernel_us;
		load.period_us = 0;
	}
	return workload_load(p, &load,
			     on_pocl ? run_iterations(model) :
				       load.kernel_us * NSEC_PER_USEC,
			     load.tasks);
}

static double total_ms(const struct trace *t)
{
	int64_t ns = 0;

	for (size_t i = 0; i < t->count; i++)
		ns += t->tasks[i].end - t->tasks[i].start;
	return (double)ns / NSEC_PER_MSEC;
}

/* A task that waits behind its program's last one is late too. */
static void start_when_due(struct trace *t)
{
	for (size_t i = 0; i < t->count; i++)
		t->tasks[i].start = t->tasks[i].due;
}

static void derive(struct trace *shorts, struct trace *longs, double *values)
{
	start_when_due(shorts);
	start_when_due(longs);
	values[MEAN] = (total_ms(shorts) + total_ms(longs)) /
		       (double)(shorts->count + longs->count);
	values[SHORT_MEAN] = total_ms(shorts) / (double)shorts->count;
	values[SHORT_P99] = trace_latency(shorts, 99) / NSEC_PER_MSEC;
	values[LONG_MEAN] = total_ms(longs) / (double)longs->count;
}

static bool run_mix(const struct bench_case *c, const struct column *col,
		    double *values)
{
	struct process procs[NR_PROGRAMS] = {};
	struct trace traces[2] = {};
	bool ok = true;

	for (int i = 0; ok && i < NR_PROGRAMS; i++)
		ok = start(c, col, i, &procs[i]);
	ok = ok && scheduler_is_at_work(col, NR_PROGRAMS);
	for (int i = 0; ok && i < NR_PROGRAMS; i++)
		workload_tell(&procs[i], "go\n");
	for (int i = 0; ok && i < NR_PROGRAMS; i++)
		ok = workload_wait(&procs[i]);
	/* A trace gains the tasks of each program that reports into it. */
	for (int i = 0; ok && i < NR_PROGRAMS; i++)
		ok = workload_trace(&procs[i], &traces[i / NR_COPIES]);
	if (ok && col->kind == XSCHED &&
	    command_works("grep -q . /sys/class/xsched/xpu*/ejected")) {
		warnx("the policy was ejected");
		ok = false;
	}
	for (int i = 0; i < NR_PROGRAMS; i++)
		ok &= workload_stop(&procs[i], !ok);

	if (ok)
		derive(&traces[0], &traces[1], values);
	free(traces[0].tasks);
	free(traces[1].tasks);
	return ok;
}

bool bpf_measure(const struct bench_case *c, const struct column *col,
		 double *values)
{
	const char *name = c->figures == bpf_latency_figures ? "latency" :
							       "srtf";
	static double unscheduled;
	bool ok;

	for (int i = 0; i < NR_FIGURES; i++)
		values[i] = NAN;
	if (col->kind == ALONE || col->kind == OTHER || col->companion)
		return true;
	/* Calibrate before anything else is started. */
	if (c->figures == bpf_pocl_figures) {
		run_iterations(&bpf_short);
		run_iterations(&bpf_long);
	}

	if (col->kind == UNSCHEDULED) {
		ok = run_mix(c, col, values);
		unscheduled = values[MEAN];
		return ok;
	}
	if (!bpf_load(name))
		return false;
	ok = run_mix(c, col, values);
	values[OF_UNSCHEDULED] = 100 * values[MEAN] / unscheduled;
	return bpf_unload(name) && ok;
}
