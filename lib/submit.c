// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The two halves of a call that submits a command.
 */
#include "internal.h"

/* A runtime may build one call from another, which must not count again. */
static __thread bool in_call __attribute__((tls_model("initial-exec")));

/*
 * A call that is still inside the runtime could be placed behind the next
 * batch's gate, which waits for room, which waits for that call. So let such
 * calls return first. One that will not loses its batch's place in the window.
 */
static void close_open_batch(struct xs_stream *s)
{
	struct xs_batch *b = s->open;

	if (b->nr_calls) {
		b->overtaken = true;
		xs_window_remove(s, b);
	}
	xs_batch_close(s);
}

static bool wait_for_calls(struct xs_stream *s, u64 *until)
{
	const struct xs_batch *b = s->open;
	bool woken;

	if (b->nr_calls == b->nr_blocking)
		return false;
	if (!*until)
		*until = xs_clock_ns() + XS_TICK_NS;
	s->nr_queued++;
	woken = xs_cond_wait(&s->changed, &s->lock, *until);
	s->nr_queued--;
	return woken || s->open != b;
}

static struct xs_batch *find_batch(struct xs_stream *s, u32 cost)
{
	u64 until = 0;

	while (s->open) {
		if (xs_window_takes_command(s, cost))
			return xs_batch_reserve(s->open) ? s->open : NULL;
		if (!wait_for_calls(s, &until) && s->open)
			close_open_batch(s);
	}
	return xs_batch_new(s);
}

static void resize(struct xs_stream *s, struct xs_batch *b, int commands,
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
		backend->release(gate);
		pthread_mutex_lock(&s->lock);
	}
}

static void hold(struct xs_stream *s, const struct xs_batch *b)
{
	s->nr_held++;
	xs_advance(s);
	while (!b->launched)
		xs_cond_wait(&s->changed, &s->lock, U64_MAX);
	s->nr_held--;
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

	/* A command that has never been measured gets a batch to itself. */
	call->kind = xs_cost_kind(s, call->signature);
	call->cost = xs_cost_of(call->kind) ?: xs_batch_ns(s);
	call->gate = NULL;

	pthread_mutex_lock(&s->lock);
	b = find_batch(s, call->cost);
	if (!b) {
		xs_fail("cannot track a command", -ENOMEM);
		xs_advance(s);
		pthread_mutex_unlock(&s->lock);
		return false;
	}
	call->batch = b;
	b->nr_calls++;
	b->nr_blocking += call->blocking;
	resize(s, b, 1, call->cost);

	if (!b->launched && !b->gate) {
		/* Now, since the real call may wait for what went before. */
		xs_advance(s);
		if (!b->launched && s->gates)
			make_gate(s, b);
		if (!b->launched && !b->gate)
			hold(s, b);
	}
	if (!b->launched && (s->desc.unordered || !b->gate_used))
		call->gate = b->gate;
	pthread_mutex_unlock(&s->lock);

	in_call = true;
	return true;
}

/**
 * xs_leave() - finish what xs_enter() began
 * @s: the stream
 * @call: the call
 * @event: ends with the command, or NULL if the runtime refused it; the engine
 *	takes over one reference
 */
void xs_leave(struct xs_stream *s, struct xs_call *call, void *event)
{
	struct xs_batch *b = call->batch;

	in_call = false;

	pthread_mutex_lock(&s->lock);
	b->nr_calls--;
	b->nr_blocking -= call->blocking;
	if (event) {
		b->commands[b->nr_commands++] =
			(struct xs_command){ event, call->kind };
		b->gate_used |= call->gate != NULL;
	} else {
		resize(s, b, -1, call->cost);
	}
	if (s->nr_queued)
		pthread_cond_broadcast(&s->changed);

	/* One more command in a batch that waits its turn changes nothing. */
	if (b->launched || b != s->open) {
		xs_batch_settle(s, b);
		xs_advance(s);
	}
	pthread_mutex_unlock(&s->lock);
}
