// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Command queues and immediate lists, each of which is a stream.
 */
#include <stdio.h>

#include "levelzero.h"
#include "lib/api/xqueue/hal.h"
#include "lib/shim/common/key.h"

#define SYNCHRONOUS (1ULL << 32)
#define IMMEDIATE (1ULL << 33)

/*
 * For each stream, what only the call that made it tells: its context, and its
 * ordinal with the flags above. An XQueue may need them much later.
 */
static struct xs_notes known;

/* The loader's handles mean nothing to another process, so none is in a key. */
void xs_ze_device_key(void *device, char *key)
{
	ze_pci_ext_properties_t pci = {
		.stype = ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES,
	};
	const ze_pci_address_ext_t *at = &pci.address;

	if (CALL(zeDevicePciGetPropertiesExt, device, &pci))
		snprintf(key, XSCHED_KEY_SIZE, "levelzero");
	else
		xs_key_pci(key, (struct xs_pci){ at->domain, at->bus,
						 at->device, at->function });
}

/* A reference, or NULL if the stream runs unscheduled. */
struct xs_stream *xs_ze_open(struct xs_ze_stream *st)
{
	char key[XSCHED_KEY_SIZE];
	struct xs_stream_desc desc = {
		.handle = st->polled.stream,
		.priv = st,
		.key = key,
		.callers_only = st->immediate && xs_ze_has_unseen_appends(),
	};

	if (!xs_wanted(desc.handle))
		return NULL;
	xs_ze_device_key(st->device, key);
	return xs_polled_open(&desc, sizeof(*st));
}

static void remember(const struct xs_ze_stream *st)
{
	struct xs_note note = { st->polled.context, st->ordinal };

	if (st->synchronous)
		note.number |= SYNCHRONOUS;
	if (st->immediate)
		note.number |= IMMEDIATE;
	xs_note_put(&known, st->polled.stream, note);
}

/* Completes @st. Returns false if the shim did not see the stream made. */
bool xs_ze_recall(struct xs_ze_stream *st)
{
	struct xs_note note;

	if (!xs_note_get(&known, st->polled.stream, &note))
		return false;
	st->polled.context = note.pointer;
	st->ordinal = (u32)note.number;
	st->synchronous = note.number & SYNCHRONOUS;
	return true;
}

static void created(struct xs_polled_call *polled, int err)
{
	struct xs_ze_stream *st = &((struct xs_ze_call *)polled)->made;

	if (err)
		return;
	st->polled.stream = *polled->made;
	remember(st);
	if (st->immediate)
		xs_ze_alias_add(st->polled.stream);
	polled->stream = xs_ze_open(st);
}

void xs_ze_create_stream(struct xs_ze_call *c, void *context, void *device,
			 const ze_command_queue_desc_t *desc, void **made,
			 bool immediate)
{
	if (!desc)
		return;
	c->made = (struct xs_ze_stream){
		.polled.context = context,
		.device = device,
		.ordinal = desc->ordinal,
		.immediate = immediate,
		.synchronous = desc->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS,
		.submitting = PTHREAD_MUTEX_INITIALIZER,
	};
	c->polled.made = made;
	c->polled.after = created;
}

void xs_ze_sync_list(struct xs_ze_call *c, void *list)
{
	xs_ze_seal(c, list);
	xs_polled_sync_stream(&c->polled, list);
}

/* The program has seen to it that its own work has ended, but not our marks. */
void xs_ze_destroy(struct xs_ze_call *c, void *handle)
{
	struct xs_note note;

	xs_hw_destroyed(handle);
	if (xs_note_take(&known, handle, &note) && (note.number & IMMEDIATE))
		xs_ze_alias_drop(handle);
	xs_ze_capture_forget(handle);
	xs_ze_list_forget(handle);
	xs_polled_unignore(handle);
	c->polled.stream = xs_polled_get(handle);
	if (c->polled.stream)
		xs_polled_tear_down(c->polled.stream);
}
