/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The few kernel idioms that the core uses, for builds in user space too.
 */
#ifndef XS_CORE_ENV_H
#define XS_CORE_ENV_H

#ifdef __KERNEL__

#include <asm/barrier.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/limits.h>
#include <linux/log2.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <linux/types.h>

#else

#include <errno.h>
#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef __u8 u8;
typedef __u32 u32;
typedef __s32 s32;
typedef __u64 u64;
typedef __s64 s64;

#define U32_MAX (~0U)
#define U64_MAX (~0ULL)
#define S64_MAX ((s64)(U64_MAX >> 1))
#define NSEC_PER_USEC 1000L
#define NSEC_PER_MSEC 1000000L
#define NSEC_PER_SEC 1000000000L

#define ARRAY_SIZE(a) (sizeof(a) / sizeof((a)[0]))
#define container_of(ptr, type, member) \
	((type *)((char *)(ptr) - (offsetof(type, member))))

#define __xs_pick(a, op, b, x, y)  \
	({                         \
		__auto_type x = a; \
		__auto_type y = b; \
		x op y ? x : y;    \
	})
#define min(a, b) __xs_pick((a), <, (b), __min_a, __min_b)
#define max(a, b) __xs_pick((a), >, (b), __max_a, __max_b)
#define min_t(type, a, b) min((type)(a), (type)(b))
#define max_t(type, a, b) max((type)(a), (type)(b))
#define clamp_t(type, v, lo, hi) min_t(type, max_t(type, v, lo), hi)

#define READ_ONCE(x) __atomic_load_n(&(x), __ATOMIC_RELAXED)
#define WRITE_ONCE(x, v) __atomic_store_n(&(x), v, __ATOMIC_RELAXED)
/* Pairs with the store below. */
#define smp_load_acquire(p) __atomic_load_n(p, __ATOMIC_ACQUIRE)
/* Pairs with the load above. */
#define smp_store_release(p, v) __atomic_store_n(p, v, __ATOMIC_RELEASE)
/* Also orders a store before a later load. */
#define smp_mb() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define ilog2(n) (63 - __builtin_clzll(n))
#define div_u64(a, b) ((u64)(a) / (u32)(b))
#define div64_u64(a, b) ((u64)(a) / (u64)(b))

#endif /* __KERNEL__ */

#endif /* XS_CORE_ENV_H */
