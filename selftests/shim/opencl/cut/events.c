// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The event and the errors of a cut launch are those of one command.
 */
#include "kselftest_harness.h"
#include "rig.h"

#include "lib/include/xsched/libxsched.h"

static cl_kernel kernel;
/* Keeps the pieces after the first from starting. */
static cl_event pause_event;
static cl_event pieces[64];
static int nr_pieces;

static void start(void)
{
	rig_start("force");
	kernel = kernel_of(program_new(PLAIN_SOURCE, NULL), 1);
}

static void end(void)
{
	OK(clReleaseKernel(kernel));
	rig_end();
}

static cl_ulong info_of(cl_event event, cl_event_info name)
{
	/* Smaller answers fill its low end. */
	cl_ulong value = 0;

	OK(clGetEventInfo(event, name, sizeof(value), &value, NULL));
	return value;
}

static cl_ulong time_of(cl_event event, cl_profiling_info name)
{
	cl_ulong ns;

	OK(clGetEventProfilingInfo(event, name, sizeof(ns), &ns, NULL));
	return ns;
}

static cl_int launch_with_pause(cl_command_queue on, cl_kernel handle,
				cl_uint dims, const size_t *offset,
				const size_t *global, const size_t *local,
				cl_uint count, const cl_event *list,
				cl_event *event)
{
	if (nr_pieces == 1)
		OK(meter.below->clEnqueueBarrierWithWaitList(on, 1,
							     &pause_event,
							     NULL));
	OK(meter.below->clEnqueueNDRangeKernel(on, handle, dims, offset, global,
					       local, count, list, event));
	pieces[nr_pieces++] = *event;
	return meter.below->clRetainEvent(*event);
}

struct call {
	cl_event event;
	cl_int status;
	atomic_int count;
};

static void note_call(cl_event event, cl_int status, void *data)
{
	struct call *call = data;

	call->event = event;
	call->status = status;
	call->count++;
}

TEST(status_callbacks_and_times_span_the_pieces)
{
	struct call calls[CL_SUBMITTED + 1] = {};
	cl_event event, go;
	cl_ulong ns;

	start();
	go = clCreateUserEvent(context, NULL);
	pause_event = clCreateUserEvent(context, NULL);
	meter.launch = launch_with_pause;
	CHECK_CUT(launch_on(queue, kernel, go, &event));
	for (int type = CL_COMPLETE; type <= CL_SUBMITTED; type++)
		OK(clSetEventCallback(event, type, note_call, &calls[type]));
	CHECK_EQ(info_of(event, CL_EVENT_COMMAND_TYPE),
		 CL_COMMAND_NDRANGE_KERNEL);
	CHECK_EQ(info_of(event, CL_EVENT_COMMAND_QUEUE), (uintptr_t)queue);
	CHECK_IN(status_of(event), CL_SUBMITTED, CL_QUEUED);
	check_words(0);

	OK(clSetUserEventStatus(go, CL_COMPLETE));
	AWAIT(status_of(pieces[0]) == CL_COMPLETE && calls[CL_RUNNING].count);
	CHECK_EQ(status_of(event), CL_RUNNING);
	CHECK_EQ(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START,
					 sizeof(ns), &ns, NULL),
		 CL_PROFILING_INFO_NOT_AVAILABLE);
	CHECK_EQ(calls[CL_COMPLETE].count, 0);

	OK(clSetUserEventStatus(pause_event, CL_COMPLETE));
	OK(clWaitForEvents(1, &event));
	check_words(1);
	for (int type = CL_COMPLETE; type <= CL_SUBMITTED; type++) {
		AWAIT(calls[type].count);
		CHECK_EQ(calls[type].count, 1);
		CHECK_EQ(calls[type].status, type);
		CHECK(calls[type].event == event);
	}
	for (int name = CL_PROFILING_COMMAND_QUEUED;
	     name <= CL_PROFILING_COMMAND_START; name++)
		CHECK_EQ(time_of(event, name), time_of(pieces[0], name));
	CHECK(time_of(event, CL_PROFILING_COMMAND_END) >
	      time_of(pieces[nr_pieces - 2], CL_PROFILING_COMMAND_END));
}

TEST(references_are_the_programs_own)
{
	cl_event event;
	cl_ulong began;

	start();
	CHECK_CUT(launch_on(queue, kernel, NULL, &event));
	/* In PoCL, a buffer holds the event of its last command. */
	OK(run(kernel));
	began = time_of(event, CL_PROFILING_COMMAND_START);
	AWAIT(info_of(event, CL_EVENT_REFERENCE_COUNT) == 1);
	OK(clRetainEvent(event));
	CHECK_EQ(info_of(event, CL_EVENT_REFERENCE_COUNT), 2);
	OK(clReleaseEvent(event));
	CHECK_EQ(time_of(event, CL_PROFILING_COMMAND_START), began);
	OK(clReleaseEvent(event));
	end();
}

static void note_queued(cl_event event, cl_int status, void *data)
{
	*(_Atomic cl_ulong *)data = time_of(event, CL_PROFILING_COMMAND_QUEUED);
}

