// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Order: nothing overtakes held work.
 */
#include "case.h"

static void (*wait_somehow)(void);

static void fold_and_wait(void)
{
	fold(1, 20);
	wait_somehow();
	CHECK_EQ(peek(&word), folded(20));
}

static void check_order(void (*wait)(void))
{
	wait_somehow = wait;
	start_held(fold_and_wait);
	CHECK(mode == NATIVE || !has_returned());
	let_go();
}

static void wait_marker(void)
{
	cl_event event;

	OK(clEnqueueMarkerWithWaitList(q.cl, 0, NULL, &event));
	OK(clWaitForEvents(1, &event));
	OK(clReleaseEvent(event));
}

CASE(order_marker, ALL)
{
	check_order(wait_marker);
}

static void poll_old_marker(void)
{
	cl_event event;

	OK(clEnqueueMarker(q.cl, &event));
	OK(clFlush(q.cl));
	CHECK(raw_eventually(status_of(event) == CL_COMPLETE));
	OK(clReleaseEvent(event));
}

CASE(order_polled_marker, ALL)
{
	check_order(poll_old_marker);
}

static void wait_barrier(void)
{
	cl_event event;

	OK(clEnqueueBarrier(q.cl));
	OK(clEnqueueBarrierWithWaitList(q.cl, 0, NULL, &event));
	OK(clWaitForEvents(1, &event));
	OK(clReleaseEvent(event));
}

CASE(order_barrier, ALL)
{
	check_order(wait_barrier);
}

static void map_blocking(void)
{
	cl_uint *p = clEnqueueMapBuffer(q.cl, buffer, CL_TRUE, CL_MAP_READ, 0,
					sizeof(*p), 0, NULL, NULL, NULL);

	CHECK(p);
	CHECK_EQ(*p, folded(20));
	OK(clEnqueueUnmapMemObject(q.cl, buffer, p, 0, NULL, NULL));
}

CASE(order_blocking_map, ALL)
{
	check_order(map_blocking);
}

static void read_blocking(void)
{
	cl_uint got = 0;

	OK(clEnqueueReadBuffer(q.cl, buffer, CL_TRUE, 0, sizeof(got), &got, 0,
			       NULL, NULL));
	CHECK_EQ(got, folded(20));
}

CASE(order_blocking_read, ALL)
{
	check_order(read_blocking);
}

static void finish(void)
{
	OK(clFinish(q.cl));
}

CASE(order_finish, ALL)
{
	check_order(finish);
}

static void fold_between_barriers(void)
{
	for (cl_uint v = 1; v <= 40; v++) {
		fold(v, v);
		OK(clEnqueueBarrierWithWaitList(q.cl, 0, NULL, NULL));
	}
	wait_marker();
	CHECK_EQ(peek(&word), folded(40));
}

CASE(order_barriers_out_of_order, ALL)
{
	q = queue_new(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	start_held(fold_between_barriers);
	let_go();
}

static cl_uint count_so_far;

static void count(void *unused)
{
	__atomic_add_fetch(&count_so_far, 1, __ATOMIC_SEQ_CST);
}

static void count_then_mark(void)
{
	for (int i = 0; i < 40; i++)
		call_on(q, count, NULL);
	wait_marker();
	CHECK_EQ(peek(&count_so_far), 40);
}

/* Nothing orders these commands, so each one has to be held by itself. */
CASE(order_marker_out_of_order, ALL)
{
	q = queue_new(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	start_held(count_then_mark);
	CHECK(mode == NATIVE || !peek(&count_so_far));
	let_go();
}
