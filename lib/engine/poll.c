// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Asking the runtime what has finished, and when to ask. For a runtime that
 * calls back, this only catches what it does not tell.
 */
#include "internal.h"

/* A poll asks after at most this many of the oldest events of each list. */
#define POLL_MAX 16
/* Between polls: at least, at most, and as parts of a batch's times. */
#define INTERVAL_MIN_NS (15 * NSEC_PER_USEC)
#define INTERVAL_MAX_NS NSEC_PER_MSEC
#define COST_PART 32
#define OVERDUE_PART 4
/* How long polls go on after the last work, to spare the next a wake-up. */
#define AFTERMATH_NS (3 * INTERVAL_MAX_NS)

/* Between looks for a failure that nothing gives reason to expect. */
#define BACKSTOP_NS (10 * XS_TICK_NS)

static bool has_ended(struct xs_stream *s, const struct xs_watch *watch)
{
	bool ended;

	if (!watch->event)
		return READ_ONCE(watch->source->completed) >= watch->source_seq;

	xs_mutex_unlock(&s->lock);
	ended = s->desc.backend->finished(watch->event);
	xs_mutex_lock(&s->lock);
	return ended;
}

static void poll_list(struct xs_stream *s, struct xs_list *watches,
		      bool in_order)
{
	struct xs_watch *oldest[POLL_MAX], *watch;
	size_t count = 0;

	xs_list_for_each(watch, watches, link) {
		if (count == POLL_MAX)
			break;
		oldest[count++] = watch;
	}

	for (size_t i = 0; i < count; i++) {
		u64 before = xs_clock_ns();

		if (has_ended(s, oldest[i])) {
			xs_watch_end(s, oldest[i]);
			s->poll_due |= i == POLL_MAX - 1;
		} else if (in_order) {
			s->window.seen_busy = before;
			return;
		}
	}
}

/* A chore, so no watch is freed meanwhile. Drops the lock for a while. */
void xs_poll(struct xs_stream *s)
{
	poll_list(s, &s->needs, false);
	poll_list(s, &s->watches, xs_is_polled(s) && !s->desc.unordered);
}

/* Whether anyone waits for the stream's oldest batch to finish. */
bool xs_poll_is_urgent(const struct xs_stream *s)
{
	return s->pending || !xs_may_run(s) || READ_ONCE(s->borrower.nr_loans);
}

/* Whether its work may wait for the program, and not only for the device. */
static bool may_be_stuck(const struct xs_stream *s)
{
	return !xs_list_empty(&s->needs) || s->desc.unordered || !s->gates ||
	       s->nr_held;
}

static u64 next_poll(const struct xs_stream *s)
{
	bool waits = s->inflight || !xs_list_empty(&s->needs);
	const struct xs_batch *head = xs_head(s);
	u64 now, began, first, overdue, interval;

	if (!waits && !xs_is_polled(s))
		return U64_MAX;
	now = xs_clock_ns();
	if (!xs_is_polled(s))
		return now + (may_be_stuck(s) ? XS_TICK_NS : BACKSTOP_NS);
	if (!waits && now - s->window.moved > AFTERMATH_NS)
		return U64_MAX;
	if (!s->inflight || !xs_poll_is_urgent(s))
		return now + INTERVAL_MAX_NS;

	/* Begin early, or an estimate could never come down. */
	began = max(head->started, s->window.moved);
	first = began + (head->cost_ns * 7 / 8 >> s->window.early);
	overdue = now - min(began + head->cost_ns, now);
	interval = max(overdue / OVERDUE_PART, head->cost_ns / COST_PART);
	interval = max_t(u64, interval, INTERVAL_MIN_NS);
	return min(max(now + interval, first), now + INTERVAL_MAX_NS);
}

/* When the ticker should next come by, or U64_MAX. */
u64 xs_next_tick(const struct xs_stream *s)
{
	if (xs_lingers(s) && !xs_poll_is_urgent(s) && xs_list_empty(&s->needs))
		return s->linger.until;
	return min(next_poll(s), s->linger.until ?: U64_MAX);
}
