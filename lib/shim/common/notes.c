// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Notes of all kinds, in one tree.
 */
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "notes.h"

struct item {
	struct xs_notes *notes;
	void *handle;
	struct xs_note note;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *entries;

static int compare(const void *a, const void *b)
{
	return memcmp(a, b, offsetof(struct item, note));
}

static void before_fork(void)
{
	pthread_mutex_lock(&lock);
}

static void after_fork(void)
{
	pthread_mutex_unlock(&lock);
}

static void drop(void *entry)
{
	struct xs_notes *notes = ((struct item *)entry)->notes;

	WRITE_ONCE(notes->count, notes->count - 1);
	free(entry);
}

static void after_fork_in_child(void)
{
	tdestroy(entries, drop);
	entries = NULL;
	after_fork();
}

static void watch_forks(void)
{
	pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

static struct item *find(struct xs_notes *notes, void *handle)
{
	const struct item key = { .notes = notes, .handle = handle };
	struct item **at = tfind(&key, &entries, compare);

	return at ? *at : NULL;
}

static struct item *add(struct xs_notes *notes, void *handle)
{
	struct item *entry = malloc(sizeof(*entry));

	if (!entry)
		return NULL;
	*entry = (struct item){ .notes = notes, .handle = handle };
	if (!tsearch(entry, &entries, compare)) {
		free(entry);
		return NULL;
	}
	WRITE_ONCE(notes->count, notes->count + 1);
	return entry;
}

bool xs_note_put(struct xs_notes *notes, void *handle, struct xs_note note)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct item *entry;

	pthread_once(&once, watch_forks);
	pthread_mutex_lock(&lock);
	entry = find(notes, handle) ?: add(notes, handle);
	if (entry)
		entry->note = note;
	pthread_mutex_unlock(&lock);
	return entry;
}

static bool get(struct xs_notes *notes, void *handle, struct xs_note *note,
		bool take)
{
	struct item *entry;
	bool found;

	if (!xs_notes_any(notes))
		return false;

	pthread_mutex_lock(&lock);
	entry = find(notes, handle);
	found = entry;
	if (found && note)
		*note = entry->note;
	if (found && take) {
		tdelete(entry, &entries, compare);
		drop(entry);
	}
	pthread_mutex_unlock(&lock);
	return found;
}

bool xs_note_get(struct xs_notes *notes, void *handle, struct xs_note *note)
{
	return get(notes, handle, note, false);
}

bool xs_note_take(struct xs_notes *notes, void *handle, struct xs_note *note)
{
	return get(notes, handle, note, true);
}
