// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Kernels, copies, fills and graphs. */
#include <stdlib.h>
#include <string.h>

#include "internal.h"
#include "selftests/runtimes/runtime.h"

static int apply(void *data)
{
	const struct command *c = data;

	if (!c->size)
		*(uint32_t *)c->to = fold(*(uint32_t *)c->to, c->value);
	else if (c->from)
		memmove(c->to, c->from, c->size);
	else
		memset(c->to, c->value, c->size);
	return 0;
}

static hipError_t submit(hipStream_t stream, struct command c)
{
	struct vaccel_work work = {
		.ns = c.ns,
		.tag = c.value,
		.effect = apply,
		.arg = &c,
		.size = sizeof(c),
	};
	struct ihipGraph *graph;

	stream = stream_of(stream);
	graph = stream->graph;
	if (offends_capture(stream))
		return done(hipErrorStreamCaptureImplicit);
	if (!graph)
		return done(vaccel_submit(stream->queue, &work) ?
				    hipErrorUnknown :
				    hipSuccess);

	graph->commands =
		reallocarray(graph->commands, graph->count + 1, sizeof(c));
	if (!graph->commands)
		abort();
	graph->commands[graph->count++] = c;
	return done(hipSuccess);
}

hipError_t hipLaunchKernel(const void *f, dim3 grid, dim3 block, void **args,
			   size_t shared, hipStream_t stream)
{
	struct command c = {
		.to = *(void **)args[0],
		.value = *(uint32_t *)args[1],
		.ns = grid.x - 1,
	};

	if (!grid.x || grid.y != 1 || grid.z != 1 || !block.x)
		return done(hipErrorInvalidConfiguration);
	if (vaccel_kind(c.to, sizeof(c.value)) != VACCEL_DEVICE)
		return done(hipErrorInvalidValue);
	return submit(stream, c);
}

hipError_t hipLaunchKernel_spt(const void *f, dim3 grid, dim3 block,
			       void **args, size_t shared, hipStream_t stream)
{
	return hipLaunchKernel(f, grid, block, args, shared,
			       stream ?: hipStreamPerThread);
}

hipError_t hipLaunchKernelExC(const struct hip_launch_config *config,
			      const void *f, void **args)
{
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
	dim3 grid = { x, y, z }, block = { local_x, local_y, local_z };

	if (extra || start || stop || flags)
		return done(hipErrorNotSupported);
	return hipLaunchKernel(f, grid, block, args, shared, stream);
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t size,
			  hipMemcpyKind kind, hipStream_t stream)
{
	struct command c = { .to = to, .from = from, .size = size };

	return size ? submit(stream, c) : done(hipSuccess);
}

hipError_t hipMemcpy(void *to, const void *from, size_t size,
		     hipMemcpyKind kind)
{
	return hipMemcpyAsync(to, from, size, kind, NULL) ?:
		       hipStreamSynchronize(NULL);
}

/* The memory must have no gaps. */
hipError_t hipMemset3DAsync(hipPitchedPtr to, int value, hipExtent size,
			    hipStream_t stream)
{
	struct command c = { .to = to.ptr, .value = value };

	c.size = size.width * size.height * size.depth;
	if (!c.size || to.pitch != size.width || to.ysize != size.height)
		return done(hipErrorInvalidValue);
	return submit(stream, c);
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *made, hipGraph_t graph,
					unsigned long long flags)
{
	*made = object_check(graph, KIND_GRAPH);
	return done(hipSuccess);
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream)
{
	const struct ihipGraph *graph = object_check(executable, KIND_GRAPH);
	hipError_t err = hipSuccess;

	for (size_t i = 0; i < graph->count && !err; i++)
		err = submit(stream, graph->commands[i]);
	return done(err);
}
