// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A mark is an event or a number that the engine puts into a stream, to learn
 * when everything before it has finished. Making one is a call to the runtime,
 * so most functions here drop the stream's lock for a while.
 */
#include "gates.h"

static __thread u32 handles_in_use;

/*
 * Drops the lock, for a call to the runtime that uses the stream's handle.
 * xs_stream_close() waits until xs_handle_drop() has retaken it.
 */
void xs_handle_take(struct xs_stream *s)
{
	xs_assert_locked(&s->lock);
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

/*
 * Waits until no other thread is using the handle. This thread's own uses are
 * left out, since it may be in a callback from inside one.
 */
void xs_handle_wait(struct xs_stream *s)
{
	xs_assert_locked(&s->lock);
	while (s->nr_users > handles_in_use)
		xs_stream_wait(s, U64_MAX);
}

/*
 * Reserves the next number for xs_number_put(). Numbers must enter the stream
 * in order, so this waits while another thread has one reserved.
 */
u64 xs_number_take(struct xs_stream *s)
{
	xs_assert_locked(&s->lock);
	while (s->gates.numbering)
		xs_stream_wait(s, U64_MAX);
	s->gates.numbering = true;
	return ++s->gates.issued;
}

/*
 * Enqueues the reserved number, with a gate or without. Returns false on error.
 */
bool xs_number_put(struct xs_stream *s, bool gate)
{
	u32 number = s->gates.issued;
	bool put = !s->closed && !READ_ONCE(s->abandoned);

	xs_assert(s->gates.numbering);
	xs_handle_take(s);
	put = put && s->desc.backend->number(s->desc.priv, number, gate);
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
	event = s->desc.backend->mark(s->desc.handle, s->desc.priv);
	xs_handle_drop(s);
	return event ? xs_watch_new(s, event, 0) : NULL;
}

/*
 * Takes a call out of its batch, which may have closed or finished meanwhile.
 */
void xs_call_end(struct xs_stream *s, struct xs_batch *b)
{
	xs_assert_locked(&s->lock);
	b->nr_calls--;
	if (b->run != XS_RUN_DONE)
		xs_batch_settle(s, b);
	else if (xs_list_empty(&b->link))
		xs_batch_retire(s, b);
	xs_cond_broadcast(&s->changed);
}

/* A mark counts as a call, so that make_way() waits for it as for a command. */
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

	xs_assert_locked(&s->lock);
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
