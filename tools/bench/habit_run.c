// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Runs the programs of one row of habits[], in one place and one column. */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "habits.h"

#define VACCEL_PARAMETERS "/sys/module/vaccel/parameters"
#define XSCHED_PARAMETERS "/sys/module/xsched/parameters"
#define TESTBED "\"$BENCH_DIR\"/../tools/testbed"
#define LATE_CALLBACKS                                \
	"export LATE_US=19000 OPENCL_LAYERS=" TESTBED \
	"/standin/opencl/liblate.so;"
/* It keeps the rights to read the build folder and to use SCHED_RR. */
#define ANOTHER_USER                                           \
	"prlimit --rtprio=1 setpriv --reuid=65534 --inh-caps=" \
	"+dac_override --ambient-caps=+dac_override"
#define CALIBRATION_US 5000

const char *habit_wait = "";

static int count_programs(const struct habit *h, const struct column *col)
{
	int n = 1;

	while (col->kind != ALONE && n < MAX_PROGRAMS && h->programs[n].shape)
		n++;
	return n;
}

static bool is_scheduled(const struct program *p, const struct column *col)
{
	return (col->kind == XSCHED || col->kind == OTHER) &&
	       p->role != STRANGER;
}

/* Equals belong to different users, as tenants do. */
static bool is_another_user(const struct habit *h, int i)
{
	return i == 1 && !h->programs[0].priority && !h->programs[1].priority;
}

static bool is_wide(const struct program *p)
{
	return strstr(p->shape, "wide=");
}

static void spawn(const struct habit *h, const struct place *place,
		  const struct column *col, int i, struct process *p)
{
	const struct program *program = &h->programs[i];
	const struct tenant tenant = { .priority = program->priority,
				       .share = program->share,
				       .level = program->level };
	const struct bench_case plain = { .policy = h->policy };
	/* In place of a CPU of its own. A CPU runtime sets its own threads. */
	bool ahead = place->slice_us && !i && program->priority;
	char *scheduler, *prefix, *command;

	scheduler = is_scheduled(program, col) ?
			    scheduler_prefix(&plain, col, &tenant) :
			    format("exec");
	prefix = format("%s %s", h->late_callbacks ? LATE_CALLBACKS : "",
			scheduler);
	command = format("%s %s " TESTBED "/workloads/%s-workload %s %s %s",
			 is_another_user(h, i) ? ANOTHER_USER : "",
			 ahead ? "chrt -r 2" : "", place->runtime,
			 program->shape, habit_wait,
			 place->calibrations[is_wide(program)] ?: "");
	workload_spawn(p, prefix, command);
	free(command);
	free(prefix);
	free(scheduler);
}

/* One at a time, so that no warm-up waits behind another. */
static bool start(const struct habit *h, const struct place *place,
		  const struct column *col, struct process *procs)
{
	const int n = count_programs(h, col);

	for (int step = 0; step < n; step++) {
		int i = h->in_order ? step : n - 1 - step;

		if (h->programs[i].role == LATE)
			continue;
		spawn(h, place, col, i, &procs[i]);
		if (!workload_ready(&procs[i]))
			return false;
	}
	return true;
}

static bool race(const struct habit *h, const struct place *place,
		 const struct column *col, struct process *procs,
		 struct trace *traces)
{
	int64_t from = now_ns(), to = from + h->run_ms * NSEC_PER_MSEC;
	int n = count_programs(h, col);

	for (int i = n - 1; i >= 0; i--) {
		if (h->programs[i].role == LATE)
			spawn(h, place, col, i, &procs[i]);
		if (h->programs[i].role != IDLE)
			workload_tell(&procs[i], "go\n");
	}
	/* While a program starts, the clock may leap to any time-out. */
	if (h->programs[0].role == LATE && !workload_ready(procs))
		return false;
	if (!h->run_ms)
		return workload_wait(procs) && workload_trace(procs, traces);

	sleep_until(to);
	for (int i = 0; i < n; i++)
		workload_tell(&procs[i], "stop\n");
	for (int i = 0; i < n; i++) {
		if (h->programs[i].role == IDLE)
			continue;
		if (!workload_wait(&procs[i]) ||
		    !workload_trace(&procs[i], &traces[i]))
			return false;
		traces[i].from = from;
		traces[i].to = to;
	}
	return true;
}

