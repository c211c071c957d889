// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The two halves of a call that submits a command. Every command takes the same
 * steps: it finds a batch, joins it, and is kept back unless that is launched.
 */
#include "advance.h"

#define noinline __attribute__((__noinline__))

/* How long a full batch waits for its calls to return before it is closed. */
#define SLOW_CALL_NS (10 * NSEC_PER_MSEC)

/* A runtime may build one call from another, which must not count again. */
static __thread bool in_call;

static inline bool fits(const struct xs_batch *b, u64 cost)
{
	return b->size.commands < b->limit.commands &&
	       b->size.ns + cost <= b->limit.ns && b->mix.nr_runs < XS_MIX_RUNS;
}

static inline bool can_join(const struct xs_stream *s, const struct xs_batch *b,
			    const struct xs_call *call, u64 cost)
{
	if (!b || b->fill != XS_FILL_OPEN || !fits(b, cost) || call->total)
		return false;
	/* Even an open standing gate may be shut again. */
	if (call->no_gate && b->gate_number)
		return false;
	return b->run == XS_RUN_PENDING || xs_may_run(s);
}

static inline void join(struct xs_stream *s, struct xs_batch *b,
			struct xs_call *call, const struct xs_mix_run *run)
{
	call->batch = b;
	call->place = xs_mix_add(&b->mix, run);
	b->size.commands++;
	b->size.ns += run->ns ?: s->window.untimed_ns;
	b->has_units |= call->units > 1;
	b->nr_calls++;
	b->nr_blocking += call->blocking;
	s->nr_calls++;
}

/*
 * Returns true once the open batch can take the command, or false once a new
 * batch can be started. Before that, the calls in the open batch get some time
 * to return, or their commands could land behind the next gate. With standing
 * gates the old batch is left open, since one operation will both mark it and
 * gate the new one.
 */
static bool make_way(struct xs_stream *s, const struct xs_call *call, u64 cost)
{
	u64 until = 0, timed = 0;

	while (!can_join(s, s->open, call, cost)) {
		const struct xs_batch *b = s->open;

		if (s->gates.numbering || (b && b->fill == XS_FILL_GATING)) {
			xs_stream_wait(s, U64_MAX);
			continue;
		}
		if (!b)
			return false;

		if (xs_holds_thread(s) && b->run == XS_RUN_PENDING) {
			xs_cond_wait(&s->launched, &s->lock, U64_MAX);
			timed = 0;
		} else if (b->nr_calls != b->nr_blocking && timed != b->seq) {
			timed = b->seq;
			until = xs_clock_ns() + SLOW_CALL_NS;
		} else if (b->nr_calls != b->nr_blocking && until) {
			until = xs_stream_wait(s, until) ? until : 0;
		} else if (call->no_gate || !xs_gates_stand(s)) {
			xs_seal(s);
		} else {
			return false;
		}
	}
	return true;
}

/* Puts a standing gate before @b, which also marks the batch @before it. */
static void place_standing_gate(struct xs_stream *s, struct xs_batch *b,
				struct xs_batch *before)
{
	u64 number = xs_number_take(s);
	bool placed;

	b->gate_number = number;
	xs_batch_set_fill(s, b, XS_FILL_GATING);
	/* Launch first, so that with a grant the device finds the gate open. */
	xs_advance_without_calls(s);
	placed = xs_number_put(s, true);

	b->behind_gate = placed;
	b->gate_number = placed ? number : 0;
	if (!placed && b->run != XS_RUN_PENDING)
		xs_gates_open(s, b);
	xs_batch_set_fill(s, b, XS_FILL_OPEN);
	if (before)
		xs_mark_end(s, before,
			    placed ? xs_watch_new(s, NULL, number) : NULL);
	if (!placed)
		xs_advance_without_calls(s);
}

