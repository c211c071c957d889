// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Launches, copies and fills. */
#include "core.h"

#define COPY_NS 1000
#define COLLECTIVE_TIMEOUT_NS 20000000000ULL

static int capture(struct graph *g, const struct node *node)
{
	struct node **at = &g->nodes;

	while (*at)
		at = &(*at)->next;
	*at = malloc(sizeof(**at));
	if (!*at)
		abort();
	**at = *node;
	(*at)->next = NULL;
	return g->spoilt ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : 0;
}

static int exchange(struct stream *s, const struct node *node)
{
	struct vaccel_collective collective = {
		.pattern = node->pattern,
		.root = node->peer,
		.type = VACCEL_I32,
		.send = node->job.from,
		.recv = node->job.to,
		.count = node->job.size,
		.timeout_ns = COLLECTIVE_TIMEOUT_NS,
	};

	return vaccel_collective(node->comm, s->queue, &collective);
}

static int add_up(void *arg)
{
	uint32_t *words = *(uint32_t **)arg;

	words[2] = 0;
	for (uint32_t i = 1; i <= words[1]; i++)
		words[2] = fold(words[2], i);
	return 0;
}

static int count_up(struct stream *s, const struct node *node)
{
	const struct vaccel_word_op spin = {
		.op = VACCEL_OP_SPIN,
		.value = 1,
		.word = node->job.to,
		.counts = true,
	};
	const struct vaccel_work sum = {
		.effect = add_up,
		.arg = &node->job.to,
		.size = sizeof(node->job.to),
	};
	int err = vaccel_word_ops(s->queue, &spin, 1);

	if (err || node->counter != STANDIN_COUNT_AND_SUM)
		return err;
	return vaccel_submit(s->queue, &sum);
}

int issue(struct stream *s, const struct node *node)
{
	int err = stream_order(s);

	if (err)
		return err;
	if (s->capture)
		return capture(s->capture, node);
	if (node->comm)
		err = exchange(s, node);
	else if (node->counter)
		err = count_up(s, node);
	else
		err = job_submit(s->queue, &node->job);
	if (!err && node->job.kind == JOB_FAULT)
		expect_fault(s);
	return err ? CUDA_ERROR_INVALID_VALUE : 0;
}

int standin_submit(void *stream, const struct node *node)
{
	LOCKED;

	return issue(stream_of(stream), node);
}

static int submit(void *stream, struct standin_job job)
{
	return standin_submit(stream, &(struct node){ .job = job });
}

int cuLaunchKernel(void *function, unsigned int gx, unsigned int gy,
		   unsigned int gz, unsigned int bx, unsigned int by,
		   unsigned int bz, unsigned int shared, void *stream,
		   void **params, void **extra)
{
	ENTRY;
	bool counts = function == STANDIN_COUNT ||
		      function == STANDIN_COUNT_AND_SUM;
	struct standin_job job = {};

	if (function == STANDIN_SPIN)
		job.kind = JOB_SPIN;
	else if (function == STANDIN_SET)
		job.kind = JOB_SET;
	else if (function == STANDIN_FAULT)
		job.kind = JOB_FAULT;
	else if ((uint16_t)(uintptr_t)function == (uintptr_t)STANDIN_FOLD)
		job.kind = JOB_FOLD;
	else if (!counts)
		return CUDA_ERROR_INVALID_HANDLE;
	if (!gx || !gy || !gz || !bx || !by || !bz || !params || extra)
		return CUDA_ERROR_INVALID_VALUE;
	job.to = *(void **)params[0];
	if (counts)
		return standin_submit(stream,
				      &(struct node){ .job = job,
						      .counter = function });
	job.value = *(uint32_t *)params[1];
	job.ns = *(uint32_t *)params[2];
	return submit(stream, job);
}

int cuLaunchKernelEx(const struct cu_launch_config *c, void *function,
		     void **params, void **extra)
{
	ENTRY;

	if (!c)
		return CUDA_ERROR_INVALID_VALUE;
	return cuLaunchKernel(function, c->grid.x, c->grid.y, c->grid.z,
			      c->block.x, c->block.y, c->block.z, c->shared,
			      c->stream, params, extra);
}

int cuMemcpyAsync(void *to, const void *from, size_t size, void *stream)
{
	ENTRY;

	return submit(stream, copy_job(to, from, size, COPY_NS));
}

int cuMemcpy(void *to, const void *from, size_t size)
{
	ENTRY;

	return cuMemcpyAsync(to, from, size, NULL) ?: cuStreamSynchronize(NULL);
}

int cuMemcpyBatchAsync_v2(void **to, void **from, size_t *sizes, size_t count,
			  void *attributes, size_t *places,
			  size_t nr_attributes, void *stream)
{
	ENTRY;
	int err = 0;

	for (size_t i = 0; i < count && !err; i++)
		err = cuMemcpyAsync(to[i], from[i], sizes[i], stream);
	return err;
}

int cuMemcpyBatchAsync(void **to, void **from, size_t *sizes, size_t count,
		       void *attributes, size_t *places, size_t nr_attributes,
		       size_t *failed, void *stream)
{
	ENTRY;

	*failed = SIZE_MAX;
	return cuMemcpyBatchAsync_v2(to, from, sizes, count, attributes, places,
				     nr_attributes, stream);
}

int cuMemsetD8Async(void *to, unsigned char value, size_t size, void *stream)
{
	ENTRY;

	return submit(stream, fill_job(to, value, size, COPY_NS));
}
