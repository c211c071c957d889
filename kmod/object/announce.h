/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OBJECT_ANNOUNCE_H
#define XS_OBJECT_ANNOUNCE_H

#include <linux/types.h>

struct xs_client;

int xs_announce(struct xs_client *client, s32 priority, bool given);
void xs_announcement_fulfilled(struct xs_client *client);
void xs_announcements_exit(void);

#endif /* XS_OBJECT_ANNOUNCE_H */
