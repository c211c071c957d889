// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What makes this code libshimcuda.so. The rest is shared with CoreX.
 */
#include "rm.h"
#include "wrappers.h"

const bool xs_cu_is_corex;

static const struct xs_import imports[] = { { "ioctl", xs_rm_ioctl }, {} };

const struct xs_shim xs_shim = {
	.anchors = XS_ANCHORS("cuDeviceGetPCIBusId", "ncclCommUserRank"),
	.symbols = symbols,
	.nr_symbols = XS_NR_FUNCTIONS,
	.imports = imports,
	.polled = &xs_cu_runtime,
};
