// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * CUDA's and CoreX's streams as HwQueues.
 */
#include "driver.h"
#include "lib/shim/polled/hal.h"

static bool attach(struct xs_hw *hw)
{
	hw->context = xs_cu_context_of(hw->handle);
	return hw->context;
}

static struct xs_hal hal = {
	.name = "cuda",
	.in_charge = xs_cu_in_charge,
	.attach = attach,
	.stream = xs_polled_hal_stream,
	XS_POLLED_HAL,
};

XS_HAL_REGISTER(hal)
