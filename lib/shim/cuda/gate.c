// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Gates: a stream waits until a word of host memory reaches a value. Opening
 * one is a store, which needs nothing from the driver. A word only counts up,
 * so a wait that the device has yet to reach stays satisfied when it is reused.
 */
#include <stdlib.h>
#include <sys/mman.h>

#include "driver.h"

#define POOL_GATES 1024
#define POOL_BYTES (POOL_GATES * sizeof(u32))

struct gate {
	struct gate *next;
	struct pool *pool;
	struct xs_cu_stream *stream;
	u32 value;
};

/*
 * A context's gates. Never freed: the shim cannot always tell whether a context
 * has gone, and with it every wait for these words.
 */
struct pool {
	struct pool *next;
	void *context;
	int device;
	u32 *words;
	u64 address;
	struct gate *free;
	struct gate gates[POOL_GATES];
};

/* Covers the list of pools, and their lists of gates. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct pool *pools;

static bool map_words(struct pool *pool, void *context)
{
	struct xs_cu_visit visit;
	bool mapped;

	if (!xs_cu_enter(context, &visit))
		return false;
	/* Shared, so that a fork never moves the page from under the device. */
	pool->words = mmap(NULL, POOL_BYTES, PROT_READ | PROT_WRITE,
			   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	mapped = pool->words != MAP_FAILED &&
		 !CALL(cuMemHostRegister_v2, pool->words, POOL_BYTES,
		       XS_CU_MEMHOSTREGISTER_DEVICEMAP) &&
		 !CALL(cuMemHostGetDevicePointer_v2, &pool->address,
		       pool->words, 0U);
	xs_cu_leave(&visit);
	return mapped;
}

/* A pool that cannot be mapped stays empty, so its streams are held. */
static struct pool *pool_of_locked(const struct xs_polled *h)
{
	struct pool *pool;

	for (pool = pools; pool; pool = pool->next) {
		if (pool->context == h->owner)
			return pool;
	}

	pool = calloc(1, sizeof(*pool));
	if (!pool)
		return NULL;
	pool->context = h->owner;
	pool->device = h->device;
	pool->next = pools;
	pools = pool;
	if (!map_words(pool, h->owner))
		return pool;
	for (size_t i = 0; i < POOL_GATES; i++) {
		pool->gates[i].pool = pool;
		pool->gates[i].next = pool->free;
		pool->free = &pool->gates[i];
	}
	return pool;
}

void *xs_cu_gate_create(void *context)
{
	struct xs_cu_stream *st = context;
	struct pool *pool;
	struct gate *gate;

	pthread_mutex_lock(&lock);
	pool = pool_of_locked(&st->polled);
	gate = pool ? pool->free : NULL;
	if (gate)
		pool->free = gate->next;
	pthread_mutex_unlock(&lock);
	if (!gate)
		return NULL;

	gate->stream = st;
	gate->value++;
	if (!__atomic_fetch_add(&st->nr_gates, 1, __ATOMIC_RELAXED))
		WRITE_ONCE(st->nr_gated, 0);
	return gate;
}

/* Makes the gate's stream wait for it. For a thread that is submitting. */
bool xs_cu_gate_wait(void *data)
{
	const struct gate *gate = data;
	const struct pool *pool = gate->pool;
	u64 address = pool->address + (gate - pool->gates) * sizeof(u32);
	int (*wait)(void *stream, u64 address, u32 value, u32 flags) =
		xs_optional(XS_cuStreamWaitValue32_v2) ?:
			xs_optional(XS_cuStreamWaitValue32);

	return wait && !wait(gate->stream->polled.stream, address, gate->value,
			     XS_CU_STREAM_WAIT_VALUE_GEQ);
}

void xs_cu_gate_open(void *data)
{
	const struct gate *gate = data;
	struct pool *pool = gate->pool;

	__atomic_store_n(&pool->words[gate - pool->gates], gate->value,
			 __ATOMIC_SEQ_CST);
	__atomic_sub_fetch(&gate->stream->nr_gates, 1, __ATOMIC_RELAXED);
}

void xs_cu_gate_release(void *data)
{
	struct gate *gate = data;

	pthread_mutex_lock(&lock);
	gate->next = gate->pool->free;
	gate->pool->free = gate;
	pthread_mutex_unlock(&lock);
}

/* These contexts may be about to go, and their mappings with them. */
void xs_cu_gates_drop(struct xs_polled_scope *scope)
{
	pthread_mutex_lock(&lock);
	for (struct pool *pool = pools; pool; pool = pool->next) {
		if (xs_polled_in_scope(scope, pool->context, pool->device))
			pool->context = NULL;
	}
	pthread_mutex_unlock(&lock);
}

void xs_cu_gates_forget(void)
{
	pthread_mutex_init(&lock, NULL);
	pools = NULL;
}
