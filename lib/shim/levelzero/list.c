// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Regular lists, which only record. The shim notes their events, to know what a
 * queue that runs them will wait for. One thread at a time may change a list.
 */
#include <stdlib.h>

#include "levelzero.h"

#define FIRST_ROOM 8

static struct xs_notes lists;

struct xs_ze_list *xs_ze_list(void *handle)
{
	struct xs_note note;

	return xs_note_get(&lists, handle, &note) ? note.pointer : NULL;
}

/* Without memory, a wait goes unnoticed until the work stands still. */
void xs_ze_list_add(struct xs_ze_list *list, void *event, enum xs_ze_use use)
{
	if (!event)
		return;
	if (list->count == list->room) {
		size_t room = list->room * 2 ?: FIRST_ROOM;
		void *steps = realloc(list->steps, room * sizeof(*list->steps));

		if (!steps)
			return;
		list->steps = steps;
		list->room = room;
	}
	list->steps[list->count++] = (struct xs_ze_step){ event, use };
}

void xs_ze_list_forget(void *handle)
{
	struct xs_note note;

	if (!xs_note_take(&lists, handle, &note))
		return;
	free(((struct xs_ze_list *)note.pointer)->steps);
	free(note.pointer);
}

static void created(struct xs_polled_call *c, int err)
{
	struct xs_note note = {};
	void **made = c->pointer;

	if (err)
		return;
	xs_ze_list_forget(*made);
	note.pointer = calloc(1, sizeof(struct xs_ze_list));
	if (note.pointer && !xs_note_put(&lists, *made, note))
		free(note.pointer);
}

void xs_ze_create_list(struct xs_ze_call *c, void **made)
{
	c->polled.pointer = made;
	c->polled.after = created;
}

void xs_ze_reset_list(struct xs_ze_call *c, void *handle)
{
	struct xs_ze_list *list = xs_ze_list(handle);

	if (list)
		*list = (struct xs_ze_list){ .room = list->room,
					     .steps = list->steps };
	else
		xs_ze_seal(c, handle);
}
