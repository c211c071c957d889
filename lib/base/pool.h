/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_POOL_H
#define XS_POOL_H

#include "lock.h"

/**
 * struct xs_pool - objects of one size, outside the program's heap
 * @size: of each
 * @lock: covers the rest
 * @spare: those that have been put back, each pointing at the next
 * @fresh: memory that has never been handed out
 * @left: how many bytes of it
 */
struct xs_pool {
	size_t size;
	struct xs_mutex lock;
	void *spare;
	char *fresh;
	size_t left;
};

void *xs_pool_get(struct xs_pool *pool);
void xs_pool_put(struct xs_pool *pool, void *object);
void xs_pool_forget(struct xs_pool *pool);

#endif /* XS_POOL_H */
