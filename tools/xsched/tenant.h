/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_TENANT_H
#define XS_TOOL_TENANT_H

/* Kubernetes allows 63 bytes for a namespace, and 253 for a pod. */
#define TENANT_SIZE 320

const char *tenant_of_cgroup(const char *root, const char *cgroup,
			     char name[TENANT_SIZE]);

#endif /* XS_TOOL_TENANT_H */
