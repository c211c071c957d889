// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Streams: their lifetime, and the table that finds one by a runtime's handle.
 */
#include <stdlib.h>

#include "names.h"

#define HASH_BITS 8

static struct xs_mutex table_lock;
static struct xs_stream *table[1 << HASH_BITS];
/* Has closed streams too, until their work is done. */
static struct xs_list streams = XS_LIST_INIT(streams);
/* Changes, under the lock, whenever a handle loses its stream. */
static u64 epoch = 1;

/* The stream that this thread last found, which is valid for one epoch. */
static __thread struct {
	const struct xs_backend *backend;
	void *handle;
	struct xs_stream *stream;
	u64 epoch;
} last;

static __thread u32 handles_in_use;

/* With no @backend, that of any runtime will do. */
static struct xs_stream **find(const struct xs_backend *backend, void *handle)
{
	struct xs_stream **at = &table[xs_hash((uintptr_t)handle, HASH_BITS)];

	while (*at && ((*at)->desc.handle != handle ||
		       (backend && (*at)->desc.backend != backend)))
		at = &(*at)->hash_next;
	return at;
}

static void stream_init(struct xs_stream *s, const struct xs_stream_desc *desc)
{
	enum xs_method method = xs_process.settings.method;

	s->desc = *desc;
	s->desc.key = NULL;
	s->device = xs_hash_string(desc->key);
	s->gates = desc->backend->gate_create && method != XS_METHOD_HOLD &&
		   (method == XS_METHOD_GATE || !desc->prefer_holds);
	s->refs = 1;
	s->opens = 1;
	s->borrower.inherited = XSCHED_PRIORITY_NEVER;
	s->window.stretch = 1;
	xs_list_init(&s->batches);
	xs_list_init(&s->chores);
	xs_list_init(&s->spent);
	xs_list_init(&s->watches);
	xs_list_init(&s->needs);
	xs_list_init(&s->new_needs);
	xs_list_init(&s->ended);
}

/* If this fails, the queue has level 1, which always works. */
static void bind_driver(const struct xs_stream *s)
{
	uint64_t cookie;
	int file;

	if (s->desc.bind && xs_process.transport->bind &&
	    !s->desc.bind(s->desc.handle, &file, &cookie))
		xs_process.transport->bind(&s->link, file, cookie);
}

static struct xs_stream *stream_new(const struct xs_stream_desc *desc,
				    const struct xsched_hints *hints)
{
	struct xs_stream *s = calloc(1, sizeof(*s));
	static bool warned;
	int err = -ENOMEM;

	if (s)
		err = xs_process.transport->create(&s->link, desc->key, hints);
	if (!err)
		return s;

	if (!__atomic_exchange_n(&warned, true, __ATOMIC_RELAXED))
		xs_warn("a queue on %s runs unscheduled: %s", desc->key,
			strerror(-err));
	free(s);
	return NULL;
}

/* Under the names' lock, so that no change of hints can miss the stream. */
static bool open_locked(const struct xs_stream_desc *desc)
{
	struct xs_stream **at, *s;
	struct xsched_hints hints;

	/* Any thread that uses a named queue may try to open it. */
	if (xs_hints_of_locked(desc->handle, &hints) &&
	    xs_stream_find(desc->backend, desc->handle))
		return false;
	s = stream_new(desc, &hints);
	if (!s)
		return false;
	stream_init(s, desc);
	bind_driver(s);

	xs_mutex_lock(&table_lock);
	at = &table[xs_hash((uintptr_t)desc->handle, HASH_BITS)];
	s->hash_next = *at;
	*at = s;
	xs_list_add_tail(&s->all, &streams);
	xs_mutex_unlock(&table_lock);
	return true;
}

/**
 * xs_stream_open() - schedule a queue that the program has just made
 * @desc: the queue
 *
 * If that fails, the queue runs unscheduled: no look-up will find it.
 */
void xs_stream_open(const struct xs_stream_desc *desc)
{
	bool opened = false;

	if (xs_wanted(desc->handle)) {
		xs_mutex_lock(&xs_names_lock);
		opened = open_locked(desc);
		xs_mutex_unlock(&xs_names_lock);
	}
	if (!opened && desc->free_context)
		desc->free_context(desc->context);
}

/* The program has taken another reference to the queue. */
void xs_stream_retain(const struct xs_backend *backend, void *handle)
{
	struct xs_stream *s;

	xs_mutex_lock(&table_lock);
	s = *find(backend, handle);
	if (s)
		s->opens++;
	xs_mutex_unlock(&table_lock);
}

/**
 * xs_stream_close() - the program is about to drop a reference to a queue
 * @backend: the runtime
 * @handle: the queue; after the last reference the engine never uses it again
 *
 * Work that the queue still has stays scheduled until it finishes.
 */
