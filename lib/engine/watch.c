// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A watch waits for the end of one of a stream's batches, or of one of its
 * dependencies. A poll and the runtime's callback may both see that end; the
 * first to claim the watch handles it.
 */
#include "lib/base/fork.h"
#include "lib/base/pool.h"
#include "watch.h"

/* A poll queries at most this many of the oldest events of each list. */
#define POLL_MAX 16

static struct xs_pool pool = { .size = sizeof(struct xs_watch) };

/*
 * Takes over the reference to @event. Without memory, this drops the lock to
 * release the event and returns NULL, so the batch or dependency will seem to
 * end early.
 */
struct xs_watch *xs_watch_new(struct xs_stream *s, void *event, u64 number)
{
	struct xs_watch *watch = xs_pool_get(&pool);

	if (watch) {
		*watch = (struct xs_watch){
			.stream = s,
			.event = event,
			.number = number,
			.generation = xs_process.generation,
			.refs = 1,
		};
		xs_list_init(&watch->link);
		xs_list_init(&watch->unstarted);
	} else if (event) {
		xs_mutex_unlock(&s->lock);
		s->desc.backend->release(event);
		xs_mutex_lock(&s->lock);
	}
	return watch;
}

/* Needs no lock. */
void xs_watch_put(struct xs_watch *watch)
{
	if (!__atomic_sub_fetch(&watch->refs, 1, __ATOMIC_ACQ_REL))
		xs_pool_put(&pool, watch);
}

static void discard(struct xs_stream *s, struct xs_watch *watch)
{
	xs_list_del(&watch->link);
	if (!watch->event) {
		xs_watch_put(watch);
		return;
	}
	xs_list_add_tail(&watch->link, &s->ended);
	xs_stream_activate(s);
}

static void start(struct xs_stream *s, struct xs_watch *watch)
{
	xs_list_move_tail(&watch->link, &s->watches);
	watch->batch->nr_watches++;
}

/*
 * Makes a batch end with @watch, which may be NULL. With gates in line, a watch
 * that comes after the batch has closed is discarded: its event may lie behind
 * the next gate.
 */
void xs_watch_attach(struct xs_stream *s, struct xs_batch *b,
		     struct xs_watch *watch)
{
	xs_assert_locked(&s->lock);
	if (!watch)
		return;
	watch->batch = b;
	if (b->fill >= XS_FILL_CLOSED && xs_has_gates_in_line(s))
		discard(s, watch);
	else if (xs_calls_back(s))
		xs_list_add_tail(&watch->link, &b->events);
	else
		start(s, watch);
}

/*
 * A deferred call: asks the runtime to call back when the event ends. Drops the
 * lock for a while. If the runtime refuses, a poll will find the end.
 */
void xs_watch_notify(struct xs_stream *s, struct xs_watch *watch)
{
	xs_assert(s->serving);
	watch->refs++;
	xs_mutex_unlock(&s->lock);
	if (!s->desc.backend->notify(watch->event, watch))
		xs_watch_put(watch);
	xs_mutex_lock(&s->lock);
}

/*
 * A deferred call: starts a batch's watches, once its gate is open. In an
 * ordered stream only the last event matters. The others were kept until now
 * because PoCL 3 needs the event of a command that fails behind a gate to
 * outlive the gate.
 */
void xs_watch_batch(struct xs_stream *s, struct xs_batch *b)
{
	struct xs_watch *watch;

	while ((watch = xs_first_watch(&b->events))) {
		if (s->desc.unordered || watch->link.next == &b->events) {
			start(s, watch);
			xs_watch_notify(s, watch);
		} else {
			discard(s, watch);
		}
	}
}

/* Needs no lock. Whoever gets true must call xs_watch_end(). */
bool xs_watch_claim(struct xs_watch *watch)
{
	return !__atomic_exchange_n(&watch->claimed, true, __ATOMIC_ACQ_REL);
}

static void end_dependency(struct xs_stream *s, struct xs_watch *watch)
{
	struct xs_timing *t = &s->timing;

	/* The oldest batch did not begin while it was seen to wait. */
	if (watch == xs_head_dependency(s)) {
		if (!watch->in_doubt)
			t->earliest = max(t->earliest, t->seen_busy);
		t->latest = xs_clock_ns();
	}
	if (s->waiting.batch && watch->seq <= s->waiting.batch->seq)
		s->waiting.batch = NULL;
	xs_list_del(&watch->unstarted);
	if (watch->source) {
		xs_loan_drop(s, watch->source);
		xs_stream_put(watch->source);
	}
}

void xs_watch_end(struct xs_stream *s, struct xs_watch *watch)
{
	struct xs_batch *b = watch->batch;

	xs_assert_locked(&s->lock);
	xs_assert(READ_ONCE(watch->claimed));
	if (!b)
		end_dependency(s, watch);
	discard(s, watch);
	if (b) {
		b->nr_watches--;
		b->seen_ending = true;
		xs_batch_settle(s, b);
	}
}

static void end_list(struct xs_stream *s, struct xs_list *list)
{
	struct xs_watch *watch, *next;

	for (watch = xs_first_watch(list); watch; watch = next) {
		next = xs_list_item(list, watch->link.next, typeof(*watch),
				    link);
		if (xs_watch_claim(watch))
			xs_watch_end(s, watch);
	}
}

/* All that is watched has ended, so the runtime need not be asked. */
void xs_watches_end_all(struct xs_stream *s)
{
	end_list(s, &s->dependencies);
	end_list(s, &s->watches);
}

/* Returns whether every event that it queried has ended. */
static bool poll_list(struct xs_stream *s, struct xs_list *list)
{
	struct xs_watch *oldest[POLL_MAX], *watch;
	bool all = true;
	int count = 0;

	xs_list_for_each(watch, list, link) {
		if (count == POLL_MAX)
			break;
		oldest[count++] = watch;
	}

	for (int i = 0; i < count && (all || s->desc.unordered); i++) {
		u64 before = xs_clock_ns();
		bool ended;

		xs_mutex_unlock(&s->lock);
		ended = s->desc.backend->finished(oldest[i]->event);
		xs_mutex_lock(&s->lock);
		if (!ended) {
			all = false;
			if (xs_list_empty(&s->finished))
				s->timing.seen_busy = before;
		} else if (xs_watch_claim(oldest[i])) {
			s->timing.prompt = false;
			s->poll_due |= i == POLL_MAX - 1;
			xs_watch_end(s, oldest[i]);
		}
	}
	return all;
}

/* A deferred call, so no event is released while this has the lock dropped. */
void xs_watches_poll(struct xs_stream *s)
{
	xs_assert(s->serving && !s->desc.words);
	if (xs_head_dependency(s))
		poll_list(s, &s->dependencies);
	poll_list(s, &s->watches);
}

static void forget_watches(void)
{
	xs_pool_forget(&pool);
}

XS_RESET_ON_FORK(forget_watches)
