// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A library that is built against XSched's API, like its patched llama.cpp.
 */
#include <stdio.h>

#include "lib/include/xsched/ascend/hal.h"
#include "lib/include/xsched/corex/hal.h"
#include "lib/include/xsched/cuda/hal.h"
#include "lib/include/xsched/cudla/hal.h"
#include "lib/include/xsched/hip/hal.h"
#include "lib/include/xsched/levelzero/hal.h"
#include "lib/include/xsched/opencl/hal.h"
#include "lib/include/xsched/vpi/hal.h"
#include "plugin.h"

void *const imported[] = {
	AclQueueCreate, CorexQueueCreate, CudaQueueCreate, CudlaQueueCreate,
	HipQueueCreate, OclQueueCreate,	  VpiQueueCreate,  ZeQueueCreate,
};

/* Needs twin.c's HIP, to which any handle will do. */
void name_stream(void)
{
	HwQueueHandle hwq;

	printf("%d\n", HipQueueCreate(&hwq, (void *)&hwq));
}
