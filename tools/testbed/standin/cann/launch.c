// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The work that libruntime.so puts on streams. */
#include <errno.h>
#include <string.h>

#include "core.h"

/* A fill if it has no source. Memory that was ours must still be. */
struct copy {
	void *dst;
	const void *src;
	size_t count;
	int value;
	int dst_kind;
	int src_kind;
};

static bool on_device(const void *start, size_t size)
{
	return vaccel_kind(start, size) == VACCEL_DEVICE;
}

static int compute(void *arg)
{
	const struct cann_kernel *k = arg;
	size_t size = k->count * sizeof(*k->out);

	if (!on_device(k->out, size) || (k->in && !on_device(k->in, size)) ||
	    (k->other && !on_device(k->other, size)))
		return -EFAULT;
	for (uint32_t i = 0; i < k->count; i++)
		k->out[i] = (k->in ? k->in[i] * k->scale : 0) +
			    (k->other ? k->other[i] : 0) + k->add;
	return 0;
}

static int issue_kernel(struct vaccel_stream *stream, const void *arg)
{
	const struct cann_kernel *kernel = arg;
	struct vaccel_work work = {
		.ns = kernel->ns,
		.tag = kernel->tag ?: (uintptr_t)kernel->out,
		.fault = kernel->fault ? EFAULT : 0,
		.effect = kernel->count ? compute : NULL,
		.arg = kernel,
		.size = sizeof(*kernel),
	};

	return vaccel_submit(stream, &work);
}

struct cann_task cann_kernel_task(const struct cann_kernel *kernel)
{
	return (struct cann_task){ issue_kernel, kernel, sizeof(*kernel) };
}

static int launch(const void *args, size_t size, uint32_t blocks, void *stream)
{
	struct cann_task task = cann_kernel_task(args);

	if (!args || size != task.size || !blocks)
		return ACL_ERROR_RT_PARAM_INVALID;
	return cann_issue(stream, &task);
}

static int launch_ex(const struct rt_args *args, uint32_t blocks, void *stream)
{
	if (!args)
		return ACL_ERROR_RT_PARAM_INVALID;
	return launch(args->args, args->size, blocks, stream);
}

int rtKernelLaunch(const void *stub, uint32_t blocks, void *args, uint32_t size,
		   void *sm, void *stream)
{
	return launch(args, size, blocks, stream);
}

int rtKernelLaunchWithFlagV2(const void *stub, uint32_t blocks,
			     struct rt_args *args, void *sm, void *stream,
			     uint32_t flags, const void *config)
{
	return launch_ex(args, blocks, stream);
}

int rtKernelLaunchWithHandleV2(void *handle, uint64_t tiling, uint32_t blocks,
			       struct rt_args *args, void *sm, void *stream,
			       const void *config)
{
	return launch_ex(args, blocks, stream);
}

int rtVectorCoreKernelLaunchWithHandle(void *handle, uint64_t tiling,
				       uint32_t blocks, struct rt_args *args,
				       void *sm, void *stream,
				       const void *config)
{
	return launch_ex(args, blocks, stream);
}

int rtCpuKernelLaunchWithFlag(const void *library, const void *name,
			      uint32_t blocks, const struct rt_args *args,
			      void *sm, void *stream, uint32_t flags)
{
	return launch_ex(args, blocks, stream);
}

int rtAicpuKernelLaunchExWithArgs(uint32_t type, const char *op,
				  uint32_t blocks, const struct rt_args *args,
				  void *sm, void *stream, uint32_t flags)
{
	return launch_ex(args, blocks, stream);
}

int rtFftsPlusTaskLaunch(struct cann_kernel *task, void *stream)
{
	return launch(task, sizeof(*task), 1, stream);
}

int rtFftsPlusTaskLaunchWithFlag(struct cann_kernel *task, void *stream,
				 uint32_t flag)
{
	return launch(task, sizeof(*task), 1, stream);
}

int rtsLaunchKernelWithHostArgs(void *function, uint32_t blocks, void *stream,
				void *config, void *args, uint32_t size,
				void *places, uint32_t nr_places)
{
	return launch(args, size, blocks, stream);
}

int rtModelExecute(void *model, void *stream, uint32_t flag)
{
	const struct cann_graph *graph = model;
	struct cann_stream *s = stream;
	int err = 0;

	if (!cann_is(graph, CANN_GRAPH) || !graph->complete)
		return ACL_ERROR_RT_PARAM_INVALID;
	for (size_t i = 0; !err && i < graph->nr_tasks; i++)
		err = cann_issue(stream, &graph->tasks[i]);
	if (!err && cann_is(s, CANN_STREAM) && s->synchronous)
		err = cann_sync(s, -1);
	return err;
}

static int move(void *arg)
{
	const struct copy *c = arg;

	if (vaccel_kind(c->dst, c->count) != c->dst_kind ||
	    vaccel_kind(c->src, c->count) != c->src_kind)
		return -EFAULT;
	if (c->src)
		memmove(c->dst, c->src, c->count);
	else
		memset(c->dst, c->value, c->count);
	return 0;
}

static int issue_copy(struct vaccel_stream *stream, const void *arg)
{
	const struct copy *copy = arg;
	struct vaccel_work work = {
		.ns = 1000 + copy->count / 16,
		.tag = (uintptr_t)copy->dst,
		.effect = move,
		.arg = copy,
		.size = sizeof(*copy),
	};

	return vaccel_submit(stream, &work);
}

/* With unpinned memory, returns only once it is done. */
static int copy_async(void *dst, const void *src, int value, size_t count,
		      void *stream)
{
	struct copy copy = {
		.dst = dst,
		.src = src,
		.count = count,
		.value = value,
		.dst_kind = vaccel_kind(dst, count),
		.src_kind = vaccel_kind(src, count),
	};
	struct cann_task task = { issue_copy, &copy, sizeof(copy) };
	bool unpinned = !copy.dst_kind || (src && !copy.src_kind);
	struct cann_stream *s;
	int err = cann_stream(stream, &s);

	if (err || !count)
		return err;
	if (unpinned && s->graph)
		return ACL_ERROR_RT_PARAM_INVALID;
	err = cann_issue(s, &task);
	if (err || !unpinned)
		return err;
	return cann_error(vaccel_stream_sync(s->queue, VACCEL_FOREVER));
}

int cann_check_copy(void *dst, size_t max, const void *src, size_t count,
		    int kind)
{
	/* The kinds are numbered so. */
	int actual = on_device(dst, count) | on_device(src, count) << 1;

	if (!dst || !src || count > max ||
	    (kind != ACL_MEMCPY_DEFAULT && kind != actual))
		return ACL_ERROR_RT_PARAM_INVALID;
	return 0;
}

int rtMemcpyAsync(void *dst, uint64_t max, const void *src, uint64_t count,
		  int kind, void *stream)
{
	return cann_check_copy(dst, max, src, count, kind) ?:
		       copy_async(dst, src, 0, count, stream);
}

int rtMemsetAsync(void *dst, uint64_t max, uint32_t value, uint64_t count,
		  void *stream)
{
	if (count > max || !vaccel_kind(dst, count))
		return ACL_ERROR_RT_PARAM_INVALID;
	return copy_async(dst, NULL, value, count, stream);
}
