// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Moves a stream on after anything has happened to it.
 *
 * Calls to the runtime are made without the lock, and may call back into the
 * engine. One thread at a time makes them, and others leave theirs to it, so
 * callbacks never nest and no event is released while it is in use.
 */
#include "internal.h"

#define first_watch(list) xs_list_first(list, struct xs_watch, link)

/* The program need not flush until it waits, and it may never wait. */
static void flush(struct xs_stream *s)
{
	if (s->closed || !s->desc.backend->flush)
		return;
	xs_handle_take(s);
	s->desc.backend->flush(s->desc.handle, s->desc.context);
	xs_handle_drop(s);
}

/*
 * In an ordered stream only the last event matters. Others were kept because a
 * command that fails behind a gate must outlive the gate, in PoCL 3 at least.
 */
static void watch_batch(struct xs_stream *s, struct xs_batch *b)
{
	struct xs_watch *watch;

	while ((watch = first_watch(&b->events))) {
		if (s->desc.unordered || watch->link.next == &b->events)
			xs_watch_start(s, watch);
		else
			xs_list_move_tail(&watch->link, &s->ended);
	}
	if (b->nr_watches)
		flush(s);
}

/* A batch cannot finish while it is on the list of chores. */
static void serve_batch(struct xs_stream *s, struct xs_batch *b)
{
	if (b->gate_due) {
		b->gate_due = false;
		xs_mutex_unlock(&s->lock);
		s->desc.backend->gate_open(b->gate);
		xs_mutex_lock(&s->lock);
	}
	if (b->watch_due && !b->nr_calls) {
		b->watch_due = false;
		watch_batch(s, b);
	}
	xs_list_del(&b->chore);
	xs_batch_settle(s, b);
}

static void release_some(struct xs_stream *s)
{
	struct xs_batch *b = xs_list_first(&s->spent, struct xs_batch, link);
	struct xs_watch *watch = first_watch(&s->ended);

	if (b)
		xs_list_del(&b->link);
	if (watch)
		xs_list_del(&watch->link);

	xs_mutex_unlock(&s->lock);
	if (watch)
		xs_watch_free(s, watch);
	if (b)
		xs_batch_free(s, b);
	xs_mutex_lock(&s->lock);
}

/* With no batch ahead of the open one, nothing would tell when that is done. */
static bool must_seal(const struct xs_stream *s)
{
	const struct xs_batch *b = s->open;

	if (!b || !b->launched || b->nr_calls ||
	    (b->in_window && s->window.batches > 1))
		return false;
	return !xs_expects_wait(s) || xs_poll_is_urgent(s) ||
	       (s->linger.resting && !xs_lingers(s));
}

static void decide(struct xs_stream *s)
{
	u64 completed;

	do {
		xs_launch(s);
		completed = s->completed;
		if (must_seal(s))
			xs_batch_seal(s);
	} while (completed != s->completed);
}

/* Does the most pressing chore. */
static void serve(struct xs_stream *s)
{
	struct xs_batch *b = xs_list_first(&s->chores, struct xs_batch, chore);

	if (b) {
		serve_batch(s, b);
		if (s->progressed)
			decide(s);
	} else if (!xs_list_empty(&s->new_needs)) {
		xs_watch_start(s, first_watch(&s->new_needs));
		decide(s);
	} else if (s->poll_due) {
		s->poll_due = false;
		xs_poll(s);
		decide(s);
	} else {
		release_some(s);
	}
}

static bool has_chores(const struct xs_stream *s)
{
	return !xs_list_empty(&s->chores) || !xs_list_empty(&s->ended) ||
	       !xs_list_empty(&s->spent) || !xs_list_empty(&s->new_needs) ||
	       s->poll_due;
}

static void run(struct xs_stream *s)
{
	decide(s);
	if (s->serving || !has_chores(s))
		return;
	s->serving = true;
	do {
		serve(s);
	} while (has_chores(s));
	s->serving = false;
	xs_signal(s);
}

/**
 * xs_advance() - launch, report and release whatever can be
 * @s: the stream; the caller keeps it alive, and holds the lock, which this may
 *	drop for a while
 */
void xs_advance(struct xs_stream *s)
{
	run(s);
	if (!s->pending && xs_list_empty(&s->needs) &&
	    !(s->inflight && xs_is_polled(s)))
		return;

	xs_helpers_need(xs_next_tick(s));
	/* If they could not start, nobody else will come by. */
	if (xs_failed())
		run(s);
}

/* For the helper threads, after a change of grant. */
void xs_stream_poke(struct xs_stream *s, void *unused)
{
	xs_mutex_lock(&s->lock);
	xs_advance(s);
	xs_helpers_tick(xs_next_tick(s));
	xs_mutex_unlock(&s->lock);
}

/* For the same, at xs_next_tick() or earlier. */
void xs_stream_tick(struct xs_stream *s, void *unused)
{
	u64 now;

	xs_mutex_lock(&s->lock);
	now = xs_clock_ns();
	if (now >= s->linger.until)
		s->linger.until = 0;
	if (xs_is_polled(s) && s->open && s->open == xs_head(s) &&
	    s->open->launched && !s->open->nr_calls) {
		/* No poll: a new mark is unfinished, and seems slow work. */
		xs_batch_seal(s);
	} else if (xs_is_polled(s) || now - s->window.moved >= XS_TICK_NS) {
		s->poll_due = true;
	}
	xs_window_tick(s);
	xs_advance(s);
	xs_helpers_tick(xs_next_tick(s));
	xs_mutex_unlock(&s->lock);
}
