// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Polled streams as HwQueues.
 */
#include "hal.h"

struct xs_stream *xs_polled_hal_stream(struct xs_hw *hw)
{
	return xs_polled_stream(hw->handle);
}

/* Some lanes of a CUDA stream may be the cuDLA shim's. */
void xs_polled_hal_close(struct xs_stream *s)
{
	if (xs_stream_desc(s)->backend == &xs_shim.polled->backend)
		xs_polled_close(s);
}

/* The launcher's thread serves only this HwQueue, so it keeps the context. */
void xs_polled_hal_enter(const struct xs_hw *hw)
{
	struct xs_borrowed saved;

	xs_polled_borrow(hw->context, XS_FOR_STREAMS, &saved);
}

/* Any thread may wait, even one that has no context. */
bool xs_polled_hal_sync(const struct xs_hw *hw)
{
	struct xs_borrowed saved;
	bool synced;

	if (!xs_polled_borrow(hw->context, XS_FOR_STREAMS, &saved))
		return false;
	synced = xs_shim.polled->sync(hw->handle);
	xs_polled_give_back(&saved);
	return synced;
}
