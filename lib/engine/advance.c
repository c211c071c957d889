// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Moves a stream on after anything has happened to it: a call of the program, a
 * callback of the runtime, a change of grant, or the passing of time.
 *
 * Some steps need a call to the runtime: to open a gate, poll, mark, ask for a
 * callback or release an event. The runtime may block or call back into the
 * engine, so the state machines only note these as deferred calls, and this
 * file makes them with the stream's lock dropped. One thread at a time does so,
 * and others leave theirs to it. That way callbacks never nest, and no event is
 * released while it is in use.
 */
#include "advance.h"
#include "helpers.h"

/*
 * How often a stream with standing gates and no progress is checked for errors.
 */
#define CHECK_NS (100 * NSEC_PER_MSEC)

static void serve_batch(struct xs_stream *s, struct xs_batch *b)
{
	const struct xs_backend *backend = s->desc.backend;

	if (b->run == XS_RUN_OPENING) {
		xs_mutex_unlock(&s->lock);
		backend->gate_open(b->gate);
		xs_mutex_lock(&s->lock);
		xs_batch_set_run(s, b, XS_RUN_RUNNING);
	}
	if (xs_batch_can_be_watched(s, b))
		xs_watch_batch(s, b);
	/* The program need not flush until it waits, and it may never wait. */
	if (b->nr_watches && backend->flush && !s->closed) {
		xs_handle_take(s);
		backend->flush(s->desc.handle, s->desc.priv);
		xs_handle_drop(s);
	}
	/* A batch cannot finish while it is on the deferred list. */
	xs_list_del(&b->deferred_link);
	xs_batch_settle(s, b);
}

static void poll_runtime(struct xs_stream *s)
{
	bool broken;

	s->poll_due = false;
	if (!s->desc.words) {
		xs_watches_poll(s);
		return;
	}
	if (!xs_has_work(s) || READ_ONCE(s->abandoned))
		return;
	xs_mutex_unlock(&s->lock);
	broken = s->desc.backend->broken(s->desc.priv);
	xs_mutex_lock(&s->lock);
	if (broken)
		xs_watches_end_all(s);
}

static void release_some(struct xs_stream *s)
{
	struct xs_batch *b = xs_list_first(&s->spent, struct xs_batch, link);
	struct xs_watch *watch = xs_first_watch(&s->ended);

	if (b)
		xs_list_del(&b->link);
	if (watch)
		xs_list_del(&watch->link);

	xs_mutex_unlock(&s->lock);
	if (watch) {
		s->desc.backend->release(watch->event);
		xs_watch_put(watch);
	}
	if (b) {
		s->desc.backend->gate_release(b->gate);
		xs_batch_free(b);
	}
	xs_mutex_lock(&s->lock);
}

/*
 * Makes the most urgent deferred call. Returns whether work may have finished.
 */
static bool serve(struct xs_stream *s)
{
	struct xs_batch *b =
		xs_list_first(&s->deferred, struct xs_batch, deferred_link);
	struct xs_watch *watch =
		xs_list_first(&s->new_dependencies, struct xs_watch, unstarted);

	if (b) {
		serve_batch(s, b);
	} else if (watch) {
		xs_list_del(&watch->unstarted);
		xs_watch_notify(s, watch);
	} else if (s->poll_due) {
		poll_runtime(s);
		return true;
	} else if (xs_must_seal(s)) {
		xs_seal(s);
	} else {
		release_some(s);
	}
	return !xs_list_empty(&s->finished);
}

static bool has_urgent_calls(const struct xs_stream *s)
{
	return !xs_list_empty(&s->deferred) ||
	       !xs_list_empty(&s->new_dependencies) || s->poll_due ||
	       xs_must_seal(s);
}

static bool has_deferred_calls(const struct xs_stream *s)
{
	return has_urgent_calls(s) || !xs_list_empty(&s->ended) ||
	       !xs_list_empty(&s->spent);
}

static enum xs_ticker ticker_of(const struct xs_stream *s)
{
	return s->desc.words ? XS_TICKER_WORDS : XS_TICKER_CALLS;
}

static bool await_grants(u64 *seq);
static void tick(enum xs_ticker ticker);

static const struct xs_helper_jobs jobs = { await_grants, tick };

/*
 * Has a ticker run by @when. If its thread cannot be started, the process stops
 * being scheduled; this then returns false, and the caller must advance the
 * stream again to launch what it has kept back.
 */
static bool request_tick(enum xs_ticker ticker, u64 when)
{
	int err = xs_helpers_start(&jobs, ticker);
	bool gives_up = err && !xs_failed();

	if (gives_up)
		xs_fail("cannot start a thread", err);
	xs_ticker_set(ticker, when);
	return !gives_up;
}

/* Arranges the stream's next tick. Returns false as request_tick() does. */
static bool plan(struct xs_stream *s, u64 now)
{
	u64 poll_at = xs_timing_next_poll(s, now);

	if (!s->active)
		return true;
	if (s->voter.set)
		poll_at = xs_vote_next_poll(s, now, poll_at);
	/* An idle stream needs one more tick, to leave the active list. */
	if (poll_at == U64_MAX && (!s->pending || has_deferred_calls(s)))
		poll_at = now + NSEC_PER_MSEC;
	s->timing.poll_at = min(s->timing.poll_at, poll_at);
	/*
	 * Releases wait for that tick, unless they keep a closed queue alive.
	 */
	if (!s->serving &&
	    (s->closed ? has_deferred_calls(s) : has_urgent_calls(s)) &&
	    !request_tick(XS_TICKER_CALLS, now))
		return false;
	return request_tick(ticker_of(s), s->timing.poll_at);
}

