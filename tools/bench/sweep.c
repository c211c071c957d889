// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Trades delay against overhead: one contended run for each value of
 * preempt_us, or of another scheduler's {threshold}.
 */
#include <math.h>
#include <string.h>

#include "bench.h"

#define NR_POINTS 5
#define LEAST_PREEMPT_US 125

#define POINT(name)                    \
	{ name ": P95 wait", "ms" },   \
	{                              \
		name ": overhead", "%" \
	}

const struct figure sweep_figures[2 * NR_POINTS + 1] = {
	POINT("125 us, 1"), POINT("250 us, 2"), POINT("500 us, 4"),
	POINT("1 ms, 8"),   POINT("2 ms, 16"),
};

/* Columns that differ only in their threshold would all be the same. */
static bool is_swept(const struct column *col)
{
	return col->kind == XSCHED ||
	       (col->kind == OTHER && col[-1].kind != OTHER &&
		strstr(col->prefix, "{threshold}"));
}

bool sweep_measure(const struct bench_case *c, const struct column *col,
		   double *values)
{
	struct bench_case contended = *c;
	struct column point = *col;

	contended.measure = NULL;
	contended.derive = derive_tradeoff;
	for (int i = 0; i < NR_POINTS; i++, values += 2) {
		values[0] = NAN;
		values[1] = NAN;
		if (!is_swept(col))
			continue;
		point.preempt_us = LEAST_PREEMPT_US << i;
		point.threshold = 1U << i;
		if (!run_case(&contended, &point, values))
			return false;
	}
	return true;
}
