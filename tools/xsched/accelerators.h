/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_ACCELERATORS_H
#define XS_TOOL_ACCELERATORS_H

#include <sys/types.h>

char *accelerator_of(pid_t pid);

#endif /* XS_TOOL_ACCELERATORS_H */
