// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Level Zero's queues and immediate lists as HwQueues. Marks need the context,
 * which only the call that makes a queue tells. So the shim takes note of that,
 * and a queue that it has not seen made is waited for instead of marked.
 */
#include "levelzero.h"
#include "lib/api/xqueue/hal.h"
#include "uapi/xsched.h"

static bool wait_for(const struct xs_hw *hw)
{
	const u64 forever = U64_MAX;

	if (hw->is_list)
		return !CALL(zeCommandListHostSynchronize, hw->handle, forever);
	return !CALL(zeCommandQueueSynchronize, hw->handle, forever);
}

static void *wait_instead(void *handle, void *hw)
{
	wait_for(hw);
	return NULL;
}

static const struct xs_backend unmarked = { .mark = wait_instead };

static struct xs_stream *open_unseen(struct xs_hw *hw)
{
	char key[XSCHED_KEY_SIZE];
	struct xs_stream_desc desc = {
		.backend = &unmarked,
		.handle = hw->handle,
		.priv = hw,
		.key = key,
		.callers_only = true,
	};

	xs_ze_device_key(hw->device, key);
	xs_stream_open(&desc);
	return xs_stream_get(&unmarked, hw->handle);
}

static struct xs_stream *stream(struct xs_hw *hw)
{
	struct xs_stream *s = xs_stream_get(NULL, hw->handle);
	struct xs_ze_stream st = {
		.polled.stream = hw->handle,
		.device = hw->device,
		.immediate = hw->is_list,
		.submitting = PTHREAD_MUTEX_INITIALIZER,
	};

	if (s)
		return s;
	return xs_ze_recall(&st) ? xs_ze_open(&st) : open_unseen(hw);
}

static void close_stream(struct xs_stream *s)
{
	if (xs_stream_desc(s)->backend == &unmarked)
		xs_stream_close(&unmarked, xs_stream_desc(s)->handle);
	else
		xs_polled_close(s);
}

static struct xs_hal hal = {
	.name = "levelzero",
	.stream = stream,
	.close = close_stream,
	.sync = wait_for,
};

XS_HAL_REGISTER(hal)
