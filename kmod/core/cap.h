/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_CAP_H
#define XS_CORE_CAP_H

#include "kmod/core/base/timer.h"

/**
 * struct xs_cap_debt - what a cap's bucket lacks, in a form that outlives it
 * @until: when the bucket will be full again
 * @percent: the rate at which the bucket fills until @until
 */
struct xs_cap_debt {
	u64 until;
	u32 percent;
};

/* Of several debts, the one that lasts longest counts. */
static inline void xs_cap_debt_raise(struct xs_cap_debt *debt,
				     struct xs_cap_debt other)
{
	if (other.until > debt->until)
		*debt = other;
}

/**
 * struct xs_cap - a token bucket of device time
 * @percent: the rate at which it fills, in percent of wall time; 100 for no cap
 * @credit: nanoseconds in the bucket at the time @at; below zero after an
 *	overrun
 * @at: when @credit was last brought up to date
 * @used: the group's device time that has been taken out of @credit so far
 * @timer: fires when it may have run dry, or has refilled
 * @throttled: whether it has run dry, and not yet refilled
 */
struct xs_cap {
	u32 percent;
	s64 credit;
	u64 at;
	u64 used;
	struct xs_timer timer;
	bool throttled;
};

#endif /* XS_CORE_CAP_H */
