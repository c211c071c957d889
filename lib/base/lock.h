/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Futex locks, in place of glibc's, for three reasons. Every command locks
 * twice, and calls into glibc would cost more than all the rest of that path. A
 * zeroed lock is valid, so a forked child can simply clear it. And a wait is
 * not a cancellation point for the program's thread.
 */
#ifndef XS_LOCK_H
#define XS_LOCK_H

#include "os.h"

enum {
	XS_UNLOCKED,
	XS_LOCKED,
	XS_CONTENDED
};

struct xs_mutex {
	u32 state;
};

struct xs_cond {
	u32 seq;
	u32 waiters;
};

XS_EXPORT void xs_mutex_lock_slow(struct xs_mutex *mutex);
XS_EXPORT void xs_mutex_unlock_slow(struct xs_mutex *mutex);

static inline void xs_mutex_lock(struct xs_mutex *mutex)
{
	u32 state = XS_UNLOCKED;

	if (!__atomic_compare_exchange_n(&mutex->state, &state, XS_LOCKED,
					 false, __ATOMIC_ACQUIRE,
					 __ATOMIC_RELAXED))
		xs_mutex_lock_slow(mutex);
}

static inline void xs_mutex_unlock(struct xs_mutex *mutex)
{
	if (__atomic_exchange_n(&mutex->state, XS_UNLOCKED, __ATOMIC_RELEASE) !=
	    XS_LOCKED)
		xs_mutex_unlock_slow(mutex);
}

#define xs_assert_locked(mutex) xs_assert(READ_ONCE((mutex)->state))

XS_EXPORT bool xs_cond_wait(struct xs_cond *cond, struct xs_mutex *mutex,
			    u64 until);
XS_EXPORT void xs_cond_broadcast_slow(struct xs_cond *cond);

/*
 * The change must have been made under the waiters' mutex, which the caller may
 * have dropped since. That makes the unlocked read of the count safe.
 */
static inline void xs_cond_broadcast(struct xs_cond *cond)
{
	if (READ_ONCE(cond->waiters))
		xs_cond_broadcast_slow(cond);
}

#endif /* XS_LOCK_H */
