/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_KEY_H
#define XS_TOOL_KEY_H

#include <stdbool.h>

/* @root stands before /dev, /proc and /sys: "" but in tests. */
bool key_from_name(const char *root, const char *name, char *key);
bool key_may_be_present(const char *root, const char *key);

#endif /* XS_TOOL_KEY_H */
