// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The client's side of the handshake: launching batches, recalling them and
 * ringing the doorbell, as uapi/xsched.h lays down. Nothing here calls the
 * runtime or drops the stream's lock.
 */
#include "launch.h"

/* A task that comes within this time of the last continues a streak. */
#define PAUSE_MAX_NS (50 * NSEC_PER_USEC)
/* How long a stream with standing gates may drain a batch with no mark. */
#define UNMARKED_DRAIN_NS (10 * NSEC_PER_MSEC)
/* A stream that waits for the host gets so many gates, and then only a few. */
#define BLOCKED_GATES_MAX 128
#define BLOCKED_COMMANDS 64

/*
 * To be called when a stream with no batch is about to get one. A program that
 * waits after every small task would ring twice for each, so in a streak of
 * those the stream asks to linger.
 */
void xs_launch_resume(struct xs_stream *s, u64 now)
{
	struct xs_report *r = &s->report;

	if (now - r->idle_at > PAUSE_MAX_NS)
		r->streak = 0;
	else if (r->streak < XS_STREAK_MIN)
		r->streak++;
	WRITE_ONCE(s->link.progress->linger, r->streak == XS_STREAK_MIN);
	s->expects_sync = r->busy && xs_lingers(s);
}

/* Sets how large the open batch may grow, as things stand now. */
void xs_launch_size(struct xs_stream *s, struct xs_batch *b)
{
	bool standing = b->gate_number || xs_gates_stand(s);
	bool held = !standing && !s->one_shot;
	u32 proven = s->timing.proven;

	if (b->run == XS_RUN_PENDING)
		b->limit = xs_window_pending_size(&s->window, held);
	else
		b->limit = xs_window_launched_size(&s->window, held, standing);

	/*
	 * A whole backlog may be cut into batches before its first command has
	 * run. If that has become long, each batch would keep a rival waiting,
	 * so they start small and grow as commands finish on time.
	 */
	if (standing && s->window.restrained)
		b->limit.commands = min(b->limit.commands, proven);
	/*
	 * Gates take room in the driver's queue. If that fills, a launch
	 * blocks, and its thread may be the one that the stream waits for.
	 */
	if (standing && s->wait == XS_WAIT_HOST &&
	    s->submitted - s->completed > BLOCKED_GATES_MAX)
		b->limit = (struct xs_amount){ U64_MAX, BLOCKED_COMMANDS };
}

static bool has_room(struct xs_stream *s, struct xs_batch *b)
{
	if (xs_is_unscheduled(s) || xs_launched_calls_block(s))
		return true;
	/* What is ahead may be waiting for this very batch, or its thread. */
	if ((s->wait == XS_WAIT_HOST || s->stuck) &&
	    (s->desc.unordered || xs_holds_thread(s)))
		return true;
	/* It would be recalled at once, for ever if a loan brings the grant. */
	if (b->gate_number && s->dormant && xs_is_suspended(s))
		return false;
	/* With no grant, nobody would shut its gates in time when it wakes. */
	if (b->gate_number && s->dormant && s->window.restrained)
		return !s->nr_inflight;
	if (!b->gate_number)
		xs_batch_estimate(s, b);
	return xs_window_has_room(&s->window, b->size, b->gate_number);
}

static void publish_inflight(struct xs_stream *s, bool inflight)
{
	struct xsched_progress_slot *slot = s->link.progress;

	s->report.owes_drain |= inflight;
	if (READ_ONCE(slot->inflight) == inflight)
		return;
	WRITE_ONCE(slot->inflight, inflight);
	/* Pairs with the scheduler's barrier between flags and inflight. */
	smp_mb();
}

/* Whether the watchdog has given up on a stream that can show it was wrong. */
static bool can_recover(const struct xs_stream *s, u32 flags)
{
	return (flags & XSCHED_GRANT_STALLED) &&
	       (s->report.progressed || !s->nr_inflight);
}

static bool may_launch(struct xs_stream *s, struct xs_batch *b)
{
	if (xs_gate_must_open(s))
		return true;
	/* The grant in the slot means nothing until a due doorbell has rung. */
	if (!s->report.busy || can_recover(s, xs_grant_flags(s)) ||
	    !xs_has_grant(s) || !has_room(s, b))
		return false;

	publish_inflight(s, !s->dormant);
	return xs_has_grant(s);
}

