// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Iluvatar's CoreX imitates CUDA 10.2. Its shim is the CUDA shim, with the
 * calls of the runtime API added.
 */
#define XS_CU_MORE_CALLS "lib/shim/corex/calls.h"
#include "lib/shim/cuda/wrappers.h"

const bool xs_cu_is_corex = true;

const struct xs_shim xs_shim = {
	.anchors = XS_ANCHORS("cuDeviceGetPCIBusId", "ncclCommUserRank",
			      "cudaLaunchKernel"),
	.symbols = symbols,
	.nr_symbols = XS_NR_FUNCTIONS,
	.polled = &xs_cu_runtime,
};
