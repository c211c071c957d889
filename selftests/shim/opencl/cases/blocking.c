// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Blocking: asynchronous calls stay so, and user events cause no deadlock.
 */
#include "case.h"

#define LAUNCHES 300

static cl_event events[LAUNCHES];
static cl_uint other __attribute__((aligned(128)));

static void ask_for_events(void)
{
	for (int i = 0; i < LAUNCHES; i++)
		fold_on(q, buffer, i + 1, NULL, &events[i]);
	OK(clFlush(q.cl));
}

CASE(blocking_events_while_suspended, GATE)
{
	start_held(ask_for_events);
	join();
	for (int i = 0; i < LAUNCHES; i++)
		CHECK_IN(status_of(events[i]), CL_SUBMITTED, CL_QUEUED);
	resume();
	OK(clWaitForEvents(LAUNCHES, events));
	CHECK_EQ(word, folded(LAUNCHES));
	for (int i = 0; i < LAUNCHES; i++)
		OK(clReleaseEvent(events[i]));
}

static void fire(cl_event trigger)
{
	OK(clSetUserEventStatus(trigger, CL_COMPLETE));
	OK(clReleaseEvent(trigger));
}

/* The window fills with work that only this thread can free. */
static void pile_up_behind_user_event(void)
{
	cl_event trigger = user_event();

	fold_on(q, buffer, 1, trigger, NULL);
	fold(2, LAUNCHES);
	OK(clFlush(q.cl));
	CHECK_EQ(peek(&word), 0);
	fire(trigger);
	OK(clFinish(q.cl));
	CHECK_EQ(word, folded(LAUNCHES));
}

CASE(blocking_user_event_in_order, ALL)
{
	pile_up_behind_user_event();
}

CASE(blocking_user_event_in_order_suspended, ALL)
{
	start_held(pile_up_behind_user_event);
	let_go();
}

/* The user event is set only once later commands, on @later, have finished. */
static void overtake_on(struct queue later)
{
	cl_mem mem = buffer_over(&other, sizeof(other));
	cl_event trigger = user_event(), event;

	other = 0;
	fold_on(q, buffer, 1, trigger, NULL);
	OK(clFlush(q.cl));
	for (cl_uint v = 1; v <= 10; v++) {
		fold_on(later, mem, v, NULL, &event);
		OK(clWaitForEvents(1, &event));
		OK(clReleaseEvent(event));
	}
	CHECK_EQ(other, folded(10));
	CHECK_EQ(peek(&word), 0);
	fire(trigger);
	OK(clFinish(q.cl));
	CHECK_EQ(word, 1);
	OK(clReleaseMemObject(mem));
}

static void overtake(void)
{
	overtake_on(q);
}

CASE(blocking_user_event_out_of_order, ALL)
{
	q = queue_new(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	overtake();
}

CASE(blocking_user_event_out_of_order_suspended, ALL)
{
	q = queue_new(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	start_held(overtake);
	let_go();
}

CASE(blocking_user_event_other_queue, ALL)
{
	overtake_on(queue_new(0));
}

/* No event says what the urgent queue waits for, so this takes the watchdog. */
CASE(blocking_user_event_lower_queue, SHIM)
{
	OK(raw_attr_set(KEY, "stall_ms", 100));
	set_priority(q, 10);
	overtake_on(queue_new(0));
}

static cl_event chained;

static void enqueue_next(cl_event event, cl_int status, void *v)
{
	cl_event next;

	CHECK_EQ(status, CL_COMPLETE);
	OK(clReleaseEvent(event));
	if ((long)v > 20) {
		OK(clSetUserEventStatus(chained, CL_COMPLETE));
		return;
	}
	fold_on(q, buffer, (long)v, NULL, &next);
	OK(clSetEventCallback(next, CL_COMPLETE, enqueue_next, (char *)v + 1));
	OK(clFlush(q.cl));
}

static void chain_callbacks(void)
{
	cl_event trigger = user_event(), first;

	chained = user_event();
	fold_on(q, buffer, 1, trigger, &first);
	OK(clSetEventCallback(first, CL_COMPLETE, enqueue_next, (void *)2));
	fire(trigger);
	OK(clFlush(q.cl));
	CHECK(raw_eventually(status_of(chained) == CL_COMPLETE));
	CHECK_EQ(word, folded(20));
	OK(clReleaseEvent(chained));
}

CASE(blocking_enqueue_from_callback, ALL)
{
	chain_callbacks();
}

CASE(blocking_enqueue_from_callback_suspended, ALL)
{
	start_held(chain_callbacks);
	let_go();
}
