// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * CANN's streams as HwQueues. A stream can be used only in its own context.
 */
#include "ascend.h"
#include "lib/shim/polled/hal.h"

static bool attach(struct xs_hw *hw)
{
	struct xs_polled h = {};

	if (!xs_acl_identify(hw->handle, &h))
		return false;
	hw->context = h.context;
	return true;
}

static struct xs_hal hal = {
	.name = "ascend",
	.attach = attach,
	.stream = xs_polled_hal_stream,
	XS_POLLED_HAL,
};

XS_HAL_REGISTER(hal)
