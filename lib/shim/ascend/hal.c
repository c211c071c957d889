// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * CANN's streams as HwQueues. A stream can be used only in its own context.
 */
#include "ascend.h"
#include "lib/shim/common/hal.h"

static bool attach(struct xs_hw *hw)
{
	struct xs_polled h = {};

	if (!xs_acl_identify(hw->handle, &h))
		return false;
	hw->context = h.owner;
	return true;
}

static void enter(const struct xs_hw *hw)
{
	CALL(aclrtSetCurrentContext, hw->context);
}

static bool wait_for(const struct xs_hw *hw)
{
	void *own;
	int err;

	if (!xs_acl_enter(hw->context, &own))
		return false;
	err = HAL_CALL(aclrtSynchronizeStream, hw->handle);
	xs_acl_leave(hw->context, own);
	return !err;
}

static struct xs_hal hal = {
	.name = "ascend",
	.attach = attach,
	.stream = xs_hal_held_stream,
	.close = xs_polled_close,
	.enter = enter,
	.sync = wait_for,
};

HAL_REGISTER(hal)