static bool launch_one(struct xs_stream *s, u64 now)
{
	struct xs_batch *b = s->pending;

	if (!may_launch(s, b))
		return false;
	if (!s->nr_inflight)
		xs_timing_start(s, now);
	b->launched_at = now;
	xs_batch_set_run(s, b, b->gate ? XS_RUN_OPENING : XS_RUN_RUNNING);
	if (s->desc.words)
		xs_gates_open(s, b);
	if (b->fill <= XS_FILL_OPEN)
		xs_launch_size(s, b);
	xs_batch_settle(s, b);
	xs_cond_broadcast(&s->launched);
	return true;
}

static void recall(struct xs_stream *s)
{
	if (s->nr_inflight && s->gates.open > s->gates.pinned &&
	    !xs_may_run(s) && !xs_gates_are_given_up())
		xs_gates_shut(s, s->dormant && !xs_is_suspended(s));
}

static bool is_on_device(struct xs_stream *s, u64 now)
{
	if (!s->nr_inflight || xs_launched_work_waits(s))
		return false;
	/*
	 * The mark that would show the end of a drain needs the driver's lock.
	 * Its holder may be waiting for another stream's gates, and those for
	 * this drain.
	 */
	return !s->desc.words || xs_head(s)->fill >= XS_FILL_CLOSED ||
	       xs_may_run(s) || now - s->timing.latest < UNMARKED_DRAIN_NS;
}

/* Whether a stream that has run out of work may put off saying so. */
static bool defers_idle(const struct xs_stream *s, u32 flags, u64 now)
{
	if (!s->report.busy || s->closed)
		return false;
	if (xs_lingers(s) && now - s->report.idle_at < XS_LINGER_NS)
		return true;
	/* See xs_finish_begin(). */
	return READ_ONCE(s->nr_finishing) && (flags & XSCHED_GRANT_RUN) &&
	       !(flags & XSCHED_GRANT_STALLED);
}

static bool wants_device(struct xs_stream *s, u32 flags, u64 now)
{
	if (s->dormant)
		return s->pending && has_room(s, s->pending);
	return xs_head(s) || defers_idle(s, flags, now);
}

/* Rings the doorbell if the scheduler must hear, and tells whether it did. */
static bool report(struct xs_stream *s, u64 now)
{
	bool inflight = is_on_device(s, now), busy, ring;
	struct xs_report *r = &s->report;
	u32 flags;
	int ret;

	publish_inflight(s, inflight);
	flags = xs_grant_flags(s);
	busy = wants_device(s, flags, now);
	ring = busy != r->busy || can_recover(s, flags) ||
	       (r->owes_drain && !inflight && !(flags & XSCHED_GRANT_RUN));
	r->progressed = false;
	if (!ring)
		return false;

	r->busy_periods += busy && !r->busy;
	r->busy = busy;
	r->owes_drain = inflight;
	if (READ_ONCE(xs_process.disconnected))
		return true;
	ret = xs_process.transport->doorbell(&s->link, r->busy_periods,
					     r->busy_periods - busy);
	if (ret < 0)
		xs_disconnect(ret);
	return true;
}

static void note_finished(struct xs_stream *s, u64 now)
{
	xs_timing_learn(s, now);
	s->report.progressed = true;
	WRITE_ONCE(s->link.progress->progress, s->completed);
	if (!xs_head(s))
		s->report.idle_at = now;
}

/* Acts on whatever has changed: in the stream, the device or the grant. */
void xs_launch(struct xs_stream *s, u64 now)
{
	bool again;

	xs_assert_locked(&s->lock);
	if (s->desc.words)
		xs_gates_read(s, now);
	do {
		if (!xs_list_empty(&s->finished))
			note_finished(s, now);
		xs_waits_review(s);
		xs_window_follow(&s->window, s->link.grant,
				 READ_ONCE(s->self_suspends), now);
		recall(s);
		while (s->pending && launch_one(s, now))
			;
		/* A batch whose commands were all refused ends as it starts. */
		again = !xs_list_empty(&s->finished) ||
			(report(s, now) && (s->pending || s->dormant));
	} while (again);
	xs_waits_show(s);
}
