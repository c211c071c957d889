// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The table of functions, made from calls.h.
 */
#include "cudla.h"
#include "lib/shim/interpose/wrappers.h"

static const char *const parts[] = { "libcuda.so.1", "libnvscisync.so.1",
				     NULL };

const struct xs_shim xs_shim = {
	.prefix = "cudla NvSciSyncCpu",
	.variable = "XSCHED_CUDLA_LIB",
	.soname = "libcudla.so.1",
	.anchor = "cudlaGetLastError",
	.symbols = symbols,
	.nr_symbols = XS_NR_FUNCTIONS,
	.parts = parts,
};
