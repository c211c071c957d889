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
static struct borrowed borrow(const struct xs_held *h)
{
	const struct xs_hip_stream *st = (const void *)h;
	struct borrowed own = { .error = xs_hip_error_save(),
				.mode = XS_HIP_CAPTURE_RELAXED };

	CALL(hipThreadExchangeStreamCaptureMode, &own.mode);
	if (CALL(hipGetDevice, &own.device) || own.device == st->device)
		own.device = -1;
	else
		CALL(hipSetDevice, st->device);
	return own;
}

static void give_back(struct borrowed own)
{
	if (own.device >= 0)
		CALL(hipSetDevice, own.device);
	CALL(hipThreadExchangeStreamCaptureMode, &own.mode);
	xs_hip_error_restore(own.error);
}

static void *create(struct xs_held *h)
{
	struct borrowed own = borrow(h);
	void *event = NULL;
	int err = CALL(hipEventCreateWithFlags, &event, XS_HIP_EVENT_NO_TIMING);

	give_back(own);
	return err ? NULL : event;
}

static bool record(struct xs_held *h, void *event)
{
	const struct xs_hip_stream *st = (void *)h;
	struct borrowed own = borrow(h);
	int err = CALL(hipEventRecord, event, st->stream);

	give_back(own);
	return !err;
}

static bool ended(struct xs_held *h, void *event)
{
	struct borrowed own = borrow(h);
	int err = CALL(hipEventQuery, event);

	give_back(own);
	return err != XS_HIP_NOT_READY;
}

static void destroy(struct xs_held *h, void *event)
{
	struct borrowed own = borrow(h);

	CALL(hipEventDestroy, event);
	give_back(own);
}

const struct xs_held_ops xs_hip_ops = { create, record, ended, destroy };
