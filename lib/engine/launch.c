// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The client's side of the handshake: launching batches, recalling them and
 * ringing the doorbell, as uapi/xsched.h lays down. Nothing here calls the
 * runtime or drops the stream's lock.
 */
#include "launch.h"

/* Work that comes this soon after the stream went idle continues a streak. */
#define PAUSE_MAX_NS (50 * NSEC_PER_USEC)
/* How long a drain is reported for a batch that has no mark to show its end. */
#define UNMARKED_DRAIN_NS (10 * NSEC_PER_MSEC)
/*
 * Beyond this many unfinished batches, a blocked stream's batches grow to
 * BLOCKED_COMMANDS each, so that it needs fewer standing gates.
 */
#define BLOCKED_GATES_MAX 128
#define BLOCKED_COMMANDS 64

/*
 * To be called when a stream with no batch is about to get one. A program that
 * waits after every small task would ring twice for each, so after a streak of
 * such tasks the stream asks to linger.
 */
void xs_launch_resume(struct xs_stream *s, u64 now)
{
	struct xs_report *r = &s->report;

	if (now - r->idle_at > PAUSE_MAX_NS)
		r->streak = 0;
	else if (r->streak < XS_STREAK_MIN)
		r->streak++;
	WRITE_ONCE(s->link.progress->linger, r->streak == XS_STREAK_MIN);
	s->expects_sync = r->busy && !r->expects_work && xs_lingers(s);
	r->expects_work = false;
}

/* Sets how large the open batch may grow, as things stand now. */
void xs_launch_size(struct xs_stream *s, struct xs_batch *b)
{
	bool standing = b->gate_number || xs_gates_stand(s);
	bool held = !standing && !s->one_shot;
	u32 proven = s->timing.proven;

	if (b->piece) {
		b->limit = (struct xs_amount){};
		return;
	}
	if (b->run == XS_RUN_PENDING)
		b->limit = xs_window_pending_size(&s->window, held);
	else
		b->limit = xs_window_launched_size(&s->window, held, standing);

	/*
	 * With standing gates, a whole backlog may be divided into batches
	 * before its first command has run. If the commands have become longer
	 * than their estimates, every batch would keep a rival waiting. So
	 * batches start small, and grow as commands finish on time.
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

/* The peers of a gang's rank may be waiting for the thread that we hold. */
static bool may_append(const struct xs_stream *s, const struct xs_batch *b)
{
	u64 now;

	if (!(xs_grant_flags(s) & XSCHED_GRANT_STALLED) || !xs_holds_thread(s))
		return false;
	now = xs_clock_ns();
	return xs_window_may_append(&s->window, b->size,
				    now - min(s->timing.latest, now),
				    s->collective_seq >= xs_head(s)->seq);
}

static bool has_room(struct xs_stream *s, struct xs_batch *b)
{
	if (xs_is_unscheduled(s) || xs_launched_calls_block(s))
		return true;
	/*
	 * The work in the window may be waiting for this batch, or its thread.
	 */
	if ((s->wait == XS_WAIT_HOST || s->stuck) &&
	    (s->desc.unordered || xs_holds_thread(s)))
		return true;
	/*
	 * A suspended, dormant stream recalls every gated batch. With a grant
	 * from an inherited priority, it would launch and recall without end.
	 */
	if (b->gate_number && s->dormant && xs_is_suspended(s))
		return false;
	/*
	 * A dormant stream gives up its grant, and its work may become able to
	 * run at any time. Only one gate stays open, since we could not shut
	 * more in time.
	 */
	if (b->gate_number && s->dormant && s->window.restrained)
		return !s->nr_inflight;
	if (!b->gate_number)
		xs_batch_estimate(s, b);
	return xs_window_has_room(&s->window, b->size, b->gate_number) ||
	       may_append(s, b);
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

/*
 * Whether a stalled stream can ring to recover: it has progressed or drained.
 */
static bool can_recover(const struct xs_stream *s, u32 flags)
{
	return (flags & XSCHED_GRANT_STALLED) &&
	       (s->report.progressed || !s->nr_inflight);
}

static bool may_launch(struct xs_stream *s, struct xs_batch *b)
{
	if (xs_gate_must_open(s))
		return true;
	/* The grant is stale until we have rung for new work, or to recover. */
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
	if (!s->nr_inflight || xs_launched_work_waits(s) || xs_is_paused(s))
		return false;
	/*
	 * Making the mark that would show the end of a drain needs the driver's
	 * lock. A thread may hold that lock while it waits for another stream's
	 * gates, which in turn wait for this drain. So a batch with no mark
	 * counts as drained after a while.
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
	/* A thread is waiting for the stream, and rings in xs_finish_end(). */
	return READ_ONCE(s->nr_finishing) && (flags & XSCHED_GRANT_RUN) &&
	       !(flags & XSCHED_GRANT_STALLED);
}

static bool wants_device(struct xs_stream *s, u32 flags, u64 now)
{
	if (s->dormant)
		return s->pending && has_room(s, s->pending);
	return xs_head(s) || (s->report.expects_work && !s->closed) ||
	       defers_idle(s, flags, now);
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
	if (s->voter.set)
		xs_vote_skip_pauses(s, now);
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
		xs_vote(s, now);
		/* A batch whose commands were all refused ends as it starts. */
		again = !xs_list_empty(&s->finished) ||
			(report(s, now) &&
			 (s->pending || s->dormant || s->report.expects_work ||
			  xs_vote(s, now)));
	} while (again);
	xs_waits_show(s);
	xs_cut_follow(s);
}
