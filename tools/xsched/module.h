/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_MODULE_H
#define XS_TOOL_MODULE_H

#include <stdbool.h>

#include "uapi/xsched.h"

void module_require(void);
int module_open(void);
bool module_next_queue(int fd, struct xsched_info *info);
const char *state_name(__u32 state);

#endif /* XS_TOOL_MODULE_H */