static void advance(struct xs_stream *s, bool may_call)
{
	u64 now;

	do {
		now = xs_clock_ns();
		xs_launch(s, now);
		if (may_call && !s->serving && has_deferred_calls(s)) {
			s->serving = true;
			do {
				if (serve(s))
					xs_launch(s, xs_clock_ns());
			} while (has_deferred_calls(s));
			s->serving = false;
			xs_cond_broadcast(&s->changed);
			now = xs_clock_ns();
		}
	} while (!plan(s, now));
}

/**
 * xs_advance() - launch, report and release whatever can be
 * @s: the stream; the caller keeps it alive, and holds the lock, which this may
 *	drop for a while
 */
void xs_advance(struct xs_stream *s)
{
	advance(s, true);
}

/*
 * Like xs_advance(), but never drops the lock: a ticker makes deferred calls.
 */
void xs_advance_without_calls(struct xs_stream *s)
{
	advance(s, false);
}

/* Takes a stream off the active list, if nothing is left to do for it. */
void xs_stream_rest(struct xs_stream *s)
{
	xs_assert_locked(&s->lock);
	if (!s->active || xs_has_work(s) || s->serving ||
	    has_deferred_calls(s) || s->report.busy)
		return;
	s->timing.poll_at = U64_MAX;
	xs_stream_deactivate(s);
}

/* For a backend to call, from any thread, when the watch's event has ended. */
void xs_watch_done(struct xs_watch *watch)
{
	struct xs_stream *s = watch->stream;

	if (watch->generation == xs_process.generation &&
	    xs_watch_claim(watch)) {
		xs_stream_ref(s);
		xs_mutex_lock(&s->lock);
		/* If callbacks are prompt, the work was busy until just now. */
		if (s->timing.prompt &&
		    (watch->batch || watch == xs_head_dependency(s)))
			s->timing.seen_busy = xs_clock_ns();
		s->timing.prompt = true;
		xs_watch_end(s, watch);
		advance(s, !s->desc.no_reentry);
		if (s->closed)
			xs_stream_rest(s);
		xs_mutex_unlock(&s->lock);
		xs_stream_put(s);
	}
	xs_watch_put(watch);
}

/*
 * Runs in the thread that waits for grants, which must not block. A driver may
 * block any call while it waits for a standing gate, so this makes deferred
 * calls only for streams with one-shot gates, which cannot be opened otherwise.
 */
static void follow_grant(struct xs_stream *s, void *unused)
{
	struct xsched_progress_slot *slot = s->link.progress;

	xs_mutex_lock(&s->lock);
	/* The watchdog may be asking whether this process still runs. */
	WRITE_ONCE(slot->answers, READ_ONCE(slot->answers) + 1);
	advance(s, s->one_shot);
	xs_mutex_unlock(&s->lock);
}

static bool await_grants(u64 *seq)
{
	int err = xs_failed() ? 0 : xs_process.transport->wait(seq);

	if (err)
		xs_disconnect(err);
	xs_loans_update();
	xs_streams_visit_active(NULL, follow_grant, NULL);
	return !xs_failed();
}

static void follow_pause(struct xs_stream *s, void *set)
{
	if (s->voter.set != set)
		return;
	xs_mutex_lock(&s->lock);
	advance(s, false);
	xs_mutex_unlock(&s->lock);
}

/* For xs_pause_join(). It makes no call, which could wait for paused work. */
void xs_advance_set(struct xs_pause_set *set)
{
	xs_streams_visit_active(NULL, follow_pause, set);
}

static void look_at_progress(struct xs_stream *s, u64 now)
{
	struct xs_timing *t = &s->timing;

	t->poll_at = U64_MAX;
	s->report.expects_work = false;
	if (s->open && s->open == xs_head(s) && s->open->run != XS_RUN_PENDING)
		s->seal_due = true;
	if (!s->desc.words) {
		s->poll_due |= xs_has_work(s);
	} else if (now - max(t->latest, t->checked_at) >= CHECK_NS) {
		t->checked_at = now;
		s->poll_due |= xs_has_work(s);
	}
	xs_waits_check_stuck(s, now);
	xs_gates_check_siblings(s, now);
}

static void tick_stream(struct xs_stream *s, void *data)
{
	enum xs_ticker ticker = *(enum xs_ticker *)data;
	u64 now;

	xs_mutex_lock(&s->lock);
	now = xs_clock_ns();
	if (ticker == ticker_of(s) && now >= s->timing.poll_at) {
		look_at_progress(s, now);
		if (xs_timing_next_poll(s, now) == U64_MAX)
			xs_stream_rest(s);
		advance(s, ticker == XS_TICKER_CALLS);
	} else if (xs_failed() || xs_gate_must_open(s) ||
		   (ticker == XS_TICKER_CALLS && has_deferred_calls(s))) {
		advance(s, ticker == XS_TICKER_CALLS);
	} else if (ticker == ticker_of(s)) {
		xs_ticker_set(ticker, s->timing.poll_at);
	}
	if (s->closed)
		xs_stream_rest(s);
	xs_mutex_unlock(&s->lock);
}

static void tick(enum xs_ticker ticker)
{
	xs_streams_visit_active(NULL, tick_stream, &ticker);
}
