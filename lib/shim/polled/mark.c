// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Marks on polled streams. Each stream reuses its events for later marks. The
 * engine may release a mark whose event has not yet ended, when the program's
 * own wait returns.
 *
 * If the runtime has run out of events, a mark goes without. It then ends when
 * its stream is idle, or with the next mark that does get an event.
 */
#include <stdlib.h>
#include <time.h>

#include "polled.h"

#define STOP_PATIENCE_MS 1000

/* The stream's lock covers @next and @refs, and the setting of @event. */
struct xs_polled_mark {
	struct xs_polled_mark *next;
	struct xs_polled *stream;
	void *event;
	unsigned int refs;
	bool ended;
};

/*
 * Both atomic: the marks' calls to the runtime in progress, and whether the
 * process is exiting, so that no more may start.
 */
static unsigned int nr_inside;
static bool stopped;

/* Atomic: how many events the marks have. */
static unsigned int nr_events;

static void count_out(void)
{
	xs_polled_depth--;
	__atomic_sub_fetch(&nr_inside, 1, __ATOMIC_SEQ_CST);
}

/*
 * Whether the runtime may be called for a stream: the process is not exiting,
 * and the stream's context can be borrowed. If so, leave() must follow.
 */
static bool enter(const struct xs_polled *h, enum xs_borrow_for use,
		  struct xs_borrowed *saved)
{
	u64 copies = xs_runtime_switch(h->copies);

	xs_polled_depth++;
	__atomic_add_fetch(&nr_inside, 1, __ATOMIC_SEQ_CST);
	if (!__atomic_load_n(&stopped, __ATOMIC_SEQ_CST) &&
	    xs_polled_borrow(h->context, use, saved)) {
		saved->copies = copies;
		return true;
	}
	xs_runtime_switch(copies);
	count_out();
	return false;
}

static void leave(struct xs_borrowed *saved)
{
	xs_polled_give_back(saved);
	xs_runtime_switch(saved->copies);
	count_out();
}

static void uncount_event(void)
{
	__atomic_sub_fetch(&nr_events, 1, __ATOMIC_RELAXED);
}

static void *create_event(struct xs_polled *h)
{
	unsigned int most = xs_shim.polled->events_max ?: U32_MAX;
	void *event = NULL;

	if (__atomic_add_fetch(&nr_events, 1, __ATOMIC_RELAXED) <= most)
		event = xs_shim.polled->create(h);
	if (!event)
		uncount_event();
	return event;
}

/* At exit: no helper thread may call a runtime that is being torn down. */
void xs_polled_marks_stop(void)
{
	const struct timespec pause = { .tv_nsec = NSEC_PER_MSEC };

	__atomic_store_n(&stopped, true, __ATOMIC_SEQ_CST);
	for (int i = 0; i < STOP_PATIENCE_MS &&
			__atomic_load_n(&nr_inside, __ATOMIC_SEQ_CST);
	     i++)
		nanosleep(&pause, NULL);
}

void xs_polled_marks_forget(void)
{
	nr_inside = 0;
	nr_events = 0;
}

bool xs_polled_finished(void *mark)
{
	struct xs_polled_mark *m = mark;
	struct xs_polled *h = m->stream;
	struct xs_borrowed saved;
	bool idle = false;
	void *event;

	if (m->ended || !enter(h, XS_FOR_EVENTS, &saved))
		return true;
	pthread_mutex_lock(&h->lock);
	event = m->event;
	if (!event)
		idle = h->gone || xs_shim.polled->idle(h);
	pthread_mutex_unlock(&h->lock);
	if (event)
		m->ended = xs_shim.polled->ended(h, event);
	leave(&saved);
	return m->ended || idle;
}

static void mark_free(struct xs_polled_mark *m)
{
	struct xs_borrowed saved;

	if (m->event && enter(m->stream, XS_FOR_EVENTS, &saved)) {
		xs_shim.polled->destroy(m->stream, m->event);
		leave(&saved);
	}
	if (m->event)
		uncount_event();
	free(m);
}

