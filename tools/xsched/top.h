/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_TOP_H
#define XS_TOOL_TOP_H

#include <stdio.h>

#include "rates.h"

/* top.c: the parts of a frame. The two tables start with a line of titles. */
void print_summary(FILE *out, const struct rates *rates);
void print_devices(FILE *out, const struct rates *rates, int width);
void print_queues(FILE *out, const struct rates *rates, int width);

/* top_unscheduled.c */
void print_unscheduled(FILE *out, const struct rates *rates, size_t max_names,
		       int width);
void put_unscheduled(struct json_object *frame, const struct rates *rates);

/* top_screen.c. Returns 0, or the error of rates_update(). */
int top_screen(struct rates *rates, __u64 interval_ns, __u64 count);

#endif /* XS_TOOL_TOP_H */
