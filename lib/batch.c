// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The life of a batch: open, closed, watched, finished and freed.
 */
#include <stdlib.h>

#include "internal.h"

/* Makes room for the command of one more call, so that leaving cannot fail. */
bool xs_batch_reserve(struct xs_batch *b)
{
	u32 capacity = max(b->capacity * 4, 2U);
	struct xs_command *commands;

	if (b->nr_commands + b->nr_calls < b->capacity)
		return true;

	commands = realloc(b->commands, capacity * sizeof(*commands));
	if (!commands)
		return false;
	b->commands = commands;
	b->capacity = capacity;
	return true;
}

/* The stream must have no open batch. */
struct xs_batch *xs_batch_new(struct xs_stream *s)
{
	struct xs_batch *b = malloc(sizeof(*b));

	if (!b)
		return NULL;
	*b = (struct xs_batch){ .seq = s->submitted + 1 };
	if (!xs_batch_reserve(b)) {
		free(b);
		return NULL;
	}

	xs_list_init(&b->chore);
	xs_list_add_tail(&b->link, &s->batches);
	xs_stream_ref(s);
	s->submitted++;
	s->open = b;
	if (!s->pending)
		s->pending = b;
	return b;
}

static void finish(struct xs_stream *s, struct xs_batch *b)
{
	u64 now = xs_clock_ns();

	/* Time before the last batch finished was that batch's. */
	if (!b->suspect)
		xs_cost_learn(b, now - max(b->started, s->window.moved));
	xs_window_remove(s, b);
	s->window.moved = now;
	s->window.stretch = 1;

	xs_list_move_tail(&b->link, &s->spent);
	s->inflight--;
	s->completed++;
	s->progressed = true;
	WRITE_ONCE(s->link.progress->progress, s->completed);
}

/* Takes a batch as far as it can go without a call to the runtime. */
void xs_batch_settle(struct xs_stream *s, struct xs_batch *b)
{
	bool watchable = b->watch_due && !b->nr_calls;

	if (b->gate_due || watchable) {
		if (xs_list_empty(&b->chore))
			xs_list_add_tail(&b->chore, &s->chores);
	} else if (b->launched && b != s->open && !b->watch_due &&
		   !b->nr_watches && xs_list_empty(&b->chore)) {
		finish(s, b);
	}
}

/* Lets the open batch take no more commands. */
void xs_batch_close(struct xs_stream *s)
{
	struct xs_batch *b = s->open;

	s->open = NULL;
	b->watch_due = true;
	xs_batch_settle(s, b);
}

/*
 * Called without the lock. Events are kept to the end because a command that
 * fails behind a gate must outlive the gate's opening, in PoCL 3 at least.
 */
void xs_batch_free(struct xs_stream *s, struct xs_batch *b)
{
	const struct xs_backend *backend = s->desc.backend;

	for (u32 i = 0; i < b->nr_commands; i++)
		backend->release(b->commands[i].event);
	if (b->gate)
		backend->release(b->gate);
	free(b->commands);
	free(b);
	xs_stream_put(s);
}
