// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Commands that can wait behind a gate, and waits between streams.
 */
#include "driver.h"

/*
 * A stream takes about a thousand commands before a launch waits inside the
 * driver, where it may keep out the polls that would open its gate.
 */
#define GATED_MAX 256

static bool is_backlogged(struct xs_cu_stream *st)
{
	return READ_ONCE(st->nr_gates) &&
	       __atomic_add_fetch(&st->nr_gated, 1, __ATOMIC_RELAXED) >
		       GATED_MAX;
}

void xs_cu_command(struct xs_polled_call *c, void *stream, u64 shape)
{
	if (!xs_polled_take(c, stream))
		return;
	if (!is_backlogged(xs_stream_desc(c->stream)->context)) {
		if (!xs_polled_submit(c, shape, XS_GATED) || !c->work.gate ||
		    xs_cu_gate_wait(c->work.gate))
			return;
		/* The device cannot wait for a value. */
		xs_leave(c->stream, &c->work, false, NULL);
	}
	xs_polled_submit(c, shape, XS_HELD);
}

static u64 shape_of(const struct xs_cu_config *config, const void *function)
{
	return xs_launch_shape(function, config->grid[0], config->grid[1],
			       config->grid[2]);
}

void xs_cu_launch(struct xs_polled_call *c, const struct xs_cu_config *config,
		  void *function)
{
	if (config)
		xs_cu_command(c, config->stream, shape_of(config, function));
}

/* Counts as a command of the first of its streams. */
void xs_cu_launch_many(struct xs_polled_call *c,
		       const struct xs_cu_params *list, void *count)
{
	if (list && xs_u32(count))
		xs_polled_command(c, list->config.stream,
				  shape_of(&list->config, list->function));
}

/* The wait may also make the stream part of a capture. */
void xs_cu_wait(struct xs_polled_call *c, void *stream, void *event)
{
	xs_polled_pause(c, stream);
	xs_polled_wait(c, stream, event);
}
