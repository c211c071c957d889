/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A layer for OPENCL_LAYERS, between the shim and PoCL. It counts what reaches
 * the runtime, and a test that links to it can step in. With $METER_LOG, each
 * process appends the number of its commands to that file when it exits.
 */
#ifndef SELFTESTS_OPENCL_METER_H
#define SELFTESTS_OPENCL_METER_H

#include "tools/testbed/adapters/opencl/common.h"

#include <CL/cl_icd.h>
#include <stdatomic.h>

/**
 * struct meter - what the layer has seen
 * @before_command: optional: called before each command; may return an error
 *	to give in its place
 * @below: the runtime's own functions, which nothing schedules or counts
 * @commands: how many launches, copies and fills the runtime has accepted
 * @builds: how many builds have begun
 * @programs: how many references to programs are held
 * @queries: how many times @watched has been asked about
 * @launch: optional: replaces the runtime's function
 * @build: optional: replaces the runtime's function
 * @set_info: optional: replaces the runtime's function
 * @watched: optional: an event
 */
struct meter {
	cl_int (*before_command)(void);
	const cl_icd_dispatch *below;
	atomic_int commands;
	atomic_int builds;
	atomic_int programs;
	atomic_int queries;
	cl_api_clEnqueueNDRangeKernel launch;
	cl_api_clBuildProgram build;
	cl_api_clSetKernelExecInfo set_info;
	cl_event watched;
};

extern EXPORT struct meter meter;

#endif /* SELFTESTS_OPENCL_METER_H */
