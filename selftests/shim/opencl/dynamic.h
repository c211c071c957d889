/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * For programs that are not linked to OpenCL. Each defines find(), its own way
 * to get at a function, and calls everything through CL().
 */
#ifndef SELFTESTS_OPENCL_DYNAMIC_H
#define SELFTESTS_OPENCL_DYNAMIC_H

#include <dlfcn.h>

#include "tools/testbed/adapters/opencl/common.h"

#define CL(name) ((typeof(name) *)find(#name))

void *find(const char *name);

extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;

void open_device(void);
cl_command_queue make_queue(cl_command_queue_properties properties);
cl_kernel make_kernel(void);
/* One work item for each of the first @items words of @mem. */
void launch(cl_command_queue queue, cl_kernel kernel, cl_mem mem, size_t items,
	    cl_uint v, cl_event *event);
/* Run a single command on a queue of its own, and check its result. */
void fill_once(typeof(clEnqueueFillBuffer) *fill);

#endif /* SELFTESTS_OPENCL_DYNAMIC_H */
