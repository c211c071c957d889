/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XSCHED_VPI_HAL_H
#define XSCHED_VPI_HAL_H

#include "../types.h"

typedef struct VPIStreamImpl *VPIStream;

/* The stream's context must be current. */
XSCHED_API XResult VpiQueueCreate(HwQueueHandle *hwq, VPIStream stream);

#endif /* XSCHED_VPI_HAL_H */
