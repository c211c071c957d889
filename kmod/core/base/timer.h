/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CORE_TIMER_H
#define XS_CORE_TIMER_H

#include "heap.h"

#define XS_NEVER U64_MAX

/**
 * struct xs_timer - something that the core must do later
 * @link: in &xs_clock.timers while @armed
 * @expires: when it is due, in nanoseconds
 * @fire: called when it is due
 * @armed: whether it is still to come
 */
struct xs_timer {
	struct xs_heap_node link;
	u64 expires;
	void (*fire)(struct xs_timer *timer);
	bool armed;
};

/**
 * struct xs_clock - the core's notion of time, which its host moves on
 * @now: the time of the current operation, in nanoseconds
 * @timers: armed timers, the earliest on top
 */
struct xs_clock {
	u64 now;
	struct xs_heap timers;
};

void xs_timer_arm(struct xs_clock *clock, struct xs_timer *timer, u64 expires);
void xs_timer_disarm(struct xs_clock *clock, struct xs_timer *timer);
bool xs_clock_fire_next(struct xs_clock *clock);
u64 xs_clock_deadline(const struct xs_clock *clock);

static inline void xs_timer_cancel(struct xs_clock *clock,
				   struct xs_timer *timer)
{
	if (timer->armed)
		xs_timer_disarm(clock, timer);
}

#endif /* XS_CORE_TIMER_H */
