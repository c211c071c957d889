// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <string.h>

#include "fuzz.h"

static __thread unsigned short state[3];

void seed_thread(__u64 seed)
{
	/* Neighbouring seeds must not start alike. */
	seed = seed * 0x9e3779b97f4a7c15ULL >> 16;
	memcpy(state, &seed, sizeof(state));
}

__u64 random_bits(void)
{
	__u64 high = (__u32)jrand48(state);

	return high << 32 | (__u32)jrand48(state);
}

unsigned int below(size_t limit)
{
	return (__u64)nrand48(state) * limit >> 31;
}

bool one_in(unsigned int n)
{
	return !below(n);
}

/* At or next to a power of two, or to one of the interface's bounds. */
__s64 edge_number(void)
{
	static const __u64 bounds[] = {
		0,	10,	 50,
		100,	10000,	 100000,
		600000, 1000000, XSCHED_TIME_MAX_US,
	};
	__u64 n = one_in(2) ? one_of(bounds) : 1ULL << below(64);

	n = n + below(3) - 1;
	return (__s64)(one_in(6) ? -n : n);
}

void mutate(void *data, size_t size)
{
	if (!size)
		return;
	do {
		/* Most fields come early. */
		size_t at = below(one_in(2) && size > 32 ? 32 : size);
		size_t width = one_in(2) ? sizeof(__u32) : sizeof(__u64);
		__s64 n = edge_number();

		if (one_in(2) || at - at % width + width > size)
			((unsigned char *)data)[at] ^= 1 << below(8);
		else
			memcpy((char *)data + at - at % width, &n, width);
	} while (one_in(3));
}