void xs_stream_close(const struct xs_backend *backend, void *handle)
{
	struct xs_stream **at, *s;

	xs_mutex_lock(&table_lock);
	at = find(backend, handle);
	s = *at && !--(*at)->opens ? *at : NULL;
	if (s) {
		*at = s->hash_next;
		WRITE_ONCE(epoch, epoch + 1);
	}
	xs_mutex_unlock(&table_lock);
	if (!s)
		return;

	xs_stream_let_go(s);
	xs_mutex_lock(&s->lock);
	s->closed = true;
	xs_handle_wait(s);
	xs_mutex_unlock(&s->lock);
	xs_stream_put(s);
}

/* Waits for xs_signal(). Returns false if @until has passed. */
bool xs_stream_wait(struct xs_stream *s, u64 until)
{
	bool woken;

	s->nr_queued++;
	woken = xs_cond_wait(&s->changed, &s->lock, until);
	s->nr_queued--;
	return woken;
}

/* Drops the lock, for a call to the runtime that takes the stream's handle. */
void xs_handle_take(struct xs_stream *s)
{
	s->nr_users++;
	handles_in_use++;
	xs_mutex_unlock(&s->lock);
}

void xs_handle_drop(struct xs_stream *s)
{
	xs_mutex_lock(&s->lock);
	handles_in_use--;
	s->nr_users--;
	xs_signal(s);
}

/* Waits for those calls, unless this is a callback from inside one. */
void xs_handle_wait(struct xs_stream *s)
{
	while (s->nr_users > handles_in_use)
		xs_stream_wait(s, U64_MAX);
}

const struct xs_stream_desc *xs_stream_desc(struct xs_stream *s)
{
	return &s->desc;
}

/*
 * The stream of a handle that the program is using, or NULL. It takes no
 * reference: the program may not drop its own last one during such a call.
 */
struct xs_stream *xs_stream_find(const struct xs_backend *backend, void *handle)
{
	if (last.handle == handle && last.backend == backend &&
	    last.epoch == READ_ONCE(epoch))
		return last.stream;

	xs_mutex_lock(&table_lock);
	last.backend = backend;
	last.handle = handle;
	last.stream = *find(backend, handle);
	last.epoch = last.stream ? epoch : 0;
	xs_mutex_unlock(&table_lock);
	return last.stream;
}

void xs_stream_ref(struct xs_stream *s)
{
	__atomic_add_fetch(&s->refs, 1, __ATOMIC_RELAXED);
}

/* Returns a reference to the stream of @handle, or NULL if it has none. */
struct xs_stream *xs_stream_get(const struct xs_backend *backend, void *handle)
{
	struct xs_stream *s;

	xs_mutex_lock(&table_lock);
	s = *find(backend, handle);
	if (s)
		xs_stream_ref(s);
	xs_mutex_unlock(&table_lock);
	return s;
}

void xs_stream_put(struct xs_stream *s)
{
	if (!s || __atomic_sub_fetch(&s->refs, 1, __ATOMIC_ACQ_REL))
		return;

	xs_mutex_lock(&table_lock);
	xs_list_del(&s->all);
	xs_mutex_unlock(&table_lock);

	if (!READ_ONCE(xs_process.disconnected))
		xs_process.transport->destroy(&s->link);
	if (s->desc.free_context)
		s->desc.free_context(s->desc.context);
	free(s);
}

static bool ref_unless_dying(struct xs_stream *s)
{
	u32 refs = READ_ONCE(s->refs);

	while (refs &&
	       !__atomic_compare_exchange_n(&s->refs, &refs, refs + 1, true,
					    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
		;
	return refs;
}

static struct xs_stream *ref_next(struct xs_list *after)
{
	struct xs_stream *s;

	xs_mutex_lock(&table_lock);
	do {
		after = after->next;
		s = xs_list_item(&streams, after, struct xs_stream, all);
	} while (s && !ref_unless_dying(s));
	xs_mutex_unlock(&table_lock);
	return s;
}

/* Visits each stream of @backend, or with NULL of all, with no lock held. */
void xs_streams_visit(const struct xs_backend *backend,
		      void (*visit)(struct xs_stream *s, void *data),
		      void *data)
{
	struct xs_stream *s = ref_next(&streams);

	while (s) {
		struct xs_stream *next;

		if (!backend || s->desc.backend == backend)
			visit(s, data);
		next = ref_next(&s->all);
		xs_stream_put(s);
		s = next;
	}
}

void xs_streams_forget(void)
{
	table_lock = (struct xs_mutex){};
	memset(table, 0, sizeof(table));
	xs_list_init(&streams);
	epoch++;
}
