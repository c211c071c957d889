/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OBJECT_CGROUP_H
#define XS_OBJECT_CGROUP_H

#include <linux/types.h>

#include "uapi/xsched.h"

struct cgroup;
struct task_struct;

/* The ceiling where no cgroup sets one. Under xs_mutex. */
extern int xs_user_priority_max;

struct cgroup *xs_cgroup_of(struct task_struct *task);
bool xs_cgroup_is_removed(const struct cgroup *cgroup);
s32 xs_cgroup_ceiling(struct cgroup *cgroup);
bool xs_cgroup_priority(struct cgroup *cgroup, s32 *priority);
void xs_cgroup_settings(struct cgroup *cgroup, struct xsched_group *settings);
int xs_cgroup_ioctl(struct xsched_group *arg);
void xs_cgroups_exit(void);

#endif /* XS_OBJECT_CGROUP_H */
