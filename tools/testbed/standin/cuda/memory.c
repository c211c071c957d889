// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Memory, and the operations that streams do on words of it. */
#include "core.h"

/* Outlasts a shim's trial of gates, even on a slow emulated machine. */
#define DEAF_NS 15000000000ULL
/* The driver does not clear new memory. */
#define UNWRITTEN 0xa5

struct region {
	struct region *next;
	uintptr_t start;
	size_t size;
};

_Static_assert(sizeof(struct cu_mem_op) == 48, "as CUDA's");

/* The link to the first region that has any of these bytes, or to NULL. */
static struct region **find(struct context *context, const void *memory,
			    size_t size)
{
	struct region **at = &context->registered;
	uintptr_t start = (uintptr_t)memory;

	while (*at && (start >= (*at)->start + (*at)->size ||
		       start + size <= (*at)->start))
		at = &(*at)->next;
	return at;
}

static void unregister(struct region **at)
{
	struct region *region = *at;

	*at = region->next;
	free(region);
}

void unregister_all(struct context *context)
{
	while (context->registered)
		unregister(&context->registered);
}

static int check_context(void)
{
	if (!current())
		return CUDA_ERROR_INVALID_CONTEXT;
	return sticky_error(current()->device) ?: capture_check_unsafe();
}

int cuMemAlloc_v2(void **memory, size_t size)
{
	ENTRY;

	if (!current())
		return CUDA_ERROR_INVALID_CONTEXT;
	*memory = vaccel_alloc(size, VACCEL_DEVICE);
	return 0;
}

int cuMemFree_v2(void *memory)
{
	ENTRY;
	LOCKED;
	int err = check_context();

	if (err)
		return err;
	for (struct stream *s = current()->streams; s; s = s->next)
		vaccel_stream_sync(s->queue, VACCEL_FOREVER);
	if (vaccel_free(memory, VACCEL_DEVICE))
		return CUDA_ERROR_INVALID_VALUE;
	return sticky_error(current()->device);
}

int cuMemHostRegister_v2(void *memory, size_t size, unsigned int flags)
{
	ENTRY;
	LOCKED;
	int err = check_context();
	struct region **at;

	if (err)
		return err;
	if (!memory || !size)
		return CUDA_ERROR_INVALID_VALUE;
	at = find(current(), memory, size);
	if (*at)
		return CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
	*at = malloc(sizeof(**at));
	if (!*at)
		abort();
	**at = (struct region){ NULL, (uintptr_t)memory, size };
	return 0;
}

int cuMemHostAlloc(void **memory, size_t size, unsigned int flags)
{
	ENTRY;

	*memory = vaccel_alloc(size, VACCEL_PINNED);
	if (*memory)
		memset(*memory, UNWRITTEN, size);
	return cuMemHostRegister_v2(*memory, size, flags);
}

int cuMemHostUnregister(void *memory)
{
	ENTRY;
	LOCKED;
	int err = check_context();
	struct region **at;

	if (err)
		return err;
	at = find(current(), memory, 1);
	if (!*at || (*at)->start != (uintptr_t)memory)
		return CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED;
	unregister(at);
	return 0;
}

int cuMemHostGetDevicePointer_v2(void **found, void *memory, unsigned int flags)
{
	ENTRY;
	LOCKED;

	if (!current() || !*find(current(), memory, 1))
		return CUDA_ERROR_INVALID_VALUE;
	*found = memory;
	return 0;
}

static int check_op(struct context *context, const struct cu_mem_op *op)
{
	if (op->flags || (op->operation != CU_STREAM_MEM_OP_WAIT_VALUE_32 &&
			  op->operation != CU_STREAM_MEM_OP_WRITE_VALUE_32))
		return CUDA_ERROR_NOT_SUPPORTED;
	if ((uintptr_t)op->address % sizeof(uint32_t))
		return CUDA_ERROR_INVALID_VALUE;
	if (*find(context, op->address, 1) ||
	    vaccel_kind(op->address, sizeof(uint32_t)) == VACCEL_DEVICE)
		return 0;
	return CUDA_ERROR_INVALID_VALUE;
}

static int submit_ops(struct stream *s, unsigned int count,
		      const struct cu_mem_op *ops)
{
	struct vaccel_word_op batch[VACCEL_MAX_BATCH];
	unsigned int kept = 0;

	for (const struct cu_mem_op *op = ops; op < ops + count; op++) {
		bool waits = op->operation == CU_STREAM_MEM_OP_WAIT_VALUE_32;
		int err = check_op(s->context, op);

		if (err)
			return err;
		if (waits && quirks.waits_ignored)
			continue;
		batch[kept++] = (struct vaccel_word_op){
			.op = waits ? VACCEL_OP_WAIT : VACCEL_OP_WRITE,
			.value = op->value,
			.word = op->address,
			.deaf_ns = quirks.waits_deaf ? DEAF_NS : 0,
		};
	}
	if (vaccel_word_ops(s->queue, batch, kept))
		return CUDA_ERROR_INVALID_VALUE;
	return 0;
}

/* CUDA could capture these. Aborting shows up a shim that lets it. */
int cuStreamBatchMemOp_v2(void *stream, unsigned int count,
			  const struct cu_mem_op *ops, unsigned int flags)
{
	ENTRY;
	LOCKED;
	struct stream *s = stream_of(stream);
	int err = stream_order(s);

	if (err)
		return err;
	if (quirks.no_memory_ops)
		return CUDA_ERROR_NOT_SUPPORTED;
	if (flags || !ops || count >= VACCEL_MAX_BATCH)
		return CUDA_ERROR_INVALID_VALUE;
	if (s->capture)
		abort();
	return submit_ops(s, count, ops);
}

static int one_op(void *stream, unsigned int operation, void *word,
		  uint32_t value, unsigned int flags)
{
	const struct cu_mem_op op = {
		.operation = operation,
		.address = word,
		.value = value,
		.flags = flags,
	};

	return cuStreamBatchMemOp_v2(stream, 1, &op, 0);
}

int cuStreamWaitValue32_v2(void *stream, void *word, uint32_t value,
			   unsigned int flags)
{
	ENTRY;

	return one_op(stream, CU_STREAM_MEM_OP_WAIT_VALUE_32, word, value,
		      flags);
}

int cuStreamWriteValue32_v2(void *stream, void *word, uint32_t value,
			    unsigned int flags)
{
	ENTRY;

	return one_op(stream, CU_STREAM_MEM_OP_WRITE_VALUE_32, word, value,
		      flags);
}
