// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The window: how much of a stream's work may be on the device at once. That
 * is how long a more urgent program will have to wait.
 */
#include "internal.h"

/* How long work may stand still before it is taken to wait for the program. */
#define PATIENCE_NS (250 * NSEC_PER_MSEC)
#define PATIENCE_PER_COST 4
#define STRETCH_MAX (1U << 16)

bool xs_window_has_room(const struct xs_stream *s, u32 batches, u32 commands,
			u64 ns)
{
	const struct xs_window *w = &s->window;
	u64 depth = (u64)READ_ONCE(s->link.grant->depth) * w->stretch;
	u64 threshold = (u64)READ_ONCE(s->link.grant->threshold) * w->stretch;

	if (!w->batches || xs_is_let_go(s))
		return true;
	if (threshold && w->commands + commands > threshold)
		return false;
	/* Any number of small batches will do in place of a full one. */
	return !depth || w->batches + batches <= depth ||
	       w->ns + ns <= depth * xs_batch_ns(s);
}

void xs_window_add(struct xs_stream *s, struct xs_batch *b)
{
	b->in_window = true;
	s->window.batches++;
	s->window.commands += xs_batch_size(b);
	s->window.ns += b->cost_ns;
}

void xs_window_remove(struct xs_stream *s, struct xs_batch *b)
{
	if (!b->in_window)
		return;
	b->in_window = false;
	s->window.batches--;
	s->window.commands -= xs_batch_size(b);
	s->window.ns -= b->cost_ns;
}

/*
 * Work in the window may wait for something that the program will do only
 * after a later command has run, or after a held call has returned. So work
 * that stands still stops counting. Behind a gate in an ordered stream,
 * nothing later could run or is held, and so nothing is gained by that.
 */
void xs_window_tick(struct xs_stream *s)
{
	bool blocked = !xs_list_empty(&s->needs);
	struct xs_window *w = &s->window;
	u64 now = xs_clock_ns(), since = w->moved, patience;
	struct xs_batch *b;

	if (!s->pending || !w->batches || !(s->desc.unordered || s->nr_held) ||
	    !xs_may_run(s))
		return;

	xs_list_for_each(b, &s->batches, link) {
		if (!b->launched)
			break;
		since = max(since, b->started);
	}
	patience = blocked ? XS_TICK_NS / 2 :
			     PATIENCE_NS + PATIENCE_PER_COST * w->ns;
	if (now - since < patience)
		return;

	xs_list_for_each(b, &s->batches, link) {
		if (!b->launched)
			break;
		b->suspect |= blocked;
		xs_window_remove(s, b);
	}
	/* Any amount of work may be ahead of what the program waits for. */
	if (blocked)
		w->stretch = min(w->stretch * 2, STRETCH_MAX);
}
