// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * CUDA's and CoreX's streams as HwQueues.
 */
#include "driver.h"
#include "lib/shim/common/hal.h"

static bool attach(struct xs_hw *hw)
{
	hw->context = xs_cu_context_of(hw->handle);
	return hw->context;
}

static void enter(const struct xs_hw *hw)
{
	HAL_CALL(cuCtxSetCurrent, hw->context);
}

/* Any thread may wait, also one that has no context. */
static bool wait_for(const struct xs_hw *hw)
{
	void *context;
	int err;

	if (CALL(cuCtxPushCurrent_v2, hw->context))
		return false;
	err = HAL_CALL(cuStreamSynchronize, hw->handle);
	CALL(cuCtxPopCurrent_v2, &context);
	return !err;
}

static struct xs_hal hal = {
	.name = "cuda",
	.in_charge = xs_cu_in_charge,
	.attach = attach,
	.stream = xs_hal_held_stream,
	.close = xs_polled_close,
	.enter = enter,
	.sync = wait_for,
};

HAL_REGISTER(hal)
