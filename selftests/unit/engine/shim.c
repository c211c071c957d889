// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A program's calls. For a runtime that calls back they are wrapped as in
 * lib/shim/opencl, and for any other as in lib/shim/polled.
 */
#include <stdlib.h>

#include "kmod/core/hints.h"
#include "lib/engine/lanes.h"
#include "sim.h"

#define LAUNCH_NS US(2)
#define CALL_NS 500

static bool is_polled(void)
{
	return sim.runtime.callbacks == SIM_POLLED;
}

static struct xs_stream *get(struct sim_stream *stream)
{
	return xs_stream_get(&sim.backend, stream);
}

void sim_start(const struct sim_runtime *runtime, const char *policy)
{
	if (runtime->pauses)
		sim_assert(!setenv("XSCHED_AUTO_XQUEUE_LEVEL", "3", 1));
	sim_check_begin();
	sim_scheduler_start(policy);
	sim_runtime_start(runtime);
}

static void free_priv(void *priv)
{
	struct sim_stream *stream = priv;

	sim_assert(!stream->freed);
	stream->freed = true;
	/* Only an engine that has lost the scheduler leaves a queue behind. */
	sim_assert(!stream->queue || sim.disconnected);
	if (stream->queue)
		sim_queue_free(stream->queue);
}

struct sim_stream *sim_open(int device, int tenant)
{
	struct sim_stream *stream = sim_stream_new(device, tenant);
	const char key[] = { '0' + device, '/', '0' + tenant, 0 };
	const struct xs_stream_desc desc = {
		.backend = &sim.backend,
		.handle = stream,
		.priv = stream,
		.key = key,
		.words = sim.runtime.standing ? &stream->words : NULL,
		.pause_id = sim.runtime.pauses ?
				    1 + device * SIM_TENANTS + tenant :
				    0,
		.unordered = sim.runtime.unordered,
		.callers_only = sim.runtime.callers_only,
		.no_reentry = sim.runtime.no_reentry,
		.free_priv = free_priv,
	};
	struct xs_stream *s;

	if (sim.unscheduled)
		return stream;
	xs_stream_open(&desc);
	s = xs_stream_find(&sim.backend, stream);
	sim_assert(s || sim.disconnected);
	if (!s)
		return stream;
	stream->queue =
		container_of(s->link.progress, struct sim_queue, progress);
	stream->queue->stream = stream;
	return stream;
}

/* The work that it has left goes on. */
void sim_close(struct sim_stream *stream)
{
	sim_trace("%p is closed", stream);
	xs_stream_close(&sim.backend, stream);
	stream->closed = true;
	sim_flush(stream);
}

/* The end of the program and of its rivals, after which nothing may be left. */
void sim_close_all(void)
{
	struct sim_queue *q;

	sim.program_ended = true;
	do {
		xs_list_for_each(q, &sim.queues, link) {
			if (!q->stream->closed)
				break;
		}
		if (q && q->engine)
			sim_close(q->stream);
		else if (q)
			sim_queue_free(q);
	} while (q);
	sim_check_end();
}

/* Its context is destroyed, with the work that it has left. Only if polled. */
void sim_abandon(struct sim_stream *stream)
{
	struct xs_stream *s = get(stream);

	sim_trace("%p is abandoned", stream);
	stream->suspension = 0;
	if (s) {
		xs_stream_abandon(s);
		sim_close(stream);
		xs_stream_abandon(s);
		sim_assert(!stream->nr_events);
		xs_stream_put(s);
	}
	sim_discard(stream);
}

static void depend(struct xs_stream *s, enum xs_waiters waiters,
		   struct sim_op *op)
{
	if (op->stream == s->desc.handle &&
	    !(sim.runtime.unordered && xs_stream_has_dependencies(s)))
		return;
	if (!op->ended_at)
		xs_depend(s, waiters, sim_retain(op), get(op->stream));
}

/* Returns the command, or NULL if the runtime has refused it. */
struct sim_op *sim_launch(struct sim_stream *stream, struct sim_command command)
{
	struct xs_call call = {
		.signature = command.kind,
		.units = command.units,
		.total = command.total,
		.blocking = command.blocking,
		.no_gate = command.no_gate,
	};
	struct sim_op *op = NULL, wanted = {
		.waits = { command.after ?: command.spins_for },
		.ns = command.ns,
		.suspension = stream->suspension,
	};
	struct xs_stream *s = get(stream);
	bool entered, gives_event;

