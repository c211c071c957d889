/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_SERVER_H
#define XS_TOOL_SERVER_H

#include "lib/config/settings.h"

int server_pid(void);
void server_start_for(const struct xs_settings *settings);

#endif /* XS_TOOL_SERVER_H */
