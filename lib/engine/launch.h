/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_LAUNCH_H
#define XS_LAUNCH_H

#include "gates.h"

/* A stream asks to linger after this many tasks with hardly a pause between. */
#define XS_STREAK_MIN 8
/* How long a lingering stream puts off reporting that it has no work. */
#define XS_LINGER_NS NSEC_PER_MSEC

static inline bool xs_is_suspended(const struct xs_stream *s)
{
	return READ_ONCE(s->link.grant->priority) == XSCHED_PRIORITY_NEVER;
}

/*
 * Whether the stream's launched batches may stay launched, and take more
 * commands. A dormant stream has given up its grant, but need not stop unless
 * it is restrained or suspended.
 */
static inline bool xs_may_run(const struct xs_stream *s)
{
	if (xs_has_grant(s))
		return true;
	return s->dormant && !s->window.restrained && !xs_is_suspended(s);
}

/* Whether the stream has asked to linger, and the scheduler allows it. */
static inline bool xs_lingers(const struct xs_stream *s)
{
	return s->report.streak >= XS_STREAK_MIN &&
	       (xs_grant_flags(s) & XSCHED_GRANT_LINGER);
}

/*
 * Whether the end of the oldest batch should be noticed at once: a pending
 * batch waits for room in the window, or the scheduler waits for a drain.
 */
static inline bool xs_is_awaited(const struct xs_stream *s)
{
	return s->pending || !xs_may_run(s);
}

static inline bool xs_is_paused(const struct xs_stream *s)
{
	return s->voter.state == XS_PAUSE_PAUSED;
}

/* waits.c */
void xs_waits_review(struct xs_stream *s);
bool xs_launched_calls_block(const struct xs_stream *s);
bool xs_launched_work_waits(struct xs_stream *s);
void xs_waits_show(struct xs_stream *s);
void xs_waits_check_stuck(struct xs_stream *s, u64 now);

/* timing.c */
void xs_timing_start(struct xs_stream *s, u64 now);
void xs_timing_learn(struct xs_stream *s, u64 now);
u64 xs_timing_next_poll(const struct xs_stream *s, u64 now);

/* vote.c */
bool xs_vote(struct xs_stream *s, u64 now);
void xs_vote_skip_pauses(struct xs_stream *s, u64 now);
u64 xs_vote_next_poll(const struct xs_stream *s, u64 now, u64 when);

/* launch.c */
void xs_launch_resume(struct xs_stream *s, u64 now);
void xs_launch_size(struct xs_stream *s, struct xs_batch *b);
void xs_launch(struct xs_stream *s, u64 now);

#endif /* XS_LAUNCH_H */
