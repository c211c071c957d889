// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What the driver and the workload both need. */
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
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

/* What follows @word and @count numbers, or NULL if @line starts otherwise. */
const char *scan_line(const char *line, const char *word, int64_t *numbers,
		      int count)
{
	char *end;

	if (strncmp(line, word, strlen(word)) != 0)
		return NULL;
	line += strlen(word);
	for (int i = 0; i < count; i++, line = end) {
		numbers[i] = strtoll(line, &end, 10);
		if (end == line)
			return NULL;
	}
	return line;
}
