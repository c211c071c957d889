/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OBJECT_FOCUS_H
#define XS_OBJECT_FOCUS_H

#include <linux/types.h>

struct xs_client;

bool xs_client_has_focus(const struct xs_client *client);
int xs_focus(pid_t nr);
void xs_focus_exit(void);

#endif /* XS_OBJECT_FOCUS_H */
