// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What makes this code libshimcuda.so. The rest is shared with CoreX.
 */
#include "wrappers.h"

const bool xs_cu_is_corex;

const struct xs_shim xs_shim = {
	.anchors = XS_ANCHORS("cuDeviceGetPCIBusId", "ncclCommUserRank"),
	.symbols = symbols,
	.nr_symbols = XS_NR_FUNCTIONS,
	.polled = &xs_cu_runtime,
};
