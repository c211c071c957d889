// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Another preloaded library, which finds what it wraps with RTLD_NEXT.
 */
#include <dlfcn.h>
#include <sched.h>

#include "tools/testbed/adapters/opencl/common.h"

#define NEXT(name) ((typeof(name) *)dlsym(RTLD_NEXT, #name))

int sched_get_priority_max(int algorithm)
{
	return NEXT(sched_get_priority_max)(algorithm) + 1000;
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer,
			   const void *pattern, size_t pattern_size,
			   size_t offset, size_t size, cl_uint n,
			   const cl_event *list, cl_event *event)
{
	puts("traced");
	return NEXT(clEnqueueFillBuffer)(queue, buffer, pattern, pattern_size,
					 offset, size, n, list, event);
}
