// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The CUDA driver for the engine: where a stream has no standing gates, a mark
 * is an event, and is polled. A host function would tell sooner, but the stream
 * would stand still while it runs.
 */
#include "driver.h"

/**
 * xs_cu_borrow() - make a context current, for calls of the shim's own
 * @context: the context
 * @visit: for xs_cu_leave(), which must follow if this returns true
 */
bool xs_cu_borrow(void *context, struct xs_cu_visit *visit)
{
	void *own = NULL;

	if (CALL(cuCtxGetCurrent, &own) ||
	    (own != context && CALL(cuCtxPushCurrent_v2, context)))
		return false;
	*visit = (struct xs_cu_visit){ .pushed = own != context };
	return true;
}

/*
 * The same for calls that do more than add to a stream. While any thread
 * captures in the global mode, a mere query of an event spoils that capture,
 * unless the thread that makes it is in the relaxed mode.
 */
bool xs_cu_enter(void *context, struct xs_cu_visit *visit)
{
	if (!xs_cu_borrow(context, visit))
		return false;
	visit->mode = XS_CU_STREAM_CAPTURE_MODE_RELAXED;
	visit->relaxed = !CALL(cuThreadExchangeStreamCaptureMode, &visit->mode);
	return true;
}

void xs_cu_leave(struct xs_cu_visit *visit)
{
	void *context;

	if (visit->relaxed)
		CALL(cuThreadExchangeStreamCaptureMode, &visit->mode);
	if (visit->pushed)
		CALL(cuCtxPopCurrent_v2, &context);
}

static void *create(struct xs_polled *h)
{
	struct xs_cu_visit visit;
	void *event;

	if (!xs_cu_enter(h->owner, &visit))
		return NULL;
	if (CALL(cuEventCreate, &event, XS_CU_EVENT_DISABLE_TIMING))
		event = NULL;
	xs_cu_leave(&visit);
	return event;
}

static bool record(struct xs_polled *h, void *event)
{
	struct xs_cu_visit visit;
	bool recorded;

	if (!xs_cu_enter(h->owner, &visit))
		return false;
	/* A capture may have begun by a call that has no wrapper. */
	recorded = !xs_cu_is_capturing(h->stream) &&
		   !CALL(cuEventRecord, event, h->stream);
	xs_cu_leave(&visit);
	return recorded;
}

static bool ended(struct xs_polled *h, void *event)
{
	struct xs_cu_visit visit;
	int err;

	if (!xs_cu_enter(h->owner, &visit))
		return true;
	err = CALL(cuEventQuery, event);
	xs_cu_leave(&visit);
	return err != XS_CUDA_ERROR_NOT_READY;
}

static void destroy(struct xs_polled *h, void *event)
{
	struct xs_cu_visit visit;

	if (!xs_cu_enter(h->owner, &visit))
		return;
	CALL(cuEventDestroy_v2, event);
	xs_cu_leave(&visit);
}

const struct xs_polled_runtime xs_cu_runtime = {
	.backend = XS_POLLED_BACKEND,
	.create = create,
	.record = record,
	.ended = ended,
	.destroy = destroy,
	.words = xs_cu_gate_words,
	.number = xs_cu_gate_number,
	.broken = xs_cu_gate_broken,
	.closed = xs_cu_gate_close,
	.name = xs_cu_name,
	.captured = xs_cu_captured,
	.open = xs_cu_open,
	.torn_down = xs_cu_gates_drop,
	.forked = xs_cu_gates_forget,
	.comms = &xs_cu_comms,
	.not_ready = XS_CUDA_ERROR_NOT_READY,
	.rerecords = true,
};
