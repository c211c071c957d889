// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The stand-in CUDA driver. Launches go the way that a CUDA runtime's do.
 */
#include "runtime.h"
#include "tools/testbed/standin/cuda/cuda.h"

#define NAME "cuda"
#define RUNTIME_API false

static int try_launch(void *function, void *stream, void **params)
{
	static __thread typeof(cuLaunchKernel) *launcher;

	if (!launcher)
		MUST(cuGetProcAddress_v2("cuLaunchKernel", (void **)&launcher,
					 13000, 0, NULL));
	return launcher(function, 1, 1, 1, 1, 1, 1, 0, stream, params, NULL);
}

#include "cuda_like.h"
