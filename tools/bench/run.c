// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Calibrates kernels, and runs a case's tenants in the way a column asks. */
#include <err.h>
#include <math.h>
#include <stdlib.h>

#include "bench.h"

#define MAX_LOADS 64
#define CALIBRATION_ROUNDS 5

/* Each load is calibrated and run alone once, for all cases and columns. */
static struct solo {
	const struct load *load;
	unsigned int iterations;
	struct trace trace;
} solos[MAX_LOADS];

/* Starting a program is slow in a guest, so the unscheduled ones stay. */
static struct process natives[MAX_TENANTS];

static struct process *native(int i)
{
	if (!natives[i].pid)
		workload_start(&natives[i], "exec");
	return &natives[i];
}

static void run_solo(const struct load *load, unsigned int iterations,
		     struct trace *trace)
{
	struct process *p = native(0);

	if (workload_load(p, load, iterations, load->tasks)) {
		workload_tell(p, "go\n");
		if (workload_wait(p) && workload_trace(p, trace))
			return;
	}
	errx(1, "the workload does not run even without a scheduler");
}

static double kernel_ns(const struct load *load, unsigned int iterations)
{
	struct load probe = { .kernels = load->kernels, .tasks = 3 };
	struct trace trace = {};
	double ns;

	/* Long kernels hide the cost of a task's start and end anyway. */
	if (load->kernel_us >= 5000)
		probe.kernels = 2;
	run_solo(&probe, iterations, &trace);
	ns = trace_latency(&trace, 50) / probe.kernels;
	free(trace.tasks);
	return ns;
}

/* Time is a launch's cost plus so much per iteration: solve for the latter. */
static unsigned int calibrate(const struct load *load)
{
	double want = load->kernel_us * NSEC_PER_USEC;
	double iterations = 100;
	double launch;

	if (!load->kernel_us)
		return 0;
	launch = kernel_ns(load, 1);
	for (int i = 0; i < CALIBRATION_ROUNDS; i++) {
		double got = kernel_ns(load, iterations);
		double scale = (want - launch) / fmax(got - launch, 1);

		if (fabs(got - want) < want / 500)
			break;
		iterations = fmax(1, round(iterations * fmin(scale, 100)));
	}
	return iterations;
}

static const struct solo *solo_of(const struct load *load)
{
	for (struct solo *s = solos; s < solos + MAX_LOADS; s++) {
		if (!s->load) {
			s->load = load;
			s->iterations = calibrate(load);
			run_solo(load, s->iterations, &s->trace);
		}
		if (s->load == load)
			return s;
	}
	errx(1, "more than %d loads", MAX_LOADS);
}

const struct trace *run_alone(const struct load *load)
{
	return &solo_of(load)->trace;
}

unsigned int run_iterations(const struct load *load)
{
	return solo_of(load)->iterations;
}

static int count_tenants(const struct bench_case *c)
{
	int n = 0;

	while (n < MAX_TENANTS && c->tenants[n].load)
		n++;
	return n;
}

/* Only a tenant that sets the run's length counts its tasks. */
static bool leads(const struct bench_case *c, int i)
{
	return !i && !c->run_ms;
}

/* One at a time, so that no warm-up waits behind another. */
static bool warm_up(const struct bench_case *c, struct process *procs)
{
	for (int i = 0; i < count_tenants(c); i++) {
		const struct load *load = c->tenants[i].load;

		if (!workload_load(&procs[i], load, solo_of(load)->iterations,
				   leads(c, i) ? load->tasks : 0))
			return false;
		if (load->grown)
			workload_grow(&procs[i],
				      solo_of(load->grown)->iterations,
				      load->grown_from);
	}
	return true;
}

static bool run_together(const struct bench_case *c, struct process *procs,
			 struct trace *traces)
{
	int64_t from = now_ns(), to = from + c->run_ms * NSEC_PER_MSEC;
	int n = count_tenants(c);

