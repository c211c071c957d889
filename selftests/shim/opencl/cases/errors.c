// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Errors: a bad call gets the runtime's own answer, and harms nothing.
 */
#include "case.h"

static void call_badly(void)
{
	cl_kernel bare = clCreateKernel(program, "fold", NULL);
	cl_event untouched = (cl_event)&bare, event = untouched;
	cl_uint out[2];
	size_t one = 1;
	cl_int err;

	CHECK_EQ(clEnqueueNDRangeKernel(q.cl, bare, 1, NULL, &one, &one, 0,
					NULL, &event),
		 CL_INVALID_KERNEL_ARGS);
	CHECK_EQ(clEnqueueNDRangeKernel(q.cl, bare, 0, NULL, &one, &one, 0,
					NULL, NULL),
		 CL_INVALID_WORK_DIMENSION);
	CHECK_EQ(clEnqueueReadBuffer(q.cl, buffer, CL_TRUE, 0, sizeof(out), out,
				     0, NULL, &event),
		 CL_INVALID_VALUE);
	CHECK_EQ(clEnqueueCopyBuffer(q.cl, buffer, NULL, 0, 0, 4, 0, NULL,
				     &event),
		 CL_INVALID_MEM_OBJECT);
	CHECK(!clEnqueueMapBuffer(q.cl, buffer, CL_TRUE, CL_MAP_READ, 0, 8, 0,
				  NULL, &event, &err));
	CHECK_EQ(err, CL_INVALID_VALUE);
	CHECK(!clEnqueueMapBuffer(q.cl, buffer, CL_FALSE, CL_MAP_READ, 4, 4, 0,
				  NULL, NULL, NULL));
	CHECK(event == untouched);
	OK(clReleaseKernel(bare));
}

/* Failed calls are no work: the queue goes idle with no help. */
CASE(errors_bad_arguments, ALL)
{
	call_badly();
	await_state(q, XSCHED_STATE_IDLE);
	check_scheduled();
}

static void fail_between_launches(void)
{
	for (cl_uint v = 1; v <= 10; v++) {
		call_badly();
		fold(v, v);
	}
	call_badly();
}

/* The call that fails may be the one that was to carry a batch's gate. */
CASE(errors_while_suspended, ALL)
{
	start_held(fail_between_launches);
	let_go();
	CHECK_EQ(word, folded(10));
}

static cl_int fill_after(cl_uint n, const cl_event *list)
{
	cl_uint v = 99;

	return clEnqueueFillBuffer(q.cl, buffer, &v, sizeof(v), 0, sizeof(v), n,
				   list, NULL);
}

static void pass_bad_lists(void)
{
	cl_event list[2] = { user_event(), NULL };

	CHECK_EQ(fill_after(1, NULL), CL_INVALID_EVENT_WAIT_LIST);
	CHECK_EQ(fill_after(~0U, NULL), CL_INVALID_EVENT_WAIT_LIST);
	CHECK_EQ(fill_after(0, list), CL_INVALID_EVENT_WAIT_LIST);
	CHECK_EQ(fill_after(2, list), CL_INVALID_EVENT_WAIT_LIST);
	OK(clSetUserEventStatus(list[0], CL_COMPLETE));
	OK(clReleaseEvent(list[0]));
	fold(1, 1);
}

CASE(errors_malformed_wait_lists, ALL)
{
	start_held(pass_bad_lists);
	let_go();
	CHECK_EQ(word, 1);
	word = 0;
	pass_bad_lists();
	OK(clFinish(q.cl));
	CHECK_EQ(word, 1);
}

CASE(errors_bad_queues, ALL)
{
	__u32 newest = newest_queue();
	cl_int err;

	CHECK_EQ(clEnqueueMarkerWithWaitList(NULL, 0, NULL, NULL),
		 CL_INVALID_COMMAND_QUEUE);
	CHECK_EQ(clEnqueueTask(NULL, NULL, 0, NULL, NULL),
		 CL_INVALID_COMMAND_QUEUE);
	CHECK_EQ(clFinish(NULL), CL_INVALID_COMMAND_QUEUE);
	CHECK_EQ(clFlush(NULL), CL_INVALID_COMMAND_QUEUE);
	CHECK_EQ(clRetainCommandQueue(NULL), CL_INVALID_COMMAND_QUEUE);
	CHECK_EQ(clReleaseCommandQueue(NULL), CL_INVALID_COMMAND_QUEUE);
	CHECK_EQ(clWaitForEvents(1, NULL), CL_INVALID_VALUE);
	CHECK(!clCreateCommandQueue(context, NULL, 0, &err));
	CHECK_EQ(err, CL_INVALID_DEVICE);
	CHECK(!clCreateCommandQueueWithProperties(NULL, device, NULL, &err));
	CHECK_EQ(err, CL_INVALID_CONTEXT);
	CHECK_EQ(newest_queue(), newest);
}

static void check_failure(bool suspended)
{
	cl_event trigger = user_event(), event;

	if (suspended)
		suspend();
	fold_on(q, buffer, 7, trigger, &event);
	OK(clFlush(q.cl));
	OK(clSetUserEventStatus(trigger, -1));
	if (suspended)
		resume();
	CHECK_EQ(clWaitForEvents(1, &event),
		 CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
	CHECK(status_of(event) < 0);
	await_state(q, XSCHED_STATE_IDLE);
	CHECK_EQ(word, 0);
	OK(clReleaseEvent(event));
	OK(clReleaseEvent(trigger));
	check_scheduled();
}

CASE(errors_failed_user_event, ALL)
{
	check_failure(false);
}

CASE(errors_failed_user_event_out_of_order, ALL)
{
	q = queue_new(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	check_failure(false);
}

CASE(errors_failed_user_event_behind_gate, GATE)
{
	check_failure(true);
}
