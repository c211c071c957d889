// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The table of functions, made from calls.h.
 */
#include "cudla.h"
#include "lib/shim/interpose/symbols.h"

const struct xs_shim xs_shim = {
	.anchors = XS_ANCHORS("cudlaGetLastError",
			      "cuThreadExchangeStreamCaptureMode",
			      "NvSciSyncFenceDup"),
	.symbols = symbols,
	.nr_symbols = XS_NR_FUNCTIONS,
};
