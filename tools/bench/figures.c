// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* How the figures that cases.c lists follow from the recorded times. */
#include <math.h>
#include <stdlib.h>

#include "bench.h"

#define MS(ns) ((double)(ns) / NSEC_PER_MSEC)
#define WINDOW_STEP_NS NSEC_PER_MSEC

/* The part of from..to that the tenant's finished work would take alone. */
static double percent_within(const struct tenant *tenant, const struct trace *t,
			     int64_t from, int64_t to)
{
	const struct trace *alone = run_alone(tenant->load);
	double task_ns = tenant->load->gap_us ? trace_latency(alone, 50) :
						trace_task_ns(alone);

	return 100 * trace_tasks_within(t, from, to) * task_ns / (to - from);
}

static double percent(const struct tenant *tenant, const struct trace *t)
{
	return percent_within(tenant, t, t->from, t->to);
}

/* Has no meaning for tenants that ran alone, one after the other. */
static double together(const struct bench_case *c, const struct trace *t)
{
	if (t[0].to != t[1].to)
		return NAN;
	return percent(&c->tenants[0], &t[0]) + percent(&c->tenants[1], &t[1]);
}

void derive_latency(const struct bench_case *c, const struct trace *t,
		    double *values)
{
	values[LATENCY_P50] = MS(trace_latency(t, 50));
	values[LATENCY_P99] = MS(trace_latency(t, 99));
	values[LATENCY_MAX] = MS(trace_latency(t, 100));
	values[LATENCY_FIRST] = MS(t->tasks[0].end - t->tasks[0].start);
	values[LATENCY_BACKGROUND] = percent(&c->tenants[1], &t[1]);
	values[LATENCY_TOGETHER] = together(c, t);
}

/* Urgent work can do no better than to wait for one command. */
void derive_limit(const struct bench_case *c, const struct trace *t,
		  double *values)
{
	double floor = trace_latency(run_alone(c->tenants[0].load), 99) +
		       c->tenants[1].load->kernel_us * NSEC_PER_USEC;
	double left;

	derive_latency(c, t, values);
	left = 100 - (values[LATENCY_TOGETHER] - values[LATENCY_BACKGROUND]);
	values[NR_LATENCY_FIGURES] = trace_latency(t, 99) / floor;
	values[NR_LATENCY_FIGURES + 1] =
		100 * values[LATENCY_BACKGROUND] / left;
}

/* On one CPU, a program that is launching takes the device's time too. */
static bool meets_launches(const struct task *task, const struct trace *other)
{
	for (size_t i = 0; i < other->count; i++)
		if (task->start < other->tasks[i].queued &&
		    task->end > other->tasks[i].start)
			return true;
	return false;
}

/* How much longer than alone the tasks within from..to took. */
static double wait_ms(const struct bench_case *c, const struct trace *t,
		      int64_t from, int64_t to, int percentile)
{
	struct trace kept;
	double ns;

	trace_copy(&kept, t);
	kept.count = 0;
	for (size_t i = 0; i < t->count; i++) {
		const struct task *task = &t->tasks[i];

		if (task->start >= from && task->end <= to &&
		    !meets_launches(task, &t[1]))
			kept.tasks[kept.count++] = *task;
	}
	ns = trace_latency(&kept, percentile);
	free(kept.tasks);
	return MS(ns - trace_latency(run_alone(c->tenants[0].load), 50));
}

void derive_tradeoff(const struct bench_case *c, const struct trace *t,
		     double *values)
{
	values[0] = wait_ms(c, t, t->from, t->to, 95);
	values[1] = 100 - together(c, t);
}

void derive_backlog(const struct bench_case *c, const struct trace *t,
		    double *values)
{
	values[0] = MS(trace_latency(t, 50) -
		       trace_latency(run_alone(c->tenants[0].load), 50));
	values[1] = wait_ms(c, t, t->from, t->to, 100);
}

void derive_growth(const struct bench_case *c, const struct trace *t,
		   double *values)
{
	const struct load *load = c->tenants[1].load;
	const struct task *first;

	values[0] = NAN;
	values[1] = NAN;
	values[2] = NAN;
	if (t[1].count <= load->grown_from || isnan(together(c, t)))
		return;
	first = &t[1].tasks[load->grown_from];
	values[0] = wait_ms(c, t, t->from, first->start, 100);
	values[1] = wait_ms(c, t, first->start, first->end, 100);
	values[2] = wait_ms(c, t, first->end, t->to, 100);
}

void derive_per_kernel(const struct bench_case *c, const struct trace *t,
		       double *values)
{
	const struct load *load = c->tenants[0].load;
	/* The median leaves out the guest's housekeeping. */
	double ns = load->kernel_us ? trace_interval(t, 50) : trace_task_ns(t);

	values[0] = ns / load->kernels / NSEC_PER_USEC;
}

void derive_median(const struct bench_case *c, const struct trace *t,
		   double *values)
{
	values[0] = trace_latency(t, 50) / NSEC_PER_USEC;
}

void derive_calls(const struct bench_case *c, const struct trace *t,
		  double *values)
{
	values[0] =
		1000 * t->system_calls / t->count / c->tenants[0].load->kernels;
}

void derive_cpu(const struct bench_case *c, const struct trace *t,
		double *values)
{
	values[0] = 100 * t->helper_ns / (t->to - t->from);
	values[1] = t->idle_wakeups;
}

void derive_split(const struct bench_case *c, const struct trace *t,
		  double *values)
{
	values[0] = percent(&c->tenants[0], &t[0]);
	values[1] = percent(&c->tenants[1], &t[1]);
	values[2] = together(c, t);
}

void derive_cap(const struct bench_case *c, const struct trace *t,
		double *values)
{
	values[0] = NAN;
	values[1] = NAN;
	for (int64_t at = t->from; at + NSEC_PER_SEC <= t->to;
	     at += WINDOW_STEP_NS) {
		double used =
			percent_within(c->tenants, t, at, at + NSEC_PER_SEC);

		values[0] = fmin(values[0], used);
		values[1] = fmax(values[1], used);
	}
	values[2] = percent(c->tenants, t);
}

void derive_video(const struct bench_case *c, const struct trace *t,
		  double *values)
{
	double deadline_ms = c->tenants[0].load->period_us / 1000.0;

	values[0] = MS(trace_interval(&t[1], 99));
	values[1] = MS(trace_interval(&t[1], 100));
	values[2] = NSEC_PER_SEC / trace_mean_interval(&t[1]);
	values[3] = 0;
	values[4] = 0;
	for (size_t i = 0; i < t->count; i++) {
		double ms = MS(t->tasks[i].end - t->tasks[i].due);

		values[3] = fmax(values[3], ms);
		values[4] += ms > deadline_ms;
	}
}
