/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the rows of the tables need, to become wrappers.
 */
#ifndef XS_LEVELZERO_ROWS_H
#define XS_LEVELZERO_ROWS_H

#include "levelzero.h"

/* Shapes. */
static inline u64 kernel(const void *handle, const ze_group_count_t *size)
{
	return size ? xs_launch_shape(handle, size->groupCountX,
				      size->groupCountY, size->groupCountZ) :
		      object(handle);
}

#define STREAM(handle) handle
#define EVENTS(signal, count, waits)                                        \
	((struct xs_ze_events){ signal, (waits) ? xs_u32(count) : 0, waits, \
				NULL, false })

#define AROUND(symbol, detail, real, real_call, handler, ...)  \
	({                                                     \
		struct xs_ze_call call;                        \
                                                               \
		xs_polled_begin(&call.polled, real, NULL);     \
		if (!call.polled.nested)                       \
			xs_ze_##handler(&call, ##__VA_ARGS__); \
		xs_polled_end(&call.polled, real_call);        \
	})

#endif /* XS_LEVELZERO_ROWS_H */
