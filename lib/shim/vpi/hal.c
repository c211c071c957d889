// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * VPI's streams as HwQueues. An HwQueue stands for all lanes of its stream.
 */
#include "lib/shim/polled/hal.h"
#include "vpi.h"

static struct xs_hal hal;

static bool attach(struct xs_hw *hw)
{
	return !CALL(vpiContextGetCurrent, &hw->context);
}

/* Only the calls themselves tell which device a callback uses. */
static struct xs_stream *stream(struct xs_hw *hw)
{
	return hal.interposes ? NULL : xs_vpi_stream(hw->handle, 0);
}

static struct xs_hal hal = {
	.name = "vpi",
	.attach = attach,
	.stream = stream,
	XS_POLLED_HAL,
};

XS_HAL_REGISTER(hal)
