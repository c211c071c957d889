// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* CoreX's runtime API, which reaches the driver by a private way. */
#include "cuda.h"

#define DRIVER(name) ((typeof(name) *)standin_entry(#name))

int cudaLaunchKernel(void *function, struct cu_dim3 grid, struct cu_dim3 block,
		     void **params, size_t shared, void *stream)
{
	return DRIVER(cuLaunchKernel)(function, grid.x, grid.y, grid.z, block.x,
				      block.y, block.z, shared, stream, params,
				      NULL);
}

int cudaMemcpyAsync(void *to, const void *from, size_t size, int kind,
		    void *stream)
{
	return DRIVER(cuMemcpyAsync)(to, from, size, stream);
}

int cudaStreamSynchronize(void *stream)
{
	return DRIVER(cuStreamSynchronize)(stream);
}

int cudaStreamDestroy(void *stream)
{
	typeof(cuStreamDestroy_v2) *destroy = standin_entry("cuStreamDestroy");

	return destroy(stream);
}

int cudaDeviceReset(void)
{
	int device;

	return DRIVER(cuCtxGetDevice)(&device) ?:
		       DRIVER(cuDevicePrimaryCtxReset)(device);
}

int cudaStreamWaitEvent(void *stream, void *event, unsigned int flags)
{
	return DRIVER(cuStreamWaitEvent)(stream, event, flags);
}

int cudaStreamBeginCapture(void *stream, int mode)
{
	typeof(cuStreamBeginCapture_v2) *begin =
		standin_entry("cuStreamBeginCapture");

	return begin(stream, mode);
}

int cudaEventRecord(void *event, void *stream)
{
	return DRIVER(cuEventRecord)(event, stream);
}

int cudaGraphLaunch(void *graph, void *stream)
{
	return DRIVER(cuGraphLaunch)(graph, stream);
}
