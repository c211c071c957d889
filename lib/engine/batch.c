// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The life of a batch: open, closed, watched, finished and freed.
 */
#include "internal.h"

#define EARLY_MAX 3U

/* The stream must have no open batch. */
struct xs_batch *xs_batch_new(struct xs_stream *s)
{
	struct xs_batch *b = xs_pool_get(&xs_process.batches);

	if (!b)
		return NULL;

	if (s->submitted == s->completed)
		xs_linger_resume(s, xs_clock_ns());
	else
		s->linger.unwatched = false;

	*b = (struct xs_batch){
		.seq = ++s->submitted,
		.suspect = s->linger.unwatched,
	};
	xs_list_init(&b->chore);
	xs_list_init(&b->events);
	xs_list_add_tail(&b->link, &s->batches);
	xs_stream_ref(s);
	s->open = b;
	if (!s->pending)
		s->pending = b;
	return b;
}

/* A batch's time runs from its launch, or from the end of the one before. */
static void measure(struct xs_stream *s, const struct xs_batch *b)
{
	struct xs_window *w = &s->window;
	u64 now = xs_clock_ns();
	u64 earliest = max(b->started, w->moved_after);
	u64 latest = max(b->started, w->moved);
	u64 after = xs_is_polled(s) ? max(w->seen_busy, earliest) : now;

	if (!b->suspect)
		xs_cost_learn(s, b, after - min(latest, after), now - earliest);
	w->early = w->seen_busy > earliest ? 0 : min(w->early + 1, EARLY_MAX);
	w->shared = false;
	w->moved_after = after;
	w->moved = now;
}

static void finish(struct xs_stream *s, struct xs_batch *b)
{
	measure(s, b);
	xs_window_remove(s, b);
	s->window.stretch = 1;

	xs_list_move_tail(&b->link, &s->spent);
	s->inflight--;
	s->finished_commands += b->nr_commands;
	s->progressed = true;
	WRITE_ONCE(s->completed, s->completed + 1);
	WRITE_ONCE(s->link.progress->progress, s->completed);
}

/* Takes a batch as far as it can go without a call to the runtime. */
void xs_batch_settle(struct xs_stream *s, struct xs_batch *b)
{
	if (!b->launched || !xs_list_empty(&b->chore))
		return;
	if (b->gate_due || (b->watch_due && !b->nr_calls))
		xs_list_add_tail(&b->chore, &s->chores);
	else if (b != s->open && !b->watch_due && !b->nr_watches)
		finish(s, b);
}

/* Lets the open batch take no more commands. */
void xs_batch_close(struct xs_stream *s)
{
	struct xs_batch *b = s->open;

	if (b->nr_calls) {
		b->overtaken = true;
		xs_window_remove(s, b);
	}
	s->open = NULL;
	s->linger.resting = false;
	b->roomy_size = 0;
	b->watch_due = true;
	xs_batch_settle(s, b);
}

/*
 * Closes the open batch, with a mark behind it if it needs one. That drops the
 * lock for a while, and counts as a call, so that no later batch gets ahead.
 */
void xs_batch_seal(struct xs_stream *s)
{
	struct xs_batch *b = s->open;
	void *mark;

	if (b->sealing || !b->unmarked || s->closed) {
		xs_batch_close(s);
		return;
	}

	b->sealing = true;
	b->roomy_size = 0;
	b->nr_calls++;
	s->window.commands += b->in_window;
	xs_handle_take(s);
	mark = s->desc.backend->mark(s->desc.handle, s->desc.context);
	xs_handle_drop(s);
	if (mark)
		xs_watch_keep(s, b, mark);
	s->window.commands -= b->in_window;
	b->nr_calls--;

	if (b == s->open)
		xs_batch_close(s);
	else
		xs_batch_settle(s, b);
	xs_signal(s);
}

/* Called without the lock. */
void xs_batch_free(struct xs_stream *s, struct xs_batch *b)
{
	if (b->gate)
		s->desc.backend->gate_release(b->gate);
	xs_pool_put(&xs_process.batches, b);
	xs_stream_put(s);
}
