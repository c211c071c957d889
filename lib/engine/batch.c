// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The two state machines of a batch, which batch.h draws. Nothing here calls
 * the runtime or drops the stream's lock.
 */
#include "lib/base/fork.h"
#include "lib/base/pool.h"
#include "stream.h"

#define TO(state) (1U << (state))

static const u8 fill_steps[] = {
	[XS_FILL_GATING] = TO(XS_FILL_OPEN),
	[XS_FILL_OPEN] = TO(XS_FILL_GATING) | TO(XS_FILL_MARKING) |
			 TO(XS_FILL_CLOSED),
	[XS_FILL_MARKING] = TO(XS_FILL_CLOSED),
	[XS_FILL_CLOSED] = TO(XS_FILL_WATCHED),
	[XS_FILL_WATCHED] = 0,
};

static const u8 run_steps[] = {
	[XS_RUN_PENDING] = TO(XS_RUN_OPENING) | TO(XS_RUN_RUNNING),
	[XS_RUN_OPENING] = TO(XS_RUN_RUNNING),
	[XS_RUN_RUNNING] = TO(XS_RUN_PENDING) | TO(XS_RUN_DONE),
	[XS_RUN_DONE] = 0,
};

static struct xs_pool pool = { .size = sizeof(struct xs_batch) };

/* Appends an open, pending batch to the stream. Returns NULL without memory. */
struct xs_batch *xs_batch_new(struct xs_stream *s)
{
	struct xs_batch *b = xs_pool_get(&pool);

	xs_assert_locked(&s->lock);
	xs_assert(!s->open || s->open->fill == XS_FILL_MARKING);
	if (!b)
		return NULL;

	memset(b, 0, offsetof(struct xs_batch, mix.runs));
	b->seq = ++s->submitted;
	b->fill = XS_FILL_OPEN;
	b->run = XS_RUN_PENDING;
	xs_list_init(&b->deferred_link);
	xs_list_init(&b->events);
	xs_list_add_tail(&b->link, &s->batches);
	s->open = b;
	s->pending = s->pending ?: b;
	xs_stream_activate(s);
	return b;
}

static bool is_in_flight(const struct xs_batch *b)
{
	return b->run == XS_RUN_OPENING || b->run == XS_RUN_RUNNING;
}

/*
 * Adds the batch to the totals that its states call for, or with -1 removes it.
 */
static void count(struct xs_stream *s, const struct xs_batch *b, int sign)
{
	if (!is_in_flight(b))
		return;
	s->nr_inflight += sign;
	if (b->fill <= XS_FILL_OPEN)
		return;
	s->window.batches += sign;
	s->window.used.commands += sign * b->size.commands;
	s->window.used.ns += sign * b->size.ns;
}

void xs_batch_set_fill(struct xs_stream *s, struct xs_batch *b, enum xs_fill to)
{
	xs_assert_locked(&s->lock);
	xs_assert(fill_steps[b->fill] & TO(to));

	if (to == XS_FILL_CLOSED)
		b->closed_at = xs_clock_ns();
	if (to == XS_FILL_CLOSED && b == s->open)
		s->open = NULL;
	count(s, b, -1);
	b->fill = to;
	count(s, b, 1);
	xs_cond_broadcast(&s->changed);
}

void xs_batch_set_run(struct xs_stream *s, struct xs_batch *b, enum xs_run to)
{
	struct xs_batch *next =
		xs_list_item(&s->batches, b->link.next, struct xs_batch, link);

	xs_assert_locked(&s->lock);
	xs_assert(run_steps[b->run] & TO(to));

	/* Batches are launched from the front, and recalled from the back. */
	if (b->run == XS_RUN_PENDING) {
		xs_assert(b == s->pending);
		s->pending = next;
	} else if (to == XS_RUN_PENDING) {
		xs_assert(next == s->pending && b->gate_number);
		s->pending = b;
	} else if (to == XS_RUN_DONE) {
		xs_assert(b->fill == XS_FILL_WATCHED && !b->nr_watches);
		xs_list_move_tail(&b->link, &s->finished);
		s->completed++;
		if (b == s->waiting.batch)
			s->waiting.batch = NULL;
	}
	count(s, b, -1);
	b->run = to;
	count(s, b, 1);
}

/* Estimates a batch's time again. The window must not be counting its size. */
void xs_batch_estimate(const struct xs_stream *s, struct xs_batch *b)
{
	struct xs_sample sum = {};

	xs_assert(!is_in_flight(b) || b->fill <= XS_FILL_OPEN);
	xs_mix_refresh(&b->mix);
	xs_sample_add(&sum, &b->mix);
	b->size.ns = sum.estimate + sum.nr_untimed * s->window.untimed_ns;
	/* Even a probe must fill the window, or it cannot be timed. */
	if (b->piece)
		b->size.ns = max(b->size.ns, s->window.budget.ns);
}

/*
 * A closed batch is normally watched only once its calls have returned. But a
 * slow call may put its command behind a later batch's gate, and block there,
 * while that gate waits for this batch to finish. So with gates in line, the
 * batch ends with its mark, whether or not its calls have returned.
 */
bool xs_batch_can_be_watched(const struct xs_stream *s,
			     const struct xs_batch *b)
{
	return b->fill == XS_FILL_CLOSED &&
	       (!b->nr_calls || xs_has_gates_in_line(s));
}

/*
 * A batch has nothing to watch if its commands were refused or its mark failed.
 * It then ends with the batch before it. To end sooner would look like
 * progress, and could leave its standing gate shut with no batch whose launch
 * would open it.
 */
static bool has_finished(const struct xs_stream *s, const struct xs_batch *b)
{
	return b->fill == XS_FILL_WATCHED && !b->nr_watches &&
	       (b->seen_ending || b == xs_head(s) || s->desc.unordered);
}

/* Returns whether the batch has finished. */
static bool settle(struct xs_stream *s, struct xs_batch *b)
{
	bool watchable = xs_batch_can_be_watched(s, b);

	if (!is_in_flight(b) || !xs_list_empty(&b->deferred_link))
		return false;
	if (b->run == XS_RUN_OPENING ||
	    (watchable && !xs_list_empty(&b->events))) {
		xs_list_add_tail(&b->deferred_link, &s->deferred);
		return false;
	}
	if (watchable)
		xs_batch_set_fill(s, b, XS_FILL_WATCHED);
	if (!has_finished(s, b))
		return false;
	xs_batch_set_run(s, b, XS_RUN_DONE);
	return true;
}

/*
 * Moves a batch through every state that it can reach now, or queues the
 * deferred call that it needs. If it finishes, does the same for the oldest
 * batch that is left.
 */
void xs_batch_settle(struct xs_stream *s, struct xs_batch *b)
{
	while (b && settle(s, b))
		b = xs_head(s);
}

/*
 * Frees a finished batch, or queues it to have its gate released. If a call is
 * still in it, xs_call_end() calls this again when that call leaves.
 */
void xs_batch_retire(struct xs_stream *s, struct xs_batch *b)
{
	xs_assert(b->run == XS_RUN_DONE);
	xs_list_del(&b->link);
	if (b->nr_calls)
		return;
	if (b->gate)
		xs_list_add_tail(&b->link, &s->spent);
	else
		xs_batch_free(b);
}

void xs_batch_free(struct xs_batch *b)
{
	xs_pool_put(&pool, b);
}

static void forget_batches(void)
{
	xs_pool_forget(&pool);
}

XS_RESET_ON_FORK(forget_batches)
