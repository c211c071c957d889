// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "lib/include/xsched/cudla/hal.h"
#include "xqueue.h"

#include "tools/testbed/adapters/cudla.h"

XResult hwqueue_create(HwQueueHandle *hwq, void *stream)
{
	const struct stream *s = stream;

	return BY_NAME(CudlaQueueCreate)(hwq, (void *)s->cuda);
}
