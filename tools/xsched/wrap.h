/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_WRAP_H
#define XS_TOOL_WRAP_H

#include <stdio.h>

void print_wrapped(FILE *out, const char *text, int indent, int width);

#endif /* XS_TOOL_WRAP_H */
