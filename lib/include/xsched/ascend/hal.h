/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XSCHED_ASCEND_HAL_H
#define XSCHED_ASCEND_HAL_H

#include "../types.h"

typedef void *aclrtStream;

/* The stream's context must be current. A default stream is not supported. */
XSCHED_API XResult AclQueueCreate(HwQueueHandle *hwq, aclrtStream stream);

#endif /* XSCHED_ASCEND_HAL_H */
