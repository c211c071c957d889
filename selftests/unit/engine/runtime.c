// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The simulated runtimes, as the engine sees them. Each function checks that it
 * is called as engine.h promises.
 */
#include "sim.h"

#define QUERY_NS 200

/**
 * struct callback - one that the engine has asked for
 * @link: in the list of those that have yet to be made
 * @op: the event
 * @watch: the argument
 */
struct callback {
	struct xs_list link;
	const struct sim_op *op;
	struct xs_watch *watch;
};

static struct xs_list callbacks = XS_LIST_INIT(callbacks);
static struct xs_list lost = XS_LIST_INIT(lost);
static bool driver_locked;
static u32 nr_refs;

/* Every call begins so: it needs the driver's lock for a moment. */
void sim_runtime_call(u64 ns)
{
	if (sim_locks_held())
		sim_fail("the runtime is called under a lock of the engine");
	if (!strcmp(sim_thread_name(), "xsched-gates"))
		sim_fail("the runtime is called by the words' ticker");
	if (sim.runtime.no_reentry && !strcmp(sim_thread_name(), "callbacks"))
		sim_fail("the runtime is called from its callback");
	sim_sleep(ns);
	while (driver_locked)
		sim_block(&driver_locked, U64_MAX);
}

/* As cuMemFree(): keeps the driver's lock until all work has finished. */
void sim_free_memory(void)
{
	struct sim_stream *stream;

	sim_runtime_call(QUERY_NS);
	driver_locked = true;
	for (int i = 0; i < SIM_DEVICES; i++) {
		do {
			xs_list_for_each(stream, &sim.devices[i].busy,
					 busy_link) {
				if (stream->tenant != SIM_RIVAL &&
				    !xs_list_empty(&stream->ops))
					break;
			}
			if (stream)
				sim_await_stream(stream);
		} while (stream);
	}
	driver_locked = false;
	sim_wake(&driver_locked);
}

/* Makes a reference for the engine. */
void *sim_retain(struct sim_op *op)
{
	nr_refs++;
	op->refs++;
	if (op->stream)
		op->stream->nr_events++;
	return op;
}

static struct sim_op *use_event(void *event)
{
	struct sim_op *op = event;

	sim_runtime_call(QUERY_NS);
	sim_assert(op->refs);
	return op;
}

static void release(void *event)
{
	struct sim_op *op = use_event(event);

	nr_refs--;
	op->refs--;
	if (op->stream)
		op->stream->nr_events--;
}

static bool finished(void *event)
{
	bool ended = use_event(event)->ended_at;

	sim_preempt();
	return ended;
}

/* Returns false if the call fails. */
static bool begin_mark(const struct sim_stream *stream)
{
	u64 slow_ns = sim_mishap(100) ? sim_draw(&sim.seed, MS(30)) :
					sim.slow_mark_ns;

	sim.slow_mark_ns = 0;
	sim.counts.events++;
	if (slow_ns)
		sim_pause(slow_ns);
	sim_runtime_call(SIM_MARK_NS);
	sim_assert(!stream->closed && !sim.runtime.unordered);
	if (sim.runtime.callers_only)
		sim_assert(strncmp(sim_thread_name(), "xsched", 6));
	if (!stream->device->faulted && !sim_mishap(50))
		return true;
	sim.counts.failures++;
	return false;
}

static void *mark(void *handle, void *priv)
{
	struct sim_op *op;

	if (!begin_mark(handle))
		return NULL;
	op = sim_retain(sim_submit(handle,
				   (struct sim_op){
					   .unflushed = sim.runtime.lazy }));
	sim_trace("%p is marked by %p", handle, op);
	sim_preempt();
	return op;
}

static bool number(void *priv, u32 value, bool gate)
{
	struct sim_stream *stream = priv;

	if (!begin_mark(stream))
		return false;
	sim_trace("%p gets %s %u", stream, gate ? "gate" : "number", value);
	sim_assert(value > stream->numbered);
	stream->numbered = value;
	sim_submit(stream, (struct sim_op){ .writes = value });
	if (gate)
		sim_submit(stream, (struct sim_op){ .awaits = value });
	sim_preempt();
	return true;
}

static bool broken(void *priv)
{
	const struct sim_stream *stream = priv;

	sim_runtime_call(QUERY_NS);
	sim_assert(!stream->freed);
	return stream->device->faulted;
}

/* Takes no lock of the driver. Now and then it takes as long as reported. */
static bool *switch_slowly(u64 id, u64 ns)
{
	sim_assert(!sim_locks_held() &&
		   !strcmp(sim_thread_name(), "xsched-pause"));
	sim_pause(sim_mishap(50) ? sim_draw(&sim.seed, MS(200)) : ns);
	return &sim.devices[(id - 1) / SIM_TENANTS]
			.paused[(id - 1) % SIM_TENANTS];
}

