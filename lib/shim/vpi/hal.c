// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * VPI's streams as HwQueues. One stands for the stream's queue on each engine.
 */
#include "lib/shim/common/hal.h"
#include "vpi.h"

static struct xs_hal hal;

static bool attach(struct xs_hw *hw)
{
	return !HAL_CALL(vpiContextGetCurrent, &hw->context);
}

/* Only the calls themselves tell which engine a callback uses. */
static struct xs_stream *stream(struct xs_hw *hw)
{
	return hal.interposes ? NULL : xs_vpi_stream(hw->handle, 0);
}

static void enter(const struct xs_hw *hw)
{
	CALL(vpiContextPush, hw->context);
}

static bool wait_for(const struct xs_hw *hw)
{
	return !CALL(vpiStreamSync, hw->handle);
}

static struct xs_hal hal = {
	.name = "vpi",
	.attach = attach,
	.stream = stream,
	.close = xs_polled_close,
	.enter = enter,
	.sync = wait_for,
};

HAL_REGISTER(hal)
