/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OBJECT_GROUP_H
#define XS_OBJECT_GROUP_H

struct cgroup;
struct xs_client;
struct xs_device;
struct xs_kqueue;
struct xs_owner;

struct xs_owner *xs_machine_owner_get(const struct xs_client *client);
void xs_machine_owner_put(struct xs_owner *owner);
int xs_groups_get(struct xs_kqueue *kq);
void xs_groups_put(struct xs_kqueue *kq);
int xs_groups_move(struct xs_kqueue *kq, struct cgroup *cgroup);
void xs_groups_refresh(struct xs_device *device, struct cgroup *cgroup);

#endif /* XS_OBJECT_GROUP_H */
