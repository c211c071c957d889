// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The two halves of a call that submits a command.
 */
#include "internal.h"

/* With no limit on what is in flight, batches serve only to show progress. */
#define UNBOUNDED_BATCH_FACTOR 16

/* A runtime may build one call from another, which must not count again. */
static __thread bool in_call __attribute__((tls_model("initial-exec")));

static inline bool below(u32 count, u32 limit)
{
	return !limit || count < limit;
}

/* Whether a batch has room for one more command, estimated at @cost. */
static inline bool fits(const struct xs_stream *s, const struct xs_batch *b,
			u32 cost)
{
	const struct xsched_grant_slot *grant = s->link.grant;
	u32 size = xs_batch_size(b);
	u64 ns = xs_batch_ns(s);

	if (b->launched && !READ_ONCE(grant->depth))
		ns *= UNBOUNDED_BATCH_FACTOR;
	return b->cost_ns + cost <= ns && size < XS_BATCH_COMMANDS_MAX &&
	       below(size, READ_ONCE(grant->batch_size)) &&
	       below(size, READ_ONCE(grant->threshold));
}

static inline bool joins_open_batch(const struct xs_stream *s, u32 cost)
{
	const struct xs_batch *b = s->open;

	if (!b || b->sealing || (!fits(s, b, cost) && xs_batch_size(b)))
		return false;
	return !b->launched || (b->in_window && xs_may_run(s) &&
				xs_window_has_room(s, 0, 1, cost));
}

/*
 * A call that is still inside the runtime could be placed behind the next
 * batch's gate, which waits for room, which waits for that call. So let such
 * calls return first. One that will not loses its batch's place in the window.
 */
static void end_open_batch(struct xs_stream *s, u64 *until)
{
	struct xs_batch *b = s->open;

	if (b->nr_calls != b->nr_blocking) {
		*until = *until ?: xs_clock_ns() + XS_TICK_NS;
		if (xs_stream_wait(s, *until) || s->open != b)
			return;
	}
	if (b->nr_calls) {
		b->overtaken = true;
		xs_window_remove(s, b);
	}
	xs_batch_seal(s);
}

static struct xs_batch *next_batch(struct xs_stream *s, u32 cost)
{
	u64 until = 0;

	while (s->open) {
		end_open_batch(s, &until);
		if (joins_open_batch(s, cost))
			return s->open;
	}
	/* There may be room that only a poll would show. */
	s->poll_due |= s->inflight && xs_is_polled(s);
	return xs_batch_new(s);
}

static inline void resize(struct xs_stream *s, struct xs_batch *b, int commands,
			  u32 cost)
{
	s64 ns = (s64)commands * cost;

	b->cost_ns += ns;
	if (!b->in_window)
		return;
	s->window.commands += commands;
	s->window.ns += ns;
}

static void make_gate(struct xs_stream *s, struct xs_batch *b)
{
	const struct xs_backend *backend = s->desc.backend;
	void *gate;

	pthread_mutex_unlock(&s->lock);
	gate = backend->gate_create(s->desc.context);
	pthread_mutex_lock(&s->lock);
	if (!b->launched && !b->gate) {
		b->gate = gate;
	} else if (gate) {
		pthread_mutex_unlock(&s->lock);
		backend->gate_open(gate);
		backend->gate_release(gate);
		pthread_mutex_lock(&s->lock);
	}
}

static void hold(struct xs_stream *s, const struct xs_batch *b)
{
	s->nr_held++;
	while (!b->launched)
		xs_cond_wait(&s->changed, &s->lock, U64_MAX);
	s->nr_held--;
}

/* Sees to it that the command starts only when its batch is launched. */
static void restrain(struct xs_stream *s, struct xs_call *call)
{
	struct xs_batch *b = call->batch;

	if (!b->gate) {
		/* Now, since the real call may wait for what went before. */
		xs_advance(s);
		if (!b->launched && s->gates && !call->no_gate)
			make_gate(s, b);
	}
	if (!b->gate || call->no_gate)
		hold(s, b);
	if (!b->launched && (s->desc.unordered || !b->gate_used))
		call->gate = b->gate;
}

/* Whether nothing is ahead of a batch, so that it will be closed at once. */
static inline bool is_alone(const struct xs_stream *s, const struct xs_batch *b)
{
	return b->launched && (!b->in_window || s->window.batches == 1);
}

/**
 * xs_enter() - get ready for a call that submits a command
 * @s: its stream
 * @call: the call
 *
 * Return: true if xs_leave() must follow the real call, and false if that is
 * to run unscheduled.
 */
bool xs_enter(struct xs_stream *s, struct xs_call *call)
{
	u8 kind = xs_hash(call->signature + s->device, XS_KIND_BITS);
	/* A command that has never been measured counts as a whole batch. */
	u32 cost = READ_ONCE(xs_costs[kind]) ?: xs_batch_ns(s);
	struct xs_batch *b;

	if (in_call || xs_failed())
		return false;

	pthread_mutex_lock(&s->lock);
	b = joins_open_batch(s, cost) ? s->open : next_batch(s, cost);
	if (!b) {
		xs_fail("cannot track a command", -ENOMEM);
		xs_advance(s);
		pthread_mutex_unlock(&s->lock);
		return false;
	}
	call->batch = b;
	call->kind = kind;
	call->cost = cost;
	call->gate = NULL;
	b->nr_calls++;
	b->nr_blocking += call->blocking;
	resize(s, b, 1, cost);

	if (!b->launched &&
	    (!b->gate_used || call->no_gate || s->desc.unordered))
		restrain(s, call);
	call->wants_event = call->gate || s->desc.unordered || call->blocking ||
			    is_alone(s, b) || !fits(s, b, cost);
	pthread_mutex_unlock(&s->lock);

	in_call = true;
	return true;
}

/**
 * xs_leave() - finish what xs_enter() began
 * @s: the stream
 * @call: the call
 * @accepted: whether the runtime took the command
 * @event: ends with the command, or NULL; the engine takes over one reference
 */
void xs_leave(struct xs_stream *s, struct xs_call *call, bool accepted,
	      void *event)
{
	struct xs_batch *b = call->batch;

	in_call = false;

	pthread_mutex_lock(&s->lock);
	if (event)
		xs_watch_keep(s, b, event);
	b->nr_calls--;
	b->nr_blocking -= call->blocking;
	if (accepted) {
		b->kinds[b->nr_commands++] = call->kind;
		b->gate_used |= call->gate != NULL;
		b->unmarked = !event && !s->desc.unordered;
	} else {
		resize(s, b, -1, call->cost);
	}
	s->ticket = READ_ONCE(xs_process.syncs);
	xs_signal(s);

	if (b == s->open && !s->desc.callers_only &&
	    (!is_alone(s, b) || (xs_is_polled(s) && xs_may_run(s)))) {
		pthread_mutex_unlock(&s->lock);
		return;
	}

	/* The batch's reference may be the last, and may go now. */
	xs_stream_ref(s);
	if (b != s->open)
		xs_batch_settle(s, b);
	else if (s->desc.callers_only)
		xs_batch_seal(s);
	xs_advance(s);
	pthread_mutex_unlock(&s->lock);
	xs_stream_put(s);
}
