// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The queues that the program has named, and the hints that it has set. Shims
 * open a queue's streams late, and sometimes again, so the hints wait here.
 */
#include "lib/base/fork.h"
#include "names.h"
#include "stream.h"

struct xs_mutex xs_names_lock;
static struct xs_list names = XS_LIST_INIT(names);
/* Written under the lock, and read without it as a shortcut. */
static bool has_names;
static struct xsched_hints process_hints;

static struct xs_name *find_locked(void *handle)
{
	struct xs_name *name;

	xs_list_for_each(name, &names, link) {
		if ((uintptr_t)handle - (uintptr_t)name->handle <
		    name->nr_lanes)
			return name;
	}
	return NULL;
}

bool xs_is_named(void *handle)
{
	bool named;

	if (!READ_ONCE(has_names))
		return false;
	xs_mutex_lock(&xs_names_lock);
	named = find_locked(handle);
	xs_mutex_unlock(&xs_names_lock);
	return named;
}

/* xs_connect() for one queue. The answer may turn from false to true. */
bool xs_wanted(void *handle)
{
	return xs_connect() || (xs_is_named(handle) && xs_connect_named());
}

/* Gives the hints of a new stream, and tells whether it is named. */
bool xs_hints_of_locked(void *handle, struct xsched_hints *hints)
{
	const struct xs_name *name = find_locked(handle);

	*hints = xs_process.settings.hints;
	xs_hints_merge(hints, &process_hints);
	if (name)
		xs_hints_merge(hints, &name->hints);
	return name;
}

void xs_name_visit(const struct xs_name *name, xs_visit_fn *visit, void *data)
{
	for (u32 lane = 0; lane < name->nr_lanes; lane++) {
		struct xs_stream *s = xs_stream_get(NULL, name->handle + lane);

		if (s)
			visit(s, data);
		xs_stream_put(s);
	}
}

/* Returns -ENOENT if the stream is no longer scheduled. */
int xs_stream_set_hints(struct xs_stream *s, const struct xsched_hints *hints)
{
	if (xs_failed())
		return -ENOENT;
	if (hints->value[XSCHED_HINT_SUSPENDED])
		WRITE_ONCE(s->self_suspends, true);
	return xs_process.transport->set(&s->link, hints);
}

struct change {
	const struct xsched_hints *hints;
	int err;
};

static void apply(struct xs_stream *s, void *data)
{
	struct change *change = data;

	if (!change->err && !xs_failed())
		change->err = xs_stream_set_hints(s, change->hints);
}

/* Sets hints of all its streams, present and future. */
int xs_name_set(struct xs_name *name, const struct xsched_hints *hints)
{
	struct change change = { hints, xs_hints_check(hints) };

	xs_mutex_lock(&xs_names_lock);
	if (xs_list_empty(&name->link))
		change.err = -ENOENT;
	xs_name_visit(name, apply, &change);
	if (!change.err)
		xs_hints_merge(&name->hints, hints);
	xs_mutex_unlock(&xs_names_lock);
	return change.err;
}

/* The same for every stream of the process, named or not. */
int xs_names_set_all(const struct xsched_hints *hints)
{
	struct change change = { hints, xs_hints_check(hints) };

	xs_mutex_lock(&xs_names_lock);
	xs_streams_visit(NULL, apply, &change);
	if (!change.err)
		xs_hints_merge(&process_hints, hints);
	xs_mutex_unlock(&xs_names_lock);
	return change.err;
}

void xs_name_add(struct xs_name *name)
{
	xs_mutex_lock(&xs_names_lock);
	name->hints = (struct xsched_hints){};
	xs_list_add_tail(&name->link, &names);
	WRITE_ONCE(has_names, true);
	xs_mutex_unlock(&xs_names_lock);
}

static s64 value_locked(void *handle, enum xsched_hint hint)
{
	struct xsched_hints hints;

	xs_hints_of_locked(handle, &hints);
	if (hints.mask & XSCHED_HINT_BIT(hint))
		return hints.value[hint];
	return xs_hint_ranges[hint].initial;
}

/* As the process has set it; others may have changed it since. */
s64 xs_name_hint(const struct xs_name *name, enum xsched_hint hint)
{
	s64 value;

	xs_mutex_lock(&xs_names_lock);
	value = value_locked(name->handle, hint);
	xs_mutex_unlock(&xs_names_lock);
	return value;
}

static void restore_locked(const struct xs_name *name)
{
	struct xsched_hints hints = {};
	struct change change = { &hints, 0 };

	for (int i = 0; i < XSCHED_NR_HINTS; i++) {
		if (name->hints.mask & XSCHED_HINT_BIT(i))
			xs_hints_put(&hints, i, value_locked(name->handle, i));
	}
	xs_name_visit(name, apply, &change);
}

/* With @restore, its streams get the hints that they would have had unnamed. */
void xs_name_del(struct xs_name *name, bool restore)
{
	xs_mutex_lock(&xs_names_lock);
	xs_list_del(&name->link);
	WRITE_ONCE(has_names, !xs_list_empty(&names));
	if (restore)
		restore_locked(name);
	xs_mutex_unlock(&xs_names_lock);
}

static void forget_names(void)
{
	xs_names_lock = (struct xs_mutex){};
	xs_list_init(&names);
	has_names = false;
}

XS_RESET_ON_FORK(forget_names)
