/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_ADVANCE_H
#define XS_ADVANCE_H

#include "launch.h"

/*
 * Whether the open batch must be closed now. A batch can be seen to finish only
 * once it is closed, so this is due when it is the oldest and its end matters.
 */
static inline bool xs_must_seal(const struct xs_stream *s)
{
	const struct xs_batch *b = s->open;

	if (!b || b->fill != XS_FILL_OPEN || b->run == XS_RUN_PENDING ||
	    b->nr_calls)
		return false;
	/* In an unordered stream it may overtake older batches that wait. */
	if (b != xs_head(s))
		return s->desc.unordered && s->wait;
	/*
	 * A mark costs a call to the runtime. Put it off until the next tick
	 * where we can, since the program may wait for the stream by then.
	 */
	return (xs_calls_back(s) && !s->expects_sync) || s->seal_due ||
	       xs_is_awaited(s);
}

void xs_advance(struct xs_stream *s);
void xs_advance_without_calls(struct xs_stream *s);
void xs_advance_set(struct xs_pause_set *set);
void xs_stream_rest(struct xs_stream *s);

#endif /* XS_ADVANCE_H */
