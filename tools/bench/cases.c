// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The cases, their figures and their targets. A new case is an entry in
 * cases[]. One that is a program of its own has no tenants, and a measure()
 * that runs the program from $BENCH_DIR.
 */
#include <math.h>

#include "bench.h"

#define MS(ns) ((double)(ns) / NSEC_PER_MSEC)
#define WINDOW_STEP_NS NSEC_PER_MSEC

static const struct load request = {
	.kernel_us = 100,
	.kernels = 50,
	.tasks = 500,
	.gap_us = 12000,
};

static const struct load demo_request = {
	.kernel_us = 100,
	.kernels = 50,
	.tasks = 200,
	.gap_us = 12000,
};

static const struct load frame = {
	.kernel_us = 1000,
	.kernels = 32,
	.tasks = 25,
	.period_us = 40000,
	.drop = true,
};

static const struct load job = {
	.kernel_us = 10000,
	.kernels = 80,
	.tasks = 4,
	.period_us = 3000000,
};

/* Kernel length in microseconds, kernels per task, tasks. */
#define BACK_TO_BACK(us, k, n)                                  \
	{                                                       \
		.kernel_us = (us), .kernels = (k), .tasks = (n) \
	}

static const struct load empty = BACK_TO_BACK(0, 1, 2000);
static const struct load burst_20us = BACK_TO_BACK(20, 1000, 10);
static const struct load burst_100us = BACK_TO_BACK(100, 200, 15);
static const struct load burst_500us = BACK_TO_BACK(500, 40, 15);
static const struct load burst_10ms = BACK_TO_BACK(10000, 2, 15);
static const struct load short_burst = BACK_TO_BACK(500, 10, 220);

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

static const struct figure latency_figures[] = {
	[LATENCY_P50] = { "P50", "ms", .ratio = true },
	[LATENCY_P99] = { "P99", "ms", .ratio = true, .max = 1.15 },
	{ "maximum", "ms", .ratio = true },
	{ "first request", "ms", .ratio = true },
	{ "background throughput", "%" },
	{ "both together", "%" },
	{},
};

static void latency(const struct bench_case *c, const struct trace *t,
		    double *values)
{
	values[LATENCY_P50] = MS(trace_latency(t, 50));
	values[LATENCY_P99] = MS(trace_latency(t, 99));
	values[2] = MS(trace_latency(t, 100));
	values[3] = MS(t->tasks[0].end - t->tasks[0].start);
	values[4] = percent(&c->tenants[1], &t[1]);
	values[5] = together(c, t);
}

#define PER_KERNEL(limit)                                                   \
	((const struct figure[]){                                           \
		{ "time per kernel", "us", .ratio = true, .max = (limit) }, \
		{},                                                         \
	})

static void per_kernel(const struct bench_case *c, const struct trace *t,
		       double *values)
{
	values[0] =
		trace_task_ns(t) / c->tenants[0].load->kernels / NSEC_PER_USEC;
}

static const struct figure split_75_figures[] = {
	{ "first tenant", "%", .min = 73, .max = 77 },
	{ "second tenant", "%", .min = 23, .max = 27 },
	{ "both together", "%", .min = 97 },
	{},
};

static const struct figure split_figures[] = {
	{ "first tenant", "%" },
	{ "second tenant", "%" },
	{ "both together", "%" },
	{},
};

static void split(const struct bench_case *c, const struct trace *t,
		  double *values)
{
	values[0] = percent(&c->tenants[0], &t[0]);
	values[1] = percent(&c->tenants[1], &t[1]);
	values[2] = together(c, t);
}

static const struct figure cap_figures[] = {
	{ "emptiest second", "%", .min = 27, .max = 33 },
	{ "fullest second", "%", .min = 27, .max = 33 },
	{ "whole run", "%" },
	{},
};