static bool keep_locked(struct xs_polled *h, struct xs_polled_mark *m)
{
	if (h->eventless == m)
		h->eventless = NULL;
	if (!m->event || h->gone ||
	    h->nr_spare >= (xs_shim.polled->spares_max ?: U32_MAX))
		return false;
	m->next = NULL;
	*(h->nr_spare++ ? &h->newest->next : &h->oldest) = m;
	h->newest = m;
	return true;
}

void xs_polled_release(void *mark)
{
	struct xs_polled_mark *m = mark;
	struct xs_polled *h = m->stream;
	bool kept;

	pthread_mutex_lock(&h->lock);
	kept = --m->refs || keep_locked(h, m);
	pthread_mutex_unlock(&h->lock);
	if (!kept)
		mark_free(m);
}

static struct xs_polled_mark *take_spare(struct xs_polled *h)
{
	struct xs_polled_mark *m;

	pthread_mutex_lock(&h->lock);
	m = h->oldest;
	if (m) {
		h->oldest = m->next;
		h->nr_spare--;
		m->refs = 1;
	}
	pthread_mutex_unlock(&h->lock);
	return m;
}

void xs_polled_drop_spares(struct xs_stream *s, void *unused)
{
	struct xs_polled_mark *m;

	while ((m = take_spare(xs_polled_of(s))))
		mark_free(m);
}

static struct xs_polled_mark *mark_new(struct xs_polled *h)
{
	struct xs_polled_mark *m = take_spare(h);

	if (m && (xs_shim.polled->rerecords || xs_polled_finished(m))) {
		m->ended = false;
		return m;
	}
	if (m)
		xs_polled_release(m);
	m = malloc(sizeof(*m));
	if (m)
		*m = (struct xs_polled_mark){ .stream = h, .refs = 1 };
	return m;
}

static bool record(struct xs_polled *h, struct xs_polled_mark *m)
{
	const struct xs_polled_runtime *runtime = xs_shim.polled;
	struct xs_borrowed saved;

	if (!enter(h, XS_FOR_EVENTS, &saved))
		return false;
	m->event = m->event ?: create_event(h);
	if (m->event && !runtime->record(h, m->event)) {
		runtime->destroy(h, m->event);
		uncount_event();
		m->event = NULL;
	}
	leave(&saved);
	return true;
}

/*
 * While the last mark has no event, later marks are merged into it, and it
 * takes the first event that one of them gets.
 */
static struct xs_polled_mark *merge(struct xs_polled *h,
				    struct xs_polled_mark *m)
{
	struct xs_polled_mark *earlier;

	pthread_mutex_lock(&h->lock);
	earlier = h->eventless;
	if (earlier) {
		earlier->event = m->event;
		earlier->refs++;
		free(m);
		m = earlier;
	}
	h->eventless = m->event ? NULL : m;
	pthread_mutex_unlock(&h->lock);
	return m;
}

/* No other thread can name a per-thread stream. */
static bool is_within_reach(const struct xs_polled *h)
{
	return !h->thread || h->thread == xs_polled_self();
}

void *xs_polled_mark(void *handle, void *priv)
{
	struct xs_polled *h = priv;
	struct xs_polled_mark *m;

	m = is_within_reach(h) ? mark_new(h) : NULL;
	if (!m)
		return NULL;
	if (record(h, m) && (m->event || xs_shim.polled->idle))
		return xs_shim.polled->idle ? merge(h, m) : m;
	mark_free(m);
	return NULL;
}

bool xs_polled_number(void *priv, u32 number, bool gate)
{
	struct xs_borrowed saved;
	bool put;

	if (!is_within_reach(priv) || !enter(priv, XS_FOR_STREAMS, &saved))
		return false;
	put = xs_shim.polled->number(priv, number, gate);
	leave(&saved);
	return put;
}

bool xs_polled_broken(void *priv)
{
	struct xs_borrowed saved;
	bool broken;

	/* A context that cannot be borrowed is gone. */
	if (!enter(priv, XS_FOR_EVENTS, &saved))
		return !__atomic_load_n(&stopped, __ATOMIC_SEQ_CST);
	broken = xs_shim.polled->broken(priv);
	leave(&saved);
	return broken;
}
