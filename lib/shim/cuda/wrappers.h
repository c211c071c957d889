/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The wrappers and the table of functions, both made from calls.h. Each of the
 * two shims includes this once.
 */
#include "driver.h"

const unsigned short xs_cu_since[XS_NR_FUNCTIONS] = {
#define ROW(name, symbol, since, ...) since,
#define OWN(name, since) since,
#define USED(name) 0,
#include "lib/shim/interpose/table.h"
};

/* Shapes. */
#define ONE ((void *)1)

static inline u64 plane(const struct xs_cu_copy2d *copy)
{
	return copy ? xs_magnitude(copy->width * copy->height) : 0;
}

static inline u64 volume(const struct xs_cu_copy3d *copy)
{
	return copy ? xs_magnitude(copy->width * copy->height * copy->depth) :
		      0;
}

static inline u64 grid(const void *function, const void *xy, const void *z)
{
	return xs_launch_shape(function, xs_u32(xy), (uintptr_t)xy >> 32,
			       xs_u32(z));
}

#define IS_NCCL(symbol) ((symbol)[0] == 'n')
#define MISSING(symbol) \
	(IS_NCCL(symbol) ? XS_NCCL_SYSTEM_ERROR : XS_CUDA_ERROR_NOT_SUPPORTED)
#define AROUND(symbol, since, real, real_call, handler, ...)           \
	({                                                             \
		struct xs_polled_call call;                            \
                                                                       \
		xs_cu_begin(&call, real, xs_cu_is_per_thread(symbol)); \
		xs_cu_##handler(&call, ##__VA_ARGS__);                 \
		if (IS_NCCL(symbol))                                   \
			xs_polled_delegate(&call);                     \
		xs_polled_end(&call, real_call);                       \
	})
#include "lib/shim/interpose/symbols.h"
