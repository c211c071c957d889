/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_KNOBS_H
#define XS_TOOL_KNOBS_H

#include <stdbool.h>

#include "kmod/core/knobs.h"

/* New values for some of a device's knobs, each in the unit of its file. */
struct knobs {
	bool given[XS_NR_KNOBS];
	__u32 value[XS_NR_KNOBS];
};

void knobs_read(struct knobs *knobs, enum xs_knob knob, const char *text);
bool knobs_any(const struct knobs *knobs);
void knobs_write(const struct knobs *knobs, const char *device, bool later);

#endif /* XS_TOOL_KNOBS_H */
