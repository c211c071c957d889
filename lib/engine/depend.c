// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a shim tells the engine of a stream's dependencies: the events and other
 * signals that its commands wait for. waits.c draws the conclusions.
 */
#include "advance.h"

/* Takes over the reference to @source, whose wait is brought up to date. */
static struct xs_stream *borrow(struct xs_stream *s, struct xs_stream *source)
{
	if (!source)
		return NULL;
	if (!xs_loan_add(s, source)) {
		xs_stream_put(source);
		return NULL;
	}
	xs_mutex_lock(&source->lock);
	xs_advance(source);
	xs_mutex_unlock(&source->lock);
	return source;
}

/* The oldest batch that may yet give the runtime a command or a mark. */
static u64 first_unsettled(const struct xs_stream *s)
{
	const struct xs_batch *b = NULL;

	if (s->nr_calls || s->nr_users) {
		xs_list_for_each(b, &s->batches, link) {
			if (b->nr_calls)
				break;
		}
	}
	return b ? b->seq : s->submitted + 1;
}

/* Keeps the list in order of batches, though threads overtake each other. */
static void append(struct xs_stream *s, struct xs_watch *watch)
{
	struct xs_list *list = &s->dependencies;

	for (struct xs_list *at = list->prev; at != list; at = at->prev) {
		struct xs_watch *older = container_of(at, typeof(*older), link);

		if (older->seq <= watch->seq)
			break;
		older->seq = watch->seq;
		older->in_doubt = true;
	}
	xs_list_add_tail(&watch->link, list);
}

/*
 * With no @event, the dependency ends with a mark that is made here.
 *
 * Other threads' commands may land behind the wait though their batches are
 * older: any from @since on, and those whose calls have not returned. They
 * count as waiting, or they could fill the window and hold the thread that is
 * to end the wait.
 */
static void add(struct xs_stream *s, enum xs_waiters waiters, u64 since,
		void *event, struct xs_stream *source)
{
	struct xs_watch *watch;
	u64 seq;

	source = borrow(s, source);
	xs_mutex_lock(&s->lock);
	/* Commands that wait share no batch with earlier ones that do not. */
	seq = s->submitted + (waiters != XS_LAST_COMMAND);
	if (waiters != XS_NEXT_COMMAND || !s->desc.unordered)
		since = min(since, first_unsettled(s));
	xs_seal(s);
	watch = event ? xs_watch_new(s, event, 0) : xs_mark(s);
	if (watch) {
		watch->source = source;
		watch->seq = min(seq, since);
		watch->in_doubt = since < seq;
		watch->only = waiters == XS_NEXT_COMMAND;
		append(s, watch);
		if (xs_calls_back(s))
			xs_list_add_tail(&watch->unstarted,
					 &s->new_dependencies);
		s->ticket = READ_ONCE(xs_process.syncs);
		xs_stream_activate(s);
	} else if (source) {
		xs_loan_drop(s, source);
		xs_stream_put(source);
	}
	xs_advance(s);
	xs_mutex_unlock(&s->lock);
}

/**
 * xs_depend() - note that a stream's commands wait for an event
 * @s: the stream
 * @waiters: which of its commands
 * @event: the unfinished event; the engine takes over one reference
 * @source: the stream that is to end it, of which the engine takes over a
 *	reference; or NULL if that is up to the host or another process
 *
 * Until the event ends, @source inherits the urgency of @s.
 */
void xs_depend(struct xs_stream *s, enum xs_waiters waiters, void *event,
	       struct xs_stream *source)
{
	add(s, waiters, U64_MAX, event, source);
}

/*
 * The same for a wait that has just been put into the stream, where the engine
 * cannot keep what it waits for. A mark behind the wait tells when it is over.
 */
void xs_depend_on_mark(struct xs_stream *s, enum xs_waiters waiters,
		       struct xs_stream *source)
{
	add(s, waiters, U64_MAX, NULL, source);
}

/* To be called before a call that is only a wait. Returns a ticket. */
u64 xs_wait_begin(struct xs_stream *s)
{
	u64 since;

	xs_mutex_lock(&s->lock);
	/* The work that the stream has so far does not wait. */
	xs_seal(s);
	xs_advance(s);
	xs_handle_wait(s);
	since = first_unsettled(s);
	if (s->open)
		since = min(since, s->open->seq);
	xs_mutex_unlock(&s->lock);
	return since;
}

/* xs_depend_on_mark() for all later commands, once that call has succeeded. */
void xs_wait_end(struct xs_stream *s, u64 ticket, struct xs_stream *source)
{
	add(s, XS_LATER_COMMANDS, ticket, NULL, source);
}

bool xs_stream_has_dependencies(struct xs_stream *s)
{
	bool any;

	xs_mutex_lock(&s->lock);
	any = !xs_list_empty(&s->dependencies);
	xs_mutex_unlock(&s->lock);
	return any;
}
