// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The null stream of CUDA and HIP is implicitly ordered with the blocking
 * streams of its context: a command on either side waits for all earlier ones
 * on the other. When the program changes sides, this reports that wait to the
 * engine as a dependency.
 *
 * A mark is ordered in the same way, so one that was made later would add a
 * wait that the program never asked for. The side that the program leaves is
 * therefore marked at the moment of the change.
 */
#include "polled.h"

/* Atomic: how often each side has been used, in any context. */
static u64 uses[XS_ORDER_BLOCKING + 1];

static void follow(struct xs_stream *other, void *data)
{
	const struct xs_polled *theirs = xs_polled_of(other);
	const struct xs_polled *ours = xs_polled_of(data);

	if (!theirs->order || theirs->order == ours->order ||
	    theirs->context != ours->context)
		return;
	xs_stream_seal(other);
	if (!xs_stream_has_work(other))
		return;
	xs_stream_ref(other);
	xs_depend_on_mark(data, XS_LATER_COMMANDS, other);
}

/* To be called before anything is put into the stream. */
void xs_polled_keep_order(struct xs_stream *s)
{
	struct xs_polled *h = xs_polled_of(s);
	u64 theirs;

	if (!h->order)
		return;
	__atomic_add_fetch(&uses[h->order], 1, __ATOMIC_RELAXED);
	theirs = READ_ONCE(uses[h->order == XS_ORDER_NULL ? XS_ORDER_BLOCKING :
							    XS_ORDER_NULL]);
	if (theirs == READ_ONCE(h->ordered_at))
		return;
	WRITE_ONCE(h->ordered_at, theirs);
	xs_streams_visit_active(&xs_shim.polled->backend, follow, s);
}

static void seal_if_null(struct xs_stream *s, void *unused)
{
	if (xs_polled_of(s)->order == XS_ORDER_NULL)
		xs_stream_seal(s);
}

void xs_polled_seal_null_streams(void)
{
	xs_streams_visit_active(&xs_shim.polled->backend, seal_if_null, NULL);
}
