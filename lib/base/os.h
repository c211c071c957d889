/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Time, sleep and threads. The engine gets them only from here, so that its
 * tests can replace os.c and thread.c, and run it on a simulated clock.
 */
#ifndef XS_OS_H
#define XS_OS_H

#include "base.h"

XS_EXPORT u64 xs_clock_ns(void);
bool xs_futex_wait(u32 *word, u32 value, u64 until);
void xs_futex_wake(u32 *word, int count);
XS_EXPORT int xs_thread_start(void *(*run)(void *), void *data);

#endif /* XS_OS_H */
