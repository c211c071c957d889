/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OBJECT_GANG_H
#define XS_OBJECT_GANG_H

#include "kmod/core/gang/roster.h"

struct xs_client;

extern struct xs_rosters xs_rosters;

void xs_gangs_init(void);
int xs_gang_join(struct xs_client *client, u64 name);
int xs_gang_collective(struct xs_client *client,
		       const struct xsched_collective *arg);

#endif /* XS_OBJECT_GANG_H */
