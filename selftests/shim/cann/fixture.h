/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef STANDIN_CANN_FIXTURE_H
#define STANDIN_CANN_FIXTURE_H

#include "tools/testbed/standin/cann/aclnn.h"
#include "selftests/module/vaccel/test.h"

#define LAUNCH(stream, ...)                                              \
	aclrtLaunchKernel(NULL, 1, &(struct cann_kernel){ __VA_ARGS__ }, \
			  sizeof(struct cann_kernel), stream)

/* Appends a decimal digit to the fixture's word. */
#define DIGIT(stream, digit)                                          \
	LAUNCH(stream, .ns = US, .out = self->word, .in = self->word, \
	       .count = 1, .scale = 10, .add = (digit))

FIXTURE(cann)
{
	void *stream;
	void *other;
	uint32_t *word; /* on the device */
	uint64_t mark;
};

FIXTURE_SETUP(cann)
{
	OK(aclInit(NULL));
	OK(aclrtSetDevice(0));
	OK(aclrtCreateStream(&self->stream));
	OK(aclrtCreateStream(&self->other));
	OK(aclrtMalloc((void **)&self->word, 4, 0));
	self->mark = vaccel_record_mark();
}

FIXTURE_TEARDOWN(cann)
{
	OK(aclrtResetDeviceForce(0));
}

static inline uint32_t peek(const uint32_t *word)
{
	uint32_t value = ~0U;

	aclrtMemcpy(&value, 4, word, 4, ACL_MEMCPY_DEVICE_TO_HOST);
	return value;
}

#endif /* STANDIN_CANN_FIXTURE_H */
