// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The wrappers and the table of functions, both made from calls.h.
 */
#include "ascend.h"

/* Shapes. */
static inline u64 named(const char *name)
{
	return name ? xs_hash_string(name) : 0;
}

static inline u64 volume(const void *m, const void *n, const void *k)
{
	return area(m, n) + xs_magnitude(xs_u32(k));
}

static inline u64 kernel(const void *function, const void *blocks)
{
	return xs_launch_shape(function, xs_u32(blocks), 1, 1);
}

/* When events run out, the program's need comes first: it has a second try. */
#define xs_acl_create_event(c) (retries = true)

#define IS_HCCL(symbol) ((symbol)[0] == 'H')
#define MISSING(symbol) \
	(IS_HCCL(symbol) ? HCCL_E_NOT_SUPPORT : ACL_ERROR_API_NOT_SUPPORT)
#define AROUND(symbol, detail, real, real_call, handler, ...)           \
	({                                                              \
		struct xs_polled_call call;                             \
		bool retries = false;                                   \
		int err;                                                \
                                                                        \
		xs_polled_begin(&call, real, NULL);                     \
		xs_acl_##handler(&call, ##__VA_ARGS__);                 \
		if (IS_HCCL(symbol))                                    \
			xs_polled_delegate(&call);                      \
		err = real_call;                                        \
		if (retries && err == ACL_ERROR_RT_NO_EVENT_RESOURCE) { \
			xs_polled_visit(xs_polled_drop_spares, NULL);   \
			err = real_call;                                \
		}                                                       \
		if (err)                                                \
			xs_acl_return_text();                           \
		xs_polled_end(&call, err);                              \
	})
#include "lib/shim/interpose/symbols.h"

const struct xs_shim xs_shim = {
	/* Both are in libruntime.so, which every other library needs. */
	.anchors = XS_ANCHORS("rtGetDevicePhyIdByIndex",
			      "rtKernelLaunchWithHandleV2"),
	.symbols = symbols,
	.nr_symbols = XS_NR_FUNCTIONS,
	.adopt = xs_acl_adopt,
	.polled = &xs_acl_runtime,
};
