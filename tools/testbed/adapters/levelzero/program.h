/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What any Level Zero program does. A call that fails ends the process. */
#ifndef TESTBED_LEVELZERO_PROGRAM_H
#define TESTBED_LEVELZERO_PROGRAM_H

#include <level_zero/ze_api.h>

#include "tools/testbed/adapters/runtime.h"

extern uint32_t *cells;

/* The loader reads this as a program starts. */
void use_standin(const char *build);
void open_driver(void);
ze_command_queue_handle_t new_queue(int device);
ze_command_list_handle_t new_immediate(int device, int mode);
ze_command_list_handle_t new_list(void);
ze_kernel_handle_t new_kernel(void);
ze_event_handle_t new_event(void);
ze_result_t append_fold(ze_command_list_handle_t list,
			ze_kernel_handle_t kernel, unsigned int cell,
			uint32_t value, uint32_t groups,
			ze_event_handle_t signal);

#endif /* TESTBED_LEVELZERO_PROGRAM_H */
