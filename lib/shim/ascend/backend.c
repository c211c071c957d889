// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * CANN's events as marks. A 310P has 1023 events, so the shim takes only a few.
 */
#include "ascend.h"

#define EVENTS_MAX 128
#define SPARES_MAX 4

static bool borrow(void *context, enum xs_borrow_for use,
		   struct xs_borrowed *saved)
{
	if (CALL(aclrtGetCurrentContext, &saved->context))
		saved->context = NULL;
	saved->switched = saved->context != context;
	return !saved->switched || !CALL(aclrtSetCurrentContext, context);
}

/* A thread that had no context keeps the borrowed one. */
static void give_back(struct xs_borrowed *saved)
{
	if (saved->switched && saved->context)
		CALL(aclrtSetCurrentContext, saved->context);
}

static void *create(struct xs_polled *h)
{
	u32 flags = ACL_EVENT_CAPTURE_STREAM_PROGRESS;
	void *event = NULL;

	if (CALL(aclrtCreateEventExWithFlag, &event, flags) &&
	    CALL(aclrtCreateEventWithFlag, &event, flags))
		return NULL;
	return event;
}

static bool record(struct xs_polled *h, void *event)
{
	return !xs_acl_keep_text(CALL(aclrtRecordEvent, event, h->stream));
}

static bool ended(struct xs_polled *h, void *event)
{
	int status = 0;

	return xs_acl_keep_text(CALL(aclrtQueryEventStatus, event, &status)) ||
	       status == ACL_EVENT_COMPLETE;
}

static void destroy(struct xs_polled *h, void *event)
{
	CALL(aclrtDestroyEvent, event);
}

static bool synchronize(void *stream)
{
	return !CALL(aclrtSynchronizeStream, stream);
}

/*
 * Whether the stream is in &xs_polled.context, which is current, as far as can
 * be told. A record checks that, but a query takes the stream of any context.
 */
bool xs_acl_is_owned(struct xs_polled *h)
{
	void *event = create(h);
	int err;

	if (!event)
		return true;
	err = CALL(aclrtRecordEvent, event, h->stream);
	destroy(h, event);
	return err != ACL_ERROR_RT_STREAM_CONTEXT &&
	       err != ACL_ERROR_RT_PARAM_INVALID;
}

/* During a capture, no stream may be queried. */
static bool idle(struct xs_polled *h)
{
	int status = 0;

	return xs_acl_any_capture() ||
	       xs_acl_keep_text(CALL(aclrtStreamQuery, h->stream, &status)) ||
	       status == ACL_STREAM_COMPLETE;
}

const struct xs_polled_runtime xs_acl_runtime = {
	.backend = XS_POLLED_BACKEND,
	.create = create,
	.record = record,
	.ended = ended,
	.destroy = destroy,
	.borrow = borrow,
	.give_back = give_back,
	.sync = synchronize,
	.idle = idle,
	.name = xs_acl_name,
	.captured = xs_acl_captured,
	.open = xs_acl_open,
	.torn_down = xs_acl_job_leave,
	.comms = &xs_acl_comms,
	.events_max = EVENTS_MAX,
	.spares_max = SPARES_MAX,
	.rerecords = true,
};
