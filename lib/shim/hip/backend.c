// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * HIP's events as marks. The calls may come on one of the program's threads, so
 * they leave its device, its capture mode and its last error as they were.
 */
#include "hip.h"

struct borrowed {
	int error;
	int mode;
	int device;
};

/* In relaxed mode, no call offends a capture on another stream. */
static struct borrowed borrow(const struct xs_polled *h)
{
	struct borrowed own = { .error = xs_hip_error_save(),
				.mode = XS_HIP_CAPTURE_RELAXED };

	CALL(hipThreadExchangeStreamCaptureMode, &own.mode);
	if (CALL(hipGetDevice, &own.device) || own.device == h->device)
		own.device = -1;
	else
		CALL(hipSetDevice, h->device);
	return own;
}

static void give_back(struct borrowed own)
{
	if (own.device >= 0)
		CALL(hipSetDevice, own.device);
	CALL(hipThreadExchangeStreamCaptureMode, &own.mode);
	xs_hip_error_restore(own.error);
}

static void *create(struct xs_polled *h)
{
	struct borrowed own = borrow(h);
	void *event = NULL;
	int err = CALL(hipEventCreateWithFlags, &event, XS_HIP_EVENT_NO_TIMING);

	give_back(own);
	return err ? NULL : event;
}

static bool record(struct xs_polled *h, void *event)
{
	struct borrowed own = borrow(h);
	int err = CALL(hipEventRecord, event, h->stream);

	give_back(own);
	return !err;
}

static bool ended(struct xs_polled *h, void *event)
{
	struct borrowed own = borrow(h);
	int err = CALL(hipEventQuery, event);

	give_back(own);
	return err != XS_HIP_NOT_READY;
}

static void destroy(struct xs_polled *h, void *event)
{
	struct borrowed own = borrow(h);

	CALL(hipEventDestroy, event);
	give_back(own);
}

const struct xs_polled_runtime xs_hip_runtime = {
	.backend = XS_POLLED_BACKEND,
	.create = create,
	.record = record,
	.ended = ended,
	.destroy = destroy,
	.name = xs_hip_name,
	.captured = xs_hip_captured,
	.open = xs_hip_open,
	.not_ready = XS_HIP_NOT_READY,
	.rerecords = true,
	/* From ROCm 6.2 until about 7.2, in any mode. */
	.query_breaks_capture = true,
};
