// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Notifications. One is like an event whose wait uses its record up, but the
 * wait may be submitted first. It is then up to the host to submit the record.
 */
#include "ascend.h"

/* Those whose wait has been submitted, and their record has not. */
static struct xs_notes awaited;

void xs_acl_notify(struct xs_polled_call *c, void *stream, void *notify)
{
	if (!c->nested && !xs_note_take(&awaited, notify, NULL))
		xs_polled_record(c, stream, notify);
}

void xs_acl_await_notify(struct xs_polled_call *c, void *stream, void *notify)
{
	if (c->nested)
		return;
	xs_polled_wait(c, stream, notify);
	if (!xs_polled_forget_event(c, notify))
		xs_note_put(&awaited, notify, (struct xs_note){});
}
