// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What must hold of the engine whatever a program does, and what is printed
 * when it does not. TRACE=1 prints all that happens.
 */
#include <sanitizer/common_interface_defs.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "sim.h"

/* A cap takes this long to forgive the longest command. */
#define SETTLE_NS SECONDS(600)

static size_t allocated_at_first;
static bool tracing;

static __attribute__((format(printf, 1, 0))) void print_line(const char *format,
							     va_list args)
{
	fprintf(stderr, "# %.6f %s: ", (double)sim.now / NSEC_PER_SEC,
		sim_thread_name());
	vfprintf(stderr, format, args);
	fputc('\n', stderr);
}

void sim_trace(const char *format, ...)
{
	va_list args;

	if (!tracing)
		return;
	va_start(args, format);
	print_line(format, args);
	va_end(args);
}

void xs_warn(const char *format, ...)
{
	sim_trace("warns: %s", format);
	sim_assert(sim.disconnected);
}

static void dump_queue(const struct sim_queue *q)
{
	const struct xs_stream *s = q->engine;
	const struct xs_batch *b;
	int lines = 8;

	fprintf(stderr,
		"# stream %p: state %d, flags %u, wait %d, dormant %d, %u held, reached %u, open %u\n",
		q->stream, q->core.state, q->grant.flags, s->wait, s->dormant,
		xs_holds_thread(s), q->stream->words.reached,
		q->stream->words.open);
	xs_list_for_each(b, &s->batches, link) {
		if (!lines--)
			break;
		fprintf(stderr,
			"#   batch %llu: fill %d, run %d, %u commands, %llu ns, %u calls, %u watches, gate %llu\n",
			b->seq, b->fill, b->run, b->size.commands, b->size.ns,
			b->nr_calls, b->nr_watches, b->gate_number);
	}
}

static void dump(void)
{
	const struct sim_queue *q;

	if (!tracing)
		return;
	sim_dump_threads();
	xs_list_for_each(q, &sim.queues, link) {
		if (q->engine && q->stream)
			dump_queue(q);
	}
}

void sim_fail(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	print_line(format, args);
	va_end(args);
	dump();
	_exit(EXIT_FAILURE);
}

void sim_check_begin(void)
{
	tracing = getenv("TRACE");
	allocated_at_first = __sanitizer_get_current_allocated_bytes();
	__sanitizer_set_death_callback(dump);
}

static void check_totals(const struct xs_stream *s)
{
	const struct xs_batch *b, *pending = NULL;
	u32 nr_inflight = 0, nr_batches = 0;
	struct xs_amount used = {};
	u64 unfinished = 0;

	xs_list_for_each(b, &s->batches, link) {
		unfinished++;
		sim_assert(b->run != XS_RUN_DONE);
		sim_assert(b->fill > XS_FILL_OPEN || b == s->open);
		if (b->run == XS_RUN_PENDING) {
			pending = pending ?: b;
			continue;
		}
		sim_assert(!pending);
		nr_inflight++;
		if (b->fill <= XS_FILL_OPEN)
			continue;
		nr_batches++;
		used.ns += b->size.ns;
		used.commands += b->size.commands;
	}
	sim_assert(s->pending == pending);
	sim_assert(s->submitted - s->completed == unfinished);
	sim_assert(s->nr_inflight == nr_inflight);
	sim_assert(s->window.batches == nr_batches);
	sim_assert(s->window.used.ns == used.ns);
	sim_assert(s->window.used.commands == used.commands);
	sim_assert(s->active || !xs_has_work(s));
}

static void check_stream(const struct xs_stream *s)
{
	const struct sim_stream *stream = s->desc.priv;
	static u64 nr_checks;

	/* The device has begun no batch that counts as kept back. */
	if (s->pending && s->pending->gate_number)
		sim_assert(s->pending->gate_number > stream->passed);
	/* A wrong total stays wrong, so a long backlog needs few looks. */
	if (!(++nr_checks % ((s->submitted - s->completed) / 4 + 1)))
		check_totals(s);
}

/* A stream is in order whenever another thread could look at it. */
void sim_check_unlock(const struct xs_mutex *mutex)
{
	const struct sim_queue *q;

	xs_list_for_each(q, &sim.queues, link) {
		if (q->engine && mutex == &q->engine->lock)
			check_stream(q->engine);
	}
}

/* The operation is ready for the device, and nothing can keep it back now. */
void sim_check_start(const struct sim_op *op)
{
	if (!sim.disconnected && op->suspension &&
	    op->suspension == op->stream->suspension)
		sim_fail("%p starts on a stream that was suspended before the call",
			 op);
}

static bool progress_is_due(void)
{
	bool wanted = !sim.program_ended;

	for (int i = 0; i < SIM_DEVICES; i++)
		wanted |= !xs_list_empty(&sim.devices[i].busy);
	return wanted && !sim.nr_excuses && !sim_is_throttled();
}

/* The engine never leaves a program waiting for long with its devices idle. */
void sim_check_leap(u64 ns, bool device_ran)
{
	if (device_ran)
		sim.still_ns = 0;
	else if (progress_is_due())
		sim.still_ns += ns;
	if (sim.still_ns > sim.patience_ns)
		sim_fail("nothing has happened for %llu ms",
			 sim.still_ns / NSEC_PER_MSEC);
}

/* Once the program makes no more calls, its work ends and all goes quiet. */
void sim_check_rest(void)
{
	const struct sim_queue *q;
	struct sim_stream *stream;

	for (int i = 0; i < SIM_DEVICES; i++) {
		while ((stream = xs_list_first(&sim.devices[i].busy,
					       typeof(*stream), busy_link))) {
			sim_await_stream(stream);
			sim_sleep(0);
		}
	}
	if (!sim_settle(SETTLE_NS))
		sim_fail("the wake-ups never end");
	for (int i = 0; i < SIM_DEVICES * SIM_TENANTS; i++)
		sim_assert(!sim.devices[i / SIM_TENANTS]
				    .paused[i % SIM_TENANTS]);
	xs_list_for_each(q, &sim.queues, link) {
		sim_assert(q->core.state == XSCHED_STATE_IDLE);
		sim_assert(!q->progress.inflight);
		sim_assert(!q->engine || !q->engine->active);
	}
}

/* Once it has also closed its streams, nothing is left of them. */
void sim_check_end(void)
{
	sim_check_rest();
	sim_assert(xs_list_empty(&sim.queues));
	sim_runtime_stop();
	sim_assert(__sanitizer_get_current_allocated_bytes() ==
		   allocated_at_first);
}
