// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Batches and watches come from here. From malloc() they would lie between the
 * runtime's own objects and outlast them, and the holes would slow every one
 * of its allocations. A pool keeps as much memory as it has ever needed.
 */
#include <stdlib.h>
#include <sys/mman.h>

#include "pool.h"

#define CHUNK_SIZE (256UL << 10)

/* AddressSanitizer sees no leak or late use of an object in a pool. */
#ifdef __SANITIZE_ADDRESS__
#define POOLED false
#else
#define POOLED true
#endif

static void *carve(struct xs_pool *pool)
{
	if (pool->left < pool->size) {
		void *chunk = mmap(NULL, CHUNK_SIZE, PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		if (chunk == MAP_FAILED)
			return NULL;
		pool->fresh = chunk;
		pool->left = CHUNK_SIZE;
	}
	pool->left -= pool->size;
	return pool->fresh + pool->left;
}

void *xs_pool_get(struct xs_pool *pool)
{
	void *object;

	if (!POOLED)
		return malloc(pool->size);
	xs_mutex_lock(&pool->lock);
	object = pool->spare;
	if (object)
		pool->spare = *(void **)object;
	else
		object = carve(pool);
	xs_mutex_unlock(&pool->lock);
	return object;
}

void xs_pool_put(struct xs_pool *pool, void *object)
{
	if (!POOLED) {
		free(object);
		return;
	}
	xs_mutex_lock(&pool->lock);
	*(void **)object = pool->spare;
	pool->spare = object;
	xs_mutex_unlock(&pool->lock);
}

/* In a forked child, where another thread may have held the lock. */
void xs_pool_forget(struct xs_pool *pool)
{
	*pool = (struct xs_pool){ .size = pool->size };
}
