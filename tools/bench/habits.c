// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Turns the rows of habits[] into cases, with figures for each place. */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "habits.h"

/* In the order of the ON_* bits. */
static struct place places[] = {
	{ "cuda-fifo", "cuda", "0" },
	{ "cuda-sliced", "cuda", "2000" },
	{ "ascend-fifo", "ascend", "0" },
	{ "ascend-sliced", "ascend", "2000" },
	{ "hip-fifo", "hip", "0" },
	{ "hip-sliced", "hip", "2000" },
	{ "pocl", "opencl" },
	{ "lavapipe", "vulkan" },
};

static unsigned int chosen_places = ~0U;
/* Each program's median alone in each place, for the case that is running. */
static double alone_ns[ARRAY_SIZE(places)][2];

/* "cuda" and "sliced" each name a half of "cuda-sliced". */
static bool is_named(const struct place *place, const char *name)
{
	const char *mode = strchrnul(place->name, '-');

	return name_matches(place->name, name) ||
	       (*mode && !strcmp(mode + 1, name));
}

void habits_choose_places(char *names)
{
	chosen_places = 0;
	for (char *name; (name = strsep(&names, ","));) {
		unsigned int named = 0;

		for (size_t i = 0; i < ARRAY_SIZE(places); i++)
			named |= is_named(&places[i], name) << i;
		if (!named)
			errx(2, "no place is named \"%s\"; see --help", name);
		chosen_places |= named;
	}
}

void habits_choose_wait(const char *name)
{
	/* In the order of the workload's numbers. */
	static const char *const names[] = { "stream", "event", "read" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (!strcmp(name, names[i])) {
			habit_wait = format("wait=%zu", i);
			return;
		}
	}
	errx(2, "--wait takes stream, event or read");
}

/* The row of the case that starts at @first for place @i, or NULL. */
static const struct habit *row_for(const struct habit *first, size_t i)
{
	for (const struct habit *h = first;
	     h->name && !strcmp(h->name, first->name); h++)
		if (h->places & chosen_places & 1U << i)
			return h;
	return NULL;
}

static int count_figures(const struct habit *h)
{
	return 1 + (h->metric == THROUGHPUTS || h->metric == SHARES ||
		    h->metric == STEPS || h->metric == WAITS);
}

static bool needs_alone(const struct habit *h)
{
	return h->metric == P99 || h->metric == STEPS || h->metric == WAIT ||
	       h->metric == WAITS;
}

static struct figure describe(const struct habit *h, const struct place *place,
			      int nr)
{
	double target = h->targets[nr];
	struct figure f = { .unit = "ms", .max = target };
	double share = h->programs[nr].share ?: 50;
	const char *which = "";

	switch (h->metric) {
	case TASK_TIME:
		f.ratio = true;
		f.baseline = UNSCHEDULED;
		break;
	case THROUGHPUTS:
		which = nr ? ": second" : ": first";
		/* fall through */
	case THROUGHPUT:
		f = (struct figure){ .unit = "/s",
				     .ratio = true,
				     .baseline = UNSCHEDULED,
				     .min = target };
		break;
	case SHARES:
		which = nr ? ": second" : ": first";
		/* fall through */
	case SHARE:
		f = (struct figure){ .unit = "%",
				     .min = share - target,
				     .max = share + target };
		break;
	case DRIVER_CALLS:
		f.unit = "calls";
		break;
	case STEPS:
		which = nr ? ": first step" : ": later steps";
		/* fall through */
	case P99:
		f.ratio = true;
		break;
	case WAITS:
		which = nr ? ": next" : ": longest";
		break;
	case WAIT:
		break;
	}
	f.name = format("%s%s", place->name, which);
	return f;
}

/* Tasks for each second that the program spent in tasks, and not in pauses. */
static double throughput(const struct trace *t)
{
	int64_t busy = 0;

	for (size_t i = 0; i < t->count; i++)
		busy += MAX(0, MIN(t->tasks[i].end, t->to) -
				       MAX(t->tasks[i].start, t->from));
	return trace_tasks_within(t, t->from, t->to) * NSEC_PER_SEC / busy;
}

static double launches(const struct habit *h, const struct trace *t)
{
	int64_t n;

	return scan_line(h->programs->shape, "n=", &n, 1) ? n * t->count : NAN;
}

