/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The side of names.c that open.c uses, to add and remove a queue's lanes.
 */
#ifndef XS_LANES_H
#define XS_LANES_H

#include "engine.h"
#include "lib/base/lock.h"

/* Taken before the locks of the table and the transport. */
extern struct xs_mutex xs_names_lock;

/* The program's handle for the runtime queue that a stream is a lane of. */
static inline void *xs_handle_of(const struct xs_stream_desc *desc)
{
	return (char *)desc->handle - desc->lane;
}

bool xs_hints_of_locked(void *handle, struct xsched_hints *hints);
bool xs_hints_bar(const struct xsched_hints *hints);
int xs_lane_add_locked(const struct xs_stream_desc *desc);
void xs_lane_del_locked(const struct xs_stream_desc *desc);
int xs_stream_set_hints(struct xs_stream *s, u32 flags,
			const struct xsched_hints *hints);

#endif /* XS_LANES_H */
