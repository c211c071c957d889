// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The one store of the hints that a program sets, through either API.
 *
 * The program knows a runtime queue by a handle. The engine may have several
 * streams for it, called its lanes: a VPI stream has one on each device that it
 * uses. Shims open lanes late, so the store keeps the hints for those to come.
 *
 * A runtime queue is "named" while it is an XQueue. It is then scheduled even
 * if others are not, and has hints even before its first lane.
 */
#include <stdlib.h>

#include "lib/base/fork.h"
#include "lanes.h"
#include "names.h"
#include "stream.h"

#define HASH_BITS 10

/**
 * struct entry - a runtime queue that is named or has a lane; xs_names_lock
 * @next: the next entry in its hash chain
 * @handle: the program's handle for the runtime queue
 * @nr_open: how many of its lanes are open
 * @end_lane: one more than the highest lane that it has had
 * @named: whether it is an XQueue
 * @own: the hints that were set by its handle
 * @of_name: those that were set through the XQueue since, which end with it
 */
struct entry {
	struct entry *next;
	char *handle;
	u32 nr_open;
	u32 end_lane;
	bool named;
	struct xsched_hints own;
	struct xsched_hints of_name;
};

struct xs_mutex xs_names_lock;
static struct entry *entries[1 << HASH_BITS];
/* Written under the lock, and read without it as a shortcut. */
static u32 nr_named;
static struct xsched_hints process_hints;

/* The pointer to the entry of @handle, or the NULL that ends its chain. */
static struct entry **find(void *handle)
{
	struct entry **at = &entries[xs_hash((uintptr_t)handle, HASH_BITS)];

	xs_assert_locked(&xs_names_lock);
	while (*at && (*at)->handle != handle)
		at = &(*at)->next;
	return at;
}

static struct entry *find_or_add(void *handle)
{
	struct entry **at = find(handle);

	if (!*at) {
		*at = calloc(1, sizeof(**at));
		if (*at)
			(*at)->handle = handle;
	}
	return *at;
}

static void free_if_unused(struct entry *e)
{
	if (e->named || e->nr_open)
		return;
	*find(e->handle) = e->next;
	free(e);
}

/* Returns 0 or -ENOMEM. */
int xs_lane_add_locked(const struct xs_stream_desc *desc)
{
	struct entry *e = find_or_add(xs_handle_of(desc));

	if (!e)
		return -ENOMEM;
	e->nr_open++;
	e->end_lane = max(e->end_lane, desc->lane + 1);
	return 0;
}

void xs_lane_del_locked(const struct xs_stream_desc *desc)
{
	struct entry *e = *find(xs_handle_of(desc));

	e->nr_open--;
	free_if_unused(e);
}

static void visit_lanes(char *handle, u32 end_lane, xs_visit_fn *visit,
			void *data)
{
	for (u32 lane = 0; lane < end_lane; lane++) {
		struct xs_stream *s = xs_stream_get(NULL, handle + lane);

		if (s)
			visit(s, data);
		xs_stream_put(s);
	}
}

/* Visits each open lane of a runtime queue, with no lock held. */
void xs_lanes_visit(void *handle, xs_visit_fn *visit, void *data)
{
	const struct entry *e;
	u32 end_lane;

	xs_mutex_lock(&xs_names_lock);
	e = *find(handle);
	end_lane = e ? e->end_lane : 0;
	xs_mutex_unlock(&xs_names_lock);
	visit_lanes(handle, end_lane, visit, data);
}

/* Gives the hints for a new lane of @handle, and tells whether it is named. */
bool xs_hints_of_locked(void *handle, struct xsched_hints *hints)
{
	const struct entry *e = *find(handle);

	*hints = xs_process.settings.hints;
	xs_hints_merge(hints, &process_hints);
	if (!e)
		return false;
	xs_hints_merge(hints, &e->own);
	xs_hints_merge(hints, &e->of_name);
	return e->named;
}

/* The value that this process has set. "xsched set" may have changed it. */
s64 xs_hint_get(void *handle, enum xsched_hint hint)
{
	struct xsched_hints hints;

	xs_mutex_lock(&xs_names_lock);
	xs_hints_of_locked(handle, &hints);
	xs_mutex_unlock(&xs_names_lock);
	if (hints.mask & XSCHED_HINT_BIT(hint))
		return hints.value[hint];
	return xs_hint_ranges[hint].initial;
}

/* Whether @hints have the priority that never runs, by the program's choice. */
bool xs_hints_bar(const struct xsched_hints *hints)
{
	const struct xsched_hints *users = &xs_process.settings.hints;

	return hints->value[XSCHED_HINT_PRIORITY] == XSCHED_PRIORITY_NEVER &&
	       users->value[XSCHED_HINT_PRIORITY] != XSCHED_PRIORITY_NEVER;
}

