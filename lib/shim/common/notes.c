// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Notes of all kinds, in one hash table. Shims look a handle up for nearly
 * every command, which is too often for tfind().
 */
#include <pthread.h>
#include <stdlib.h>

#include "lib/base/lock.h"
#include "notes.h"

#define FIRST_BITS 6

struct item {
	struct item *next;
	struct xs_notes *notes;
	void *handle;
	struct xs_note note;
};

static struct item *first_chains[1 << FIRST_BITS];

/* The lock covers the rest. */
static struct xs_mutex lock;
static struct item **chains = first_chains;
static unsigned int bits = FIRST_BITS;
static size_t nr_items;

static struct item **chain_of(const struct xs_notes *notes, const void *handle)
{
	return &chains[xs_hash((uintptr_t)handle + (uintptr_t)notes, bits)];
}

/* Returns the link to the item, or the NULL at the end of its chain. */
static struct item **find(const struct xs_notes *notes, const void *handle)
{
	struct item **at = chain_of(notes, handle);

	while (*at && ((*at)->handle != handle || (*at)->notes != notes))
		at = &(*at)->next;
	return at;
}

static void link_item(struct item *item)
{
	struct item **chain = chain_of(item->notes, item->handle);

	item->next = *chain;
	*chain = item;
}

/* Without memory, the chains only get longer. */
static void grow(void)
{
	struct item **old = chains, *item;
	size_t size = 1UL << bits;

	chains = calloc(2 * size, sizeof(void *)) ?: old;
	if (chains == old)
		return;
	bits++;
	for (size_t i = 0; i < size; i++) {
		while ((item = old[i])) {
			old[i] = item->next;
			link_item(item);
		}
	}
	if (old != first_chains)
		free(old);
}

static struct item *add(struct xs_notes *notes, void *handle)
{
	struct item *item = malloc(sizeof(*item));

	if (!item)
		return NULL;
	*item = (struct item){ .notes = notes, .handle = handle };
	if (++nr_items >> bits)
		grow();
	link_item(item);
	WRITE_ONCE(notes->count, notes->count + 1);
	return item;
}

static void drop(struct item **at)
{
	struct item *item = *at;

	*at = item->next;
	nr_items--;
	WRITE_ONCE(item->notes->count, item->notes->count - 1);
	free(item);
}

static void before_fork(void)
{
	xs_mutex_lock(&lock);
}

static void after_fork(void)
{
	xs_mutex_unlock(&lock);
}

static void after_fork_in_child(void)
{
	for (size_t i = 0; i < 1UL << bits; i++) {
		while (chains[i])
			drop(&chains[i]);
	}
	after_fork();
}

static void watch_forks(void)
{
	pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

bool xs_note_put(struct xs_notes *notes, void *handle, struct xs_note note)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct item *item;

	pthread_once(&once, watch_forks);
	xs_mutex_lock(&lock);
	item = *find(notes, handle) ?: add(notes, handle);
	if (item)
		item->note = note;
	xs_mutex_unlock(&lock);
	return item;
}

static bool get(struct xs_notes *notes, void *handle, struct xs_note *note,
		bool take)
{
	struct item **at;
	bool found;

	if (!xs_notes_any(notes))
		return false;

	xs_mutex_lock(&lock);
	at = find(notes, handle);
	found = *at;
	if (found && note)
		*note = (*at)->note;
	if (found && take)
		drop(at);
	xs_mutex_unlock(&lock);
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