/* Starts a batch with the call in it, and launches that if it can. */
static bool begin_batch(struct xs_stream *s, struct xs_call *call,
			const struct xs_mix_run *run)
{
	bool standing = s->open || (!call->no_gate && xs_gates_stand(s));
	struct xs_batch *before = s->open, *b;
	bool had_work = xs_has_work(s);

	s->expects_sync = false;
	if (!xs_head(s))
		xs_launch_resume(s, xs_clock_ns());
	if (before)
		xs_mark_begin(s, before);
	b = xs_batch_new(s);
	if (!b) {
		if (before)
			xs_mark_end(s, before, NULL);
		return false;
	}
	s->seal_due = false;
	b->piece = call->total;
	join(s, b, call, run);
	xs_launch_size(s, b);

	if (!standing) {
		xs_advance(s);
		return true;
	}
	/* The first batch of a task would pass its gate at once. */
	if (!had_work)
		xs_advance_without_calls(s);
	if (b->run == XS_RUN_PENDING)
		place_standing_gate(s, b, before);
	return true;
}

static noinline bool find_batch(struct xs_stream *s, struct xs_call *call,
				const struct xs_mix_run *run)
{
	if (!make_way(s, call, run->ns ?: s->window.untimed_ns))
		return begin_batch(s, call, run);
	join(s, s->open, call, run);
	return true;
}

