// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The two halves of a call that submits a command.
 */
#include "internal.h"

/* With no limit on what is in flight, batches serve only to show progress. */
#define UNBOUNDED_BATCH_FACTOR 16

/* A runtime may build one call from another, which must not count again. */
static __thread bool in_call;

static inline u32 size_limit(const struct xs_stream *s)
{
	u32 batch_size = READ_ONCE(s->link.grant->batch_size) ?: U32_MAX;
	u32 threshold = READ_ONCE(s->link.grant->threshold) ?: U32_MAX;
	u32 limit = min(batch_size, threshold);

	return min_t(u32, limit, XS_BATCH_COMMANDS_MAX);
}

/* Whether a batch has room for one more command, estimated at @cost. */
static inline bool fits(const struct xs_stream *s, const struct xs_batch *b,
			u32 cost)
{
	u64 ns = xs_batch_ns(s);
	u32 depth = READ_ONCE(s->link.grant->depth);

	if (b->launched && !depth)
		ns *= UNBOUNDED_BATCH_FACTOR;
	/* A held thread needs time to submit, which a second half gives it. */
	else if (depth == 1 && !s->gates)
		ns /= 2;
	return b->cost_ns + cost <= ns && xs_batch_size(b) < size_limit(s);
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
	/* Only a poll may show room, or a failure that nobody has told of. */
	if (s->inflight)
		s->poll_due |= xs_is_polled(s) ||
			       (!s->pending &&
				xs_clock_ns() - s->window.moved > XS_TICK_NS);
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

	xs_mutex_unlock(&s->lock);
	gate = backend->gate_create(s->desc.context);
	xs_mutex_lock(&s->lock);
	if (!b->launched && !b->gate) {
		b->gate = gate;
	} else if (gate) {
		xs_mutex_unlock(&s->lock);
		backend->gate_open(gate);
		backend->gate_release(gate);
		xs_mutex_lock(&s->lock);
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
	if (!b->launched && !b->gate_used)
		call->gate = b->gate;
}

/* Whether nothing is ahead of a batch, so that it will be closed at once. */
static inline bool is_alone(const struct xs_stream *s, const struct xs_batch *b)
{
	return b->launched && (!b->in_window || s->window.batches == 1);
}

static inline void take_part(struct xs_stream *s, struct xs_batch *b,
			     struct xs_call *call)
{
	call->batch = b;
	call->gate = NULL;
	b->nr_calls++;
	b->nr_blocking += call->blocking;
	resize(s, b, 1, call->cost);
}

static noinline bool enter_slowly(struct xs_stream *s, struct xs_call *call)
{
	struct xs_batch *b = s->open;

	if (!joins_open_batch(s, call->cost))
		b = next_batch(s, call->cost);
	if (!b) {
		xs_fail("cannot track a command", -ENOMEM);
		xs_advance(s);
		xs_mutex_unlock(&s->lock);
		return false;
	}

	take_part(s, b, call);
	if (!b->launched)
		restrain(s, call);
	/* For a command that may fail behind its gate, see watch_batch(). */
	call->wants_event = (call->gate && xs_has_needs(s)) ||
			    s->desc.unordered || call->blocking ||
			    (is_alone(s, b) && !xs_expects_wait(s)) ||
			    !fits(s, b, call->cost);
	xs_mutex_unlock(&s->lock);
	in_call = true;
	return true;
}

/* Whether a command only has to be counted, in the open batch. */
static inline bool is_plain(const struct xs_stream *s, const struct xs_batch *b,
			    const struct xs_call *call)
{
	if (call->blocking || b->cost_ns + 2ULL * call->cost > xs_batch_ns(s))
		return false;
	/* Most of a backlog's commands go in the middle of a gated batch. */
	if (xs_batch_size(b) < b->roomy_size)
		return !call->no_gate;
	/* The first of a task, in a streak. */
	return s->linger.unwatched && b->in_window && !xs_batch_size(b) &&
	       !s->desc.unordered && xs_lingers(s);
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
	struct xs_batch *b;

	if (in_call || xs_failed())
		return false;

	/* A command that has never been measured counts as a whole batch. */
	call->kind = xs_hash(call->signature + s->device, XS_KIND_BITS);
	call->cost = READ_ONCE(xs_costs[call->kind]) ?: xs_batch_ns(s);

	xs_mutex_lock(&s->lock);
	b = s->open;
	if (s->linger.resting)
		xs_linger_resume(s, xs_clock_ns());
	if (!b || !is_plain(s, b, call))
		return enter_slowly(s, call);

	take_part(s, b, call);
	call->wants_event = false;
	xs_mutex_unlock(&s->lock);
	in_call = true;
	return true;
}

/* Accounts for a call that has returned. */
static inline void depart(struct xs_stream *s, const struct xs_call *call,
			  bool accepted, bool has_event)
{
	struct xs_batch *b = call->batch;

	b->nr_calls--;
	b->nr_blocking -= call->blocking;
	if (accepted) {
		b->kinds[b->nr_commands++] = call->kind;
		b->mixed |= call->kind != b->kinds[0];
		b->unmarked = !has_event;
	} else {
		resize(s, b, -1, call->cost);
	}
	s->ticket = READ_ONCE(xs_process.syncs);
}

/* From now on the batch's gate holds back whatever follows in the stream. */
static void use_gate(struct xs_stream *s, struct xs_batch *b)
{
	b->gate_used = true;
	if (b == s->open && !b->launched && !b->sealing &&
	    !s->desc.callers_only)
		b->roomy_size = size_limit(s) - 1;
}

static noinline void leave_slowly(struct xs_stream *s, struct xs_call *call,
				  bool accepted, void *event)
{
	struct xs_batch *b = call->batch;

	if (event)
		xs_watch_keep(s, b, event);
	depart(s, call, accepted, event || s->desc.unordered);
	if (accepted && call->gate && !s->desc.unordered)
		use_gate(s, b);
	xs_signal(s);

	if (b == s->open && !s->desc.callers_only &&
	    (!is_alone(s, b) || (xs_expects_wait(s) && xs_may_run(s)))) {
		xs_mutex_unlock(&s->lock);
		return;
	}

	/* The batch's reference may be the last, and may go now. */
	xs_stream_ref(s);
	if (b != s->open)
		xs_batch_settle(s, b);
	else if (s->desc.callers_only)
		xs_batch_seal(s);
	xs_advance(s);
	xs_mutex_unlock(&s->lock);
	xs_stream_put(s);
}

/* Whether a batch needs nothing done when a plain command has joined it. */
static inline bool stays_open(const struct xs_stream *s,
			      const struct xs_batch *b)
{
	return b->roomy_size || (s->linger.unwatched && b == s->open &&
				 !s->desc.callers_only && xs_lingers(s));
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
	in_call = false;

	xs_mutex_lock(&s->lock);
	if (event || !accepted || !stays_open(s, call->batch) || s->nr_queued) {
		leave_slowly(s, call, accepted, event);
		return;
	}
	depart(s, call, true, false);
	xs_mutex_unlock(&s->lock);
}
