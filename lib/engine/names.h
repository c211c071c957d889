/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_NAMES_H
#define XS_NAMES_H

#include "engine.h"
#include "kmod/core/hints.h"
#include "kmod/core/base/list.h"
#include "lib/base/lock.h"

/**
 * struct xs_name - a runtime's queue that the program wants scheduled
 * @link: in the list of names; the names' lock
 * @handle: the queue
 * @nr_lanes: how many addresses from @handle on stand for its streams
 * @hints: those that the program has set; the names' lock
 */
struct xs_name {
	struct xs_list link;
	char *handle;
	u32 nr_lanes;
	struct xsched_hints hints;
};

/* The lock comes before those of the table and the transport. */
extern struct xs_mutex xs_names_lock;

void xs_name_add(struct xs_name *name);
void xs_name_del(struct xs_name *name, bool restore);
void xs_name_visit(const struct xs_name *name, xs_visit_fn *visit, void *data);
int xs_name_set(struct xs_name *name, const struct xsched_hints *hints);
s64 xs_name_hint(const struct xs_name *name, enum xsched_hint hint);
int xs_names_set_all(const struct xsched_hints *hints);
bool xs_hints_of_locked(void *handle, struct xsched_hints *hints);
int xs_stream_set_hints(struct xs_stream *s, const struct xsched_hints *hints);

#endif /* XS_NAMES_H */
