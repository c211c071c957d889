// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * CANN's streams as HwQueues. A stream can be used only in its own context.
 */
#include "ascend.h"
#include "lib/shim/hal.h"

static bool attach(struct xs_hw *hw)
{
	int status;

	return !CALL(aclrtGetCurrentContext, &hw->context) &&
	       CALL(aclrtStreamQuery, hw->handle, &status) !=
		       ACL_ERROR_RT_STREAM_CONTEXT;
}

static void enter(const struct xs_hw *hw)
{
	CALL(aclrtSetCurrentContext, hw->context);
}

static bool wait_for(const struct xs_hw *hw)
{
	void *own = NULL;
	int err;

	if (CALL(aclrtGetCurrentContext, &own))
		own = NULL;
	enter(hw);
	err = HAL_CALL(aclrtSynchronizeStream, hw->handle);
	if (own)
		CALL(aclrtSetCurrentContext, own);
	return !err;
}

static struct xs_hal hal = {
	.name = "ascend",
	.attach = attach,
	.stream = xs_hal_held_stream,
	.close = xs_held_close,
	.enter = enter,
	.sync = wait_for,
};

HAL_REGISTER(hal)
