/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* For the tests of the CUDA shim. Each case is a process of its own. */
#ifndef SELFTESTS_CUDA_RIG_H
#define SELFTESTS_CUDA_RIG_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "tools/testbed/raw/client.h"
#include "tools/testbed/adapters/runtime.h"
#include "tools/testbed/standin/cuda/cuda.h"

#define KEY0 "pci:0000:ca:00.0"
/* Outlasts the test. */
#define LONG_NS 4000000000U

extern void *context;
extern uint32_t *cells;
extern struct raw_client observer;
/* What launch() calls. */
extern typeof(cuLaunchKernel) *launcher;

/* Makes the device's primary context current. */
void start(int device);
void *stream_new(unsigned int flags);
int launch(void *stream, uint32_t value, uint32_t ns);
int nr_queues(void);
/* Of all the queues that the process has now. */
void suspend(bool suspended);
void await_polls(void);

/*
 * A suspension around a call, which may block. It ends a moment after a queue
 * has begun to wait, or after suspension_end() if none does.
 */
struct suspension {
	pthread_t thread;
	atomic_bool called;
	uint64_t resumed;
};

void suspension_begin(struct suspension *s);
/* Returns a time until which the queues were suspended. */
uint64_t suspension_end(struct suspension *s);

/*
 * Runs @command once to open its stream, and again while that is suspended.
 * Tells whether it then reached the device only after the stream was resumed.
 */
bool is_scheduled(int (*command)(void *stream), void *stream);
int one_launch(void *stream);

#endif /* SELFTESTS_CUDA_RIG_H */
