// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The cases, their figures and their targets. A new case is an entry in
 * cases[]. One that is a program of its own has no tenants, and a measure()
 * that runs the program from $BENCH_DIR.
 */
#include "bench.h"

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

static const struct load stepped_request = {
	.kernel_us = 200,
	.kernels = 20,
	.step_us = 50,
	.tasks = 200,
	.gap_us = 12000,
};

static const struct load short_request = {
	.kernel_us = 100,
	.kernels = 10,
	.tasks = 100,
	.gap_us = 8000,
};

static const struct load first_request = {
	.kernel_us = 100,
	.kernels = 10,
	.tasks = 100,
	.gap_us = 8000,
	.fresh = true,
};

static const struct load sparse_empty = {
	.kernels = 1,
	.tasks = 200,
	.gap_us = 1000,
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

static const struct load empty = BACK_TO_BACK(0, 1, 10000);
static const struct load burst_20us = BACK_TO_BACK(20, 1000, 10);
static const struct load burst_100us = BACK_TO_BACK(100, 200, 15);
static const struct load burst_500us = BACK_TO_BACK(500, 40, 15);
static const struct load burst_10ms = BACK_TO_BACK(10000, 2, 15);
static const struct load short_burst = BACK_TO_BACK(500, 10, 220);
static const struct load burst_2ms = BACK_TO_BACK(2000, 40, 2);
static const struct load backlog_20us = BACK_TO_BACK(20, 5000, 1);
static const struct load backlog_500us = BACK_TO_BACK(500, 400, 1);

static const struct load growing = {
	.kernel_us = 20,
	.kernels = 40,
	.tasks = 10,
	.grown = &burst_2ms,
	.grown_from = 300,
};

#define LATENCY_FIGURES                                      \
	{ "P50", "ms", .ratio = true },                      \
		{ "P99", "ms", .ratio = true, .max = 1.15 }, \
		{ "maximum", "ms", .ratio = true },          \
		{ "first request", "ms", .ratio = true },    \
		{ "background throughput", "%" },            \
	{                                                    \
		"both together", "%"                         \
	}

static const struct figure latency_figures[] = {
	LATENCY_FIGURES,
	{},
};

static const struct figure limit_figures[] = {
	LATENCY_FIGURES,
	{ "P99 / (task + command)", "x", .max = 1.01 },
	{ "use of the time left", "%", .min = 97 },
	{},
};

static const struct figure backlog_figures[] = {
	{ "median wait", "ms" },
	{ "longest wait", "ms", .max = 1 },
	{},
};

static const struct figure growth_figures[] = {
	{ "longest wait before", "ms" },
	{ "in the first long task", "ms" },
	{ "after it", "ms", .max = 4 },
	{},
};

static const struct figure median_figures[] = {
	{ "P50", "us", .ratio = true },
	{},
};

static const struct figure calls_figures[] = {
	{ "per 1000 commands", "" },
	{},
};

static const struct figure cpu_figures[] = {
	{ "helper threads' CPU", "%", .max = 1 },
	{ "wake-ups, 1 s idle", "", .zero = true },
	{},
};

#define PER_KERNEL(limit)                                                   \
	((const struct figure[]){                                           \
		{ "time per kernel", "us", .ratio = true, .max = (limit) }, \
		{},                                                         \
	})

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

static const struct figure cap_figures[] = {
	{ "emptiest second", "%", .min = 27, .max = 33 },
	{ "fullest second", "%", .min = 27, .max = 33 },
	{ "whole run", "%" },
	{},
};

#define VIDEO(...)                                       \
	((const struct figure[]){                        \
		{ "P99 frame interval", "ms" },          \
		{ "longest frame interval", "ms" },      \
		{ "frame rate", "fps" },                 \
		{ "slowest job", "ms" },                 \
		{ "missed deadlines", "", __VA_ARGS__ }, \
		{},                                      \
	})

#define ON_VACCEL " (virtual accelerator; only it has levels 2 and 3)"
#define ASCEND(suffix, what, load)                                    \
	{                                                             \
		.name = "ascend-" suffix, .title = what ON_VACCEL,    \
		.tenants = { { load, .priority = 1 }, { load } },     \
		.figures = ascend_figures, .measure = ascend_measure, \
		.lacks = ascend_lacks,                                \
	}

#define SWEEP(n)                                                          \
	{                                                                 \
		.name = "sweep-" #n,                                      \
		.title = "delay against overhead, for " #n " us kernels", \
		.tenants = { { &short_request, .priority = 1 },           \
			     { &burst_##n##us } },                        \
		.figures = sweep_figures, .measure = sweep_measure,       \
	}

const struct bench_case cases[] = {
	{
		.name = "latency",
		.title = "urgent 5 ms task against bursts of 500 us kernels",
		.tenants = { { &request, .priority = 1 }, { &burst_500us } },
		.figures = limit_figures,
		.derive = derive_limit,
	},
	{
		.name = "steps",
		.title = "the same, with a wait after each of 20 steps",
		.tenants = { { &stepped_request, .priority = 1 },
			     { &burst_500us } },
		.figures = latency_figures,
		.derive = derive_latency,
	},
	{
		.name = "backlog-20",
		.title = "a new urgent queue behind 5000 kernels of 20 us",
		.tenants = { { &first_request, .priority = 1 },
			     { &backlog_20us } },
		.figures = backlog_figures,
		.derive = derive_backlog,
	},
	{
		.name = "backlog-500",
		.title = "a new urgent queue behind 400 kernels of 500 us",
		.tenants = { { &first_request, .priority = 1 },
			     { &backlog_500us } },
		.figures = backlog_figures,
		.derive = derive_backlog,
	},
	{
		.name = "growth",
		.title = "the background's kernels grow from 20 us to 2 ms",
		.tenants = { { &short_request, .priority = 1 }, { &growing } },
		.figures = growth_figures,
		.derive = derive_growth,
	},
	{
		.name = "stream-20",
		.title = "20 us kernels, no other program",
		.tenants = { { &burst_20us } },
		.figures = PER_KERNEL(1.01),
		.derive = derive_per_kernel,
	},
	{
		.name = "stream-100",
		.title = "100 us kernels, no other program",
		.tenants = { { &burst_100us } },
		.figures = PER_KERNEL(1.02),
		.derive = derive_per_kernel,
	},
	{
		.name = "stream-500",
		.title = "500 us kernels, no other program",
		.tenants = { { &burst_500us } },
		.figures = PER_KERNEL(1.02),
		.derive = derive_per_kernel,
	},
	{
		.name = "rivalled-20",
		.title = "20 us kernels beside an idle urgent program",
		.tenants = { { &burst_20us },
			     { &empty, .idle = true, .priority = 1 } },
		.figures = PER_KERNEL(1.03),
		.derive = derive_per_kernel,
	},
	{
		.name = "rivalled-100",
		.title = "100 us kernels beside an idle urgent program",
		.tenants = { { &burst_100us },
			     { &empty, .idle = true, .priority = 1 } },
		.figures = PER_KERNEL(1.02),
		.derive = derive_per_kernel,
	},
	{
		.name = "rivalled-500",
		.title = "500 us kernels beside an idle urgent program",
		.tenants = { { &burst_500us },
			     { &empty, .idle = true, .priority = 1 } },
		.figures = PER_KERNEL(1.02),
		.derive = derive_per_kernel,
	},
	{
		.name = "empty",
		.title = "one empty kernel and clFinish",
		.tenants = { { &empty } },
		.figures = PER_KERNEL(1.10),
		.derive = derive_per_kernel,
	},
	{
		.name = "empty-urgent",
		.title = "one empty kernel and clFinish, at priority 1",
		.tenants = { { &empty, .priority = 1 } },
		.figures = PER_KERNEL(1.10),
		.derive = derive_per_kernel,
	},
	{
		.name = "empty-sparse",
		.title = "one empty kernel and clFinish, after a pause of 1 ms",
		.tenants = { { &sparse_empty } },
		.figures = median_figures,
		.derive = derive_median,
	},
	{
		.name = "calls-stream",
		.title = "system calls for 20 us kernels at priority 1",
		.tenants = { { &burst_20us, .priority = 1 } },
		.metered = true,
		.figures = calls_figures,
		.derive = derive_calls,
	},
	{
		.name = "calls-empty",
		.title = "system calls for one empty kernel and clFinish",
		.tenants = { { &empty, .priority = 1 } },
		.metered = true,
		.figures = calls_figures,
		.derive = derive_calls,
	},
	{
		.name = "cpu",
		.title =
			"what runs besides the two programs of the latency case",
		.tenants = { { &demo_request, .priority = 1 },
			     { &burst_500us } },
		.metered = true,
		.figures = cpu_figures,
		.derive = derive_cpu,
	},
	{
		.name = "wake",
		.title =
			"from a futex wake (alone) or a doorbell to the waiter",
		.figures = wake_figures,
		.measure = wake_measure,
	},
	SWEEP(20),
	SWEEP(100),
	SWEEP(500),
	{
		.name = "share-75",
		.title = "75/25 between 100 us and 500 us kernels",
		.policy = "up",
		.tenants = { { &burst_100us, .share = 75 },
			     { &burst_500us, .share = 25 } },
		.run_ms = 3000,
		.figures = split_75_figures,
		.derive = derive_split,
	},
	{
		.name = "share-90",
		.title = "90/10 between 100 us and 500 us kernels",
		.policy = "up",
		.tenants = { { &burst_100us, .share = 90 },
			     { &burst_500us, .share = 10 } },
		.run_ms = 3000,
		.figures = split_figures,
		.derive = derive_split,
	},
	{
		.name = "share-long",
		.title = "75/25 between 100 us and 10 ms kernels",
		.policy = "up",
		.tenants = { { &burst_100us, .share = 75 },
			     { &burst_10ms, .share = 25 } },
		.run_ms = 3000,
		.figures = split_figures,
		.derive = derive_split,
	},
	{
		.name = "cap",
		.title = "a 30% cap on an otherwise idle device",
		.tenants = { { &short_burst, .cap = 30 } },
		.run_ms = 3000,
		.figures = cap_figures,
		.derive = derive_cap,
	},
	{
		.name = "video-hpf",
		.title = "a video call above a job that is due every 3 s",
		.policy = "hpf",
		.tenants = { { &job }, { &frame, .priority = 1 } },
		.figures = VIDEO(.min = 1),
		.derive = derive_video,
	},
	{
		.name = "video-lax",
		.title = "the same call, and 2 s of laxity for the job",
		.policy = "lax",
		.tenants = { { &job, .priority = 2, .laxity_us = 2000000 },
			     { &frame, .priority = 1 } },
		.figures = VIDEO(.zero = true),
		.derive = derive_video,
	},
	ASCEND("aclnn", "torch_npu, aclnn", &ascend_aclnn),
	ASCEND("aclop", "torch_npu, JIT", &ascend_aclop),
	ASCEND("dynamic", "dynamic graph", &ascend_dynamic),
	ASCEND("static", "static graph", &ascend_static),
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
	{
		.name = "contention",
		.title = "a task on each of two CPUs and devices, over one",
		.figures = contention_figures,
		.measure = contention_measure,
		.lacks = contention_lacks,
	},
	{
		.name = "scale-queues",
		.title = "each of 1,000 (alone) or 10,000 queues",
		.figures = scale_queues_figures,
		.measure = scale_measure,
	},
	{
		.name = "scale-processes",
		.title = "each of 30 (alone) or 300 processes at once",
		.figures = scale_processes_figures,
		.measure = scale_measure,
	},
	{
		.name = "bpf-doorbell",
		.title = "one doorbell; hpf (alone) or the BPF priority policy",
		.figures = doorbell_bpf_figures,
		.measure = doorbell_measure,
		.lacks = bpf_lacks,
	},
	{
		.name = "bpf-srtf",
		.title = "2 ms and 50 ms tasks (virtual accelerator)",
		.figures = bpf_srtf_figures,
		.measure = bpf_measure,
		.lacks = bpf_vaccel_lacks,
	},
	{
		.name = "bpf-latency",
		.title = "the same, with a 10 ms target for the short ones",
		.figures = bpf_latency_figures,
		.measure = bpf_measure,
		.lacks = bpf_vaccel_lacks,
	},
	{
		.name = "bpf-closed",
		.title = "bpf-srtf, with random pauses in place of periods",
		.figures = bpf_closed_figures,
		.measure = bpf_measure,
		.lacks = bpf_vaccel_lacks,
	},
	{
		.name = "bpf-pocl",
		.title = "bpf-srtf on PoCL, which time-shares when unscheduled",
		.figures = bpf_pocl_figures,
		.measure = bpf_measure,
		.lacks = bpf_lacks,
	},
	{},
};

const struct bench_case demo_case = {
	.name = "demo",
	.tenants = { { &demo_request, .priority = 1 }, { &burst_500us } },
	.figures = latency_figures,
	.derive = derive_latency,
};
