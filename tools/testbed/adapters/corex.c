// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The stand-in CoreX: a program that mixes the runtime and driver APIs.
 */
#include "tools/testbed/standin/cuda/cuda.h"

#define NAME "corex"
#define RUNTIME_API true

static int try_launch(void *function, void *stream, void **params)
{
	const struct cu_dim3 one = { 1, 1, 1 };

	return cudaLaunchKernel(function, one, one, params, 0, stream);
}

#include "cuda_like.h"
