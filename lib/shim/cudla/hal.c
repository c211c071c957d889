// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * CUDA streams that carry cuDLA's tasks, as HwQueues. Such a stream has a lane
 * on each DLA, which its tasks use in place of the device handle's queue. DLA n
 * has lane n + 1, since lane 0 is the CUDA shim's.
 */
#include <stdio.h>

#include "cudla.h"
#include "lib/api/xqueue/hal.h"
#include "lib/shim/common/key.h"
#include "lib/shim/common/notes.h"

#define DLAS_MAX 4

/* For each device handle in hybrid mode, the number of its DLA. */
static struct xs_notes devices;

void xs_cudla_note_device(void *device, u64 number)
{
	if (number < DLAS_MAX)
		xs_note_put(&devices, device, (struct xs_note){ NULL, number });
}

/* A reference to the lane for a task, or NULL if its stream is no XQueue. */
struct xs_stream *xs_cudla_named(void *device, void *stream)
{
	char key[XSCHED_KEY_SIZE];
	struct xs_stream_desc desc = {
		.backend = &xs_cudla_hybrid,
		.priv = device,
		.key = key,
		.unordered = true,
		.callers_only = true,
	};
	struct xs_stream *s;
	struct xs_note dla;

	if (!xs_is_named(stream) || !xs_note_get(&devices, device, &dla))
		return NULL;
	desc.lane = 1 + dla.number;
	desc.handle = (char *)stream + desc.lane;
	s = xs_stream_get(desc.backend, desc.handle);
	if (s)
		return s;
	snprintf(key, sizeof(key), XS_KEY_DLA, (unsigned int)dla.number);
	xs_stream_open(&desc);
	return xs_stream_get(desc.backend, desc.handle);
}

/* Leaves alone a stream that is closed, or that is the CUDA shim's. */
static void close_stream(struct xs_stream *s)
{
	void *handle = xs_stream_desc(s)->handle;
	struct xs_stream *open = xs_stream_get(&xs_cudla_hybrid, handle);

	if (open == s)
		xs_stream_close(&xs_cudla_hybrid, handle);
	xs_stream_put(open);
}

static void tear_down_if_of(struct xs_stream *s, void *device)
{
	if (xs_stream_desc(s)->priv != device)
		return;
	close_stream(s);
	xs_stream_abandon(s);
}

void xs_cudla_unnote_device(void *device)
{
	if (xs_note_take(&devices, device, NULL))
		xs_streams_visit(&xs_cudla_hybrid, tear_down_if_of, device);
}

/* With no context, there is none to give the launcher either. */
static bool attach(struct xs_hw *hw)
{
	if (CALL(cuCtxGetCurrent, &hw->context))
		hw->context = NULL;
	return true;
}

static void enter(const struct xs_hw *hw)
{
	if (hw->context)
		CALL(cuCtxSetCurrent, hw->context);
}

static bool wait_for(const struct xs_hw *hw)
{
	return !CALL(cuStreamSynchronize, hw->handle);
}

static struct xs_hal hal = {
	.name = "cudla",
	.attach = attach,
	.close = close_stream,
	.enter = enter,
	.sync = wait_for,
};

XS_HAL_REGISTER(hal)
