// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The range and default of each hint, for the module, the library and tools.
 */
#include "kmod/core/base/env.h"
#include "hints.h"

#define PRIORITIES XSCHED_PRIORITY_NEVER, XSCHED_PRIORITY_MAX

const struct xs_hint_range xs_hint_ranges[XSCHED_NR_HINTS] = {
	[XSCHED_HINT_PRIORITY] = { PRIORITIES, 0 },
	[XSCHED_HINT_INHERITED] = { PRIORITIES, XSCHED_PRIORITY_NEVER },
	[XSCHED_HINT_SHARE] = { 0, 100, 100 },
	[XSCHED_HINT_TIMESLICE] = { 100, 1000000, 5000 },
	[XSCHED_HINT_DEADLINE] = { 0, XSCHED_TIME_MAX_US, 0 },
	[XSCHED_HINT_LAXITY] = { -1, XSCHED_TIME_MAX_US, -1 },
	[XSCHED_HINT_KDEADLINE] = { 1, XSCHED_COUNT_MAX, 1 },
	[XSCHED_HINT_LEVEL] = { 1, 3, 1 },
	[XSCHED_HINT_THRESHOLD] = { 0, XSCHED_COUNT_MAX, 0 },
	[XSCHED_HINT_BATCH_SIZE] = { 0, XSCHED_COUNT_MAX, 0 },
	[XSCHED_HINT_CAP] = { 1, 100, 100 },
	[XSCHED_HINT_LAX_PRIORITY] = { PRIORITIES, 0 },
	[XSCHED_HINT_SUSPENDED] = { 0, 1, 0 },
};

int xs_hints_check(const struct xsched_hints *hints)
{
	if (hints->mask & ~XS_KNOWN_HINTS)
		return -EOPNOTSUPP;

	for (int i = 0; i < XSCHED_MAX_HINTS; i++) {
		if (!(hints->mask & XSCHED_HINT_BIT(i)) && hints->value[i])
			return -EINVAL;
	}
	for (int i = 0; i < XSCHED_NR_HINTS; i++) {
		if (!(hints->mask & XSCHED_HINT_BIT(i)))
			continue;
		if (hints->value[i] < xs_hint_ranges[i].min ||
		    hints->value[i] > xs_hint_ranges[i].max)
			return -ERANGE;
	}
	return 0;
}

void xs_hints_merge(struct xsched_hints *to, const struct xsched_hints *from)
{
	for (int i = 0; i < XSCHED_NR_HINTS; i++) {
		if (from->mask & XSCHED_HINT_BIT(i))
			xs_hints_put(to, i, from->value[i]);
	}
}

/* Takes the hints of @mask out of a set. */
void xs_hints_drop(struct xsched_hints *hints, __u64 mask)
{
	hints->mask &= ~mask;
	for (int i = 0; i < XSCHED_NR_HINTS; i++) {
		if (mask & XSCHED_HINT_BIT(i))
			hints->value[i] = 0;
	}
}
