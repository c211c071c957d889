// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Time and sleep, from Linux.
 */
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "os.h"

u64 xs_clock_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

/* Returns 0 or a positive error number, and leaves errno as it was. */
static int futex(u32 *word, int op, u32 value, const struct timespec *until)
{
	int saved = errno, err = 0;

	if (syscall(SYS_futex, word, op | FUTEX_PRIVATE_FLAG, value, until,
		    NULL, FUTEX_BITSET_MATCH_ANY) < 0)
		err = errno;
	errno = saved;
	return err;
}

/*
 * Sleeps if @word is still @value, and may wake for no reason. Returns false if
 * the time @until has passed; U64_MAX means no limit.
 */
bool xs_futex_wait(u32 *word, u32 value, u64 until)
{
	const struct timespec when = {
		.tv_sec = (time_t)(until / NSEC_PER_SEC),
		.tv_nsec = (long)(until % NSEC_PER_SEC),
	};

	return futex(word, FUTEX_WAIT_BITSET, value,
		     until == U64_MAX ? NULL : &when) != ETIMEDOUT;
}

void xs_futex_wake(u32 *word, int count)
{
	futex(word, FUTEX_WAKE, count, NULL);
}