	if (command.after)
		sim_flush(command.after->stream);
	if (s && command.after)
		depend(s, XS_NEXT_COMMAND, command.after);
	if (command.channel)
		entered = s &&
			  xs_enter_collective(s, &call, &command.channel, 1);
	else
		entered = s && xs_enter(s, &call);
	wanted.waits[1] = call.gate;
	/* Once the engine has given up, flushing is the program's business. */
	wanted.unflushed = sim.runtime.lazy && (entered || sim.unscheduled);
	if (entered) {
		wanted.batch = call.batch;
		wanted.run = &call.batch->mix.runs[call.place];
		sim_note_estimate(&wanted);
	}
	/* Holding this thread could keep it from giving the signal. */
	wanted.exempt = entered && s->wait == XS_WAIT_HOST &&
			!sim.runtime.one_shot && !sim.runtime.standing;
	/* So could filling the driver's queue with gates. */
	wanted.exempt |= entered && call.batch->limit.ns == U64_MAX;

	if (command.slow_ns)
		sim_pause(command.slow_ns);
	sim_runtime_call(LAUNCH_NS);
	if (!command.refused && !stream->device->faulted)
		op = sim_submit(stream, wanted);
	if (op && call.gate)
		sim_note_estimate(op);
	sim_trace("%p gets command %p of kind %llu, %llu ns, estimated %u, in batch %llu",
		  stream, op, command.kind, command.ns,
		  entered ? wanted.run->ns : 0, entered ? call.batch->seq : 0);
	if (op && command.blocking)
		sim_await(op);

	gives_event = op && entered &&
		      (!is_polled() || sim.runtime.unordered) &&
		      (call.wants_event || (call.gate && command.after));
	sim.counts.events += gives_event;
	if (entered)
		xs_leave(s, &call, op, gives_event ? sim_retain(op) : NULL);
	if (entered && command.blocking && is_polled())
		xs_stream_check(s);
	xs_stream_put(s);
	return op;
}

/* Launches a command in the pieces that the engine asks for. Gives the last. */
struct sim_op *sim_cut(struct sim_stream *stream, struct sim_command command,
		       u64 least)
{
	u64 total = command.units, left = total;
	const struct xs_call whole = { .signature = command.kind,
				       .units = total };
	struct sim_command piece = command;
	struct xs_stream *s = get(stream);
	bool cuts = s && xs_may_cut(s, &whole);
	struct sim_op *op;

	do {
		piece.units = left;
		if (cuts)
			piece.units = xs_piece_units(s, command.kind, total,
						     left, least);
		sim_assert(piece.units && piece.units <= left);
		left -= piece.units;
		piece.total = piece.units < total ? total : 0;
		piece.ns = command.ns * piece.units / total + sim.piece_ns;
		piece.blocking = command.blocking && !left;
		sim.counts.pieces += !!piece.total;
		op = sim_launch(stream, piece);
	} while (op && left);
	xs_stream_put(s);
	return op;
}

/* The stream's later commands are to wait for @op. */
void sim_stream_wait(struct sim_stream *stream, struct sim_op *op)
{
	struct xs_stream *s = get(stream), *source = get(op->stream);
	bool tell = s && is_polled() && source != s &&
		    (!op->stream || (source && xs_stream_has_work(source)));
	u64 failures = sim.counts.failures, ticket = 0;
	struct sim_op *wait;

	sim_flush(op->stream);
	if (tell)
		ticket = xs_wait_begin(s);
	else if (s && !is_polled())
		depend(s, XS_LATER_COMMANDS, op);

	sim_runtime_call(CALL_NS);
	wait = sim_submit(stream, (struct sim_op){ .waits = { op } });
	sim_trace("%p waits for %p of %p", stream, op, op->stream);
	if (sim.runtime.unordered)
		stream->barrier = wait;

	if (tell)
		xs_wait_end(s, ticket, source);
	else
		xs_stream_put(source);
	xs_stream_put(s);
	/* With no mark behind it, the engine cannot follow the wait. */
	if (tell && failures != sim.counts.failures)
		sim.patience_ns = SIM_LAST_RESORT_NS;
}

/* Waits for all that the stream has. */
void sim_sync(struct sim_stream *stream)
{
	struct xs_stream *s = get(stream);
	u64 ticket = 0;

	if (s)
		ticket = is_polled() ? xs_sync_begin() : xs_finish_begin(s);
	sim_runtime_call(CALL_NS);
	sim_await_stream(stream);
	sim_trace("%p has been waited for", stream);

	if (s && !is_polled())
		xs_finish_end(s, ticket, !stream->device->faulted);
	else if (s && stream->device->faulted)
		xs_stream_check(s);
	else if (s)
		xs_sync_end(s, ticket);
	xs_stream_put(s);
}

void sim_set_hint(struct sim_stream *stream, enum xsched_hint hint, s64 value)
{
	struct xs_stream *s = get(stream);
	struct xsched_hints hints = {};
	static u32 suspensions;

	if (!s)
		return;
	sim_trace("%p gets hint %d = %lld", stream, hint, value);
	xs_hints_put(&hints, hint, value);
	sim_assert(!xs_stream_set_hints(s, 0, &hints) || sim.disconnected);
	if (stream->queue->core.priority == XSCHED_PRIORITY_NEVER &&
	    !stream->suspension && !s->abandoned)
		stream->suspension = ++suspensions;
	xs_stream_put(s);
}
