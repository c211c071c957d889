// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The cases that run the workload "infer" on the stand-in CANN. Figures come
 * from the client's clock and from the virtual accelerator's record.
 */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "bench.h"
#include "tools/testbed/vaccel/libvaccel.h"

#define LEVELS 3
#define STRIDE 101 /* see infer.c */
#define SOLO_TASKS 5
#define SHORT_US 500
#define LONG_US 5000

/* With no kernel_us, each "kernel" is one pass through ResNet-152. */
#define RESNET(name)                                                          \
	{                                                                     \
		.kernels = 1, .tasks = 100, .gap_us = 8000, .framework = name \
	}

const struct load ascend_aclnn = RESNET("aclnn");
const struct load ascend_aclop = RESNET("aclop");
const struct load ascend_static = RESNET("static");
const struct load ascend_dynamic = RESNET("dynamic");

/* The first tenant's tasks, and all that the device did meanwhile. */
struct outcome {
	struct trace trace;
	struct vaccel_record *records;
	long nr_records;
	uint32_t pids[MAX_TENANTS];
};

const char *ascend_lacks(void)
{
	return vaccel_open() > 0 ? NULL : "vaccel.ko is not loaded";
}

static void outcome_free(struct outcome *o)
{
	free(o->trace.tasks);
	free(o->records);
}

/* Learns from the warm-up who it is in the record: a prefix may fork. */
static bool start(const struct bench_case *c, const struct column *col,
		  const struct tenant *t, struct process *p, uint32_t *pid)
{
	bool native = col->kind == ALONE || col->kind == UNSCHEDULED;
	char *prefix = native ? format("exec") : scheduler_prefix(c, col, t);
	uint64_t mark = vaccel_record_mark();
	struct vaccel_record *records = NULL;
	char *program;
	bool ok;

	/* With a CPU each, the background would not keep the other from one. */
	program =
		format("chrt -r %d \"$BENCH_DIR/../tools/testbed/workloads/infer\" %s %d",
		       1 + t->priority, t->load->framework, STRIDE);
	workload_spawn(p, prefix, program);
	ok = workload_load(p, t->load, t->load->kernel_us, t->load->tasks) &&
	     vaccel_record_read(mark, &records) > 0;
	if (ok)
		*pid = records->pid;
	free(records);
	free(program);
	free(prefix);
	return ok;
}

static bool race(struct process *procs, bool rival, struct outcome *o)
{
	uint64_t mark = vaccel_record_mark();

	if (rival)
		workload_tell(&procs[1], "go\n");
	workload_tell(&procs[0], "go\n");
	if (!workload_wait(&procs[0]))
		return false;
	if (rival) {
		workload_tell(&procs[1], "stop\n");
		if (!workload_wait(&procs[1]))
			return false;
	}
	o->nr_records = vaccel_record_read(mark, &o->records);
	if (o->nr_records < 0)
		warnx("cannot read the record: %s", strerror(-o->nr_records));
	return o->nr_records > 0 && workload_trace(&procs[0], &o->trace);
}

/* The second of @tenants is optional, and never runs in the first column. */
static bool run(const struct bench_case *c, const struct column *col,
		const struct tenant *tenants, struct outcome *o)
{
	int n = tenants[1].load && col->kind != ALONE ? 2 : 1;
	char *command = scheduler_companion(c, col);
	struct process procs[MAX_TENANTS] = {}, companion;
	bool ok = !command || companion_start(&companion, command);

	*o = (struct outcome){};
	for (int i = 0; ok && i < n; i++)
		ok = start(c, col, &tenants[i], &procs[i], &o->pids[i]);
	ok = ok && scheduler_is_at_work(col, n);
	ok = ok && race(procs, n > 1 && !tenants[1].idle, o);
	for (int i = 0; i < n; i++)
		ok &= workload_stop(&procs[i], !ok);
	if (command)
		ok &= companion_stop(&companion);
	free(command);
	return ok;
}

/*
 * A table has @rows figures per level. Levels mean nothing without a scheduler,
 * and another scheduler cannot reach the virtual accelerator's.
 */
static void fill_levels(const struct column *col, double *values, int rows)
{
	for (int i = rows; col->kind != XSCHED && i < rows * LEVELS; i++)
		values[i] = col->kind == OTHER ? NAN : values[i % rows];
}

static unsigned int levels_of(const struct column *col)
{
	return col->kind == XSCHED ? LEVELS : 1;
}

