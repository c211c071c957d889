// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a shim can tell the engine besides commands: that the program has waited
 * for a stream, or is about to do something that the engine must keep out of.
 */
#include "internal.h"

static void end_all(struct xs_stream *s, struct xs_list *watches)
{
	struct xs_watch *watch, *next;

	for (watch = xs_list_first(watches, typeof(*watch), link); watch;
	     watch = next) {
		next = xs_list_item(watches, watch->link.next, typeof(*watch),
				    link);
		xs_watch_end(s, watch);
	}
}

/* All that was launched has finished, so the runtime need not be asked. */
static void assume_finished(struct xs_stream *s)
{
	if (s->open && s->open->launched && !s->open->nr_calls)
		xs_batch_close(s);
	end_all(s, &s->needs);
	end_all(s, &s->watches);
}

static bool has_calls(const struct xs_stream *s)
{
	const struct xs_batch *b;

	xs_list_for_each(b, &s->batches, link) {
		if (b->nr_calls)
			return true;
	}
	return false;
}

/* To be called before the program waits for whole streams. Returns a ticket. */
u64 xs_sync_begin(void)
{
	return __atomic_add_fetch(&xs_process.syncs, 1, __ATOMIC_SEQ_CST);
}

/* To be called after that wait has succeeded, for each of the streams. */
void xs_sync_end(struct xs_stream *s, u64 ticket)
{
	xs_mutex_lock(&s->lock);
	s->linger.waited = true;
	/* Another thread may have submitted since the wait began. */
	if (s->ticket < ticket && xs_linger_rest(s)) {
		xs_mutex_unlock(&s->lock);
		return;
	}
	if (s->ticket < ticket && !has_calls(s))
		assume_finished(s);
	else
		s->poll_due = true;
	xs_advance(s);
	xs_mutex_unlock(&s->lock);
}

/*
 * These two replace those, around a wait for one stream of a runtime that calls
 * back. The stream then goes idle when the program has heard that its work is
 * done, so that its grace is not spent on waking it.
 */
u64 xs_finish_begin(struct xs_stream *s)
{
	__atomic_add_fetch(&s->nr_finishing, 1, __ATOMIC_RELAXED);
	return xs_sync_begin();
}

void xs_finish_end(struct xs_stream *s, u64 ticket, bool succeeded)
{
	__atomic_sub_fetch(&s->nr_finishing, 1, __ATOMIC_RELAXED);
	if (succeeded)
		xs_sync_end(s, ticket);
	else
		xs_stream_check(s);
}

/* Some of the stream's work has probably finished, so find out now. */
void xs_stream_check(struct xs_stream *s)
{
	xs_mutex_lock(&s->lock);
	if (s->open && s->open->launched && !s->open->nr_calls)
		xs_batch_seal(s);
	s->poll_due = true;
	xs_advance(s);
	xs_mutex_unlock(&s->lock);
}

/* Until the next xs_enter(), the engine marks the stream no more. */
void xs_stream_let_go(struct xs_stream *s)
{
	xs_mutex_lock(&s->lock);
	if (s->open)
		xs_batch_seal(s);
	xs_advance(s);
	xs_handle_wait(s);
	xs_mutex_unlock(&s->lock);
}

/**
 * xs_stream_abandon() - a polled stream's events are about to become invalid
 * @s: the stream; a call that is held goes ahead, and is not waited for
 *
 * All its work counts as finished, and every event has been released when
 * this returns. For the destruction of a context: xs_stream_close() follows,
 * unless the program has closed the stream already.
 */
void xs_stream_abandon(struct xs_stream *s)
{
	xs_mutex_lock(&s->lock);
	WRITE_ONCE(s->abandoned, true);
	do {
		assume_finished(s);
		xs_advance(s);
		while (s->serving || s->nr_users)
			xs_stream_wait(s, U64_MAX);
	} while (!xs_list_empty(&s->watches) || !xs_list_empty(&s->needs) ||
		 (!xs_list_empty(&s->batches) && !has_calls(s)));
	xs_mutex_unlock(&s->lock);
}
