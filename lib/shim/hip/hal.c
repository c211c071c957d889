// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * HIP's streams as HwQueues.
 */
#include "hip.h"
#include "lib/shim/common/hal.h"

static bool attach(struct xs_hw *hw)
{
	return xs_optional(XS_hipGetStreamDeviceId) &&
	       ASK(hipGetStreamDeviceId, hw->handle) >= 0;
}

static void enter(const struct xs_hw *hw)
{
	int device = CALL(hipGetStreamDeviceId, hw->handle);

	CALL(hipSetDevice, device);
}

static bool wait_for(const struct xs_hw *hw)
{
	return !HAL_CALL(hipStreamSynchronize, hw->handle);
}

static struct xs_hal hal = {
	.name = "hip",
	.attach = attach,
	.stream = xs_hal_held_stream,
	.close = xs_polled_close,
	.enter = enter,
	.sync = wait_for,
};

HAL_REGISTER(hal)