static void cap(const struct bench_case *c, const struct trace *t,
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

#define VIDEO(...)                                       \
	((const struct figure[]){                        \
		{ "P99 frame interval", "ms" },          \
		{ "longest frame interval", "ms" },      \
		{ "frame rate", "fps" },                 \
		{ "slowest job", "ms" },                 \
		{ "missed deadlines", "", __VA_ARGS__ }, \
		{},                                      \
	})

static void video(const struct bench_case *c, const struct trace *t,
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

#define ON_VACCEL " (virtual accelerator; only it has levels 2 and 3)"
#define ASCEND(suffix, what, urgent, background)                          \
	{                                                                 \
		.name = "ascend-" suffix, .title = what ON_VACCEL,        \
		.tenants = { { urgent, .priority = 1 }, { background } }, \
		.figures = ascend_figures, .measure = ascend_measure,     \
		.lacks = ascend_lacks,                                    \
	}

const struct bench_case cases[] = {
	{
		.name = "latency",
		.title = "urgent 5 ms task against bursts of 500 us kernels",
		.tenants = { { &request, .priority = 1 }, { &burst_500us } },
		.figures = latency_figures,
		.derive = latency,
	},
	{
		.name = "stream-20",
		.title = "20 us kernels, no other program",
		.tenants = { { &burst_20us } },
		.figures = PER_KERNEL(1.03),
		.derive = per_kernel,
	},
	{
		.name = "stream-100",
		.title = "100 us kernels, no other program",
		.tenants = { { &burst_100us } },
		.figures = PER_KERNEL(1.02),
		.derive = per_kernel,
	},
	{
		.name = "stream-500",
		.title = "500 us kernels, no other program",
		.tenants = { { &burst_500us } },
		.figures = PER_KERNEL(1.02),
		.derive = per_kernel,
	},
	{
		.name = "rivalled-20",
		.title = "20 us kernels beside an idle urgent program",
		.tenants = { { &burst_20us },
			     { &empty, .idle = true, .priority = 1 } },
		.figures = PER_KERNEL(1.03),
		.derive = per_kernel,
	},
	{
		.name = "rivalled-100",
		.title = "100 us kernels beside an idle urgent program",
		.tenants = { { &burst_100us },
			     { &empty, .idle = true, .priority = 1 } },
		.figures = PER_KERNEL(1.02),
		.derive = per_kernel,
	},
	{
		.name = "rivalled-500",
		.title = "500 us kernels beside an idle urgent program",
		.tenants = { { &burst_500us },
			     { &empty, .idle = true, .priority = 1 } },
		.figures = PER_KERNEL(1.02),
		.derive = per_kernel,
	},
	{
		.name = "empty",
		.title = "one empty kernel and clFinish",
		.tenants = { { &empty } },
		.figures = PER_KERNEL(1.25),
		.derive = per_kernel,
	},
	{
		.name = "empty-urgent",
		.title = "one empty kernel and clFinish, at priority 1",
		.tenants = { { &empty, .priority = 1 } },
		.figures = PER_KERNEL(1.25),
		.derive = per_kernel,
	},
	{
		.name = "share-75",
		.title = "75/25 between 100 us and 500 us kernels",
		.policy = "up",
		.tenants = { { &burst_100us, .share = 75 },
			     { &burst_500us, .share = 25 } },
		.run_ms = 3000,
		.figures = split_75_figures,
		.derive = split,
	},
	{
		.name = "share-90",
		.title = "90/10 between 100 us and 500 us kernels",
		.policy = "up",
		.tenants = { { &burst_100us, .share = 90 },
			     { &burst_500us, .share = 10 } },
		.run_ms = 3000,
		.figures = split_figures,
		.derive = split,
	},
	{
		.name = "share-long",
		.title = "75/25 between 100 us and 10 ms kernels",
		.policy = "up",
		.tenants = { { &burst_100us, .share = 75 },
			     { &burst_10ms, .share = 25 } },
		.run_ms = 3000,
		.figures = split_figures,
		.derive = split,
	},
	{
		.name = "cap",
		.title = "a 30% cap on an otherwise idle device",
		.tenants = { { &short_burst, .cap = 30 } },
		.run_ms = 3000,
		.figures = cap_figures,
		.derive = cap,
	},
	{
		.name = "video-hpf",
		.title = "a video call above a job that is due every 3 s",
		.policy = "hpf",
		.tenants = { { &job }, { &frame, .priority = 1 } },
		.figures = VIDEO(.min = 1),
		.derive = video,
	},
	{
		.name = "video-lax",
		.title = "the same call, and 2 s of laxity for the job",
		.policy = "lax",
		.tenants = { { &job, .priority = 2, .laxity_us = 2000000 },
			     { &frame, .priority = 1 } },
		.figures = VIDEO(.zero = true),
		.derive = video,
	},
	ASCEND("aclnn", "torch_npu, aclnn", &ascend_aclnn, &ascend_aclnn),
	ASCEND("aclop", "torch_npu, JIT", &ascend_aclop, &ascend_aclop),
	ASCEND("dynamic", "dynamic graph", &ascend_dynamic, &ascend_dynamic),
	ASCEND("static", "static graph", &ascend_static, &ascend_static),
	ASCEND("mixed", "static above aclnn", &ascend_static, &ascend_aclnn),
	{
		.name = "ascend-delay",
		.title = "preemption delay" ON_VACCEL,
		.figures = ascend_delay_figures,
		.measure = ascend_delay_measure,
		.lacks = ascend_lacks,
	},
	{
		.name = "doorbell-waiters",
		.title = "one doorbell; 10 (alone) or 10,000 queues wait",
		.figures = doorbell_waiters_figures,
		.measure = doorbell_measure,
	},
	{
		.name = "doorbell-grants",
		.title = "one doorbell, per grant that it withdraws",
		.figures = doorbell_grants_figures,
		.measure = doorbell_measure,
	},
	{
		.name = "doorbell-memory",
		.title = "kernel memory per queue",
		.figures = doorbell_memory_figures,
		.measure = doorbell_measure,
	},
	{},
};

const struct bench_case demo_case = {
	.name = "demo",
	.tenants = { { &demo_request, .priority = 1 }, { &burst_500us } },
	.figures = latency_figures,
	.derive = latency,
};
