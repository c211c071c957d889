/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XSCHED_COREX_HAL_H
#define XSCHED_COREX_HAL_H

#include "../types.h"

typedef struct CUstream_st *cudaStream_t;

/* As in <xsched/cuda/hal.h>. */
XSCHED_API XResult CorexQueueCreate(HwQueueHandle *hwq, cudaStream_t stream);
XSCHED_API XResult CorexQueueGet(HwQueueHandle *hwq, cudaStream_t stream);

#endif /* XSCHED_COREX_HAL_H */
