/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_ADVANCE_H
#define XS_ADVANCE_H

#include "launch.h"

/* With no batch ahead of the open one, nothing would tell when that is done. */
static inline bool xs_must_seal(const struct xs_stream *s)
{
	const struct xs_batch *b = s->open;

	if (!b || b->fill != XS_FILL_OPEN || b->run == XS_RUN_PENDING ||
	    b->nr_calls)
		return false;
	/* It may overtake those ahead of it, which may wait for long. */
	if (b != xs_head(s))
		return s->desc.unordered && s->wait;
	/* Until the next tick, the program's own wait may tell for nothing. */
	return (xs_calls_back(s) && !s->expects_sync) || s->seal_due ||
	       xs_is_awaited(s);
}

void xs_advance(struct xs_stream *s);
void xs_advance_without_calls(struct xs_stream *s);
void xs_stream_rest(struct xs_stream *s);

#endif /* XS_ADVANCE_H */
