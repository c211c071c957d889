/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XSCHED_LEVELZERO_HAL_H
#define XSCHED_LEVELZERO_HAL_H

#include "../types.h"

typedef struct _ze_device_handle_t *ze_device_handle_t;
typedef struct _ze_command_queue_handle_t *ze_command_queue_handle_t;
typedef struct _ze_command_list_handle_t *ze_command_list_handle_t;

XSCHED_API XResult ZeQueueCreate(HwQueueHandle *hwq, ze_device_handle_t device,
				 ze_command_queue_handle_t queue);
/* For an immediate list. The spelling is XSched's. */
XSCHED_API XResult ZeListreate(HwQueueHandle *hwq, ze_device_handle_t device,
			       ze_command_list_handle_t list);

#endif /* XSCHED_LEVELZERO_HAL_H */
