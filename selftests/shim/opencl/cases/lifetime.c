// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Lifetime: what a call was given may be reused or released once it returns.
 */
#include <errno.h>

#include "case.h"

static cl_uint copy, destroyed;

static void reuse_arguments(void)
{
	cl_kernel kernel = clCreateKernel(program, "fold", NULL);
	cl_event list[1], event;
	cl_uint v = 1;
	size_t size;

	OK(clEnqueueFillBuffer(q.cl, buffer, &v, sizeof(v), 0, sizeof(v), 0,
			       NULL, &event));
	OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
	for (v = 2; v <= 10; v++) {
		size = 1;
		list[0] = event;
		OK(clSetKernelArg(kernel, 1, sizeof(v), &v));
		OK(clEnqueueNDRangeKernel(q.cl, kernel, 1, NULL, &size, &size,
					  1, list, &event));
		OK(clReleaseEvent(list[0]));
		explicit_bzero(list, sizeof(list));
		explicit_bzero(&size, sizeof(size));
	}
	OK(clSetKernelArg(kernel, 1, sizeof(v), &v));
	OK(clReleaseEvent(event));
	OK(clReleaseKernel(kernel));
}

CASE(lifetime_arguments_reused, ALL)
{
	start_held(reuse_arguments);
	let_go();
	CHECK_EQ(word, folded(10));
}

static void note_destroyed(cl_mem mem, void *unused)
{
	__atomic_store_n(&destroyed, 1, __ATOMIC_SEQ_CST);
}

static void release_buffer(void)
{
	cl_uint zero = 0;
	cl_mem mem = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(zero),
				    &zero, NULL);

	OK(clSetMemObjectDestructorCallback(mem, note_destroyed, NULL));
	for (cl_uint v = 1; v <= 5; v++)
		fold_on(q, mem, v, NULL, NULL);
	OK(clEnqueueReadBuffer(q.cl, mem, CL_FALSE, 0, sizeof(copy), &copy, 0,
			       NULL, NULL));
	OK(clReleaseMemObject(mem));
}

CASE(lifetime_buffer_released, ALL)
{
	start_held(release_buffer);
	let_go();
	CHECK_EQ(copy, folded(5));
	CHECK(raw_eventually(peek(&destroyed)));
}

static struct queue doomed;

static void release_queue(void)
{
	for (cl_uint v = 1; v <= 10; v++)
		fold_on(doomed, buffer, v, NULL, NULL);
	OK(clReleaseCommandQueue(doomed.cl));
}

/* Its work is still scheduled, and then the module's queue goes. */
CASE(lifetime_queue_released, ALL)
{
	doomed = queue_unowned(0);
	suspend();
	start(release_queue);
	check_held(doomed);
	CHECK(mode == NATIVE || !peek(&word));
	let_go();
	CHECK(raw_eventually(peek(&word) == folded(10)));
	if (mode != NATIVE)
		CHECK(raw_eventually(raw_state(&module, doomed.id) == -ENOENT));
}

CASE(lifetime_queue_retained, ALL)
{
	OK(clRetainCommandQueue(q.cl));
	OK(clReleaseCommandQueue(q.cl));
	check_scheduled();
}

/* TVM decides from these properties whether it is profiling. */
CASE(lifetime_real_handles, ALL)
{
	cl_command_queue_properties properties;
	cl_command_queue owner;
	cl_command_type type;
	cl_event event;

	fold_on(q, buffer, 1, NULL, &event);
	OK(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof(type), &type,
			  NULL));
	CHECK_EQ(type, CL_COMMAND_NDRANGE_KERNEL);
	OK(clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE,
			  sizeof(cl_command_queue), &owner, NULL));
	CHECK(owner == q.cl);
	OK(clGetCommandQueueInfo(q.cl, CL_QUEUE_PROPERTIES, sizeof(properties),
				 &properties, NULL));
	CHECK_EQ(properties, 0);
	OK(clReleaseEvent(event));
}
