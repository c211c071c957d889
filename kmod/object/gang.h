/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OBJECT_GANG_H
#define XS_OBJECT_GANG_H

#include "kmod/core/gang/gang.h"

struct xs_client;
struct xs_kqueue;
struct xs_process;

int xs_gang_join(struct xs_client *client, u64 name);
void xs_gang_leave(struct xs_process *process);
int xs_gang_seat(struct xs_kqueue *kq);
void xs_gang_unseat(struct xs_group *process);
int xs_gang_collective(struct xs_client *client,
		       const struct xsched_collective *arg);

#endif /* XS_OBJECT_GANG_H */
