// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * When a stream wants its launched work paused, and what a pause means for its
 * timing; pause.h has the overview. Nothing here calls the runtime or drops the
 * stream's lock.
 */
#include "launch.h"

/* Less work than this drains about as fast as a pause and a resume would be. */
#define WORTH_NS NSEC_PER_MSEC
/* Paused work does not move, but copies beside it may. */
#define PAUSED_POLL_NS (100 * NSEC_PER_MSEC)

/*
 * A pause stops every stream of the set, and also work that no shim sees. So
 * there is none in these cases:
 *
 * - The process's streams are not granted together.
 * - The process is in a gang, whose peers may be waiting in a collective.
 * - The program has suspended the stream, and may wait for something else of
 *   the same set before it resumes it.
 *
 * None is needed if a kernel driver stops the stream.
 */
static bool may_be_paused(const struct xs_stream *s)
{
	const struct xsched_grant_slot *slot = s->link.grant;

	return READ_ONCE(slot->wanted_level) == XS_PAUSE_LEVEL &&
	       READ_ONCE(slot->level) == 1 && !READ_ONCE(slot->apart) &&
	       !xs_gates_are_given_up() &&
	       !(READ_ONCE(s->self_suspends) && xs_is_suspended(s));
}

static u64 inflight_ns(const struct xs_stream *s)
{
	const struct xs_batch *b = s->open;

	if (b && b->fill <= XS_FILL_OPEN && b->run != XS_RUN_PENDING)
		return s->window.used.ns + b->size.ns;
	return s->window.used.ns;
}

static enum xs_vote choose(struct xs_stream *s, u64 now)
{
	struct xs_voter *voter = &s->voter;
	u64 since = voter->draining_since ?: now;

	voter->draining_since = 0;
	if (!xs_has_work(s))
		return XS_VOTE_NONE;
	if (xs_has_grant(s) || !may_be_paused(s))
		return XS_VOTE_RUN;
	/* Work that the scheduler has not heard of may get a grant at once. */
	if (!s->nr_inflight || !s->report.busy || xs_launched_work_waits(s))
		return XS_VOTE_NONE;

	/* An estimate may be far too low, so a slow drain is cut short too. */
	voter->draining_since = since;
	if (inflight_ns(s) > WORTH_NS || now - since > WORTH_NS ||
	    xs_is_paused(s))
		return XS_VOTE_PAUSE;
	return XS_VOTE_NONE;
}

/* Has the stream vote as things stand now. Returns whether its vote changed. */
bool xs_vote(struct xs_stream *s, u64 now)
{
	enum xs_vote before = s->voter.vote;

	if (!s->voter.set)
		return false;
	xs_pause_vote(&s->voter, choose(s, now));
	return s->voter.vote != before;
}

/* Leaves paused time out of the oldest batch's, as if that had begun later. */
void xs_vote_skip_pauses(struct xs_stream *s, u64 now)
{
	struct xs_paused_time paused = xs_pause_elapsed(&s->voter);
	struct xs_timing *t = &s->timing;

	t->earliest = min(t->earliest + paused.least, now);
	t->latest = min(t->latest + paused.most, now);
}

/*
 * When to poll a stream that would otherwise be polled at @when. Its batch's
 * clock stands still, so an end that looks close would stay close.
 */
u64 xs_vote_next_poll(const struct xs_stream *s, u64 now, u64 when)
{
	if (!s->nr_inflight || s->voter.state == XS_PAUSE_RUNNING ||
	    s->voter.state == XS_PAUSE_REFUSED)
		return when;
	return max(when, now + (xs_is_paused(s) ? PAUSED_POLL_NS : WORTH_NS));
}