TEST(a_callback_may_ask_about_a_released_event)
{
	_Atomic cl_ulong queued = 0;
	cl_event event;

	start();
	pause_event = clCreateUserEvent(context, NULL);
	meter.launch = launch_with_pause;
	CHECK_CUT(launch_on(queue, kernel, NULL, &event));
	OK(clSetEventCallback(event, CL_COMPLETE, note_queued, &queued));
	OK(clReleaseEvent(event));
	OK(clSetUserEventStatus(pause_event, CL_COMPLETE));
	AWAIT(atomic_load(&queued));
	CHECK_EQ(queued, time_of(pieces[0], CL_PROFILING_COMMAND_QUEUED));

	while (nr_pieces)
		OK(meter.below->clReleaseEvent(pieces[--nr_pieces]));
	OK(clReleaseEvent(pause_event));
	end();
}

TEST(unordered_launches_follow_their_wait_lists)
{
	cl_command_queue unordered;
	cl_event last, go;

	start();
	unordered = queue_new(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	go = clCreateUserEvent(context, NULL);
	last = go;
	for (cl_uint v = 1; v <= 20; v++) {
		OK(clSetKernelArg(kernel, 1, sizeof(v), &v));
		CHECK_CUT(launch_on(unordered, kernel, last, &last));
	}
	check_words(0);
	OK(clSetUserEventStatus(go, CL_COMPLETE));
	OK(clWaitForEvents(1, &last));
	check_words(folded(20));
}

TEST(a_suspended_queue_runs_no_piece)
{
	cl_event event;

	start();
	OK(xsched_suspend(queue));
	CHECK_CUT(launch_on(queue, kernel, NULL, &event));
	usleep(50000);
	check_words(0);
	OK(xsched_resume(queue));
	OK(clWaitForEvents(1, &event));
	check_words(1);
}

TEST(a_failed_dependency_stops_every_piece)
{
	cl_event event, go;

	start();
	go = clCreateUserEvent(context, NULL);
	CHECK_CUT(launch_on(queue, kernel, go, &event));
	OK(clSetUserEventStatus(go, -1));
	AWAIT(status_of(event) <= CL_COMPLETE);
	CHECK(status_of(event) < 0);
	check_words(0);
}

/* PoCL 3 never calls it, which must not keep the context alive. */
TEST(the_callback_of_a_failed_command_holds_nothing)
{
	static struct call call;
	cl_event event, go;

	start();
	go = clCreateUserEvent(context, NULL);
	CHECK_CUT(launch_on(queue, kernel, go, &event));
	OK(clSetEventCallback(event, CL_COMPLETE, note_call, &call));
	OK(clReleaseEvent(event));
	OK(clSetUserEventStatus(go, -1));
	OK(clReleaseEvent(go));
	end();
}

/* Checking them all at each launch would take quadratic time. */
TEST(a_backlog_of_callbacks_is_not_checked_at_every_launch)
{
	enum {
		BACKLOG = 100
	};
	static struct call call;
	cl_event event, go;

	start();
	go = clCreateUserEvent(context, NULL);
	for (int i = 0; i < BACKLOG; i++) {
		CHECK_CUT(launch_on(queue, kernel, go, &event));
		OK(clSetEventCallback(event, CL_COMPLETE, note_call, &call));
		/* A reference of the shim's keeps the handle in use. */
		if (i == BACKLOG / 4)
			__atomic_store_n(&meter.watched, event,
					 __ATOMIC_RELAXED);
		OK(clReleaseEvent(event));
	}
	CHECK_IN(meter.queries, 1, BACKLOG / 4);
	OK(clSetUserEventStatus(go, CL_COMPLETE));
	OK(clReleaseEvent(go));
	AWAIT(call.count == BACKLOG);
	end();
}

static void check_refused(cl_command_queue on, cl_uint dims, size_t items,
			  size_t group)
{
	const size_t global[4] = { items, 1, 1, 1 },
		     local[4] = { group, 1, 1, 1 };
	cl_int err = meter.below->clEnqueueNDRangeKernel(on, kernel, dims, NULL,
							 global, local, 0, NULL,
							 NULL);
	cl_event event = NULL;

	CHECK(err);
	/* Twice, since the shim learns from launches that ran whole. */
	for (int i = 0; i < 2; i++)
		CHECK_EQ(clEnqueueNDRangeKernel(on, kernel, dims, NULL, global,
						local, 0, NULL, &event),
			 err);
	CHECK(!event && !meter.commands);
}

TEST(an_invalid_launch_gets_the_runtimes_error)
{
	cl_context other;

	start();
	check_refused(queue, 1, ITEMS - 1, GROUP);
	check_refused(queue, 1, 1 << 24, 1 << 20);
	check_refused(queue, 0, ITEMS, GROUP);
	check_refused(queue, 4, ITEMS, GROUP);

	kernel = kernel_of(program_new(SLOW_SOURCE, NULL), 0);
	other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	check_refused(clCreateCommandQueue(other, device, 0, NULL), 1, ITEMS,
		      GROUP);
}

/* One bit for each coming command, set if the runtime is to refuse it. */
static unsigned int refusals;

static cl_int refuse_some(void)
{
	bool refuse = refusals & 1;

	refusals >>= 1;
	return refuse ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

TEST(a_refused_piece_is_made_up_for)
{
	cl_event event = NULL;

	start();
	meter.before_command = refuse_some;
	refusals = 1;
	CHECK_WHOLE(run(kernel), XSCHED_WHOLE_FAILED);
	check_words(1);

	refusals = 2;
	CHECK_EQ(COMMANDS(run(kernel)), 2);
	check_words(32);

	refusals = ~1U;
	CHECK_EQ(launch_on(queue, kernel, NULL, &event), CL_OUT_OF_RESOURCES);
	CHECK(!event);
	end();
}

TEST_HARNESS_MAIN
