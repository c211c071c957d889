// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Notifications. One is like an event whose wait uses its record up, but the
 * wait may be submitted first. The wait then depends on the host, which has yet
 * to submit the record.
 *
 * Records may also come from HCCL or another process, unseen, so they cannot be
 * paired with waits by counting. A record is taken to serve the next wait only
 * if no early wait can still be unfinished. In doubt a wait counts as blocked,
 * which is safe: no thread is held behind it.
 */
#include "ascend.h"

/* For a notification, the name of the last stream to wait before its record. */
static struct xs_notes early_waits;
/* Atomic: how many waits are being submitted, and so are no dependency yet. */
static unsigned int nr_arriving;
static __thread void (*finish_wait)(struct xs_polled_call *c, int err);

static bool may_be_awaited(void *notify)
{
	struct xs_stream *waiter;
	struct xs_note note;
	bool waits;

	if (__atomic_load_n(&nr_arriving, __ATOMIC_SEQ_CST))
		return true;
	if (!xs_note_get(&early_waits, notify, &note))
		return false;
	waiter = xs_polled_get(note.pointer);
	waits = waiter && xs_stream_has_dependencies(waiter);
	xs_stream_put(waiter);
	if (!waits)
		xs_note_take(&early_waits, notify, NULL);
	return waits;
}

/* The record is noted first, so that a concurrent wait sees it or is seen. */
void xs_acl_notify(struct xs_polled_call *c, void *stream, void *notify)
{
	if (c->nested)
		return;
	xs_polled_record(c, stream, notify);
	if (may_be_awaited(notify))
		xs_polled_forget_event(c, notify);
}

static void arrived(struct xs_polled_call *c, int err)
{
	if (finish_wait)
		finish_wait(c, err);
	__atomic_sub_fetch(&nr_arriving, 1, __ATOMIC_SEQ_CST);
}

void xs_acl_await_notify(struct xs_polled_call *c, void *stream, void *notify)
{
	struct xs_note note = {};

	if (c->nested) {
		xs_polled_forget_event(c, notify);
		return;
	}
	__atomic_add_fetch(&nr_arriving, 1, __ATOMIC_SEQ_CST);
	xs_polled_wait(c, stream, notify);
	if (!xs_polled_forget_event(c, notify) && c->stream) {
		note.pointer = xs_stream_desc(c->stream)->handle;
		xs_note_put(&early_waits, notify, note);
	}
	finish_wait = c->after;
	c->after = arrived;
}

/* A record that is left over serves no wait after a reset. */
void xs_acl_reset_notifies(struct xs_polled_call *c, void **notifies,
			   size_t count)
{
	for (size_t i = 0; notifies && i < count; i++)
		xs_polled_forget_event(c, notifies[i]);
}

/* A new notification may get the same handle. */
void xs_acl_destroy_notify(struct xs_polled_call *c, void *notify)
{
	xs_polled_forget_event(c, notify);
	xs_note_take(&early_waits, notify, NULL);
}
