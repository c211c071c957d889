// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The calls of libxsched.h.
 */
#include "lib/include/xsched/libxsched.h"
#include "xqueue/xqueue.h"

int xsched_set_hint(void *queue, enum xsched_hint hint, int64_t value)
{
	struct xsched_hints hints = {};
	int err;

	/* The engine keeps the inherited priority to itself. */
	if ((unsigned int)hint >= XSCHED_NR_HINTS ||
	    hint == XSCHED_HINT_INHERITED)
		return -EOPNOTSUPP;
	xs_hints_put(&hints, hint, value);
	err = xs_hints_check(&hints);
	if (err)
		return err;

	/* An XQueue's callbacks must stop and start with its streams. */
	if (hint == XSCHED_HINT_SUSPENDED)
		return xs_xq_suspend_handle(queue, value);
	return xs_hints_set(queue, &hints, false);
}

int xsched_suspend(void *queue)
{
	return xsched_set_hint(queue, XSCHED_HINT_SUSPENDED, 1);
}

int xsched_resume(void *queue)
{
	return xsched_set_hint(queue, XSCHED_HINT_SUSPENDED, 0);
}
