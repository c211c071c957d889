// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * VPI's events as marks. An event belongs to the context that is current when
 * it is made.
 */
#include "vpi.h"

static bool borrow(void *context, enum xs_borrow_for use,
		   struct xs_borrowed *saved)
{
	void *own = NULL;

	saved->switched = CALL(vpiContextGetCurrent, &own) || own != context;
	return !saved->switched || !CALL(vpiContextPush, context);
}

static void give_back(struct xs_borrowed *saved)
{
	void *popped;

	if (saved->switched)
		CALL(vpiContextPop, &popped);
}

static void *create(struct xs_polled *h)
{
	void *event = NULL;
	int err = CALL(vpiEventCreate, VPI_EVENT_DISABLE_TIMESTAMP, &event);

	return err ? NULL : event;
}

/* A stream that is not greedy starts nothing by itself. */
static bool record(struct xs_polled *h, void *event)
{
	return !CALL(vpiEventRecord, event, h->stream) &&
	       !CALL(vpiStreamFlush, h->stream);
}

static bool ended(struct xs_polled *h, void *event)
{
	int state = 0;

	return CALL(vpiEventQuery, event, &state) ||
	       state == VPI_EVENT_STATE_SIGNALED;
}

static void destroy(struct xs_polled *h, void *event)
{
	CALL(vpiEventDestroy, event);
}

static bool synchronize(void *stream)
{
	return !CALL(vpiStreamSync, stream);
}

const struct xs_polled_runtime xs_vpi_runtime = {
	.backend = XS_POLLED_BACKEND,
	.create = create,
	.record = record,
	.ended = ended,
	.destroy = destroy,
	.borrow = borrow,
	.give_back = give_back,
	.sync = synchronize,
	.open = xs_vpi_open,
};
