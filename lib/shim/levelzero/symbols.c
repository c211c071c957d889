// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The wrappers and the table of functions, both made from calls.h. They stand
 * in front of the loader, whose own look-ups of its drivers' tables pass by.
 */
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
				NULL })

#define AROUND(symbol, detail, real, real_call, handler, ...)  \
	({                                                     \
		struct xs_ze_call call;                        \
                                                               \
		xs_polled_begin(&call.polled, real, NULL);     \
		if (!call.polled.nested)                       \
			xs_ze_##handler(&call, ##__VA_ARGS__); \
		xs_polled_end(&call.polled, real_call);        \
	})
#include "lib/shim/interpose/wrappers.h"

const struct xs_shim xs_shim = {
	.prefix = "ze",
	.variable = "XSCHED_LEVELZERO_LIB",
	.soname = "libze_loader.so.1",
	.anchor = "zeInit",
	.symbols = symbols,
	.nr_symbols = XS_NR_FUNCTIONS,
	.polled = &xs_ze_runtime,
};
