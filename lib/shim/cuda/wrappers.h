/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The wrappers and the table of functions, both made from calls.h. Each of the
 * two shims includes this once.
 */
#include "driver.h"

#define WRAP(name, since, count, ...) \
	XS_EXPORT int name(XS_WORDS(count, XS_PARAM));
#define OWN(name, since)
#define USED(name)
#include "calls.h"

static struct xs_symbol symbols[XS_CU_NR_FUNCTIONS] = {
#define WRAP(name, ...) { #name, name, NULL },
#define OWN WRAP
#define USED(name) { #name, NULL, NULL },
#include "calls.h"
};

const unsigned short xs_cu_since[XS_CU_NR_FUNCTIONS] = {
#define WRAP(name, since, ...) since,
#define OWN WRAP
#define USED(name) 0,
#include "calls.h"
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

#define WRAP(name, since, count, handler, ...)                                \
	int name(XS_WORDS(count, XS_PARAM))                                   \
	{                                                                     \
		typeof(&name) real = xs_real(&symbols[XS_##name]);            \
		struct xs_polled_call call;                                   \
                                                                              \
		if (!real)                                                    \
			return #name[0] == 'n' ? XS_NCCL_SYSTEM_ERROR :       \
						 XS_CUDA_ERROR_NOT_SUPPORTED; \
		xs_cu_begin(&call, real, xs_cu_is_twin(#name));               \
		xs_cu_##handler(&call, ##__VA_ARGS__);                        \
		if (#name[0] == 'n')                                          \
			xs_polled_delegate(&call);                            \
		return xs_polled_end(&call, real(XS_WORDS(count, XS_ARG)));   \
	}
#define OWN(name, since)
#define USED(name)
#include "calls.h"
