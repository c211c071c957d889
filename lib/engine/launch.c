// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The client's side of the handshake: launching batches and ringing the
 * doorbell, as uapi/xsched.h lays down. The stream's lock is held throughout.
 */
#include "internal.h"

static inline u32 grant_flags(const struct xs_stream *s)
{
	if (xs_is_let_go(s))
		return XSCHED_GRANT_RUN;
	/* Pairs with the scheduler's release: the budget is as new as this. */
	return smp_load_acquire(&s->link.grant->flags);
}

bool xs_may_run(const struct xs_stream *s)
{
	return (grant_flags(s) & XSCHED_GRANT_RUN) || xs_loan_covers(s);
}

static void publish_inflight(struct xs_stream *s, bool inflight)
{
	struct xsched_progress_slot *slot = s->link.progress;

	s->owes_drain |= inflight;
	if (READ_ONCE(slot->inflight) == inflight)
		return;
	WRITE_ONCE(slot->inflight, inflight);
	/* Pairs with the scheduler's barrier between flags and inflight. */
	smp_mb();
}

static bool owes_pardon(const struct xs_stream *s, u32 flags)
{
	return (flags & XSCHED_GRANT_STALLED) &&
	       (s->progressed || !s->inflight);
}

static noinline bool launch_one(struct xs_stream *s)
{
	struct xs_batch *b = s->pending;

	/* The grant in the slot means nothing until a due doorbell has rung. */
	if (!s->busy || owes_pardon(s, grant_flags(s)) || !xs_may_run(s) ||
	    !xs_window_has_room(s, 1, xs_batch_size(b), b->cost_ns))
		return false;

	publish_inflight(s, true);
	if (!xs_may_run(s))
		return false;

	s->pending =
		xs_list_item(&s->batches, b->link.next, struct xs_batch, link);
	s->inflight++;
	b->launched = true;
	b->roomy_size = 0;
	b->started = xs_clock_ns();
	b->gate_due = b->gate;
	if (!b->overtaken)
		xs_window_add(s, b);
	xs_batch_settle(s, b);
	if (s->nr_held)
		xs_cond_broadcast(&s->changed);
	return true;
}

/* Rings the doorbell if the scheduler must hear, and tells whether it did. */
static bool report(struct xs_stream *s)
{
	bool busy = s->submitted != s->completed, inflight = s->inflight;
	bool ring;
	u32 flags;
	int ret;

	/* Work that waits for an event would keep the next holder out. */
	if (inflight && !(grant_flags(s) & XSCHED_GRANT_RUN) &&
	    xs_head_is_blocked(s))
		inflight = false;
	publish_inflight(s, inflight);

	flags = grant_flags(s);
	busy = busy || (s->busy && xs_linger_defers(s, flags));
	ring = busy != s->busy || owes_pardon(s, flags) ||
	       (s->owes_drain && !inflight && !(flags & XSCHED_GRANT_RUN));
	s->progressed = false;
	s->window.shared |= inflight && !(flags & XSCHED_GRANT_RUN);
	if (!ring)
		return false;

	s->busy = busy;
	s->owes_drain = inflight;
	if (READ_ONCE(xs_process.disconnected))
		return true;
	ret = xs_process.transport->doorbell(&s->link, s->submitted,
					     s->completed);
	if (ret < 0)
		xs_disconnect(ret);
	return true;
}

/* Whether the scheduler knows all that it needs to of a stream that runs. */
static bool runs_on(const struct xs_stream *s)
{
	u32 flags = grant_flags(s) & (XSCHED_GRANT_RUN | XSCHED_GRANT_STALLED);

	return flags == XSCHED_GRANT_RUN && s->busy && s->inflight &&
	       READ_ONCE(s->link.progress->inflight) && !s->progressed;
}

void xs_launch(struct xs_stream *s)
{
	if (!s->pending && runs_on(s))
		return;
	do {
		while (s->pending && launch_one(s))
			;
	} while (report(s) && s->pending);
}
