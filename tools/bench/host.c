// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The clock and the CPU scheduler, for the driver and the workload alike. */
#include <errno.h>
#include <sched.h>
#include <time.h>

#include "host.h"

int64_t now_ns(void)
{
	struct timespec ts;

	clock_gettime(CLOCK_MONOTONIC, &ts);
	return ts.tv_sec * NSEC_PER_SEC + ts.tv_nsec;
}

void sleep_until(int64_t ns)
{
	struct timespec ts = { ns / NSEC_PER_SEC, ns % NSEC_PER_SEC };
	int err;

	do {
		err = clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &ts,
				      NULL);
	} while (err == EINTR);
}

/* Thread 0 is the caller. Returns false without the right to SCHED_RR. */
bool set_realtime(int tid, bool on)
{
	struct sched_param param = { .sched_priority = on };

	return !sched_setscheduler(tid, on ? SCHED_RR : SCHED_OTHER, &param);
}
