// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A device's primary context is destroyed with its last reference. Libraries
 * take and drop references around their own work, so the shim counts them, and
 * closes the context's streams only at the last.
 */
#include "lib/api/xqueue/hal.h"
#include "polled.h"

#define DEVICES_MAX 64

/*
 * Atomic: the references to each device that the shim has seen taken. If it
 * misses one, it only closes the streams early, and new work reopens them.
 */
static int retained[DEVICES_MAX];
/* Atomic: each device's primary context while it has references, or NULL. */
static void *primary[DEVICES_MAX];

/* The program has taken a reference. @context may be NULL if it is unknown. */
void xs_polled_retained(u32 device, void *context)
{
	if (device >= DEVICES_MAX)
		return;
	WRITE_ONCE(primary[device], context);
	__atomic_add_fetch(&retained[device], 1, __ATOMIC_RELAXED);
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

void xs_polled_release_device(struct xs_polled_call *c, u32 device)
{
	void *context = NULL;

	if (device < DEVICES_MAX) {
		if (count_release(&retained[device]))
			return;
		context = __atomic_exchange_n(&primary[device], NULL,
					      __ATOMIC_RELAXED);
	}
	/* Contexts that the program has made itself stay. */
	if (context)
		xs_polled_destroy_context(c, context);
	else
		xs_polled_tear_down_device(device);
}

/* The device's primary context is being reset, and keeps its references. */
void xs_polled_reset_device(struct xs_polled_call *c, u32 device)
{
	if (device < DEVICES_MAX)
		xs_hw_context_destroyed(READ_ONCE(primary[device]));
	xs_polled_tear_down_device(device);
}

/* The device is being reset, which ends every reference to its context. */
void xs_polled_drop_device(struct xs_polled_call *c, u32 device)
{
	xs_polled_reset_device(c, device);
	if (device < DEVICES_MAX) {
		WRITE_ONCE(retained[device], 0);
		WRITE_ONCE(primary[device], NULL);
	}
}
