// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Watches: learning that an event has ended, from the runtime or by asking.
 */
#include <stdlib.h>

#include "internal.h"

/* A poll asks after this many of the oldest events. */
#define POLL_MAX 16

static void watch_put(struct xs_watch *watch)
{
	if (!__atomic_sub_fetch(&watch->refs, 1, __ATOMIC_ACQ_REL))
		free(watch);
}

static bool claim(struct xs_watch *watch)
{
	return !__atomic_exchange_n(&watch->claimed, true, __ATOMIC_ACQ_REL);
}

static struct xs_watch *watch_new(struct xs_stream *s, void *event)
{
	struct xs_watch *watch = malloc(sizeof(*watch));

	if (!watch)
		return NULL;
	*watch = (struct xs_watch){
		.stream = s,
		.event = event,
		.generation = xs_process.generation,
		.refs = 2,
	};
	xs_list_init(&watch->link);
	xs_stream_ref(s);
	return watch;
}

/* A chore. Drops the lock for a while. If the runtime refuses, polls will do. */
void xs_watch_start(struct xs_stream *s, struct xs_watch *watch)
{
	xs_list_move_tail(&watch->link, watch->batch ? &s->watches : &s->needs);
	pthread_mutex_unlock(&s->lock);
	if (!s->desc.backend->notify(watch->event, watch)) {
		watch_put(watch);
		xs_helpers_need(true);
	}
	pthread_mutex_lock(&s->lock);
}

static void watch_end(struct xs_stream *s, struct xs_watch *watch)
{
	struct xs_batch *head = xs_list_first(&s->batches, typeof(*head), link);

	xs_list_move_tail(&watch->link, &s->ended);
	if (watch->batch) {
		watch->batch->nr_watches--;
		xs_batch_settle(s, watch->batch);
	} else if (head && head->launched && head->seq >= watch->seq) {
		/* Its time so far went on waiting. */
		head->started = xs_clock_ns();
	}
}

/* Without memory for a watch, the command counts as finished. */
void xs_watch_command(struct xs_stream *s, struct xs_batch *b, void *event)
{
	struct xs_watch *watch = watch_new(s, event);

	if (!watch)
		return;
	watch->batch = b;
	b->nr_watches++;
	xs_watch_start(s, watch);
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

	if (!watch) {
		s->desc.backend->release(event);
		xs_stream_put(source);
		return;
	}

	if (source && xs_loan_add(s, source)) {
		watch->source = source;
		xs_stream_poke(source);
	} else {
		xs_stream_put(source);
	}

	pthread_mutex_lock(&s->lock);
	watch->seq = call ? call->batch->seq : s->submitted + !s->open;
	xs_list_add_tail(&watch->link, &s->new_needs);
	xs_advance(s);
	pthread_mutex_unlock(&s->lock);
}

/* Whether the oldest batch waits for an event from elsewhere. */
bool xs_head_is_blocked(const struct xs_stream *s)
{
	struct xs_watch *need = xs_list_first(&s->needs, typeof(*need), link);
	struct xs_batch *head = xs_list_first(&s->batches, typeof(*head), link);

	return need && head && need->seq <= head->seq;
}

/* For a backend to call, from any thread, when the watch's event has ended. */
void xs_watch_done(struct xs_watch *watch)
{
	struct xs_stream *s = watch->stream;

	if (watch->generation == xs_process.generation && claim(watch)) {
		xs_stream_ref(s);
		pthread_mutex_lock(&s->lock);
		watch_end(s, watch);
		xs_advance(s);
		pthread_mutex_unlock(&s->lock);
		xs_stream_put(s);
	}
	watch_put(watch);
}

/* A chore, so no watch is freed meanwhile. Drops the lock for a while. */
void xs_watch_poll(struct xs_stream *s, struct xs_list *watches)
{
	struct xs_watch *oldest[POLL_MAX], *watch;
	size_t count = 0;

	xs_list_for_each(watch, watches, link) {
		if (count == POLL_MAX)
			break;
		oldest[count++] = watch;
	}

	for (size_t i = 0; i < count; i++) {
		bool finished;

		pthread_mutex_unlock(&s->lock);
		finished = s->desc.backend->finished(oldest[i]->event);
		pthread_mutex_lock(&s->lock);
		if (finished && claim(oldest[i])) {
			watch_end(s, oldest[i]);
			/* One failure takes what follows it along. */
			s->poll_due = true;
		}
	}
}

/* A chore. Drops the lock for a while. */
void xs_watch_release(struct xs_stream *s, struct xs_watch *watch)
{
	xs_list_del(&watch->link);
	if (!watch->batch) {
		pthread_mutex_unlock(&s->lock);
		if (watch->source)
			xs_loan_drop(s, watch->source);
		xs_stream_put(watch->source);
		s->desc.backend->release(watch->event);
		pthread_mutex_lock(&s->lock);
	}
	watch_put(watch);
	xs_stream_put(s);
}
