/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef BENCH_HOST_H
#define BENCH_HOST_H

#include <stdbool.h>
#include <stdint.h>

#define NSEC_PER_USEC 1000LL
#define NSEC_PER_MSEC 1000000LL
#define NSEC_PER_SEC 1000000000LL

int64_t now_ns(void);
void sleep_until(int64_t ns);
bool set_realtime(int tid, bool on);
const char *scan_line(const char *line, const char *word, int64_t *numbers,
		      int count);

#endif
