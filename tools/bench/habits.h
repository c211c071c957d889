/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Cases of programs with the habits of real ones, on several devices each. */
#ifndef BENCH_HABITS_H
#define BENCH_HABITS_H

#include "bench.h"

#define MAX_PROGRAMS 3

/* Each bit is a runtime on a device. A stand-in has one for each mode. */
enum {
	ON_CUDA = 3 << 0,
	ON_CUDA_SLICED = 1 << 1,
	ON_ASCEND = 3 << 2,
	ON_HIP = 3 << 4,
	ON_POCL = 1 << 6,
	ON_LAVAPIPE = 1 << 7,
	ON_VACCEL = ON_CUDA | ON_ASCEND,
	ON_CPU = ON_POCL | ON_LAVAPIPE,
	ON_ALL = ON_VACCEL | ON_CPU,
};

struct place {
	const char *name, *runtime;
	const char *slice_us; /* the virtual accelerator's; NULL on the CPU */
	/* Keys that give the CPU's kernels their length: narrow, and wide. */
	char *calibrations[2];
};

/* Unless it says otherwise, a metric is about the first program. */
enum metric {
	TASK_TIME, /* the median, over that with no scheduler */
	THROUGHPUT, /* over that with no scheduler */
	THROUGHPUTS, /* the same for each of the first two programs */
	SHARE, /* of the tasks of the first two, in points from its share */
	SHARES, /* of the wall time, for each of the first two programs */
	DRIVER_CALLS, /* for each launch */
	P99, /* over that alone */
	STEPS, /* P99 of the later steps, and of the first, over those alone */
	WAIT, /* the longest task less the median alone, in milliseconds */
	WAITS, /* the longest and the second longest of those */
};

struct program {
	const char *shape; /* the keys of tools/testbed/workloads/adapted.c */
	int priority;
	enum {
		BUSY,
		IDLE, /* warms up, and then sleeps */
		LATE, /* is started once the others are busy */
		STRANGER, /* is busy, and never under a scheduler */
	} role;
	unsigned int level, share; /* its hints, unless they are 0 */
};

/**
 * struct habit - a row of the table
 * @name: the case. Rows that follow with the same name are for other places.
 * @title: needed only in the first row of a case
 * @places: where this row runs, as ON_* bits
 * @metric: what is measured
 * @targets: for the metric's figures, in order; 0 where there is none
 * @programs: the run lasts until the first has done its tasks
 * @run_ms: or for this long, if it is not 0
 * @late_callbacks: whether OpenCL's callbacks come late, in every column
 * @in_order: whether the first program also starts first, so that the others
 *	warm up beside a rival
 * @policy: if not NULL, replaces the module's default policy
 */
struct habit {
	const char *name, *title;
	unsigned int places;
	enum metric metric;
	double targets[2];
	struct program programs[MAX_PROGRAMS];
	unsigned int run_ms;
	bool late_callbacks;
	bool in_order;
	const char *policy;
};

/* Ends with a nameless row. */
extern const struct habit habits[];

/* A key that every program gets: how it waits. */
extern const char *habit_wait;

bool habit_run(const struct habit *h, struct place *place,
	       const struct column *col, struct trace *traces);

#endif
