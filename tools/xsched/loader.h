/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Getting BPF policies into the kernel and out of it. The build takes
 * loader_libbpf.c or loader_none.c. Any failure exits with advice.
 */
#ifndef XS_TOOL_LOADER_H
#define XS_TOOL_LOADER_H

#include <stdbool.h>

/* The type that the kernel wraps a policy in, if the module offers any. */
#define LOADER_VALUE_TYPE "bpf_struct_ops_xsched_bpf_ops"

/* Reads an object file, and returns its policy's name, without the prefix. */
const char *loader_open(const char *path, bool verbose);
/* Has the kernel verify the policy that loader_open() has read. */
void loader_verify(void);
/* Registers the policy, to outlive the command. False if its name is taken. */
bool loader_attach(void);
/* Unloads a policy, named without the prefix. False if there is none such. */
bool loader_detach(const char *name);

#endif /* XS_TOOL_LOADER_H */
