/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef SELFTESTS_GPU_PROBE_H
#define SELFTESTS_GPU_PROBE_H

#include <stdbool.h>
#include <stdint.h>

#include <cuda.h>

#include "tools/testbed/adapters/must.h"

#define NSEC_PER_USEC 1000LL
#define NSEC_PER_MSEC 1000000LL
/* The exit status if the machine lacks what is to be checked. */
#define ABSENT 77

/**
 * struct work - something that the probe can do
 * @name: on the command line
 * @prepare: optional: comes first
 * @submit: gives the GPU one task, and does not wait for it
 * @serve: replaces @submit: answers one line, which has the number @ms
 * @finish: optional: comes last, and exits if a result is wrong
 */
struct work {
	const char *name;
	void (*prepare)(void);
	void (*submit)(void);
	void (*serve)(long ms);
	void (*finish)(void);
};

/* probe.c */
extern CUdevice device;
/* What a task waits for, or NULL for the whole context. */
extern CUstream stream;
/* From the command line: a task's calls, and the size of each. */
extern long nr_calls, call_size;

int64_t now_ns(void);
void sleep_ns(int64_t ns);
void *device_memory(size_t size);

/* Each ends with a nameless row. */
extern const struct work driver_works[], library_works[];

#endif /* SELFTESTS_GPU_PROBE_H */
