// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Moves a stream on after anything has happened to it.
 *
 * Calls to the runtime are made without the lock, and may call back into the
 * engine. One thread at a time makes them, and others leave theirs to it, so
 * callbacks never nest and no event is released while it is in use.
 */
#include "internal.h"

static void watch_batch(struct xs_stream *s, struct xs_batch *b)
{
	u32 first = 0;

	if (!s->desc.unordered && b->nr_commands)
		first = b->nr_commands - 1;
	for (u32 i = first; i < b->nr_commands; i++)
		xs_watch_command(s, b, b->commands[i].event);

	/* The program need not flush until it waits, and it may never wait. */
	if (s->closed || !b->nr_watches)
		return;
	s->flushing = true;
	pthread_mutex_unlock(&s->lock);
	s->desc.backend->flush(s->desc.handle);
	pthread_mutex_lock(&s->lock);
	s->flushing = false;
	if (s->closed)
		pthread_cond_broadcast(&s->changed);
}

/* A batch cannot finish while it is on the list of chores. */
static void serve_batch(struct xs_stream *s, struct xs_batch *b)
{
	if (b->gate_due) {
		b->gate_due = false;
		pthread_mutex_unlock(&s->lock);
		s->desc.backend->gate_open(b->gate);
		pthread_mutex_lock(&s->lock);
	}
	if (b->watch_due && !b->nr_calls) {
		b->watch_due = false;
		watch_batch(s, b);
	}
	xs_list_del(&b->chore);
	xs_batch_settle(s, b);
}

/* Does the most pressing chore, and tells whether there was one. */
static bool serve(struct xs_stream *s)
{
	struct xs_batch *due, *spent;
	struct xs_watch *need, *ended;

	due = xs_list_first(&s->chores, struct xs_batch, chore);
	need = xs_list_first(&s->new_needs, struct xs_watch, link);
	ended = xs_list_first(&s->ended, struct xs_watch, link);
	spent = xs_list_first(&s->spent, struct xs_batch, link);

	if (due) {
		serve_batch(s, due);
	} else if (need) {
		xs_watch_start(s, need);
	} else if (ended) {
		xs_watch_release(s, ended);
	} else if (spent) {
		xs_list_del(&spent->link);
		pthread_mutex_unlock(&s->lock);
		xs_batch_free(s, spent);
		pthread_mutex_lock(&s->lock);
	} else if (s->poll_due) {
		s->poll_due = false;
		xs_watch_poll(s, &s->needs);
		xs_watch_poll(s, &s->watches);
	} else {
		return false;
	}
	return true;
}

static bool waits_for_runtime(const struct xs_stream *s)
{
	return s->inflight || !xs_list_empty(&s->needs);
}

static void decide(struct xs_stream *s)
{
	struct xs_batch *b;

	xs_launch(s);
	if (s->pending || !xs_list_empty(&s->needs)) {
		xs_helpers_need(waits_for_runtime(s));
		/* If they could not start, nobody else will come by. */
		if (xs_failed())
			xs_launch(s);
	}

	/* With no batch ahead of it, nothing would tell us when it is done. */
	b = s->open;
	if (b && b->launched && !b->nr_calls &&
	    (!b->in_window || s->window.batches == 1))
		xs_batch_close(s);
}

/**
 * xs_advance() - launch, report and release whatever can be
 * @s: the stream; the caller holds a reference, and the lock, which this may
 *	drop for a while
 */
void xs_advance(struct xs_stream *s)
{
	decide(s);
	if (!s->serving) {
		s->serving = true;
		while (serve(s))
			decide(s);
		s->serving = false;
	}
}

static bool visit(struct xs_stream *s, bool tick)
{
	bool waits;

	pthread_mutex_lock(&s->lock);
	if (tick) {
		s->poll_due = xs_clock_ns() - s->window.moved >= XS_TICK_NS;
		xs_window_tick(s);
	}
	xs_advance(s);
	waits = waits_for_runtime(s);
	pthread_mutex_unlock(&s->lock);
	return waits;
}

/* After a change of grant. Tells whether the stream waits for the runtime. */
bool xs_stream_poke(struct xs_stream *s)
{
	return visit(s, false);
}

/* Every XS_TICK_NS while any stream does. */
bool xs_stream_tick(struct xs_stream *s)
{
	return visit(s, true);
}
