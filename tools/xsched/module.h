/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_MODULE_H
#define XS_TOOL_MODULE_H

#include <stdbool.h>

#include "uapi/xsched.h"

bool module_is_loaded(void);
void module_require(void);
int module_open(void);
const char *state_name(__u32 state);

#endif /* XS_TOOL_MODULE_H */
