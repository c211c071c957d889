// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a shim can tell the engine besides commands: that the program has waited
 * for a stream, or is about to do something during which the engine must not
 * touch the stream, such as a graph capture or the destruction of a context.
 */
#include "advance.h"

/* The time between polls while a caller waits for a stream's work to finish. */
#define AWAIT_NS (100 * NSEC_PER_USEC)

/* All that was launched has finished, so the runtime need not be asked. */
static void assume_finished(struct xs_stream *s)
{
	struct xs_batch *b = s->open;

	xs_watches_end_all(s);
	if (b && b->fill == XS_FILL_OPEN && b->run != XS_RUN_PENDING &&
	    !b->nr_calls) {
		xs_batch_set_fill(s, b, XS_FILL_CLOSED);
		xs_batch_settle(s, b);
	}
}

/* To be called before the program waits for whole streams. Returns a ticket. */
u64 xs_sync_begin(void)
{
	xs_reprieve_recheck();
	return __atomic_add_fetch(&xs_process.syncs, 1, __ATOMIC_SEQ_CST);
}

/*
 * Whether the wait that got @ticket covered all the stream's work. Another
 * thread may have submitted since it began, or be about to: for a runtime that
 * calls back, a dependency is noted before the call that waits for it.
 */
static bool wait_covered_all(const struct xs_stream *s, u64 ticket)
{
	return s->ticket < ticket && !s->nr_calls &&
	       (xs_list_empty(&s->dependencies) || !s->desc.backend->notify);
}

/* To be called for each stream after the program's wait has succeeded. */
void xs_sync_end(struct xs_stream *s, u64 ticket)
{
	xs_mutex_lock(&s->lock);
	if (wait_covered_all(s, ticket))
		assume_finished(s);
	else
		s->poll_due |= !s->desc.words;
	xs_advance(s);
	xs_mutex_unlock(&s->lock);
}

/*
 * xs_finish_begin() and xs_finish_end() replace xs_sync_begin() and
 * xs_sync_end() around a wait for one stream of a runtime that calls back. The
 * stream then reports that it is idle only when the wait returns, so its grace
 * time is not used up while the waiting thread wakes.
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
	if (s->open && s->open->run != XS_RUN_PENDING && !s->open->nr_calls)
		xs_seal(s);
	s->poll_due |= xs_has_work(s);
	xs_advance(s);
	xs_mutex_unlock(&s->lock);
}

/* Whether it has commands or waits that may be unfinished. */
bool xs_stream_has_work(struct xs_stream *s)
{
	bool has_work;

	xs_mutex_lock(&s->lock);
	has_work = xs_has_work(s);
	xs_mutex_unlock(&s->lock);
	return has_work;
}

/*
 * Closes the open batch now. The engine then makes no mark until there is new
 * work.
 */
void xs_stream_seal(struct xs_stream *s)
{
	xs_mutex_lock(&s->lock);
	if (s->open) {
		xs_seal(s);
		xs_advance(s);
	}
	xs_handle_wait(s);
	xs_mutex_unlock(&s->lock);
}

/*
 * For a stream whose events must not be queried any more. Its launched work
 * counts as finished, and every event has been released when this returns.
 */
void xs_stream_forget(struct xs_stream *s)
{
	xs_mutex_lock(&s->lock);
	for (;;) {
		/*
		 * Nothing is learned from a stuck stream, and these times are
		 * false.
		 */
		s->stuck = true;
		assume_finished(s);
		xs_advance(s);
		if (s->serving || s->nr_users) {
			xs_stream_wait(s, U64_MAX);
			continue;
		}
		if (xs_list_empty(&s->watches) &&
		    xs_list_empty(&s->dependencies) &&
		    (!s->nr_inflight || s->nr_calls))
			break;
		xs_stream_wait(s, xs_clock_ns() + AWAIT_NS);
	}
	s->stuck = false;
	if (s->closed)
		xs_stream_rest(s);
	xs_mutex_unlock(&s->lock);
}

/**
 * xs_stream_abandon() - a stream's events and gates are about to become invalid
 * @s: the stream; a call that is held goes ahead, and is not waited for
 *
 * Like xs_stream_forget(), but also stops keeping the stream's work back. It is
 * meant for the destruction of a context: xs_stream_close() follows, unless the
 * program has closed the stream already.
 */
void xs_stream_abandon(struct xs_stream *s)
{
	WRITE_ONCE(s->abandoned, true);
	xs_stream_forget(s);
}

struct xs_progress xs_stream_progress(struct xs_stream *s)
{
	struct xs_progress progress;

	xs_mutex_lock(&s->lock);
	/* A suspension may have come that no helper thread has acted on yet. */
	xs_advance(s);
	progress = (struct xs_progress){
		.submitted = s->submitted,
		.launched = s->completed + s->nr_inflight,
		.completed = s->completed,
		.commands = s->nr_commands,
	};
	xs_mutex_unlock(&s->lock);
	return progress;
}

/* Waits until &xs_progress.completed has reached @completed. */
void xs_stream_await(struct xs_stream *s, u64 completed)
{
	for (bool done = false; !done;) {
		xs_stream_check(s);
		xs_mutex_lock(&s->lock);
		done = s->completed >= completed;
		if (!done)
			xs_stream_wait(s, xs_clock_ns() + AWAIT_NS);
		xs_mutex_unlock(&s->lock);
	}
}