/* As &xs_transport.set, with -ENOENT if the stream is no longer scheduled. */
int xs_stream_set_hints(struct xs_stream *s, u32 flags,
			const struct xsched_hints *hints)
{
	if (xs_failed())
		return -ENOENT;
	if (hints->value[XSCHED_HINT_SUSPENDED])
		WRITE_ONCE(s->self_suspends, true);
	if (hints->mask & XSCHED_HINT_BIT(XSCHED_HINT_PRIORITY))
		WRITE_ONCE(s->barred, xs_hints_bar(hints));
	return xs_process.transport->set(&s->link, flags, hints);
}

struct change {
	const struct xsched_hints *hints;
	int err;
	u32 flags;
};

static void apply(struct xs_stream *s, void *data)
{
	struct change *change = data;

	if (!change->err && !xs_failed())
		change->err =
			xs_stream_set_hints(s, change->flags, change->hints);
}

/**
 * xs_hints_set() - set hints of a runtime queue's present and future lanes
 * @handle: the runtime queue
 * @hints: the hints
 * @by_name: whether they are its XQueue's, and so last only until xs_name_del()
 *
 * Return: 0 or a negative errno. It is -ENOENT if the runtime queue is not
 * scheduled, or with @by_name if it is not named.
 */
int xs_hints_set(void *handle, const struct xsched_hints *hints, bool by_name)
{
	struct change change = { hints, xs_hints_check(hints), 0 };
	struct entry *e;

	if (change.err)
		return change.err;

	xs_mutex_lock(&xs_names_lock);
	e = *find(handle);
	if (!e || (by_name ? !e->named : xs_failed()))
		change.err = -ENOENT;
	else
		visit_lanes(handle, e->end_lane, apply, &change);
	if (!change.err) {
		e->of_name.mask &= ~hints->mask;
		xs_hints_merge(by_name ? &e->of_name : &e->own, hints);
	}
	xs_mutex_unlock(&xs_names_lock);
	return change.err;
}

/* Sets hints of every stream of the process, present and future. */
int xs_hints_set_all(const struct xsched_hints *hints)
{
	struct change change = { hints, xs_hints_check(hints), 0 };

	xs_mutex_lock(&xs_names_lock);
	xs_streams_visit(NULL, apply, &change);
	if (!change.err)
		xs_hints_merge(&process_hints, hints);
	xs_mutex_unlock(&xs_names_lock);
	return change.err;
}

bool xs_is_named(void *handle)
{
	const struct entry *e;
	bool named;

	if (!READ_ONCE(nr_named))
		return false;
	xs_mutex_lock(&xs_names_lock);
	e = *find(handle);
	named = e && e->named;
	xs_mutex_unlock(&xs_names_lock);
	return named;
}

/* Whether to schedule a runtime queue. The answer may turn from no to yes. */
bool xs_wanted(void *handle)
{
	return xs_connect() || (xs_is_named(handle) && xs_connect_named());
}

static void set_named(struct entry *e, bool named)
{
	WRITE_ONCE(nr_named, nr_named + named - e->named);
	e->named = named;
	e->of_name.mask = 0;
	free_if_unused(e);
}

/* Returns 0 or -ENOMEM. */
int xs_name_add(void *handle)
{
	struct entry *e;
	int err;

	xs_mutex_lock(&xs_names_lock);
	e = find_or_add(handle);
	err = e ? 0 : -ENOMEM;
	if (e)
		set_named(e, true);
	xs_mutex_unlock(&xs_names_lock);
	return err;
}

/* @flags is as for &xs_transport.set. */
static void restore(const struct entry *e, u32 flags,
		    const struct xsched_hints *hints)
{
	struct change change = { hints, 0, flags };

	if (hints->mask)
		visit_lanes(e->handle, e->end_lane, apply, &change);
}

/*
 * The hints that were set by name go back to the program's own. Where it has
 * none, the scheduler knows what holds, such as the cgroup's priority. But the
 * XQueue was resumed in order to end, and the runtime queue stays so.
 */
void xs_name_del(void *handle)
{
	struct entry *e;

	xs_mutex_lock(&xs_names_lock);
	e = *find(handle);
	if (e) {
		struct xsched_hints own, rest = { .mask = e->of_name.mask };

		e->of_name.mask = 0;
		xs_hints_put(&e->own, XSCHED_HINT_SUSPENDED, 0);
		xs_hints_of_locked(handle, &own);
		xs_hints_drop(&own, ~rest.mask);
		rest.mask &= ~own.mask;
		restore(e, 0, &own);
		restore(e, XSCHED_SET_RESET, &rest);
		set_named(e, false);
	}
	xs_mutex_unlock(&xs_names_lock);
}

/*
 * The runtime queue is being destroyed. A lane may outlive it, but the next
 * runtime queue at its address must inherit neither its name nor its hints.
 */
void xs_name_forget(void *handle)
{
	struct entry *e;

	xs_mutex_lock(&xs_names_lock);
	e = *find(handle);
	if (e) {
		e->own.mask = 0;
		set_named(e, false);
	}
	xs_mutex_unlock(&xs_names_lock);
}

static void forget_entries(void)
{
	xs_names_lock = (struct xs_mutex){};
	memset(entries, 0, sizeof(entries));
	nr_named = 0;
}

XS_RESET_ON_FORK(forget_entries)
