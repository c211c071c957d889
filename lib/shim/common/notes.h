/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What a shim remembers about a runtime's handles. Any thread may call these.
 * A forked child starts with no notes.
 */
#ifndef XS_NOTES_H
#define XS_NOTES_H

#include "lib/engine/engine.h"

/* One kind of note. Starts zeroed. */
struct xs_notes {
	size_t count;
};

struct xs_note {
	void *pointer;
	u64 number;
};

/* Replaces any earlier note. Returns false if memory has run out. */
bool xs_note_put(struct xs_notes *notes, void *handle, struct xs_note note);
/* These two return whether @handle had a note. @note may be NULL. */
bool xs_note_get(struct xs_notes *notes, void *handle, struct xs_note *note);
bool xs_note_take(struct xs_notes *notes, void *handle, struct xs_note *note);

static inline bool xs_notes_any(const struct xs_notes *notes)
{
	return READ_ONCE(notes->count);
}

#endif /* XS_NOTES_H */
