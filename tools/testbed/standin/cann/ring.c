// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * libhccl.so: a collective on two rings. A thread of the library submits the
 * second, on a stream that the program never sees, while the caller submits the
 * first. A shim sees that thread's calls, since they go to another library.
 */
#include "comm.h"

static int steps(void *stream)
{
	const struct cann_kernel step = { .ns = HCCL_RING_STEP_NS,
					  .tag = HCCL_RING_TAG };
	int err = 0;

	for (int i = 0; i < HCCL_RING_STEPS && !err; i++)
		err = aclrtLaunchKernel(NULL, 1, &step, sizeof(step), stream);
	return err;
}

static void *second_ring(void *arg)
{
	struct ring *ring = arg;
	int err = aclrtSetCurrentContext(ring->context);

	err = err ?: aclrtWaitAndResetNotify(ring->go, ring->stream, 0);
	err = err ?: steps(ring->stream);
	ring->err = err ?: aclrtRecordNotify(ring->done, ring->stream);
	return NULL;
}

static int ring_create(struct ring *ring)
{
	int err = aclrtGetCurrentContext(&ring->context);

	err = err ?: aclrtCreateNotify(&ring->go, 0);
	err = err ?: aclrtCreateNotify(&ring->done, 0);
	return err ?: aclrtCreateStream(&ring->stream);
}

void ring_destroy(struct ring *ring)
{
	if (!ring->stream)
		return;
	aclrtDestroyStream(ring->stream);
	aclrtDestroyNotify(ring->go);
	aclrtDestroyNotify(ring->done);
}

int rings_run(struct ring *ring, void *stream)
{
	int err = ring->stream ? 0 : ring_create(ring);
	pthread_t thread;

	if (err)
		return err;
	if (pthread_create(&thread, NULL, second_ring, ring))
		return ACL_ERROR_INTERNAL_ERROR;
	err = aclrtRecordNotify(ring->go, stream) ?: steps(stream);
	pthread_join(thread, NULL);
	err = err ?: ring->err;
	return err ?: aclrtWaitAndResetNotify(ring->done, stream, 0);
}
