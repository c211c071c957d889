// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * All the core's timers share one heap, so its host needs only one real timer.
 */
#include "timer.h"

static bool earlier(const struct xs_heap_node *a, const struct xs_heap_node *b)
{
	return container_of(a, const struct xs_timer, link)->expires <
	       container_of(b, const struct xs_timer, link)->expires;
}

void xs_timer_disarm(struct xs_clock *clock, struct xs_timer *timer)
{
	xs_heap_del(&clock->timers, &timer->link, earlier);
	timer->armed = false;
}

void xs_timer_arm(struct xs_clock *clock, struct xs_timer *timer, u64 expires)
{
	xs_timer_cancel(clock, timer);
	/* Always in the future, or a timer could rearm itself without end. */
	timer->expires = max(expires, clock->now + 1);
	timer->armed = true;
	xs_heap_add(&clock->timers, &timer->link, earlier);
}

/* Fires the earliest timer if it is due, and tells whether it was. */
bool xs_clock_fire_next(struct xs_clock *clock)
{
	struct xs_timer *timer;

	timer = xs_heap_top(&clock->timers, struct xs_timer, link);
	if (!timer || timer->expires > clock->now)
		return false;

	xs_timer_cancel(clock, timer);
	timer->fire(timer);
	return true;
}

u64 xs_clock_deadline(const struct xs_clock *clock)
{
	const struct xs_timer *timer;

	timer = xs_heap_top(&clock->timers, struct xs_timer, link);
	return timer ? timer->expires : XS_NEVER;
}
