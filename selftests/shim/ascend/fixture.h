/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Two streams on the first NPU, which have had no work yet, and a rival. */
#ifndef ASCEND_FIXTURE_H
#define ASCEND_FIXTURE_H

#include <dlfcn.h>

#include "rival.h"
#include "tools/testbed/standin/cann/aclnn.h"
#include "tools/testbed/standin/cann/hccl.h"

#define TORCH_STREAM_FLAGS (ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC)

static void *context, *stream, *other;
/* On the device. */
static uint32_t *word;

/* Takes @ns, and adds 1 to the word. */
static inline struct cann_kernel *increment(uint64_t ns)
{
	static __thread struct cann_kernel kernel;

	kernel = (struct cann_kernel){
		.ns = ns,
		.out = word,
		.in = word,
		.count = 1,
		.scale = 1,
		.add = 1,
	};
	return &kernel;
}

static inline int launch(void *on, uint64_t ns)
{
	return aclrtLaunchKernel(NULL, 1, increment(ns),
				 sizeof(struct cann_kernel), on);
}

/* For held(). */
static inline int launch_on(void *on)
{
	return aclrtSetCurrentContext(context) ?: launch(on, US);
}

static inline uint32_t peek(void)
{
	uint32_t value = ~0U;

	aclrtMemcpy(&value, 4, word, 4, ACL_MEMCPY_DEVICE_TO_HOST);
	return value;
}

static inline void use_device(struct __test_metadata *_metadata, int device)
{
	OK(aclrtSetDevice(device));
	OK(aclrtGetCurrentContext(&context));
	OK(aclrtCreateStreamWithConfig(&stream, 0, TORCH_STREAM_FLAGS));
	OK(aclrtCreateStream(&other));
	OK(aclrtMalloc((void **)&word, 4, 0));
}

FIXTURE(npu)
{
	int unused;
};

FIXTURE_SETUP(npu)
{
	rival_on(_metadata, "ascend:0");
	use_device(_metadata, 0);
}

FIXTURE_TEARDOWN(npu)
{
	OK(raw_unpin("ascend:0"));
}

#endif /* ASCEND_FIXTURE_H */
