// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Kernels, copies, fills and graphs. */
#include <stdlib.h>

#include "internal.h"

static hipError_t submit(hipStream_t stream, struct standin_job job)
{
	struct ihipGraph *graph;

	stream = stream_of(stream);
	graph = stream->graph;
	if (stream_order(stream))
		return done(hipErrorStreamCaptureImplicit);
	if (!graph)
		return done(job_submit(stream->queue, &job) ? hipErrorUnknown :
							      hipSuccess);

	graph->jobs = reallocarray(graph->jobs, graph->count + 1, sizeof(job));
	if (!graph->jobs)
		abort();
	graph->jobs[graph->count++] = job;
	return done(hipSuccess);
}

hipError_t hipLaunchKernel(const void *f, dim3 grid, dim3 block, void **args,
			   size_t shared, hipStream_t stream)
{
	ENTRY;
	uint32_t *cell = *(void **)args[0], value = *(uint32_t *)args[1];

	if (!grid.x || grid.y != 1 || grid.z != 1 || !block.x)
		return done(hipErrorInvalidConfiguration);
	if (vaccel_kind(cell, sizeof(*cell)) != VACCEL_DEVICE)
		return done(hipErrorInvalidValue);
	return submit(stream, fold_job(cell, value, grid.x - 1));
}

hipError_t hipLaunchKernel_spt(const void *f, dim3 grid, dim3 block,
			       void **args, size_t shared, hipStream_t stream)
{
	ENTRY;

	return hipLaunchKernel(f, grid, block, args, shared,
			       stream ?: hipStreamPerThread);
}

hipError_t hipLaunchKernelExC(const struct hip_launch_config *config,
			      const void *f, void **args)
{
	ENTRY;

	return hipLaunchKernel(f, config->grid, config->block, args,
			       config->shared, config->stream);
}

hipError_t hipExtModuleLaunchKernel(hipFunction_t f, uint32_t x, uint32_t y,
				    uint32_t z, uint32_t local_x,
				    uint32_t local_y, uint32_t local_z,
				    size_t shared, hipStream_t stream,
				    void **args, void **extra, hipEvent_t start,
				    hipEvent_t stop, uint32_t flags)
{
	ENTRY;

	dim3 grid = { x, y, z }, block = { local_x, local_y, local_z };

	if (extra || start || stop || flags)
		return done(hipErrorNotSupported);
	return hipLaunchKernel(f, grid, block, args, shared, stream);
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t size,
			  hipMemcpyKind kind, hipStream_t stream)
{
	ENTRY;

	if (!size)
		return done(hipSuccess);
	return submit(stream, copy_job(to, from, size, 0));
}

hipError_t hipMemcpy(void *to, const void *from, size_t size,
		     hipMemcpyKind kind)
{
	ENTRY;

	return hipMemcpyAsync(to, from, size, kind, NULL) ?:
		       hipStreamSynchronize(NULL);
}

/* The memory must have no gaps. */
hipError_t hipMemset3DAsync(hipPitchedPtr to, int value, hipExtent size,
			    hipStream_t stream)
{
	ENTRY;
	size_t bytes = size.width * size.height * size.depth;

	if (!bytes || to.pitch != size.width || to.ysize != size.height)
		return done(hipErrorInvalidValue);
	return submit(stream, fill_job(to.ptr, value, bytes, 0));
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *made, hipGraph_t graph,
					unsigned long long flags)
{
	ENTRY;

	*made = object_check(graph, KIND_GRAPH);
	return done(hipSuccess);
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream)
{
	ENTRY;
	const struct ihipGraph *graph = object_check(executable, KIND_GRAPH);
	hipError_t err = hipSuccess;

	for (size_t i = 0; i < graph->count && !err; i++)
		err = submit(stream, graph->jobs[i]);
	return done(err);
}
