// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Graph capture. What a captured list is given goes into a graph, so it is
 * neither kept back nor marked. A capture begins on one list, its primary. Any
 * immediate list that then waits for a captured event is captured too, until
 * the primary's capture ends.
 */
#include "levelzero.h"

/* The number of each capture that is going on, by its primary. */
static struct xs_notes captures;
/* For lists and events: the primary and the number of their last capture. */
static struct xs_notes members;

static bool is_member(void *handle, struct xs_note *member)
{
	struct xs_note capture;

	return xs_note_get(&members, handle, member) &&
	       xs_note_get(&captures, member->pointer, &capture) &&
	       capture.number == member->number;
}

static bool joins(struct xs_ze_call *c, void *list, struct xs_note *member)
{
	for (u32 i = 0; i < c->events.nr_waits; i++) {
		if (!is_member(c->events.waits[i], member))
			continue;
		xs_ze_seal(c, list);
		xs_note_put(&members, list, *member);
		return true;
	}
	return false;
}

/* Whether the call, whose events are set, appends to a graph. */
bool xs_ze_is_captured(struct xs_ze_call *c, void *list)
{
	struct xs_note member;

	if (!xs_notes_any(&captures) || xs_ze_list(list) ||
	    !(is_member(list, &member) || joins(c, list, &member)))
		return false;
	if (c->events.signal) {
		xs_polled_forget_event(&c->polled, c->events.signal);
		xs_note_put(&members, c->events.signal, member);
	}
	return true;
}

static void begun(struct xs_polled_call *c, int err)
{
	static u64 last;
	struct xs_note note = { .pointer = c->pointer };

	if (err)
		return;
	note.number = __atomic_add_fetch(&last, 1, __ATOMIC_RELAXED);
	xs_note_put(&captures, c->pointer, note);
	xs_note_put(&members, c->pointer, note);
}

void xs_ze_begin_capture(struct xs_ze_call *c, void *list)
{
	c->polled.pointer = xs_ze_loaders_handle(list);
	c->polled.after = begun;
	xs_ze_seal(c, c->polled.pointer);
}

/* After an error the capture may go on, and a mark would spoil its graph. */
static void ended(struct xs_polled_call *c, int err)
{
	if (!err)
		xs_note_take(&captures, c->pointer, NULL);
}

void xs_ze_end_capture(struct xs_ze_call *c, void *list)
{
	c->polled.pointer = xs_ze_loaders_handle(list);
	c->polled.after = ended;
}

/* A list or an event is about to be destroyed. */
void xs_ze_capture_forget(void *handle)
{
	xs_note_take(&captures, handle, NULL);
	xs_note_take(&members, handle, NULL);
}

void xs_ze_destroy_event(struct xs_ze_call *c, void *event)
{
	xs_ze_capture_forget(event);
	xs_ze_forget(c, event);
}
