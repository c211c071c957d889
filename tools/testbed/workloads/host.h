/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef TESTBED_HOST_H
#define TESTBED_HOST_H

#include "kmod/core/base/env.h"

int64_t now_ns(void);
void sleep_until(int64_t ns);
bool set_realtime(int tid, bool on);
const char *scan_line(const char *line, const char *word, int64_t *numbers,
		      int count);

#endif
