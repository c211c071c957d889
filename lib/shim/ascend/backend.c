// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * CANN's events as marks. A 310P has 1023 events, so the shim takes only a few.
 */
#include "ascend.h"

#define EVENTS_MAX 128
#define SPARES_MAX 4

/* Atomic. */
static unsigned int nr_events;

/* Borrows a context. If that works, xs_acl_leave() must follow. */
bool xs_acl_enter(void *context, void **own)
{
	if (CALL(aclrtGetCurrentContext, own))
		*own = NULL;
	return *own == context || !CALL(aclrtSetCurrentContext, context);
}

void xs_acl_leave(void *context, void *own)
{
	if (own && own != context)
		CALL(aclrtSetCurrentContext, own);
}

static void *create(struct xs_polled *h)
{
	u32 flags = ACL_EVENT_CAPTURE_STREAM_PROGRESS;
	void *event = NULL, *own;

	if (__atomic_add_fetch(&nr_events, 1, __ATOMIC_RELAXED) <= EVENTS_MAX &&
	    xs_acl_enter(h->owner, &own)) {
		if (CALL(aclrtCreateEventExWithFlag, &event, flags) &&
		    CALL(aclrtCreateEventWithFlag, &event, flags))
			event = NULL;
		xs_acl_leave(h->owner, own);
	}
	if (!event)
		__atomic_sub_fetch(&nr_events, 1, __ATOMIC_RELAXED);
	return event;
}

static bool record(struct xs_polled *h, void *event)
{
	void *own;
	int err;

	if (!xs_acl_enter(h->owner, &own))
		return false;
	err = xs_acl_keep_text(CALL(aclrtRecordEvent, event, h->stream));
	xs_acl_leave(h->owner, own);
	return !err;
}

static bool ended(struct xs_polled *h, void *event)
{
	int status = 0, err;
	void *own;

	if (!xs_acl_enter(h->owner, &own))
		return true;
	err = xs_acl_keep_text(CALL(aclrtQueryEventStatus, event, &status));
	xs_acl_leave(h->owner, own);
	return err || status == ACL_EVENT_COMPLETE;
}

static void destroy(struct xs_polled *h, void *event)
{
	void *own;

	if (xs_acl_enter(h->owner, &own)) {
		CALL(aclrtDestroyEvent, event);
		xs_acl_leave(h->owner, own);
	}
	__atomic_sub_fetch(&nr_events, 1, __ATOMIC_RELAXED);
}

/*
 * Whether the stream is one of its owner, which is current, as far as can be
 * told. A record checks that, but a query takes the stream of any context.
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
	int status = 0, err;
	void *own;

	if (xs_acl_any_capture() || !xs_acl_enter(h->owner, &own))
		return true;
	err = xs_acl_keep_text(CALL(aclrtStreamQuery, h->stream, &status));
	xs_acl_leave(h->owner, own);
	return err || status == ACL_STREAM_COMPLETE;
}

static void forked(void)
{
	nr_events = 0;
}

const struct xs_polled_runtime xs_acl_runtime = {
	.backend = XS_POLLED_BACKEND,
	.create = create,
	.record = record,
	.ended = ended,
	.destroy = destroy,
	.idle = idle,
	.name = xs_acl_name,
	.captured = xs_acl_captured,
	.open = xs_acl_open,
	.torn_down = xs_acl_job_leave,
	.forked = forked,
	.comms = &xs_acl_comms,
	.spares_max = SPARES_MAX,
	.rerecords = true,
};
