// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The probe's kernels. The stand-in driver has a model of each, by its name.
 */
#define COUNT_MAX_NS 8000000000ULL

/*
 * Folds @value into a cell, so that any loss, repeat or swap of a launch shows.
 * Its length is a number of rounds, since a clock would run on during a pause.
 */
extern "C" __global__ void check_fold(unsigned int *cell, unsigned int value,
				      unsigned int rounds)
{
	unsigned int x = threadIdx.x + 1;

	for (unsigned int i = 0; i < rounds; i++) {
		x ^= x << 13;
		x ^= x >> 17;
		x ^= x << 5;
	}
	/* It never becomes 0, but the compiler cannot know that. */
	if (!x || (!blockIdx.x && !threadIdx.x))
		*cell = *cell * 31 + value;
}

static __device__ unsigned long long now_ns()
{
	unsigned long long ns;

	asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
	return ns;
}

/*
 * One thread counts in the second word until the host sets the first, or time
 * is up. The third gets a sum of all the counts, which a register has kept.
 */
extern "C" __global__ void check_count(volatile unsigned int *words)
{
	unsigned long long end = now_ns() + COUNT_MAX_NS;
	unsigned int count = 0, sum = 0;

	do {
		words[1] = ++count;
		sum = sum * 31 + count;
		__threadfence_system();
	} while (!words[0] && now_ns() < end);
	words[2] = sum;
}