#define ROWS 5
#define LEVEL_FIGURES(n, limit)                                               \
	{ "level " #n ": solo", "ms", .ratio = true, .max = 1.02 },           \
		{ "level " #n ": idle rival", "ms", .ratio = true,            \
		  .max = 1.02 },                                              \
		{ "level " #n ": P50", "ms", .ratio = true },                 \
		{ "level " #n ": P99", "ms", .ratio = true, .max = (limit) }, \
	{                                                                     \
		"level " #n ": background", "%"                               \
	}

const struct figure ascend_figures[] = {
	LEVEL_FIGURES(1, 1.10),
	LEVEL_FIGURES(2, 1.05),
	LEVEL_FIGURES(3, 1.02),
	{},
};

/* The part of the run for which the device ran the second tenant. */
static double background_percent(const struct outcome *o)
{
	int64_t busy = 0;

	for (long i = 0; i < o->nr_records; i++) {
		const struct vaccel_record *r = &o->records[i];

		if (r->pid == o->pids[1] && (int64_t)r->end > o->trace.from &&
		    (int64_t)r->end <= o->trace.to)
			busy += r->busy_ns;
	}
	return o->pids[1] ? 100.0 * busy / (o->trace.to - o->trace.from) : NAN;
}

static bool measure_level(const struct bench_case *c, const struct column *col,
			  unsigned int level, double *values)
{
	const struct load *request = c->tenants[0].load;
	struct load solo = *request, rival = *c->tenants[1].load;
	const struct tenant runs[][MAX_TENANTS] = {
		{ { &solo, .level = level } },
		{ { &solo, .level = level },
		  { request, .idle = true, .priority = 1, .level = level } },
		{ { request, .priority = 1, .level = level },
		  { &rival, .level = level } },
	};
	bool ok = true;

	solo.gap_us = 0;
	solo.tasks = SOLO_TASKS;
	rival.gap_us = 0;
	rival.tasks = 0;
	for (size_t i = 0; ok && i < ARRAY_SIZE(runs); i++) {
		struct outcome o;

		ok = run(c, col, runs[i], &o);
		if (ok && runs[i]->load == &solo) {
			values[i] = trace_task_ns(&o.trace) / NSEC_PER_MSEC;
		} else if (ok) {
			values[2] = trace_latency(&o.trace, 50) / NSEC_PER_MSEC;
			values[3] = trace_latency(&o.trace, 99) / NSEC_PER_MSEC;
			values[4] = background_percent(&o);
		}
		outcome_free(&o);
	}
	return ok;
}

bool ascend_measure(const struct bench_case *c, const struct column *col,
		    double *values)
{
	for (unsigned int i = 0; i < levels_of(col); i++)
		if (!measure_level(c, col, i + 1, values + i * ROWS))
			return false;
	fill_levels(col, values, ROWS);
	return true;
}

#define DELAY_ROWS 4
#define DELAY_FIGURES(n, commands, growth)                                \
	{ "level " #n ": 0.5 ms", "us" }, { "level " #n ": 5 ms", "us" }, \
		{ "level " #n ": 5 / 0.5 ms", "x", .max = (growth) },     \
	{                                                                 \
		"level " #n ": commands", "x", .max = (commands)          \
	}

const struct figure ascend_delay_figures[] = {
	DELAY_FIGURES(1, 2, 0),
	DELAY_FIGURES(2, 1, 0),
	DELAY_FIGURES(3, 0, 1.1),
	{},
};

/*
 * The longest waits of a task's first command for the device: from the start of
 * the task, which includes any hold, and from the command's arrival.
 */
static void longest_waits(const struct outcome *o, double *call_us,
			  double *queued_us)
{
	int64_t call = 0, queued = 0;
	size_t task = 0;

	for (long i = 0; i < o->nr_records && task < o->trace.count; i++) {
		const struct vaccel_record *r = &o->records[i];
		int64_t called = o->trace.tasks[task].start;

		if (r->pid != o->pids[0] || (int64_t)r->submit < called)
			continue;
		call = MAX(call, (int64_t)r->start - called);
		queued = MAX(queued, (int64_t)(r->start - r->submit));
		task++;
	}
	*call_us = task == o->trace.count ? (double)call / NSEC_PER_USEC : NAN;
	*queued_us = (double)queued / NSEC_PER_USEC;
}

static bool measure_delay(const struct bench_case *c, const struct column *col,
			  unsigned int level, unsigned int command_us,
			  double *call_us, double *queued_us)
{
	const struct load probe = { .kernel_us = 20,
				    .kernels = 1,
				    .tasks = 100,
				    .gap_us = 8 * command_us,
				    .framework = "dynamic" };
	const struct load burst = { .kernel_us = command_us,
				    .kernels = 40,
				    .framework = "aclnn" };
	const struct tenant tenants[] = {
		{ &probe, .priority = 1, .level = level },
		{ &burst, .level = level },
	};
	struct outcome o;
	bool ok = run(c, col, tenants, &o);

	if (ok)
		longest_waits(&o, call_us, queued_us);
	outcome_free(&o);
	return ok;
}

bool ascend_delay_measure(const struct bench_case *c, const struct column *col,
			  double *values)
{
	for (unsigned int i = 0; i < levels_of(col); i++) {
		double *row = values + i * DELAY_ROWS, queued_us;

		if (!measure_delay(c, col, i + 1, LONG_US, row + 1,
				   &queued_us) ||
		    !measure_delay(c, col, i + 1, SHORT_US, row, &queued_us))
			return false;
		row[2] = row[1] / row[0];
		row[3] = queued_us / SHORT_US;
	}
	fill_levels(col, values, DELAY_ROWS);
	return true;
}
