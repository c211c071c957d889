/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* For adapters whose streams wait for the host by waiting on memory. */
#ifndef TESTBED_WORDS_H
#define TESTBED_WORDS_H

#include <stdint.h>

#define NR_WORDS 1024

/* The host ends a wait by adding one to its word. */
struct words {
	uint64_t values[NR_WORDS];
	unsigned int nr_waits;
};

/* The word for a new wait, and in @value what to wait for. */
static inline uint64_t *word_take(struct words *words, uint32_t *value)
{
	unsigned int n =
		__atomic_fetch_add(&words->nr_waits, 1, __ATOMIC_RELAXED);

	*value = n / NR_WORDS + 1;
	return &words->values[n % NR_WORDS];
}

static inline void word_signal(void *word)
{
	__atomic_add_fetch((uint64_t *)word, 1, __ATOMIC_RELEASE);
}

#endif /* TESTBED_WORDS_H */
