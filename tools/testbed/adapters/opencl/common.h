/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What every OpenCL test program shares: checks, and the one kernel.
 */
#ifndef TESTBED_OPENCL_COMMON_H
#define TESTBED_OPENCL_COMMON_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))

/* The device key of PoCL. */
#define KEY "cpu"

#define WHERE __FILE__, __LINE__
#define CHECK(cond) check_range(WHERE, #cond, !!(cond), 1, 1)
#define CHECK_EQ(got, want) check_equal(WHERE, #got, got, want)
#define CHECK_IN(got, min, max) check_range(WHERE, #got, got, min, max)
/* For calls that return 0 or CL_SUCCESS. */
#define OK(call) check_equal(WHERE, #call, call, 0)

/* Leaves without exit handlers, which may wait for suspended work. */
static inline void check_range(const char *file, int line, const char *what,
			       long long got, long long min, long long max)
{
	if (got >= min && got <= max)
		return;
	dprintf(STDERR_FILENO, "# %s:%d: %s is %lld, not %lld to %lld\n", file,
		line, what, got, min, max);
	_exit(1);
}

static inline void check_equal(const char *file, int line, const char *what,
			       long long got, long long want)
{
	check_range(file, line, what, got, want, want);
}

/*
 * A launch that is lost, repeated or out of order changes the result. Compiling
 * is slow in a guest, so all programs use this source and work groups of one.
 */
#define FOLD_SOURCE                                \
	"kernel void fold(global uint *x, uint v)" \
	"{ x[get_global_id(0)] = x[get_global_id(0)] * 31 + v; }"

/* What launches with v = 1 to @n make of a zero. */
static inline cl_uint folded(cl_uint n)
{
	cl_uint x = 0;

	for (cl_uint v = 1; v <= n; v++)
		x = x * 31 + v;
	return x;
}

#endif /* TESTBED_OPENCL_COMMON_H */
