// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Contexts take their streams and events with them, so the engine lets go of
 * those first. If a context lasts after all, new work opens its streams again.
 */
#include "driver.h"

#define DEVICES_MAX 64

/*
 * Atomic: the references to each primary context that the shim has seen taken.
 * A CUDA runtime can take one unseen, which only makes the shim let go early.
 */
static int retained[DEVICES_MAX];

static void let_go(struct xs_stream *s, void *scope)
{
	const struct xs_cu_stream *st = xs_cu_of(s);

	if (!xs_cu_in_scope(scope, st->context, st->device))
		return;
	xs_cu_close(s);
	xs_stream_abandon(s);
}

static void tear_down(void *context, int device)
{
	struct xs_cu_scope scope = { context, device };

	xs_streams_visit(&xs_cu_backend, let_go, &scope);
	xs_cu_gates_drop(&scope);
}

void xs_cu_destroy_context(struct xs_cu_call *c, void *context)
{
	if (context)
		tear_down(context, -1);
}

/* For calls that do not name every context that they may destroy. */
void xs_cu_destroy_any(struct xs_cu_call *c)
{
	tear_down(NULL, -1);
}

void xs_cu_reset_device(struct xs_cu_call *c, void *device)
{
	if ((int)WORD(device) >= 0)
		tear_down(NULL, (int)WORD(device));
}

static void count_retain(struct xs_cu_call *c, int err)
{
	if (!err && c->number < DEVICES_MAX)
		__atomic_add_fetch(&retained[c->number], 1, __ATOMIC_RELAXED);
}

void xs_cu_retain_device(struct xs_cu_call *c, void *device)
{
	c->number = WORD(device);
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

void xs_cu_release_device(struct xs_cu_call *c, void *device)
{
	if (WORD(device) >= DEVICES_MAX ||
	    !count_release(&retained[WORD(device)]))
		xs_cu_reset_device(c, device);
}
