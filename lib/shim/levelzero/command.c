// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Submissions, and the events that they wait for.
 *
 * Work may wait for an event that the host will signal only after further
 * submissions. The engine is told of such work, and lets the thread go on.
 */
#include "levelzero.h"

/* Returns whether @event is unsignalled, and no known stream will signal it. */
static bool follow(struct xs_stream *s, void *event, enum xs_ze_use use,
		   u64 ticket)
{
	struct xs_stream *source;
	bool waits;

	if (use == XS_ZE_SIGNALS)
		xs_polled_note_event(s, event, ticket);
	if (use == XS_ZE_RESETS)
		xs_polled_forget_event(NULL, event);
	if (use != XS_ZE_WAITS)
		return false;

	/* An event that the host cannot see counts as signalled. */
	source = xs_polled_source(event);
	waits = source != s &&
		CALL(zeEventQueryStatus, event) == ZE_RESULT_NOT_READY;
	if (waits && source)
		xs_depend_on_mark(s, XS_LAST_COMMAND, source);
	else
		xs_stream_put(source);
	return waits && !source;
}

static void follow_events(struct xs_ze_call *c)
{
	struct xs_stream *s = c->polled.stream;
	bool blocked = c->events.blocks;

	for (u32 i = 0; i < c->events.nr_waits; i++)
		blocked |= follow(s, c->events.waits[i], XS_ZE_WAITS, 0);
	/* With no ticket: the rest of a list may outlast its events. */
	for (u32 i = 0; i < c->nr_lists; i++) {
		const struct xs_ze_list *list = xs_ze_list(c->lists[i]);

		blocked |= list && list->blocks;
		for (size_t at = 0; list && at < list->count; at++)
			blocked |= follow(s, list->steps[at].event,
					  list->steps[at].use, 0);
	}
	/* The program may reset or destroy its event at any time. */
	if (blocked)
		xs_depend_on_mark(s, XS_LAST_COMMAND, NULL);
	if (c->events.signal)
		follow(s, c->events.signal, XS_ZE_SIGNALS, xs_sync_begin());
	if (c->events.reset)
		follow(s, c->events.reset, XS_ZE_RESETS, 0);
}

static void submitted(struct xs_polled_call *polled, int err)
{
	struct xs_ze_stream *st = xs_stream_desc(polled->stream)->priv;
	struct xs_ze_call *c = (void *)polled;

	pthread_mutex_unlock(&st->submitting);
	if (c->leave)
		c->leave(polled, err);
	if (!err && !st->synchronous)
		follow_events(c);
}

/* Returns false if @given is no scheduled queue or immediate list. */
static bool submit(struct xs_ze_call *c, void *given, u64 shape)
{
	void *handle = xs_ze_loaders_handle(given);
	struct xs_ze_stream *st;

	if (xs_ze_is_captured(c, handle))
		return true;
	/* Its events are the driver's too, which the loader could not query. */
	if (handle != given)
		c->events = (struct xs_ze_events){
			.blocks = c->events.blocks || c->events.nr_waits,
		};
	c->polled.stream = xs_polled_get(handle);
	if (!c->polled.stream)
		return false;
	st = xs_stream_desc(c->polled.stream)->priv;
	xs_polled_submit(&c->polled, shape, st->synchronous);
	c->leave = c->polled.after;
	c->polled.after = submitted;
	pthread_mutex_lock(&st->submitting);
	return true;
}

static void recorded(struct xs_polled_call *polled, int err)
{
	const struct xs_ze_call *c = (void *)polled;
	struct xs_ze_list *list = err ? NULL : xs_ze_list(polled->pointer);

	if (!list)
		return;
	list->blocks |= c->events.blocks;
	for (u32 i = 0; i < c->events.nr_waits; i++)
		xs_ze_list_add(list, c->events.waits[i], XS_ZE_WAITS);
	xs_ze_list_add(list, c->events.signal, XS_ZE_SIGNALS);
	xs_ze_list_add(list, c->events.reset, XS_ZE_RESETS);
}

void xs_ze_append(struct xs_ze_call *c, void *list, u64 shape,
		  struct xs_ze_events events)
{
	c->events = events;
	c->nr_lists = 0;
	if (submit(c, list, shape))
		return;
	c->polled.pointer = list;
	c->polled.after = recorded;
}

/* For a host function, or a wait for memory or another API's semaphore. */
void xs_ze_append_wait(struct xs_ze_call *c, void *list,
		       struct xs_ze_events events)
{
	events.blocks = true;
	xs_ze_append(c, list, 0, events);
}

void xs_ze_append_reset(struct xs_ze_call *c, void *list, void *event)
{
	xs_ze_append(c, list, 0, (struct xs_ze_events){ .reset = event });
}

/* The lists of one call are one command. */
void xs_ze_execute(struct xs_ze_call *c, void *stream, u32 count, void **lists,
		   struct xs_ze_events events)
{
	c->events = events;
	c->lists = lists;
	c->nr_lists = lists ? count : 0;
	submit(c, stream,
	       xs_hash_bytes(0, lists, c->nr_lists * sizeof(*lists)));
}
