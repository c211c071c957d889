/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_POOL_H
#define XS_POOL_H

#include "lock.h"

/**
 * struct xs_pool - objects of one size, outside the program's heap
 * @size: the size of each object
 * @lock: protects the members below it
 * @spare: a list of freed objects, linked through their first word
 * @fresh: memory that has never been handed out
 * @left: how many bytes remain at @fresh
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