static void make_gate(struct xs_stream *s, struct xs_batch *b)
{
	const struct xs_backend *backend = s->desc.backend;
	void *gate;

	xs_batch_set_fill(s, b, XS_FILL_GATING);
	xs_mutex_unlock(&s->lock);
	gate = backend->gate_create(s->desc.priv);
	xs_mutex_lock(&s->lock);
	xs_batch_set_fill(s, b, XS_FILL_OPEN);

	if (b->run == XS_RUN_PENDING) {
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
	s->held_seq = max(s->held_seq, b->seq);
	/*
	 * There may be room that only a poll would show. Holding a thread can
	 * also make room by itself, if the stream is blocked: see has_room().
	 */
	s->poll_due |= s->nr_inflight && !s->timing.prompt && !s->desc.words;
	xs_advance(s);
	while (b->run == XS_RUN_PENDING)
		xs_cond_wait(&s->launched, &s->lock, U64_MAX);
}

/* Sees to it that the command starts only when its batch is launched. */
static noinline void keep_back(struct xs_stream *s, struct xs_call *call)
{
	struct xs_batch *b = call->batch;

	while (b->fill == XS_FILL_GATING)
		xs_stream_wait(s, U64_MAX);
	if (s->one_shot && !call->no_gate && !b->gate &&
	    b->fill == XS_FILL_OPEN && b->run == XS_RUN_PENDING)
		make_gate(s, b);

	if (b->run != XS_RUN_PENDING)
		return;
	if (b->gate && !call->no_gate)
		call->gate = b->gate;
	else
		hold(s, b);
}

/*
 * Whether the shim should ask for the command's event. It saves a mark if the
 * batch may end with this command. It is also needed for a command that may
 * fail behind a one-shot gate: PoCL 3 needs such an event to outlive the gate.
 */
static inline bool wants_event(const struct xs_stream *s,
			       const struct xs_call *call, u64 cost)
{
	const struct xs_batch *b = call->batch;

	return !fits(b, cost) || s->desc.unordered || call->blocking ||
	       (call->gate && !xs_list_empty(&s->dependencies)) ||
	       (b == xs_head(s) && b->run != XS_RUN_PENDING &&
		!s->expects_sync);
}

/* Rings for a command that is about to come, as xs_enter() would. */
static noinline void ring_early(struct xs_stream *s)
{
	xs_mutex_lock(&s->lock);
	if (!xs_has_work(s) && !s->closed) {
		s->report.expects_work = true;
		xs_stream_activate(s);
		xs_advance_without_calls(s);
	}
	xs_mutex_unlock(&s->lock);
}

/**
 * xs_may_cut() - whether there is a reason to cut long commands now
 * @s: the stream
 * @call: the whole command, which the caller is about to submit in some form
 *
 * An idle stream hears of a new rival only when it rings. So for a command that
 * may be long, it rings first.
 *
 * Return: false if the command is to run whole.
 */
bool xs_may_cut(struct xs_stream *s, const struct xs_call *call)
{
	u64 long_ns = READ_ONCE(s->cutter.unsure_ns), ns;

	if (long_ns && call->units > 1 && !in_call) {
		ns = xs_run_of(call->signature + s->device, call->units, 0).ns;
		if (!ns || ns >= long_ns)
			ring_early(s);
	}
	return READ_ONCE(s->cutter.piece_ns);
}

/**
 * xs_enter() - get ready for a call that submits a command
 * @s: its stream
 * @call: the call
 *
 * Return: true if xs_leave() must follow the real call, and false if the call
 * is to run unscheduled.
 */
bool xs_enter(struct xs_stream *s, struct xs_call *call)
{
	struct xs_mix_run run;
	u64 cost;

	if (in_call || xs_failed())
		return false;
	run = xs_run_of(call->signature + s->device, call->units, call->total);
	call->gate = NULL;

	xs_mutex_lock(&s->lock);
	cost = run.ns ?: s->window.untimed_ns;
	if (can_join(s, s->open, call, cost)) {
		join(s, s->open, call, &run);
	} else if (!find_batch(s, call, &run)) {
		xs_fail("cannot track a command", -ENOMEM);
		xs_advance(s);
		xs_mutex_unlock(&s->lock);
		return false;
	}
	if (s->halted)
		xs_reprieve_recheck();
	if (call->batch->run == XS_RUN_PENDING &&
	    (!call->batch->behind_gate || call->no_gate))
		keep_back(s, call);
	call->nr_before = s->nr_commands;
	call->wants_event = wants_event(s, call, cost);
	xs_mutex_unlock(&s->lock);
	in_call = true;
	return true;
}

/* Takes a command that the runtime has refused out of its batch's estimate. */
static void take_back(struct xs_stream *s, const struct xs_call *call)
{
	struct xs_batch *b = call->batch;

	if (b->fill > XS_FILL_OPEN)
		return;
	b->mix.runs[call->place].count--;
	b->size.commands--;
	xs_batch_estimate(s, b);
}

/* The slow path of xs_leave(). */
static noinline void follow_up(struct xs_stream *s, struct xs_call *call,
			       bool accepted, void *event)
{
	struct xs_batch *b = call->batch;

	if (!accepted)
		take_back(s, call);
	else if (call->gate && !s->desc.unordered)
		b->behind_gate = true;

	if (event)
		xs_watch_attach(s, b, xs_watch_new(s, event, 0));
	else if (accepted && b->fill > XS_FILL_OPEN && !s->desc.unordered &&
		 !xs_has_gates_in_line(s))
		/* The batch's mark may have got ahead of this command. */
		xs_watch_attach(s, b, xs_mark(s));

	if (b == s->open && b->fill <= XS_FILL_OPEN) {
		xs_call_end(s, b);
		if (s->desc.callers_only)
			xs_seal(s);
		else if (!xs_must_seal(s))
			return;
	} else {
		xs_call_end(s, b);
	}
	xs_advance(s);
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
	xs_mutex_lock(&s->lock);
	s->ticket = READ_ONCE(xs_process.syncs);
	s->nr_calls--;
	b->nr_blocking -= call->blocking;
	/*
	 * If another call has left meanwhile, its command may be the last one.
	 */
	if (accepted && !s->desc.unordered)
		b->unmarked = !event || call->nr_before != (u32)s->nr_commands;
	s->nr_commands += accepted;

	/* Most commands go in the middle of a batch that is not the oldest. */
	if (accepted && !event && !call->gate && b->fill == XS_FILL_OPEN &&
	    b != xs_head(s) && !s->desc.callers_only) {
		b->nr_calls--;
		xs_cond_broadcast(&s->changed);
		xs_mutex_unlock(&s->lock);
		return;
	}

	/* A callback may drop the program's last reference meanwhile. */
	xs_stream_ref(s);
	follow_up(s, call, accepted, event);
	xs_mutex_unlock(&s->lock);
	xs_stream_put(s);
}
