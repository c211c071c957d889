// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The CUDA driver for the engine: where a stream has no standing gates, a mark
 * is an event, and is polled. A host function would tell sooner, but the stream
 * would stand still while it runs.
 */
#include "driver.h"
#include "rm.h"

/*
 * While any thread captures in the global mode, a mere query of an event spoils
 * that capture, unless the querying thread is in the relaxed mode.
 */
static bool borrow(void *context, enum xs_borrow_for use,
		   struct xs_borrowed *saved)
{
	void *own = NULL;

	if (CALL(cuCtxGetCurrent, &own))
		return false;
	saved->switched = own != context;
	if (saved->switched && CALL(cuCtxPushCurrent_v2, context))
		return false;
	saved->mode = XS_CU_STREAM_CAPTURE_MODE_RELAXED;
	saved->relaxed = use == XS_FOR_EVENTS &&
			 !CALL(cuThreadExchangeStreamCaptureMode, &saved->mode);
	return true;
}

static void give_back(struct xs_borrowed *saved)
{
	void *popped;

	if (saved->relaxed)
		CALL(cuThreadExchangeStreamCaptureMode, &saved->mode);
	if (saved->switched)
		CALL(cuCtxPopCurrent_v2, &popped);
}

static void *create(struct xs_polled *h)
{
	void *event = NULL;
	int err = CALL(cuEventCreate, &event, XS_CU_EVENT_DISABLE_TIMING);

	return err ? NULL : event;
}

/* A capture may have begun by a call that has no wrapper. */
static bool record(struct xs_polled *h, void *event)
{
	return !xs_cu_is_capturing(h->stream) &&
	       !CALL(cuEventRecord, event, h->stream);
}

static bool ended(struct xs_polled *h, void *event)
{
	return CALL(cuEventQuery, event) != XS_CUDA_ERROR_NOT_READY;
}

static void destroy(struct xs_polled *h, void *event)
{
	CALL(cuEventDestroy_v2, event);
}

static bool synchronize(void *stream)
{
	return !CALL(cuStreamSynchronize, stream);
}

const struct xs_polled_runtime xs_cu_runtime = {
	.backend = { XS_POLLED_CALLS, .pause = xs_cu_pause,
		     .resume = xs_rm_resume },
	.create = create,
	.record = record,
	.ended = ended,
	.destroy = destroy,
	.borrow = borrow,
	.give_back = give_back,
	.sync = synchronize,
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
