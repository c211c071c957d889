// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * HIP's events as marks. The calls may come on one of the program's threads, so
 * they leave its device, its capture mode and its last error as they were.
 */
#include "hip.h"

/* In the relaxed mode, no call spoils a capture on another stream. */
static bool borrow(void *context, enum xs_borrow_for use,
		   struct xs_borrowed *saved)
{
	int device = xs_hip_device_of(context);

	saved->error = xs_hip_error_save();
	saved->mode = XS_HIP_CAPTURE_RELAXED;
	saved->relaxed =
		use == XS_FOR_EVENTS &&
		!CALL(hipThreadExchangeStreamCaptureMode, &saved->mode);
	saved->switched = !CALL(hipGetDevice, &saved->device) &&
			  saved->device != device &&
			  !CALL(hipSetDevice, device);
	return true;
}

static void give_back(struct xs_borrowed *saved)
{
	if (saved->switched)
		CALL(hipSetDevice, saved->device);
	if (saved->relaxed)
		CALL(hipThreadExchangeStreamCaptureMode, &saved->mode);
	xs_hip_error_restore(saved->error);
}

static void *create(struct xs_polled *h)
{
	void *event = NULL;
	int err = CALL(hipEventCreateWithFlags, &event, XS_HIP_EVENT_NO_TIMING);

	return err ? NULL : event;
}

static bool record(struct xs_polled *h, void *event)
{
	return !CALL(hipEventRecord, event, h->stream);
}

static bool ended(struct xs_polled *h, void *event)
{
	return CALL(hipEventQuery, event) != XS_HIP_NOT_READY;
}

static void destroy(struct xs_polled *h, void *event)
{
	CALL(hipEventDestroy, event);
}

static bool synchronize(void *stream)
{
	return !CALL(hipStreamSynchronize, stream);
}

const struct xs_polled_runtime xs_hip_runtime = {
	.backend = XS_POLLED_BACKEND,
	.create = create,
	.record = record,
	.ended = ended,
	.destroy = destroy,
	.borrow = borrow,
	.give_back = give_back,
	.sync = synchronize,
	.name = xs_hip_name,
	.captured = xs_hip_captured,
	.open = xs_hip_open,
	.not_ready = XS_HIP_NOT_READY,
	.rerecords = true,
	/* From ROCm 6.2 until about 7.2, in any mode of capture. */
	.query_reads_stream = true,
};
