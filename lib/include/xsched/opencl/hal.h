/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XSCHED_OPENCL_HAL_H
#define XSCHED_OPENCL_HAL_H

#include "../types.h"

typedef struct _cl_command_queue *cl_command_queue;

/* Holds a reference to @queue until HwQueueDestroy(). */
XSCHED_API XResult OclQueueCreate(HwQueueHandle *hwq, cl_command_queue queue);

#endif /* XSCHED_OPENCL_HAL_H */
