// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The lifetime of shadows.
 */
#include <stdlib.h>

#include "shadow.h"

/* Takes over a zeroed @shadow, and frees it if it returns false. */
bool xvk_shadow_add(struct xvk_shadow *shadow, struct xvk_device *dev,
		    enum xvk_kind kind, void *handle)
{
	struct xs_notes *notes = &dev->cut.notes[kind];
	struct xvk_shadow *same;
	bool added;

	shadow->device = dev;
	shadow->kind = kind;
	shadow->handle = handle;
	shadow->nr_objects = 1;
	shadow->refs = 1;

	xs_mutex_lock(&dev->cut.lock);
	same = xvk_shadow_find(dev, kind, handle);
	if (same)
		same->nr_objects++;
	added = !same &&
		xs_note_put(notes, handle, (struct xs_note){ shadow, 0 });
	if (added)
		xs_list_add_tail(&shadow->link, &dev->cut.shadows);
	xs_mutex_unlock(&dev->cut.lock);

	if (!added)
		xvk_shadow_put(shadow);
	return added;
}

/* The result is valid while the program may not destroy the object. */
void *xvk_shadow_find(struct xvk_device *dev, enum xvk_kind kind, void *handle)
{
	struct xs_note note;

	return xs_note_get(&dev->cut.notes[kind], handle, &note) ?
		       note.pointer :
		       NULL;
}

void *xvk_shadow_get(struct xvk_device *dev, enum xvk_kind kind, void *handle)
{
	struct xvk_shadow *shadow = xvk_shadow_find(dev, kind, handle);

	if (shadow)
		__atomic_add_fetch(&shadow->refs, 1, __ATOMIC_RELAXED);
	return shadow;
}

void xvk_shadow_put(struct xvk_shadow *shadow)
{
	if (!shadow || __atomic_sub_fetch(&shadow->refs, 1, __ATOMIC_ACQ_REL))
		return;
	if (shadow->release)
		shadow->release(shadow);
	free(shadow);
}

/* To be called before the object is destroyed, and its handle used again. */
void xvk_shadow_drop(struct xvk_shadow *shadow)
{
	struct xvk_cut_device *cut;
	bool last;

	if (!shadow)
		return;
	cut = &shadow->device->cut;
	xs_mutex_lock(&cut->lock);
	last = !--shadow->nr_objects;
	if (last) {
		xs_note_take(&cut->notes[shadow->kind], shadow->handle, NULL);
		xs_list_del(&shadow->link);
	}
	xs_mutex_unlock(&cut->lock);
	if (last)
		xvk_shadow_put(shadow);
}
