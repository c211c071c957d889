/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The part of a &struct xs_hal that is the same for every polled runtime with
 * contexts. Its attach() must set &xs_hw.context to the stream's context.
 */
#ifndef XS_POLLED_HAL_H
#define XS_POLLED_HAL_H

#include "lib/api/xqueue/hal.h"
#include "polled.h"

#define XS_POLLED_HAL                                               \
	.close = xs_polled_hal_close, .enter = xs_polled_hal_enter, \
	.sync = xs_polled_hal_sync

struct xs_stream *xs_polled_hal_stream(struct xs_hw *hw);
void xs_polled_hal_close(struct xs_stream *s);
void xs_polled_hal_enter(const struct xs_hw *hw);
bool xs_polled_hal_sync(const struct xs_hw *hw);

#endif /* XS_POLLED_HAL_H */
