// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Contexts. A primary one goes with its last reference.
 */
#include "driver.h"

#define DEVICES_MAX 64

/*
 * Atomic: the references to each primary context that the shim has seen taken.
 * A CUDA runtime can take one unseen, which only makes the shim let go early.
 */
static int retained[DEVICES_MAX];

void xs_cu_init(struct xs_polled_call *c)
{
	xs_announce();
}

void xs_cu_sync_context(struct xs_polled_call *c, void *context)
{
	if (context || (!c->nested && !CALL(cuCtxGetCurrent, &context)))
		xs_polled_sync_context(c, context);
}

static void count_retain(struct xs_polled_call *c, int err)
{
	if (!err && c->number < DEVICES_MAX)
		__atomic_add_fetch(&retained[c->number], 1, __ATOMIC_RELAXED);
}

void xs_cu_retain_device(struct xs_polled_call *c, void *device)
{
	c->number = xs_u32(device);
	c->after = count_retain;
}

/* Returns how many are left. */
static int count_release(int *count)
{
	int old = READ_ONCE(*count);

	while (old &&
	       !__atomic_compare_exchange_n(count, &old, old - 1, true,
					    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
		;
	return old ? old - 1 : 0;
}

void xs_cu_release_device(struct xs_polled_call *c, void *device)
{
	if (xs_u32(device) >= DEVICES_MAX ||
	    !count_release(&retained[xs_u32(device)]))
		xs_cu_reset_device(c, device);
}
