// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Marks: what the engine puts into a stream to learn that all before it has
 * finished. That takes a call to the runtime, so most of these drop the lock.
 */
#include "gates.h"

static __thread u32 handles_in_use;

/* Drops the lock, for a call to the runtime that takes the stream's handle. */
void xs_handle_take(struct xs_stream *s)
{
	s->nr_users++;
	handles_in_use++;
	xs_mutex_unlock(&s->lock);
}

void xs_handle_drop(struct xs_stream *s)
{
	xs_mutex_lock(&s->lock);
	handles_in_use--;
	s->nr_users--;
	xs_cond_broadcast(&s->changed);
}

/* Waits for those calls, unless this is a callback from inside one. */
void xs_handle_wait(struct xs_stream *s)
{
	while (s->nr_users > handles_in_use)
		xs_stream_wait(s, U64_MAX);
}

/* Numbers must enter the stream in order, so one thread at a time has one. */
u64 xs_number_take(struct xs_stream *s)
{
	while (s->gates.numbering)
		xs_stream_wait(s, U64_MAX);
	s->gates.numbering = true;
	return ++s->gates.issued;
}

/* Puts that number into the stream. Returns false if it could not. */
bool xs_number_put(struct xs_stream *s, bool gate)
{
	u32 number = s->gates.issued;
	bool put = !s->closed && !READ_ONCE(s->abandoned);

	xs_assert(s->gates.numbering);
	xs_handle_take(s);
	put = put && s->desc.backend->number(s->desc.context, number, gate);
	xs_handle_drop(s);
	s->gates.numbering = false;
	return put;
}

/* Returns a watch that ends with all that the stream has now, or NULL. */
struct xs_watch *xs_mark(struct xs_stream *s)
{
	void *event;

	if (s->desc.words) {
		u64 number = xs_number_take(s);

		return xs_number_put(s, false) ? xs_watch_new(s, NULL, number) :
						 NULL;
	}
	if (s->closed)
		return NULL;
	xs_handle_take(s);
	event = s->desc.backend->mark(s->desc.handle, s->desc.context);
	xs_handle_drop(s);
	return event ? xs_watch_new(s, event, 0) : NULL;
}

/* A call has left a batch that may have been closed, or even have finished. */
void xs_call_end(struct xs_stream *s, struct xs_batch *b)
{
	b->nr_calls--;
	if (b->run != XS_RUN_DONE)
		xs_batch_settle(s, b);
	else if (xs_list_empty(&b->link))
		xs_batch_retire(s, b);
	xs_cond_broadcast(&s->changed);
}

/* A mark counts as a call, so that the next batch waits for it if it can. */
void xs_mark_begin(struct xs_stream *s, struct xs_batch *b)
{
	xs_batch_set_fill(s, b, XS_FILL_MARKING);
	b->nr_calls++;
}

void xs_mark_end(struct xs_stream *s, struct xs_batch *b, struct xs_watch *mark)
{
	xs_watch_attach(s, b, mark);
	if (b->fill == XS_FILL_MARKING)
		xs_batch_set_fill(s, b, XS_FILL_CLOSED);
	xs_call_end(s, b);
}

/*
 * Closes the open batch, if there is one, with a mark behind it if it needs
 * one. Does not wait for the calls that are in it.
 */
void xs_seal(struct xs_stream *s)
{
	struct xs_batch *b;

	while (s->gates.numbering ||
	       (s->open && s->open->fill == XS_FILL_GATING))
		xs_stream_wait(s, U64_MAX);
	b = s->open;
	if (!b)
		return;

	if (b->fill == XS_FILL_OPEN &&
	    (b->unmarked || (b->nr_calls && xs_has_gates_in_line(s)))) {
		xs_mark_begin(s, b);
		xs_mark_end(s, b, xs_mark(s));
	} else {
		xs_batch_set_fill(s, b, XS_FILL_CLOSED);
		xs_batch_settle(s, b);
	}
}
