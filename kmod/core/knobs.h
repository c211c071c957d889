/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A device's knobs and counters. Each list gives @X the enumerator, and the
 * name that users know.
 */
#ifndef XS_CORE_KNOBS_H
#define XS_CORE_KNOBS_H

#include <linux/types.h>

/* clang-format off */
#define XS_KNOBS(X)					\
	X(XS_KNOB_TIMESLICE_US, timeslice_us)		\
	X(XS_KNOB_PREEMPT_US, preempt_us)		\
	X(XS_KNOB_GRACE_US, grace_us)			\
	X(XS_KNOB_STALL_MS, stall_ms)			\
	X(XS_KNOB_FLOOR_PERCENT, floor_percent)

#define XS_COUNTERS(X)					\
	X(XS_COUNT_QUEUES, queues)			\
	X(XS_COUNT_BUSY_US, busy_us)			\
	X(XS_COUNT_DOORBELLS, doorbells)		\
	X(XS_COUNT_GRANTS, grants)			\
	X(XS_COUNT_PREEMPTIONS, preemptions)		\
	X(XS_COUNT_STALLS, stalls)

#define XS_ENUMERATOR(enumerator, ...) enumerator,

enum xs_knob {
	XS_KNOBS(XS_ENUMERATOR)
	XS_NR_KNOBS
};

enum xs_counter {
	XS_COUNTERS(XS_ENUMERATOR)
	XS_NR_COUNTERS
};

/* clang-format on */

#define XS_DEFAULT_TIMESLICE_US 5000

/**
 * struct xs_knob_range - the values that a knob may take
 * @min: the lowest
 * @max: the highest
 * @initial: the default
 */
struct xs_knob_range {
	__u32 min;
	__u32 max;
	__u32 initial;
};

extern const struct xs_knob_range xs_knob_ranges[XS_NR_KNOBS];

#endif /* XS_CORE_KNOBS_H */
