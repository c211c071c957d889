// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A library with the CUDA runtime linked into it, as most programs have. That
 * runtime finds the driver's functions by dlopen() and cuGetProcAddress().
 */
static __global__ void increment(unsigned int *cell)
{
	++*cell;
}

extern "C" int launch_by_runtime(unsigned int *cell)
{
	increment<<<1, 1>>>(cell);
	return cudaGetLastError();
}