/*
 * A background that has died or hangs would pass for a short wait, so it must
 * finish its task. On the CPU that takes too long, and it must only be alive.
 */
static bool finish(const struct habit *h, const struct place *place, int i,
		   struct process *p)
{
	if (!i || h->run_ms || h->programs[i].role == IDLE)
		return workload_stop(p, false);
	if (!place->slice_us)
		return workload_kill(p);
	workload_tell(p, "stop\n");
	return workload_wait(p) && workload_stop(p, false);
}

static bool run_programs(const struct habit *h, const struct place *place,
			 const struct column *col, struct trace *traces)
{
	struct process procs[MAX_PROGRAMS] = {};
	int n = count_programs(h, col), scheduled = 0;
	bool ok;

	for (int i = 0; i < n; i++)
		scheduled += is_scheduled(&h->programs[i], col);
	ok = start(h, place, col, procs) &&
	     race(h, place, col, procs, traces) &&
	     scheduler_is_at_work(col, scheduled);
	for (int i = 0; i < n; i++) {
		ok = ok && finish(h, place, i, &procs[i]);
		workload_stop(&procs[i], true);
	}
	return ok;
}

static double kernel_ns(const struct place *place, bool wide, unsigned int us)
{
	const unsigned int kernels = us ? 2 : 100;
	char *shape = format("n=%u us=%u tasks=3%s", kernels, us,
			     wide ? " wide=1" : "");
	const struct habit h = { .programs = { { shape } } };
	struct trace trace = {};
	double ns;

	if (!run_programs(&h, place, &setup.columns[0], &trace))
		errx(1, "%s does not run even without a scheduler",
		     place->name);
	ns = trace_latency(&trace, 50) / kernels;
	free(trace.tasks);
	free(shape);
	return ns;
}

/* On the CPU, time is a launch's cost plus so much for each unit of length. */
static void calibrate(struct place *place, bool wide)
{
	double launch, added;

	if (place->slice_us || place->calibrations[wide])
		return;
	launch = kernel_ns(place, wide, 0);
	added = kernel_ns(place, wide, CALIBRATION_US) - launch;
	place->calibrations[wide] = format("launch_ns=%.0f ms_ns=%.0f", launch,
					   added * 1000 / CALIBRATION_US);
}

/* Fills in a trace for each program that is measured. The caller frees them. */
bool habit_run(const struct habit *h, struct place *place,
	       const struct column *col, struct trace *traces)
{
	const struct bench_case plain = { .policy = h->policy };
	char *command = scheduler_companion(&plain, col);
	struct process companion;
	bool sets_policy = h->policy && col->kind == XSCHED, ok = true;
	bool has_level = h->programs[0].level || h->programs[1].level;
	char policy[LINE_MAX_LEN];

	if (sets_policy &&
	    !(read_line(XSCHED_PARAMETERS, "default_policy", policy) &&
	      write_line(XSCHED_PARAMETERS, "default_policy", h->policy))) {
		free(command);
		return false;
	}
	if (place->slice_us)
		ok = write_line(VACCEL_PARAMETERS, "slice_us", place->slice_us);
	/* A GPU's kernel driver offers no levels, so there a program pauses. */
	if (has_level)
		ok &= write_line(VACCEL_PARAMETERS, "level", "1");
	for (int i = 0; i < count_programs(h, col); i++)
		calibrate(place, is_wide(&h->programs[i]));
	if (command)
		ok &= companion_start(&companion, command);
	ok = ok && run_programs(h, place, col, traces);
	if (command)
		ok &= companion_stop(&companion);
	if (place->slice_us)
		ok &= write_line(VACCEL_PARAMETERS, "slice_us", "0");
	if (has_level)
		ok &= write_line(VACCEL_PARAMETERS, "level", "3");
	if (sets_policy)
		ok &= write_line(XSCHED_PARAMETERS, "default_policy", policy);
	if (!ok)
		warnx("%s failed on %s, in the column %s", h->name, place->name,
		      col->name);
	free(command);
	return ok;
}
