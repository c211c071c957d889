/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_HINTS_H
#define XS_CORE_HINTS_H

#include "uapi/xsched.h"

#define XS_KNOWN_HINTS (XSCHED_HINT_BIT(XSCHED_NR_HINTS) - 1)

/**
 * struct xs_hint_range - the values that a hint may take
 * @min: the lowest
 * @max: the highest
 * @initial: the default
 */
struct xs_hint_range {
	__s64 min;
	__s64 max;
	__s64 initial;
};

extern const struct xs_hint_range xs_hint_ranges[XSCHED_NR_HINTS];

int xs_hints_check(const struct xsched_hints *hints);
void xs_hints_merge(struct xsched_hints *to, const struct xsched_hints *from);
void xs_hints_drop(struct xsched_hints *hints, __u64 mask);

static inline void xs_hints_put(struct xsched_hints *hints,
				enum xsched_hint hint, __s64 value)
{
	hints->mask |= XSCHED_HINT_BIT(hint);
	hints->value[hint] = value;
}

#endif /* XS_CORE_HINTS_H */
