// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * cuDLA has no way of its own to wait. In hybrid mode a CUDA event tells when a
 * task has ended, and in standalone mode a copy of the program's own fence.
 * Both are polled. Any answer but "not yet" counts as an end.
 */
#include <pthread.h>
#include <stdlib.h>

#include "cudla.h"

/* One thread at a time may use a wait context. */
static pthread_mutex_t waiter_lock = PTHREAD_MUTEX_INITIALIZER;
static void *waiter;

/* Each submission brings its own event, or has none to be had. */
static void *mark(void *handle, void *priv)
{
	return NULL;
}

/* Called by the thread that has submitted, so the context is the right one. */
void *xs_cudla_event(void *stream)
{
	void *event;

	if (CALL(cuEventCreate, &event, XS_CU_EVENT_DISABLE_TIMING))
		return NULL;
	if (!CALL(cuEventRecord, event, stream))
		return event;
	CALL(cuEventDestroy_v2, event);
	return NULL;
}

/* In any other mode, a query would break another thread's capture. */
static bool event_finished(void *event)
{
	int mode = XS_CU_STREAM_CAPTURE_MODE_RELAXED, err;

	CALL(cuThreadExchangeStreamCaptureMode, &mode);
	err = CALL(cuEventQuery, event);
	CALL(cuThreadExchangeStreamCaptureMode, &mode);
	return err != XS_CUDA_ERROR_NOT_READY;
}

static void event_release(void *event)
{
	CALL(cuEventDestroy_v2, event);
}

const struct xs_backend xs_cudla_hybrid = {
	.mark = mark,
	.finished = event_finished,
	.release = event_release,
};

/*
 * A fence can be waited for only with a context of the same NvSciSync module,
 * and does not tell which that is. Programs that have no cuDLA come here too.
 */
int NvSciSyncCpuWaitContextAlloc(void *module, void **context)
{
	__auto_type real = REAL(NvSciSyncCpuWaitContextAlloc);
	int err = real ? real(module, context) : XS_NVSCI_NOT_IMPLEMENTED;
	void *own;

	if (err || !REAL(cudlaSubmitTask))
		return err;
	pthread_mutex_lock(&waiter_lock);
	if (!waiter && !real(module, &own))
		WRITE_ONCE(waiter, own);
	pthread_mutex_unlock(&waiter_lock);
	return 0;
}

void *xs_cudla_fence(const struct cudla_task *task)
{
	const struct cudla_signals *signals = task->signals;

	if (!signals || !signals->fences || !READ_ONCE(waiter))
		return NULL;
	for (u32 i = 0; i < signals->count; i++) {
		const struct cudla_fence *end = &signals->fences[i];
		struct nvsci_fence *copy;

		if (end->type != XS_CUDLA_FENCE_AT_END || !end->fence)
			continue;
		copy = calloc(1, sizeof(*copy));
		if (copy && !CALL(NvSciSyncFenceDup, end->fence, copy))
			return copy;
		free(copy);
	}
	return NULL;
}

static bool fence_finished(void *fence)
{
	int err;

	pthread_mutex_lock(&waiter_lock);
	err = CALL(NvSciSyncFenceWait, fence, waiter, (s64)0);
	pthread_mutex_unlock(&waiter_lock);
	return err != XS_NVSCI_TIMEOUT;
}

static void fence_release(void *fence)
{
	CALL(NvSciSyncFenceClear, fence);
	free(fence);
}

const struct xs_backend xs_cudla_standalone = {
	.mark = mark,
	.finished = fence_finished,
	.release = fence_release,
};
