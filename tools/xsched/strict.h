/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_STRICT_H
#define XS_TOOL_STRICT_H

#include "cli.h"

void strict_check(char *const *command, const char *const *chosen,
		  const struct xs_settings *settings);

#endif /* XS_TOOL_STRICT_H */
