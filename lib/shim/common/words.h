/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the shims' tables make of arguments that XS_WORDS() has made words:
 * numbers, and shapes. Commands of one function and shape are expected to take
 * equally long.
 */
#ifndef XS_WORDS_H
#define XS_WORDS_H

#include "lib/engine/engine.h"

/* The upper half of a 32-bit argument's word is undefined. */
static inline u32 xs_u32(const void *word)
{
	return (uintptr_t)word;
}

static inline u64 xs_launch_shape(const void *kernel, u32 x, u32 y, u32 z)
{
	return xs_hash((uintptr_t)kernel, 64) + xs_magnitude((u64)x * y * z);
}

/* The rest are short, for the rows of the tables. */
static inline u64 object(const void *handle)
{
	return (uintptr_t)handle;
}

static inline u64 bytes(const void *size)
{
	return xs_magnitude((uintptr_t)size);
}

/* Its sides may be arguments of either width. */
static inline u64 area(const void *width, const void *height)
{
	return xs_magnitude((u64)xs_u32(width) * xs_u32(height));
}

/* A launch whose grid is given as three numbers. */
static inline u64 sizes(const void *kernel, const void *x, const void *y,
			const void *z)
{
	return xs_launch_shape(kernel, xs_u32(x), xs_u32(y), xs_u32(z));
}

#endif /* XS_WORDS_H */