	if (c->metered)
		meter_start(procs, n);
	for (int i = n - 1; i >= 0; i--)
		if (!c->tenants[i].idle)
			workload_tell(&procs[i], "go\n");
	if (c->run_ms)
		sleep_until(to);
	else if (!workload_wait(&procs[0]))
		return false;
	if (c->metered)
		meter_stop(procs, n, traces);

	for (int i = 0; i < n; i++)
		workload_tell(&procs[i], "stop\n");
	for (int i = 0; i < n; i++)
		if (!leads(c, i) && !c->tenants[i].idle &&
		    !workload_wait(&procs[i]))
			return false;
	for (int i = 0; i < n; i++) {
		if (!c->tenants[i].idle &&
		    !workload_trace(&procs[i], &traces[i]))
			return false;
		if (leads(c, i)) {
			from = traces[i].from;
			to = traces[i].to;
		}
		traces[i].from = from;
		traces[i].to = to;
	}
	if (c->metered)
		meter_idle(procs, n, traces);
	return true;
}

static bool run_unscheduled(const struct bench_case *c, struct trace *traces)
{
	for (int i = 0; i < count_tenants(c); i++)
		native(i);
	if (!warm_up(c, natives) || !run_together(c, natives, traces))
		errx(1, "the workloads do not run even without a scheduler");
	return true;
}

static bool run_prefixed(const struct bench_case *c, const struct column *col,
			 struct trace *traces)
{
	struct process procs[MAX_TENANTS] = {};
	int n = count_tenants(c);
	bool ok;

	for (int i = 0; i < n; i++) {
		char *prefix = scheduler_prefix(c, col, &c->tenants[i]);

		workload_start(&procs[i], prefix);
		free(prefix);
	}
	ok = warm_up(c, procs);
	ok = ok && scheduler_is_at_work(col, n);
	ok = ok && run_together(c, procs, traces);
	for (int i = 0; i < n; i++)
		ok &= workload_stop(&procs[i], !ok);
	return ok;
}

static bool run_scheduled(const struct bench_case *c, const struct column *col,
			  struct trace *traces)
{
	char *preempt_us = format("%u", col->preempt_us);
	char *command = scheduler_companion(c, col);
	struct process companion;
	bool ok = true;

	if (col->kind == XSCHED && c->policy)
		ok = scheduler_set("policy", c->policy);
	else if (col->kind == XSCHED && col->preempt_us)
		ok = scheduler_set("preempt_us", preempt_us);
	if (command)
		ok &= companion_start(&companion, command);
	ok = ok && run_prefixed(c, col, traces);
	if (command)
		ok &= companion_stop(&companion);
	scheduler_restore();
	free(preempt_us);
	free(command);
	return ok;
}

static bool run_column(const struct bench_case *c, const struct column *col,
		       struct trace *traces)
{
	/* Whatever the column, calibrate before anything else is started. */
	for (int i = 0; i < count_tenants(c); i++) {
		const struct load *load = c->tenants[i].load;
		const struct trace *alone = run_alone(load);

		if (load->grown)
			run_alone(load->grown);
		if (col->kind == ALONE && !c->metered)
			trace_copy(&traces[i], alone);
	}
	if (col->kind == ALONE && !c->metered)
		return true;
	if (col->kind == ALONE || col->kind == UNSCHEDULED)
		return run_unscheduled(c, traces);
	return run_scheduled(c, col, traces);
}

bool run_case(const struct bench_case *c, const struct column *col,
	      double *values)
{
	struct trace traces[MAX_TENANTS] = {};
	bool ok;

	if (c->measure)
		return c->measure(c, col, values);
	ok = run_column(c, col, traces);
	if (ok) {
		c->derive(c, traces, values);
		report_spans(c, col, traces);
	}
	for (int i = 0; i < MAX_TENANTS; i++)
		free(traces[i].tasks);
	return ok;
}

void run_exit(void)
{
	for (int i = 0; i < MAX_TENANTS; i++)
		workload_stop(&natives[i], false);
}
