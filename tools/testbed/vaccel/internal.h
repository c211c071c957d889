/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef VACCEL_INTERNAL_H
#define VACCEL_INTERNAL_H

#include <pthread.h>

#include "tools/testbed/vaccel/libvaccel.h"

struct effect;
struct caller;

/* One for each id of the kernel's, under libvaccel.c's lock. */
struct vaccel_stream {
	uint64_t submitted;
	uint64_t ended;
	int error;
	struct effect *effects;
	struct effect *last_effect;
	struct caller *caller; /* under host.c's lock */
};

int va_ioctl(unsigned long cmd, void *arg);
/* Takes the effect from @work. @done, which may be NULL, gets its event. */
int va_issue(struct vaccel_stream *stream, struct vaccel_submit *command,
	     const struct vaccel_work *work, struct vaccel_event *done);

/*
 * Calls @fn once all that the stream has now has ended, without holding back
 * what follows. @done is complete when it has returned.
 */
int va_call_later(struct vaccel_stream *stream, void (*fn)(void *arg),
		  void *arg, struct vaccel_event *done);
/* Returns once the stream's calls are made and its thread has gone. */
void va_end_calls(struct vaccel_stream *stream);

/* into[i] = into[i] op from[i] */
void va_reduce(void *into, const void *from, size_t count,
	       enum vaccel_type type, enum vaccel_reduction op);

#endif /* VACCEL_INTERNAL_H */
