// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The wrappers and the table of functions, both made from calls.h.
 */
#include "vpi.h"

#define AROUND(symbol, detail, real, real_call, handler, ...)   \
	({                                                      \
		struct xs_polled_call call;                     \
                                                                \
		xs_polled_begin(&call, real, NULL);             \
		if (!call.nested)                               \
			xs_vpi_##handler(&call, ##__VA_ARGS__); \
		xs_polled_end(&call, real_call);                \
	})
#include "lib/shim/interpose/symbols.h"

const struct xs_shim xs_shim = {
	.anchors = XS_ANCHORS("vpiEventQuery"),
	.symbols = symbols,
	.nr_symbols = XS_NR_FUNCTIONS,
	.polled = &xs_vpi_runtime,
};
