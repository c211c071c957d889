// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The sleeping halves of locks, and the clock that their waits go by.
 */
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "lock.h"

u64 xs_clock_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

/* Returns an errno, and leaves the program's alone. */
static int futex(u32 *word, int op, u32 value, const struct timespec *until)
{
	int saved = errno, err = 0;

	if (syscall(SYS_futex, word, op | FUTEX_PRIVATE_FLAG, value, until,
		    NULL, FUTEX_BITSET_MATCH_ANY) < 0)
		err = errno;
	errno = saved;
	return err;
}

void xs_mutex_lock_slow(struct xs_mutex *mutex)
{
	while (__atomic_exchange_n(&mutex->state, XS_CONTENDED,
				   __ATOMIC_ACQUIRE) != XS_UNLOCKED)
		futex(&mutex->state, FUTEX_WAIT_BITSET, XS_CONTENDED, NULL);
}

void xs_mutex_unlock_slow(struct xs_mutex *mutex)
{
	futex(&mutex->state, FUTEX_WAKE, 1, NULL);
}

/* May return early. Returns false if @until has passed; U64_MAX never does. */
bool xs_cond_wait(struct xs_cond *cond, struct xs_mutex *mutex, u64 until)
{
	const struct timespec when = {
		.tv_sec = (time_t)(until / NSEC_PER_SEC),
		.tv_nsec = (long)(until % NSEC_PER_SEC),
	};
	u32 seq = READ_ONCE(cond->seq);
	int err;

	WRITE_ONCE(cond->waiters, cond->waiters + 1);
	xs_mutex_unlock(mutex);
	err = futex(&cond->seq, FUTEX_WAIT_BITSET, seq,
		    until == U64_MAX ? NULL : &when);
	xs_mutex_lock(mutex);
	WRITE_ONCE(cond->waiters, cond->waiters - 1);
	return err != ETIMEDOUT;
}

/* After a change that was made under the waiters' mutex, held still or not. */
void xs_cond_broadcast(struct xs_cond *cond)
{
	if (!READ_ONCE(cond->waiters))
		return;
	__atomic_add_fetch(&cond->seq, 1, __ATOMIC_SEQ_CST);
	futex(&cond->seq, FUTEX_WAKE, INT_MAX, NULL);
}
