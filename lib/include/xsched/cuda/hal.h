/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XSCHED_CUDA_HAL_H
#define XSCHED_CUDA_HAL_H

#include "../types.h"

typedef struct CUstream_st *CUstream;

/* A default stream is not supported. */
XSCHED_API XResult CudaQueueCreate(HwQueueHandle *hwq, CUstream stream);
/* Also finds a stream that is scheduled because XSCHED_AUTO_XQUEUE is on. */
XSCHED_API XResult CudaQueueGet(HwQueueHandle *hwq, CUstream stream);

#endif /* XSCHED_CUDA_HAL_H */
