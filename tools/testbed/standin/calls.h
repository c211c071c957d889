/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Counts the calls that a stand-in gets, but not those that it makes itself. */
#ifndef STANDIN_CALLS_H
#define STANDIN_CALLS_H

/* Opens every entry point. */
#define ENTRY \
	int entered __attribute__((cleanup(call_ends), unused)) = call_begins()

/* The library defines these, and standin_calls() to read the count. */
extern __thread unsigned int call_depth;
extern unsigned long call_count;

static inline int call_begins(void)
{
	if (!call_depth++)
		__atomic_add_fetch(&call_count, 1, __ATOMIC_RELAXED);
	return 0;
}

static inline void call_ends(int *entered)
{
	call_depth--;
}

#endif /* STANDIN_CALLS_H */
