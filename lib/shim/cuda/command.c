// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Calls that give a stream work. The real call is made by the program's thread,
 * so its arguments, its result and its context stay its own.
 */
#include "driver.h"

/*
 * A stream takes about a thousand commands before a launch waits inside the
 * driver, where it may keep out the polls that would open its gate.
 */
#define GATED_MAX 256

static void leave(struct xs_cu_call *c, int err)
{
	xs_leave(c->stream, &c->work, !err, NULL);
	if (c->work.blocking)
		xs_stream_check(c->stream);
}

static bool is_backlogged(struct xs_cu_stream *st)
{
	return READ_ONCE(st->nr_gates) &&
	       __atomic_add_fetch(&st->nr_gated, 1, __ATOMIC_RELAXED) >
		       GATED_MAX;
}

static void submit(struct xs_cu_call *c, void *stream, u64 shape, bool no_gate,
		   bool blocking)
{
	c->stream = c->nested ? NULL : xs_cu_stream(xs_cu_named(c, stream));
	if (!c->stream)
		return;

	c->work.signature = xs_hash((uintptr_t)c->function, 64) + shape;
	c->work.blocking = blocking;
	c->work.no_gate = no_gate || is_backlogged(xs_cu_of(c->stream));
	while (xs_enter(c->stream, &c->work)) {
		if (!c->work.gate || c->work.no_gate ||
		    xs_cu_gate_wait(c->work.gate)) {
			c->after = leave;
			return;
		}
		/* The device cannot wait for a value. */
		xs_leave(c->stream, &c->work, false, NULL);
		c->work.no_gate = true;
	}
}

void xs_cu_command(struct xs_cu_call *c, void *stream, u64 shape)
{
	submit(c, stream, shape, false, false);
}

void xs_cu_held(struct xs_cu_call *c, void *stream, u64 shape)
{
	submit(c, stream, shape, true, false);
}

void xs_cu_blocking(struct xs_cu_call *c, void *stream, u64 shape)
{
	submit(c, stream, shape, true, true);
}

static u64 shape_of(const struct xs_cu_config *config, const void *function)
{
	return xs_cu_kernel(function, config->grid[0], config->grid[1],
			    config->grid[2]);
}

void xs_cu_launch(struct xs_cu_call *c, const struct xs_cu_config *config,
		  void *function)
{
	if (config)
		xs_cu_command(c, config->stream, shape_of(config, function));
}

/* Counts as a command of the first of its streams. */
void xs_cu_launch_many(struct xs_cu_call *c, const struct xs_cu_params *list,
		       void *count)
{
	if (list && WORD(count))
		xs_cu_held(c, list->config.stream,
			   shape_of(&list->config, list->function));
}