static bool pause_tenant(u64 id)
{
	u64 ns = sim.slow_pause_ns ?: SIM_PAUSE_NS;
	bool *paused;

	sim.slow_pause_ns = 0;
	sim.counts.pauses++;
	paused = switch_slowly(id, ns);
	sim_assert(!*paused);
	*paused = !sim.refuses_pauses && !sim_mishap(100);
	sim_trace("the pause of %llu gives %d", id, *paused);
	return *paused;
}

static void resume_tenant(u64 id)
{
	bool *paused = switch_slowly(id, SIM_RESUME_NS);

	sim_assert(*paused);
	*paused = false;
	sim_trace("%llu is resumed", id);
}

static void flush(void *handle, void *priv)
{
	struct sim_stream *stream = handle;

	sim_runtime_call(QUERY_NS);
	sim_assert(!stream->closed);
	sim_flush(stream);
}

static void *gate_create(void *priv)
{
	sim_runtime_call(QUERY_NS);
	return sim_mishap(50) ? NULL : sim_retain(sim_op_new());
}

/* The engine has cut or launched a batch by the estimate that it has now. */
void sim_note_estimate(struct sim_op *op)
{
	if (op->run->ns && op->run->ns < op->ns)
		op->unforeseen = max(op->unforeseen, op->ns - op->run->ns);
}

static void gate_open(void *gate)
{
	const struct sim_queue *q;
	struct sim_op *op;

	sim_signal(use_event(gate));
	xs_list_for_each(q, &sim.queues, link) {
		const struct xs_batch *batch = NULL;

		if (!q->stream)
			continue;
		xs_list_for_each(op, &q->stream->ops, link) {
			if (op->waits[1] == gate)
				batch = op->batch;
			if (batch && op->batch == batch)
				sim_note_estimate(op);
		}
	}
	sim_trace("gate %p opens", gate);
	sim_preempt();
}

static void gate_release(void *gate)
{
	sim_assert(((struct sim_op *)gate)->ended_at);
	release(gate);
}

static bool notify(void *event, struct xs_watch *watch)
{
	struct callback *callback = sim_alloc(sizeof(*callback));
	bool is_lost = sim.runtime.callbacks == SIM_LOST || sim_mishap(100);

	callback->op = use_event(event);
	callback->watch = watch;
	if (sim_mishap(100))
		return false;
	/* As PoCL does, for an event that has ended already. */
	if (sim.runtime.callbacks == SIM_PROMPT && callback->op->ended_at) {
		xs_watch_done(watch);
		return true;
	}
	xs_list_add_tail(&callback->link, is_lost ? &lost : &callbacks);
	if (callback->op->ended_at)
		sim_wake(&callbacks);
	return true;
}

void sim_event_ended(void)
{
	if (!xs_list_empty(&callbacks))
		sim_wake(&callbacks);
}

static void make(struct callback *callback)
{
	xs_list_del(&callback->link);
	xs_watch_done(callback->watch);
}

static void *call_back(void *unused)
{
	u64 delay = sim.runtime.callbacks == SIM_LATE ? SIM_LATE_NS : 0;

	for (;;) {
		struct callback *callback, *first = NULL;

		xs_list_for_each(callback, &callbacks, link) {
			if (callback->op->ended_at &&
			    (!first ||
			     callback->op->ended_at < first->op->ended_at))
				first = callback;
		}
		if (!first)
			sim_block(&callbacks, U64_MAX);
		else if (sim.now < first->op->ended_at + delay)
			sim_block(NULL, first->op->ended_at + delay);
		else
			make(first);
	}
	return NULL;
}

void sim_runtime_start(const struct sim_runtime *runtime)
{
	sim.runtime = *runtime;
	sim.backend = (struct xs_backend){
		.mark = mark,
		.finished = finished,
		.release = release,
		.number = number,
		.broken = broken,
		.pause = pause_tenant,
		.resume = resume_tenant,
	};
	if (runtime->one_shot) {
		sim.backend.gate_create = gate_create;
		sim.backend.gate_open = gate_open;
		sim.backend.gate_release = gate_release;
	}
	if (runtime->callbacks != SIM_POLLED) {
		sim.backend.notify = notify;
		sim.backend.flush = flush;
		sim_spawn("callbacks", call_back, NULL);
	}
}

/* Once every stream has gone. The callbacks that seemed lost come after all. */
void sim_runtime_stop(void)
{
	struct callback *callback;

	if (nr_refs)
		sim_fail("%u events or gates are never released", nr_refs);
	while ((callback = xs_list_first(&lost, struct callback, link)))
		make(callback);
}
