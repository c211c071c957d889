// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Watches: events whose end the engine waits for.
 */
#include "internal.h"

static void watch_put(struct xs_watch *watch)
{
	if (!__atomic_sub_fetch(&watch->refs, 1, __ATOMIC_ACQ_REL))
		xs_pool_put(&xs_process.watches, watch);
}

static bool claim(struct xs_watch *watch)
{
	return !__atomic_exchange_n(&watch->claimed, true, __ATOMIC_ACQ_REL);
}

static struct xs_watch *watch_new(struct xs_stream *s, void *event)
{
	struct xs_watch *watch = xs_pool_get(&xs_process.watches);

	if (watch)
		*watch = (struct xs_watch){
			.stream = s,
			.event = event,
			.generation = xs_process.generation,
			.refs = 1,
		};
	return watch;
}

/* Takes over an event of a batch that cannot finish yet. May drop the lock. */
void xs_watch_keep(struct xs_stream *s, struct xs_batch *b, void *event)
{
	struct xs_watch *watch = watch_new(s, event);

	if (watch) {
		watch->batch = b;
		xs_list_add_tail(&watch->link, &b->events);
		return;
	}

	/* So the batch will seem to finish early. */
	xs_mutex_unlock(&s->lock);
	s->desc.backend->release(event);
	xs_mutex_lock(&s->lock);
}

/* A chore. Drops the lock for a while. If the runtime refuses, we poll. */
void xs_watch_start(struct xs_stream *s, struct xs_watch *watch)
{
	xs_list_move_tail(&watch->link, watch->batch ? &s->watches : &s->needs);
	if (watch->batch)
		watch->batch->nr_watches++;
	if (xs_is_polled(s) || !watch->event)
		return;

	watch->refs++;
	xs_mutex_unlock(&s->lock);
	if (!s->desc.backend->notify(watch->event, watch)) {
		watch_put(watch);
		xs_helpers_need(xs_clock_ns() + XS_TICK_NS);
	}
	xs_mutex_lock(&s->lock);
}

static void end_claimed(struct xs_stream *s, struct xs_watch *watch)
{
	struct xs_batch *head = xs_head(s);

	xs_list_move_tail(&watch->link, &s->ended);
	if (watch->batch) {
		watch->batch->nr_watches--;
		xs_batch_settle(s, watch->batch);
	} else if (head && head->launched && head->seq >= watch->seq) {
		/* Its time so far went on waiting. */
		head->started = xs_clock_ns();
	}
}

/* Ends a started watch, unless the runtime's callback is about to. */
void xs_watch_end(struct xs_stream *s, struct xs_watch *watch)
{
	if (claim(watch))
		end_claimed(s, watch);
}

/* For a backend to call, from any thread, when the watch's event has ended. */
void xs_watch_done(struct xs_watch *watch)
{
	struct xs_stream *s = watch->stream;

	if (watch->generation == xs_process.generation && claim(watch)) {
		xs_stream_ref(s);
		xs_mutex_lock(&s->lock);
		end_claimed(s, watch);
		xs_advance(s);
		xs_mutex_unlock(&s->lock);
		xs_stream_put(s);
	}
	watch_put(watch);
}

/* Called without the lock. */
void xs_watch_free(struct xs_stream *s, struct xs_watch *watch)
{
	if (watch->event)
		s->desc.backend->release(watch->event);
	if (watch->source) {
		xs_loan_drop(s, watch->source);
		xs_stream_put(watch->source);
	}
	if (!watch->batch)
		xs_stream_put(s);
	watch_put(watch);
}

static void add_need(struct xs_stream *s, const struct xs_call *call,
		     struct xs_watch *watch)
{
	if (watch->source)
		xs_stream_poke(watch->source, NULL);

	xs_stream_ref(s);
	xs_mutex_lock(&s->lock);
	watch->seq = call ? call->batch->seq : s->submitted + !s->open;
	s->ticket = READ_ONCE(xs_process.syncs);
	xs_list_add_tail(&watch->link, &s->new_needs);
	xs_advance(s);
	xs_mutex_unlock(&s->lock);
}

/**
 * xs_depend() - note that a stream's work waits for an event from elsewhere
 * @s: the stream
 * @call: the call that made it so, if that has entered and not left; or NULL
 * @event: the unfinished event; the engine takes over one reference
 * @source: the stream whose command that is, or NULL; likewise
 *
 * Until the event ends, @source inherits the urgency of @s.
 */
void xs_depend(struct xs_stream *s, const struct xs_call *call, void *event,
	       struct xs_stream *source)
{
	struct xs_watch *watch = watch_new(s, event);

	if (watch && source && xs_loan_add(s, source))
		watch->source = source;
	else
		xs_stream_put(source);

	if (watch)
		add_need(s, call, watch);
	else
		s->desc.backend->release(event);
}

/**
 * xs_depend_on_stream() - the same, where events cannot be kept
 * @s: the stream
 * @source: another stream; @s is taken to wait for all the work that it has now
 */
void xs_depend_on_stream(struct xs_stream *s, struct xs_stream *source)
{
	struct xs_watch *watch;
	u64 seq;

	xs_mutex_lock(&source->lock);
	seq = source->submitted != source->completed ? source->submitted : 0;
	xs_mutex_unlock(&source->lock);
	if (!seq || s == source)
		return;

	watch = watch_new(s, NULL);
	if (!watch)
		return;
	if (!xs_loan_add(s, source)) {
		watch_put(watch);
		return;
	}
	xs_stream_ref(source);
	watch->source = source;
	watch->source_seq = seq;
	add_need(s, NULL, watch);
}

/* Whether the oldest batch may wait for an outside event or a later gate. */
bool xs_head_is_blocked(const struct xs_stream *s)
{
	struct xs_watch *need = xs_list_first(&s->needs, typeof(*need), link);
	struct xs_batch *head = xs_head(s);

	if (!head)
		return false;
	if (head->overtaken && s->gates && s->pending)
		return true;
	return need && need->seq <= head->seq;
}
