// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * HIP's streams as HwQueues.
 */
#include "hip.h"
#include "lib/shim/polled/hal.h"

static bool attach(struct xs_hw *hw)
{
	if (xs_optional(XS_hipGetStreamDeviceId))
		hw->context = xs_hip_context_of(ASK(hipGetStreamDeviceId,
						    hw->handle));
	return hw->context;
}

static struct xs_hal hal = {
	.name = "hip",
	.attach = attach,
	.stream = xs_polled_hal_stream,
	XS_POLLED_HAL,
};

XS_HAL_REGISTER(hal)