/*
 * The P99 of the requests' first steps, or of all their other ones. The first
 * request is a warm-up.
 */
static double steps_ns(const struct habit *h, const struct trace *t, bool first)
{
	struct trace kept;
	int64_t steps;
	double ns;

	if (!scan_line(h->programs->shape, "steps=", &steps, 1))
		return NAN;
	trace_copy(&kept, t);
	kept.count = 0;
	for (size_t i = steps; i < t->count; i++)
		if (first == !(i % steps))
			kept.tasks[kept.count++] = t->tasks[i];
	ns = trace_latency(&kept, 99);
	free(kept.tasks);
	return ns;
}

static double derive(const struct habit *h, const struct trace *t,
		     const double *alone, int nr)
{
	switch (h->metric) {
	case TASK_TIME:
		return trace_latency(t, 50) / NSEC_PER_MSEC;
	case THROUGHPUT:
	case THROUGHPUTS:
		return throughput(&t[nr]);
	case SHARE:
		return 100 * throughput(t) /
		       (throughput(t) + throughput(t + 1));
	case SHARES:
		return 100 * alone[nr] / trace_task_ns(&t[nr]);
	case STEPS:
		return steps_ns(h, t, nr) / NSEC_PER_MSEC;
	case DRIVER_CALLS:
		return t->driver_calls ? t->driver_calls / launches(h, t) : NAN;
	case P99:
		return trace_latency(t, 99) / NSEC_PER_MSEC;
	case WAIT:
	case WAITS:
		return (trace_latency(t, 100 * (t->count - nr) / t->count) -
			alone[0]) /
		       NSEC_PER_MSEC;
	}
	return NAN;
}

/* Times a program of a case of shares by itself. */
static bool time_alone(const struct habit *h, size_t i, int nr)
{
	const struct habit solo = { .name = h->name,
				    .programs = { h->programs[nr] },
				    .run_ms = h->run_ms / 10 };
	struct trace trace = {};
	bool ok = habit_run(&solo, &places[i], &setup.columns[ALONE], &trace);

	alone_ns[i][nr] = trace_latency(&trace, 50);
	free(trace.tasks);
	return ok;
}

static bool measure_place(const struct bench_case *c, const struct habit *h,
			  size_t i, const struct column *col, double *values)
{
	struct trace traces[MAX_PROGRAMS] = {};
	bool ok;

	if (col->kind == ALONE && !needs_alone(h)) {
		for (int nr = 0; nr < count_figures(h); nr++)
			values[nr] = NAN;
		return h->metric != SHARES ||
		       (time_alone(h, i, 0) && time_alone(h, i, 1));
	}
	ok = habit_run(h, &places[i], col, traces);
	if (col->kind == ALONE)
		alone_ns[i][0] = trace_latency(traces, 50);
	for (int nr = 0; ok && nr < count_figures(h); nr++)
		values[nr] = derive(h, traces, alone_ns[i], nr);
	if (ok)
		report_spans(c, col, traces);
	for (int nr = 0; nr < MAX_PROGRAMS; nr++)
		free(traces[nr].tasks);
	return ok;
}

static bool measure(const struct bench_case *c, const struct column *col,
		    double *values)
{
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		const struct habit *h = row_for(c->habit, i);

		if (!h)
			continue;
		if (!measure_place(c, h, i, col, values))
			return false;
		values += count_figures(h);
	}
	return true;
}

static struct bench_case make_case(const struct habit *first)
{
	struct figure *figures = calloc(MAX_FIGURES + 1, sizeof(*figures));
	int count = 0;

	if (!figures)
		err(1, "calloc");
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		const struct habit *h = row_for(first, i);

		for (int nr = 0; h && nr < count_figures(h); nr++)
			figures[count++] = describe(h, &places[i], nr);
	}
	return (struct bench_case){
		.name = first->name,
		.title = first->title,
		.figures = figures,
		.measure = measure,
		.lacks = ascend_lacks,
		.habit = first,
	};
}

/* A case that runs in none of the chosen places has no figures. */
void habits_list(void (*add)(const struct bench_case *c))
{
	for (const struct habit *h = habits; h->name; h++) {
		struct bench_case c;

		if (!h->title)
			continue;
		c = make_case(h);
		add(&c);
	}
}
