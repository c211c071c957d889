/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_ANNOUNCE_H
#define XS_ANNOUNCE_H

#include "lib/config/settings.h"

void xs_announce_on(int fd, int priority);
void xs_announce_with(const struct xs_settings *settings);

#endif /* XS_ANNOUNCE_H */
