// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The slow paths of the locks in lock.h, which sleep and wake. */
#include <limits.h>

#include "lock.h"

void xs_mutex_lock_slow(struct xs_mutex *mutex)
{
	while (__atomic_exchange_n(&mutex->state, XS_CONTENDED,
				   __ATOMIC_ACQUIRE) != XS_UNLOCKED)
		xs_futex_wait(&mutex->state, XS_CONTENDED, U64_MAX);
}

void xs_mutex_unlock_slow(struct xs_mutex *mutex)
{
	xs_futex_wake(&mutex->state, 1);
}

/*
 * May wake for no reason. Returns false if @until, or U64_MAX for none, passed.
 */
bool xs_cond_wait(struct xs_cond *cond, struct xs_mutex *mutex, u64 until)
{
	u32 seq = READ_ONCE(cond->seq);
	bool in_time;

	WRITE_ONCE(cond->waiters, cond->waiters + 1);
	xs_mutex_unlock(mutex);
	in_time = xs_futex_wait(&cond->seq, seq, until);
	xs_mutex_lock(mutex);
	WRITE_ONCE(cond->waiters, cond->waiters - 1);
	return in_time;
}

void xs_cond_broadcast_slow(struct xs_cond *cond)
{
	__atomic_add_fetch(&cond->seq, 1, __ATOMIC_SEQ_CST);
	xs_futex_wake(&cond->seq, INT_MAX);
}
