// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * HCCL and NCCL submit part of a call's work from threads of their own, and
 * wait for those. That work belongs to the call, which has been let through:
 * to hold it would hold a rank in the middle of a collective.
 *
 * Nothing says whose a thread is. One that has never submitted anything outside
 * such a call, and has made no such call itself, is taken for the library's.
 */
#include "polled.h"

/* Atomic: how many calls to the library are in progress. */
static unsigned int nr_calls;
static __thread bool is_programs;

/* This thread is the program's. */
void xs_polled_own_thread(void)
{
	is_programs = true;
}

/* To be called just before the real call, when it is no longer held. */
void xs_polled_delegate(struct xs_polled_call *c)
{
	is_programs |= !c->nested;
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
	if (!is_programs && !READ_ONCE(nr_calls))
		is_programs = true;
	return !is_programs;
}

/* In a new child, where no other thread is in a call. */
void xs_polled_delegates_forget(void)
{
	nr_calls = 0;
}
