// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * How long commands take. Only whole batches are timed, so each kind of command
 * in a batch is corrected by the batch's error. Kinds that collide in the
 * table share an estimate, which makes it an average.
 */
#include "internal.h"

#define KIND_BITS 8
#define NR_KINDS (1 << KIND_BITS)
#define COST_MAX_NS NSEC_PER_SEC

/* Zero until measured. Streams race for these, and any outcome will do. */
static u32 costs[NR_KINDS];

u8 xs_cost_kind(const struct xs_stream *s, u64 signature)
{
	return xs_hash(signature + s->device, KIND_BITS);
}

u32 xs_cost_of(u8 kind)
{
	return READ_ONCE(costs[kind]);
}

/* Too low an estimate delays urgent work, so it rises at once and falls slowly. */
static u32 correct(u64 old, u64 measured)
{
	return clamp_t(u64, measured > old ? measured : (old + measured) / 2, 1,
		       COST_MAX_NS);
}

void xs_cost_learn(const struct xs_batch *b, u64 measured_ns)
{
	u64 done[NR_KINDS / 64] = {}, estimate = 0;

	measured_ns = min_t(u64, measured_ns, COST_MAX_NS);
	for (u32 i = 0; i < b->nr_commands; i++)
		estimate += xs_cost_of(b->commands[i].kind) ?: 1;

	for (u32 i = 0; i < b->nr_commands; i++) {
		u8 kind = b->commands[i].kind;
		u64 bit = 1ULL << kind % 64, old;

		if (done[kind / 64] & bit)
			continue;
		done[kind / 64] |= bit;
		old = xs_cost_of(kind) ?: 1;
		WRITE_ONCE(costs[kind],
			   correct(old, old * measured_ns / estimate));
	}
}
