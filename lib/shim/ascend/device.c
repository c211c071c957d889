// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Setting and resetting a device, which only count references. The graph engine
 * and HCCL use the pair as a guard, even inside other calls, so nested ones
 * count too. But ACL's call and the runtime's below it are one reference.
 */
#include "ascend.h"

/* Whether this thread is inside a call that has been counted. */
static __thread bool counting;

static void counted(struct xs_polled_call *c, int err)
{
	counting = false;
}

static bool begin_counting(struct xs_polled_call *c)
{
	if (counting)
		return false;
	counting = true;
	c->after = counted;
	return true;
}

static void was_set(struct xs_polled_call *c, int err)
{
	void *context = NULL;

	counted(c, err);
	/* Setting a device makes its primary context current. */
	if (!err)
		xs_polled_retained(c->number,
				   CALL(aclrtGetCurrentContext, &context) ?
					   NULL :
					   context);
}

void xs_acl_set_device(struct xs_polled_call *c, u32 device)
{
	xs_announce();
	c->number = device;
	if (begin_counting(c))
		c->after = was_set;
}

void xs_acl_reset_device(struct xs_polled_call *c, u32 device)
{
	if (begin_counting(c))
		xs_polled_release_device(c, device);
}
