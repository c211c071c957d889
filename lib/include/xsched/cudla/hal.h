/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XSCHED_CUDLA_HAL_H
#define XSCHED_CUDLA_HAL_H

#include "../types.h"

typedef struct CUstream_st *cudaStream_t;

/* Stands for the tasks that are submitted with @stream, in hybrid mode. */
XSCHED_API XResult CudlaQueueCreate(HwQueueHandle *hwq, cudaStream_t stream);

#endif /* XSCHED_CUDLA_HAL_H */
