// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Blocks that know their kind, so that a stand-in can refuse a dead one. */
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

#define POISON 0xdb
#define QUARANTINE_BYTES (4 << 20)

struct block {
	const char *start;
	size_t size;
	int kind;
	struct block *next; /* in quarantine */
	max_align_t data[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *live;
static struct block *oldest, *newest;
static size_t quarantined;

/* Blocks that overlap are equal. */
static int compare(const void *left, const void *right)
{
	const struct block *a = left, *b = right;

	if (a->start + a->size <= b->start)
		return -1;
	return a->start >= b->start + b->size;
}

static struct block *find(const void *address)
{
	struct block key = { .start = address, .size = 1 };
	struct block **found = tfind(&key, &live, compare);

	return found ? *found : NULL;
}

void *vaccel_alloc(size_t size, int kind)
{
	struct block *block;
	bool added;

	if (!size || size > PTRDIFF_MAX)
		return NULL;
	block = calloc(1, sizeof(*block) + size);
	if (!block)
		return NULL;
	block->start = (char *)block->data;
	block->size = size;
	block->kind = kind;
	pthread_mutex_lock(&lock);
	added = tsearch(block, &live, compare);
	pthread_mutex_unlock(&lock);
	if (added)
		return block->data;
	free(block);
	return NULL;
}

static void quarantine(struct block *block)
{
	while (oldest && quarantined > QUARANTINE_BYTES) {
		struct block *old = oldest;

		oldest = old->next;
		quarantined -= sizeof(*old) + old->size;
		free(old);
	}
	memset(block->data, POISON, block->size);
	quarantined += sizeof(*block) + block->size;
	if (oldest)
		newest->next = block;
	else
		oldest = block;
	newest = block;
}

int vaccel_free(const void *start, int kind)
{
	struct block *block;
	int err = -EINVAL;

	/* Commands that have ended found their memory alive. */
	if (kind < VACCEL_FIRST_HANDLE)
		vaccel_event_sync((struct vaccel_event){}, 0);
	pthread_mutex_lock(&lock);
	block = find(start);
	if (block && block->start == start && block->kind == kind) {
		tdelete(block, &live, compare);
		quarantine(block);
		err = 0;
	}
	pthread_mutex_unlock(&lock);
	return err;
}

int vaccel_kind(const void *start, size_t size)
{
	int kind = VACCEL_NOT_OURS;
	struct block *block;

	pthread_mutex_lock(&lock);
	block = find(start);
	if (block && size <= block->size - ((char *)start - block->start))
		kind = block->kind;
	pthread_mutex_unlock(&lock);
	return kind;
}

static void take(void)
{
	pthread_mutex_lock(&lock);
}

static void release(void)
{
	pthread_mutex_unlock(&lock);
}

static __attribute__((constructor)) void init(void)
{
	pthread_atfork(take, release, release);
}
