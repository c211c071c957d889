// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* libacl_rt.so: streams, memory, and the launches that libruntime.so makes. */
#include <string.h>

#include "core.h"

struct host_call {
	void (*fn)(void *arg);
	void *arg;
};

int aclrtCreateStreamWithConfig(void **stream, uint32_t priority,
				uint32_t flags)
{
	struct cann_context *context = cann_current();

	if (!stream || priority > 7)
		return ACL_ERROR_INVALID_PARAM;
	if (!context)
		return ACL_ERROR_RT_CONTEXT_NULL;
	return cann_stream_create(context, flags,
				  (struct cann_stream **)stream);
}

int aclrtCreateStream(void **stream)
{
	return aclrtCreateStreamWithConfig(stream, 0, 0);
}

static int destroy(void *stream, bool wait)
{
	struct cann_stream *s;
	int err = cann_stream(stream, &s);

	if (err)
		return err;
	if (s == s->context->default_stream)
		return ACL_ERROR_INVALID_PARAM;
	if (cann_break_capture(s->graph))
		return ACL_ERROR_RT_STREAM_CAPTURED;
	if (wait)
		cann_sync(s, -1);
	cann_stream_destroy(s);
	return 0;
}

int aclrtDestroyStream(void *stream)
{
	return destroy(stream, true);
}

int aclrtDestroyStreamForce(void *stream)
{
	return destroy(stream, false);
}

/* Like CANN 9.1, this takes a stream of any context. */
int aclrtStreamQuery(void *stream, int *status)
{
	struct cann_stream *s = stream;
	int err = cann_is(s, CANN_STREAM) ? 0 : cann_stream(stream, &s);

	if (err)
		return err;
	if (cann_break_capture(s->graph))
		return ACL_ERROR_RT_STREAM_CAPTURED;
	*status = vaccel_stream_sync(s->queue, 0) ?
			  ACL_STREAM_STATUS_NOT_READY :
			  ACL_STREAM_STATUS_COMPLETE;
	return 0;
}

int aclrtSynchronizeStreamWithTimeout(void *stream, int32_t timeout)
{
	struct cann_stream *s;
	int err = cann_stream(stream, &s);

	return err ?: cann_sync(s, timeout);
}

int aclrtSynchronizeStream(void *stream)
{
	return aclrtSynchronizeStreamWithTimeout(stream, -1);
}

static int issue_host_call(struct vaccel_stream *stream, const void *arg)
{
	const struct host_call *call = arg;

	return vaccel_host_call(stream, call->fn, call->arg);
}

int aclrtLaunchHostFunc(void *stream, void (*fn)(void *arg), void *arg)
{
	struct host_call call = { fn, arg };
	struct cann_task task = { issue_host_call, &call, sizeof(call) };

	return fn ? cann_issue(stream, &task) : ACL_ERROR_INVALID_PARAM;
}

static int allocate(void **block, size_t size, int kind)
{
	if (!block || !size)
		return ACL_ERROR_INVALID_PARAM;
	if (!cann_current())
		return ACL_ERROR_RT_CONTEXT_NULL;
	*block = vaccel_alloc(size, kind);
	return *block ? 0 : ACL_ERROR_RT_MEMORY_ALLOCATION;
}

int aclrtMalloc(void **block, size_t size, int policy)
{
	return allocate(block, size, VACCEL_DEVICE);
}

int aclrtMallocHost(void **block, size_t size)
{
	return allocate(block, size, VACCEL_PINNED);
}

/* Neither freeing nor aclrtMemcpy() waits for any stream. */
int aclrtFree(void *block)
{
	return cann_error(vaccel_free(block, VACCEL_DEVICE));
}

int aclrtMemcpy(void *dst, size_t max, const void *src, size_t count, int kind)
{
	int err = cann_check_copy(dst, max, src, count, kind);

	if (err)
		return err;
	/* Applies the effects of what has ended. */
	vaccel_event_sync((struct vaccel_event){}, 0);
	memmove(dst, src, count);
	return 0;
}

int aclrtMemcpyAsync(void *dst, size_t max, const void *src, size_t count,
		     int kind, void *stream)
{
	return rtMemcpyAsync(dst, max, src, count, kind, stream);
}

int aclrtMemcpyAsyncWithCondition(void *dst, size_t max, const void *src,
				  size_t count, int kind, void *stream)
{
	return rtMemcpyAsync(dst, max, src, count, kind, stream);
}

int aclrtMemcpy2dAsync(void *dst, size_t dst_pitch, const void *src,
		       size_t src_pitch, size_t width, size_t height, int kind,
		       void *stream)
{
	int err = width > src_pitch ? ACL_ERROR_INVALID_PARAM : 0;

	for (size_t row = 0; !err && row < height; row++)
		err = rtMemcpyAsync((char *)dst + row * dst_pitch, dst_pitch,
				    (const char *)src + row * src_pitch, width,
				    kind, stream);
	return err;
}

int aclrtMemsetAsync(void *dst, size_t max, int32_t value, size_t count,
		     void *stream)
{
	return rtMemsetAsync(dst, max, value, count, stream);
}

static int issue_prefetch(struct vaccel_stream *stream, const void *size)
{
	struct vaccel_work work = { .ns = 1000 + *(const size_t *)size / 16 };

	return vaccel_submit(stream, &work);
}

/* All memory is in one place here, so this only takes time. */
int aclrtMemManagedPrefetchAsync(const void *start, size_t size,
				 struct acl_location to, uint32_t flags,
				 void *stream)
{
	struct cann_task task = { issue_prefetch, &size, sizeof(size) };
	struct cann_stream *s;

	if (flags || !vaccel_kind(start, size))
		return ACL_ERROR_RT_PARAM_INVALID;
	return cann_stream(stream, &s) ?: cann_issue(s, &task);
}

int aclrtMemManagedPrefetchBatchAsync(const void **starts, size_t *sizes,
				      size_t count, struct acl_location *to,
				      size_t *firsts, size_t nr_locations,
				      uint64_t flags, void *stream)
{
	int err = flags || !nr_locations ? ACL_ERROR_RT_PARAM_INVALID : 0;

	for (size_t i = 0; !err && i < count; i++)
		err = aclrtMemManagedPrefetchAsync(starts[i], sizes[i], *to, 0,
						   stream);
	return err;
}

int aclrtLaunchKernelWithHostArgs(void *function, uint32_t blocks, void *stream,
				  void *config, void *args, size_t size,
				  void *places, size_t nr_places)
{
	return rtsLaunchKernelWithHostArgs(function, blocks, stream, config,
					   args, size, places, nr_places);
}

int aclrtLaunchKernelV2(void *function, uint32_t blocks, const void *args,
			size_t size, void *config, void *stream)
{
	return rtsLaunchKernelWithHostArgs(function, blocks, stream, config,
					   (void *)args, size, NULL, 0);
}

int aclrtLaunchKernel(void *function, uint32_t blocks, const void *args,
		      size_t size, void *stream)
{
	return aclrtLaunchKernelV2(function, blocks, args, size, NULL, stream);
}

void *aclCreateDataBuffer(void *data, size_t size)
{
	struct cann_buffer *buffer = vaccel_alloc(sizeof(*buffer), CANN_BUFFER);

	if (buffer)
		*buffer = (struct cann_buffer){ data, size };
	return buffer;
}

int aclDestroyDataBuffer(const void *buffer)
{
	return cann_destroy(buffer, CANN_BUFFER);
}
