// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The calls that a program can make itself.
 */
#include "lib/include/xsched/libxsched.h"
#include "lib/engine/names.h"

int xsched_set_hint(void *queue, enum xsched_hint hint, int64_t value)
{
	struct xsched_hints hints = {};
	struct xs_stream *s;
	int err;

	/* The engine keeps the inherited priority to itself. */
	if ((unsigned int)hint >= XSCHED_NR_HINTS ||
	    hint == XSCHED_HINT_INHERITED)
		return -EOPNOTSUPP;
	xs_hints_put(&hints, hint, value);
	err = xs_hints_check(&hints);
	if (err)
		return err;

	s = xs_stream_get(NULL, queue);
	err = s ? xs_stream_set_hints(s, &hints) : -ENOENT;
	xs_stream_put(s);
	return err;
}

int xsched_suspend(void *queue)
{
	return xsched_set_hint(queue, XSCHED_HINT_SUSPENDED, 1);
}

int xsched_resume(void *queue)
{
	return xsched_set_hint(queue, XSCHED_HINT_SUSPENDED, 0);
}
