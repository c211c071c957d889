/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * libxsched: lets a program steer its own queues. Link with -lxsched.
 *
 * A queue is named by the runtime's own handle, such as a cl_command_queue.
 * These calls and the XQueue API set the same hints, so a program may mix them.
 * Each call may be made from any thread, and returns 0 or a negative errno:
 * ENOENT if the queue is not scheduled, for lack of a shim or a scheduler, and
 * otherwise as uapi/xsched.h says.
 */
#ifndef LIBXSCHED_H
#define LIBXSCHED_H

#include <stdint.h>

#include "uapi/xsched.h"

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

int xsched_set_hint(void *queue, enum xsched_hint hint, int64_t value);

/*
 * Starts no more of the queue's work, until it is resumed or destroyed. What is
 * on the device finishes.
 */
int xsched_suspend(void *queue);
int xsched_resume(void *queue);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif /* LIBXSCHED_H */
