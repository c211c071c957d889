/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_CGROUPS_H
#define XS_TOOL_CGROUPS_H

#include <linux/types.h>
#include <sys/types.h>

typedef void cgroup_visit_fn(const char *dir, __u64 id, void *context);

const char *cgroups_mount(void);
void cgroups_walk(cgroup_visit_fn *visit, void *context);
const char *cgroup_name(const char *dir);
const char *cgroup_by_id(__u64 id);
const char *cgroup_tenant(__u64 id);
__u64 cgroup_id_of(pid_t pid);
char *cgroup_of_self(void);

#endif /* XS_TOOL_CGROUPS_H */
