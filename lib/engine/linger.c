// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Lingering. A program that waits after every small task would ring twice for
 * each. While nobody else wants the device, such a stream keeps its grant
 * between tasks, and is charged for that. The stream's lock is held throughout.
 */
#include "internal.h"

/* A streak is a run of tasks and pauses that are no longer than these. */
#define TASK_MAX_NS NSEC_PER_MSEC
#define PAUSE_MAX_NS (50 * NSEC_PER_USEC)
/* Its end is reported late by at most this part of its length, or a tick. */
#define STREAK_PART 8
/* For less, the tick would cost more than the doorbells. */
#define SPAN_MIN_NS (250 * NSEC_PER_USEC)

static noinline void renew(struct xs_stream *s, u64 now)
{
	struct xs_linger *l = &s->linger;
	u64 span = min_t(u64, (now - l->streak) / STREAK_PART, XS_TICK_NS);

	l->until = span >= SPAN_MIN_NS ? now + span : 0;
	WRITE_ONCE(s->link.progress->linger, !!l->until);
	if (l->until)
		xs_helpers_need(l->until);
}

/* To be called when a stream with no work gets some. */
void xs_linger_resume(struct xs_stream *s, u64 now)
{
	struct xs_linger *l = &s->linger;

	if (now - s->window.moved > PAUSE_MAX_NS ||
	    s->window.moved - l->resumed > TASK_MAX_NS) {
		l->streak = now;
		l->until = 0;
	}
	l->resumed = now;
	/* A task that rings is also watched, which keeps the estimates true. */
	l->unwatched = s->busy && l->waited && l->until;
	l->waited = false;
	l->resting = false;
	if (!s->busy)
		renew(s, now);
}

/* Whether a stream that has run out of work may put off saying so. */
bool xs_linger_defers(const struct xs_stream *s, u32 flags)
{
	if ((flags & XSCHED_GRANT_LINGER) && s->linger.until)
		return true;
	/* See xs_finish_begin(). With needs, that wait may be far from over. */
	return READ_ONCE(s->nr_finishing) && !xs_has_needs(s) &&
	       (flags & XSCHED_GRANT_RUN) && !(flags & XSCHED_GRANT_STALLED);
}

/*
 * All the stream's work has finished. If that was an unwatched batch, empties
 * it for the next task, which is much cheaper than a new one. Tells if it did.
 */
bool xs_linger_rest(struct xs_stream *s)
{
	struct xs_batch *b = s->open;

	if (!s->linger.unwatched || !b || !b->in_window || b->nr_calls ||
	    b->gate || !xs_list_empty(&b->events) || xs_has_needs(s) ||
	    !xs_lingers(s))
		return false;
	if (s->linger.resting)
		return true;

	s->finished_commands += b->nr_commands;
	b->nr_commands = 0;
	b->cost_ns = 0;
	b->unmarked = false;
	s->window.commands = 0;
	s->window.ns = 0;
	s->window.moved = xs_clock_ns();
	s->linger.resting = true;
	return true;
}
