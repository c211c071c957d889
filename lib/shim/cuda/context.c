// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Contexts. A primary one goes with its last reference.
 */
#include "driver.h"
#include "lib/api/xqueue/hal.h"

void xs_cu_init(struct xs_polled_call *c)
{
	xs_announce();
	if (xs_cu_in_charge())
		xs_cu_pause_prepare();
}

void xs_cu_sync_context(struct xs_polled_call *c, void *context)
{
	if (context || (!c->nested && !CALL(cuCtxGetCurrent, &context)))
		xs_polled_sync_context(c, context);
}

static void retained(struct xs_polled_call *c, int err)
{
	if (!err)
		xs_polled_retained(c->number, *(void **)c->pointer);
}

void xs_cu_retain_device(struct xs_polled_call *c, void **context, void *device)
{
	c->pointer = context;
	c->number = xs_u32(device);
	c->after = retained;
}

/* A runtime API resets the current device, by calls that pass the shim by. */
void xs_cu_reset_current(struct xs_polled_call *c)
{
	void *context;

	if (!CALL(cuCtxGetCurrent, &context))
		xs_hw_context_destroyed(context);
	xs_polled_destroy_all(c);
}

/* The context that stands for a green one, or NULL. */
void *xs_cu_context_of_green(void *green)
{
	void *context = NULL;

	return !green || CALL(cuCtxFromGreenCtx, &context, green) ? NULL :
								    context;
}

void xs_cu_destroy_green(struct xs_polled_call *c, void *green)
{
	xs_polled_destroy_context(c, xs_cu_context_of_green(green));
}
