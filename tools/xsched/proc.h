/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_PROC_H
#define XS_TOOL_PROC_H

#include <stdbool.h>
#include <sys/types.h>

char *proc_read(pid_t pid, const char *name, size_t *size);
char *proc_text(pid_t pid, const char *name);
long status_number(const char *status, const char *label, int nth);
pid_t parent_of(pid_t pid);
bool lists_file(const char *list, const char *pattern);
bool lists_library(const char *list, const char *prefix, const char *name);

#endif /* XS_TOOL_PROC_H */
