// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * HCCL and NCCL submit part of a call's work from threads of their own, and
 * wait for those threads. That work belongs to the call, which the engine has
 * already launched: to hold the thread would stop a rank inside a collective.
 *
 * A thread works for the library if the library's code is on its stack although
 * it is in none of the library's wrapped calls. What it submits while no call
 * is in progress is scheduled like any other work.
 */
#include <dlfcn.h>
#include <execinfo.h>

#include "comm.h"

/* The library's code is a few calls away from the runtime's. */
#define FRAMES_MAX 64

enum thread_origin {
	ORIGIN_UNKNOWN,
	ORIGIN_PROGRAM,
	ORIGIN_LIBRARY,
};

/* Atomic: how many calls to the library are in progress. */
static unsigned int nr_calls;
static __thread enum thread_origin origin;

/* These start threads, and so are at the bottom of every thread's stack. */
static const char *const system_libraries[] = {
	"libc.so", "libc-", "libpthread", "libstdc++", "libc++", NULL,
};

/* Whether @address is in a file whose name has a prefix from the list. */
static bool is_in(const void *address, const char *const *prefix)
{
	Dl_info object;

	if (!dladdr(address, &object) || !object.dli_fname)
		return false;
	for (; *prefix; prefix++) {
		if (!strncmp(basename(object.dli_fname), *prefix,
			     strlen(*prefix)))
			return true;
	}
	return false;
}

/*
 * Returns ORIGIN_UNKNOWN if other code has called the library's. That may be
 * the program, in a call that is not wrapped, so the answer must not be kept.
 */
static enum thread_origin find_origin(void)
{
	void *frames[FRAMES_MAX];
	int count = backtrace(frames, FRAMES_MAX);
	bool called = false;

	for (int i = count - 1; i >= 0; i--) {
		if (is_in(frames[i], xs_shim.polled->comms->libraries))
			return called ? ORIGIN_UNKNOWN : ORIGIN_LIBRARY;
		called = called || !is_in(frames[i], system_libraries);
	}
	/* With no unwinder, unscheduled work is the lesser harm. */
	return count ? ORIGIN_PROGRAM : ORIGIN_LIBRARY;
}

/* To be called just before the real call, when the thread is no longer held. */
void xs_polled_delegate(struct xs_polled_call *c)
{
	c->delegates = true;
	__atomic_add_fetch(&nr_calls, 1, __ATOMIC_RELAXED);
}

void xs_polled_delegated(void)
{
	__atomic_sub_fetch(&nr_calls, 1, __ATOMIC_RELAXED);
}

/* Whether this thread is submitting work for another thread's call. */
bool xs_polled_is_delegate(void)
{
	if (!READ_ONCE(nr_calls))
		return false;
	if (origin == ORIGIN_UNKNOWN)
		origin = find_origin();
	return origin != ORIGIN_PROGRAM;
}

/* In a new child, where no other thread is in a call. */
void xs_polled_delegates_forget(void)
{
	nr_calls = 0;
}
