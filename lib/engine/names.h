/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The hints of the runtime queues, by the program's handle for each.
 */
#ifndef XS_NAMES_H
#define XS_NAMES_H

#include "engine.h"
#include "kmod/core/hints.h"
#include "lib/base/lock.h"

/* Taken before the locks of the table and the transport. */
extern struct xs_mutex xs_names_lock;

/* The program's handle for the runtime queue that a stream is a lane of. */
static inline void *xs_handle_of(const struct xs_stream_desc *desc)
{
	return (char *)desc->handle - desc->lane;
}

/* For the APIs. */
int xs_name_add(void *handle);
void xs_name_del(void *handle);
void xs_name_forget(void *handle);
void xs_lanes_visit(void *handle, xs_visit_fn *visit, void *data);
int xs_hints_set(void *handle, const struct xsched_hints *hints, bool by_name);
int xs_hints_set_all(const struct xsched_hints *hints);
s64 xs_hint_get(void *handle, enum xsched_hint hint);

/* For open.c. */
bool xs_hints_of_locked(void *handle, struct xsched_hints *hints);
int xs_lane_add_locked(const struct xs_stream_desc *desc);
void xs_lane_del_locked(const struct xs_stream_desc *desc);
int xs_stream_set_hints(struct xs_stream *s, const struct xsched_hints *hints);

#endif /* XS_NAMES_H */
