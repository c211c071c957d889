// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What makes this code libshimcuda.so. The rest is shared with CoreX.
 */
#include "wrappers.h"

static const char *const parts[] = { "libnccl.so.2", NULL };

const bool xs_cu_is_corex;

const struct xs_shim xs_shim = {
	.prefix = "cu nccl",
	.variable = "XSCHED_CUDA_LIB",
	.soname = "libcuda.so.1",
	.anchor = "cuCtxGetCurrent",
	.symbols = symbols,
	.nr_symbols = XS_NR_FUNCTIONS,
	.parts = parts,
	.polled = &xs_cu_runtime,
};
