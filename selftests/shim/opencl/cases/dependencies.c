// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Dependencies: a suspended queue inherits the urgency of one that waits for
 * it. The rival stands between the two and never lets go.
 */
#include "case.h"

#define URGENT (RIVAL_PRIORITY + 10)

static struct queue urgent;
static long long stalls;

static void begin(cl_command_queue_properties properties)
{
	urgent = queue_new(properties);
	set_priority(urgent, URGENT);
	stalls = counter("stalls");
	suspend();
}

static void fold_more(void)
{
	fold(1, 1);
}

/* @q got to run without the watchdog, and is no longer urgent afterwards. */
static void end(cl_event event, cl_uint launches)
{
	OK(clFlush(urgent.cl));
	CHECK(raw_eventually(peek(&word) == folded(launches)));
	OK(clFinish(urgent.cl));
	OK(clReleaseEvent(event));
	CHECK_EQ(counter("stalls"), stalls);

	await_state(urgent, XSCHED_STATE_IDLE);
	await_state(q, XSCHED_STATE_IDLE);
	start_held(fold_more);
	let_go();
}

/* Ten launches on @q, and the event of the last. */
static cl_event background(void)
{
	cl_event event;

	fold(1, 9);
	fold_on(q, buffer, 10, NULL, &event);
	OK(clFlush(q.cl));
	check_held(q);
	return event;
}

CASE(dependencies_direct, GATE)
{
	cl_event event;

	begin(0);
	event = background();
	fold_on(urgent, buffer, 11, event, NULL);
	end(event, 11);
}

CASE(dependencies_out_of_order, GATE)
{
	cl_event event;

	begin(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	event = background();
	fold_on(urgent, buffer, 11, event, NULL);
	end(event, 11);
}

CASE(dependencies_chain, GATE)
{
	struct queue middle = queue_new(0);
	cl_event first, second;

	set_priority(middle, 1);
	begin(0);
	first = background();
	fold_on(middle, buffer, 11, first, &second);
	OK(clFlush(middle.cl));
	check_held(middle);
	fold_on(urgent, buffer, 12, second, NULL);
	OK(clReleaseEvent(first));
	end(second, 12);
}

CASE(dependencies_on_marker, GATE)
{
	cl_event event;

	begin(0);
	OK(clReleaseEvent(background()));
	OK(clEnqueueMarkerWithWaitList(q.cl, 0, NULL, &event));
	OK(clFlush(q.cl));
	fold_on(urgent, buffer, 11, event, NULL);
	end(event, 11);
}

CASE(dependencies_through_marker, GATE)
{
	struct queue middle = queue_new(0);
	cl_event first, marker;

	begin(0);
	first = background();
	OK(clEnqueueMarkerWithWaitList(middle.cl, 1, &first, &marker));
	OK(clFlush(middle.cl));
	fold_on(urgent, buffer, 11, marker, NULL);
	OK(clReleaseEvent(first));
	end(marker, 11);
}

CASE(dependencies_through_barrier, GATE)
{
	cl_event event;

	begin(0);
	event = background();
	OK(clEnqueueBarrierWithWaitList(urgent.cl, 1, &event, NULL));
	fold_on(urgent, buffer, 11, NULL, NULL);
	end(event, 11);
}

CASE(dependencies_blocking_read, GATE)
{
	cl_event event;
	cl_uint got;

	begin(0);
	event = background();
	OK(clEnqueueReadBuffer(urgent.cl, buffer, CL_TRUE, 0, sizeof(got), &got,
			       1, &event, NULL));
	CHECK_EQ(got, folded(10));
	end(event, 10);
}

CASE(dependencies_raised_later, GATE)
{
	cl_event event;

	begin(0);
	set_priority(urgent, 0);
	event = background();
	fold_on(urgent, buffer, 11, event, NULL);
	check_held(urgent);
	set_priority(urgent, URGENT);
	end(event, 11);
}

/* With no rival: the urgent queue itself is what suspends the other. */
CASE(dependencies_back_and_forth, ALL)
{
	struct queue both[] = { q, queue_new(0) };
	cl_event event = NULL, next;

	set_priority(both[1], URGENT);
	for (cl_uint v = 1; v <= 200; v++) {
		fold_on(both[v / 5 % 2], buffer, v, event, &next);
		OK(clFlush(both[v / 5 % 2].cl));
		if (event)
			OK(clReleaseEvent(event));
		event = next;
	}
	OK(clWaitForEvents(1, &event));
	OK(clReleaseEvent(event));
	CHECK_EQ(word, folded(200));
}
