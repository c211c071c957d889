/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * For each runtime's hal.c, which serves the XQueue API.
 */
#ifndef XS_SHIM_HAL_H
#define XS_SHIM_HAL_H

#include "lib/shim/polled/polled.h"
#include "lib/api/xqueue/hal.h"

/* Calls the runtime's own function, or gives -1 if it has none such. */
#define HAL_CALL(function, ...)                                           \
	({                                                                \
		static struct xs_symbol symbol_ = { .name = #function };  \
		int (*real_)(XS_PARAMS(__VA_ARGS__)) = xs_real(&symbol_); \
		real_ ? real_(__VA_ARGS__) : -1;                          \
	})

static inline struct xs_stream *xs_hal_held_stream(struct xs_hw *hw)
{
	return xs_polled_stream(hw->handle);
}

#define HAL_REGISTER(hal)                                           \
	static __attribute__((constructor)) void hal_register(void) \
	{                                                           \
		xs_hal_register(&(hal));                            \
	}

#endif /* XS_SHIM_HAL_H */
