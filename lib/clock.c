// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Monotonic time, and waiting by it.
 */
#include <time.h>

#include "internal.h"

u64 xs_clock_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

void xs_cond_init(pthread_cond_t *cond)
{
	pthread_condattr_t attr;

	pthread_condattr_init(&attr);
	pthread_condattr_setclock(&attr, CLOCK_MONOTONIC);
	pthread_cond_init(cond, &attr);
	pthread_condattr_destroy(&attr);
}

/* Returns false if @until has passed. U64_MAX never does. */
bool xs_cond_wait(pthread_cond_t *cond, pthread_mutex_t *lock, u64 until)
{
	const struct timespec when = {
		.tv_sec = (time_t)(until / NSEC_PER_SEC),
		.tv_nsec = (long)(until % NSEC_PER_SEC),
	};
	int cancel, err;

	/* The call that we are in is no cancellation point for the program. */
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
	if (until == U64_MAX)
		err = pthread_cond_wait(cond, lock);
	else
		err = pthread_cond_timedwait(cond, lock, &when);
	pthread_setcancelstate(cancel, NULL);
	return !err;
}
