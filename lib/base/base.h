/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What every file of the libraries may use.
 */
#ifndef XS_BASE_H
#define XS_BASE_H

#include "kmod/core/base/env.h"

#define XS_EXPORT __attribute__((visibility("default")))

/* The library never aborts a program, so only the tests' builds check these. */
#ifdef XS_ASSERTIONS
#include <assert.h>
#define xs_assert(condition) assert(condition)
#else
#define xs_assert(condition) ((void)(0 && (condition)))
#endif

/* Fibonacci hashing: the top @bits bits depend on every bit of @value. */
static inline u64 xs_hash(u64 value, unsigned int bits)
{
	return value * 0x9e3779b97f4a7c15ULL >> (64 - bits);
}

/* Continues @hash, which starts at 0, over some bytes. */
static inline u64 xs_hash_bytes(u64 hash, const void *data, size_t size)
{
	for (const u8 *byte = data; size; size--, byte++)
		hash = xs_hash((hash ^ hash >> 32) + *byte + 1, 64);
	return hash;
}

static inline u64 xs_hash_string(const char *text)
{
	return xs_hash_bytes(0, text, strlen(text));
}

/* warn.c */
XS_EXPORT void xs_warn(const char *format, ...)
	__attribute__((format(printf, 1, 2)));

#endif /* XS_BASE_H */
