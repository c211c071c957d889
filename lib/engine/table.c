// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The table of streams: finding one by a runtime's handle, keeping it alive,
 * and visiting them. A program may have thousands that idle, so streams that
 * have work, or have just had some, are also on the active list.
 */
#include <stdlib.h>

#include "lib/base/fork.h"
#include "stream.h"

#define HASH_BITS 12

/* The lock protects the variables below it. */
static struct xs_mutex table_lock;
static struct xs_stream *table[1 << HASH_BITS];
/* Has closed streams too, until their work is done. */
static struct xs_list all = XS_LIST_INIT(all);
static struct xs_list active = XS_LIST_INIT(active);
static u64 last_order;
/* Changes whenever a handle loses its stream; may be read without the lock. */
static u64 epoch = 1;

/* The stream that this thread last found, which is valid for one epoch. */
static __thread struct {
	const struct xs_backend *backend;
	void *handle;
	struct xs_stream *stream;
	u64 epoch;
} last;

static struct xs_stream **chain_of(void *handle)
{
	return &table[xs_hash((uintptr_t)handle, HASH_BITS)];
}

/* Finds the link to a handle's stream. A NULL @backend matches any runtime. */
static struct xs_stream **find(const struct xs_backend *backend, void *handle)
{
	struct xs_stream **at = chain_of(handle);

	xs_assert_locked(&table_lock);
	while (*at && ((*at)->desc.handle != handle ||
		       (backend && (*at)->desc.backend != backend)))
		at = &(*at)->hash_next;
	return at;
}

static void append(struct xs_place *place, struct xs_list *list)
{
	xs_assert_locked(&table_lock);
	place->order = ++last_order;
	xs_list_add_tail(&place->link, list);
}

/* Takes over the reference of a new stream. */
void xs_table_add(struct xs_stream *s)
{
	struct xs_stream **chain = chain_of(s->desc.handle);

	xs_mutex_lock(&table_lock);
	s->opens = 1;
	s->hash_next = *chain;
	*chain = s;
	append(&s->in_all, &all);
	xs_mutex_unlock(&table_lock);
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

/*
 * The program has dropped a reference to the queue. If it was the last, this
 * returns the stream, with the table's reference; otherwise NULL.
 */
struct xs_stream *xs_table_remove(const struct xs_backend *backend,
				  void *handle)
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
	return s;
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
	xs_list_del(&s->in_all.link);
	xs_mutex_unlock(&table_lock);

	if (!READ_ONCE(xs_process.disconnected))
		xs_process.transport->destroy(&s->link);
	xs_pause_leave(&s->voter);
	if (s->desc.free_priv)
		s->desc.free_priv(s->desc.priv);
	free(s);
}

/* From now on the helper threads visit the stream, and keep it alive. */
void xs_stream_activate(struct xs_stream *s)
{
	xs_assert_locked(&s->lock);
	if (s->active)
		return;
	s->active = true;
	xs_stream_ref(s);
	xs_mutex_lock(&table_lock);
	append(&s->in_active, &active);
	xs_mutex_unlock(&table_lock);
}

/* The caller must have a reference of its own. */
void xs_stream_deactivate(struct xs_stream *s)
{
	xs_assert_locked(&s->lock);
	xs_assert(s->active && READ_ONCE(s->refs) > 1);
	s->active = false;
	xs_mutex_lock(&table_lock);
	xs_list_del(&s->in_active.link);
	xs_mutex_unlock(&table_lock);
	__atomic_sub_fetch(&s->refs, 1, __ATOMIC_ACQ_REL);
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

/**
 * struct tour - a visit to the streams of a list, which may change meanwhile
 * @list: the list of all streams, or of the active ones
 * @offset: the offset in a stream of its &struct xs_place for @list
 * @at: the member that is being visited, or NULL at first
 * @order: the &xs_place.order that @at had when it was reached
 * @end: the highest order to visit; streams added later are left out, so that
 *	the tour ends
 */
struct tour {
	struct xs_list *list;
	size_t offset;
	struct xs_place *at;
	u64 order;
	u64 end;
};

/* A reference to the next stream, or NULL. */
static struct xs_stream *tour_next(struct tour *t)
{
	struct xs_stream *s = NULL;
	struct xs_list *link;

	xs_mutex_lock(&table_lock);
	t->end = t->at ? t->end : last_order;
	/* If the last stream has left or moved, find its old place by order. */
	link = t->at && t->at->order == t->order &&
			       !xs_list_empty(&t->at->link) ?
		       &t->at->link :
		       t->list;
	while (!s && (link = link->next) != t->list) {
		t->at = container_of(link, struct xs_place, link);
		if (t->at->order <= t->order || t->at->order > t->end)
			continue;
		t->order = t->at->order;
		s = (void *)((char *)t->at - t->offset);
		s = ref_unless_dying(s) ? s : NULL;
	}
	xs_mutex_unlock(&table_lock);
	return s;
}

static void tour(struct tour t, const struct xs_backend *backend,
		 xs_visit_fn *visit, void *data)
{
	struct xs_stream *s = tour_next(&t);

	while (s) {
		struct xs_stream *next;

		/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): counted */
		if (!backend || s->desc.backend == backend)
			visit(s, data);
		next = tour_next(&t);
		xs_stream_put(s);
		s = next;
	}
}

/* Visits each stream of @backend, or with NULL of all, with no lock held. */
void xs_streams_visit(const struct xs_backend *backend, xs_visit_fn *visit,
		      void *data)
{
	struct tour t = { .list = &all,
			  .offset = offsetof(struct xs_stream, in_all) };

	tour(t, backend, visit, data);
}

/* Like xs_streams_visit(), but may leave out streams that have no work. */
void xs_streams_visit_active(const struct xs_backend *backend,
			     xs_visit_fn *visit, void *data)
{
	struct tour t = { .list = &active,
			  .offset = offsetof(struct xs_stream, in_active) };

	tour(t, backend, visit, data);
}

static void forget_streams(void)
{
	table_lock = (struct xs_mutex){};
	/* Most processes that fork have never had a stream. */
	if (last_order)
		memset(table, 0, sizeof(table));
	xs_list_init(&all);
	xs_list_init(&active);
	epoch++;
}

XS_RESET_ON_FORK(forget_streams)
