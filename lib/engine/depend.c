// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a shim tells the engine of a stream's dependencies: the events and other
 * signals that its commands wait for. waits.c works out from them whether the
 * stream can run.
 */
#include "advance.h"

/*
 * Lends the priority of @s to @source, and brings the source's shown wait up to
 * date. Returns @source; or NULL, having dropped the caller's reference, if
 * there is no memory for the loan.
 */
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

/* The number of the oldest batch with a call or a mark still in progress. */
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

/*
 * Keeps the list sorted by batch. If racing threads add dependencies out of
 * order, the earlier entries are taken to apply from the same batch as @watch.
 */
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
 * Adds a dependency. With no @event, it ends with a mark that is made here.
 *
 * Another thread's command may land behind the wait although its batch is
 * older: in any batch from number @since on, or in one whose calls have not
 * returned. Such batches count as waiting. Otherwise they could fill the
 * window, and we would hold the very thread that is to end the wait.
 */
static void add(struct xs_stream *s, enum xs_waiters waiters, u64 since,
		void *event, struct xs_stream *source)
{
	struct xs_watch *watch;
	u64 seq;

	source = borrow(s, source);
	xs_mutex_lock(&s->lock);
	/*
	 * The batch is closed below, so that earlier commands do not seem to
	 * wait.
	 */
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
 * @source: the stream that will signal @event, of which the engine takes over a
 *	reference; or NULL if the host or another process will
 *
 * Until the event ends, @source inherits the priority of @s.
 */
void xs_depend(struct xs_stream *s, enum xs_waiters waiters, void *event,
	       struct xs_stream *source)
{
	add(s, waiters, U64_MAX, event, source);
}

/*
 * Like xs_depend(), for a wait that has just been put into the stream and has
 * no event that the engine could keep. A mark behind the wait shows its end.
 */
void xs_depend_on_mark(struct xs_stream *s, enum xs_waiters waiters,
		       struct xs_stream *source)
{
	add(s, waiters, U64_MAX, NULL, source);
}

/*
 * To be called before a call that enqueues a wait and no command. Returns a
 * ticket for xs_wait_end(): the first batch that could land behind the wait.
 */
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

/*
 * After the call that xs_wait_begin() announced has succeeded: all later
 * commands of @s wait. Takes over the reference to @source, as xs_depend()
 * does.
 */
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
