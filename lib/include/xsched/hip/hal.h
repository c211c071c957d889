/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XSCHED_HIP_HAL_H
#define XSCHED_HIP_HAL_H

#include "../types.h"

struct ihipStream_t;

/* Takes a hipStream_t. A default stream is not supported. */
XSCHED_API XResult HipQueueCreate(HwQueueHandle *hwq,
				  struct ihipStream_t *stream);

#endif /* XSCHED_HIP_HAL_H */
