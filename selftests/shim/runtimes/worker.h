/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A process that runs cases on request. Opening a real runtime takes seconds in
 * a guest, so one worker serves until a case fails, by ending it or by hanging.
 */
#ifndef SELFTESTS_WORKER_H
#define SELFTESTS_WORKER_H

#include <stdbool.h>
#include <stddef.h>

/* Makes a worker if there is none. Returns true only in that new process. */
bool worker_fork(void);
/* Whether it carries the request out. If not, it has been stopped. */
bool worker_ask(const void *request, size_t size);
/* Ends any worker and all that it has started, and waits for them. */
void worker_stop(void);

/* In the worker, whose standard input is a socket: all has gone well so far. */
bool worker_answer(void);
/* The same, and then waits for a request. */
bool worker_next(void *request, size_t size);

#endif /* SELFTESTS_WORKER_H */
