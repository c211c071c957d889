// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * How long commands take. Only whole batches are timed, so each kind of command
 * in a batch is corrected by the batch's error. Kinds that collide in the
 * table share an estimate, which makes it an average.
 */
#include "internal.h"

#define COST_MAX_NS NSEC_PER_SEC

/* Zero until measured. Streams race for these, and any outcome will do. */
u32 xs_costs[1 << XS_KIND_BITS];

/* A low estimate delays urgent work, so it rises at once and falls slowly. */
static u32 correct(u64 old, u64 measured)
{
	return clamp_t(u64, measured > old ? measured : (old + measured) / 2, 1,
		       COST_MAX_NS);
}

/* A runtime that is polled gives only bounds on how long a batch took. */
void xs_cost_learn(const struct xs_batch *b, u64 least_ns, u64 most_ns)
{
	u64 done[ARRAY_SIZE(xs_costs) / 64] = {}, estimate = 0, measured;

	for (u32 i = 0; i < b->nr_commands; i++)
		estimate += READ_ONCE(xs_costs[b->kinds[i]]);
	measured = estimate ? clamp_t(u64, estimate, least_ns, most_ns) :
			      most_ns;
	measured = min_t(u64, measured, COST_MAX_NS);

	for (u32 i = 0; i < b->nr_commands; i++) {
		u8 kind = b->kinds[i];
		u64 bit, old, part;

		if (i && kind == b->kinds[i - 1])
			continue;
		bit = 1ULL << kind % 64;
		if (done[kind / 64] & bit)
			continue;
		done[kind / 64] |= bit;
		old = READ_ONCE(xs_costs[kind]);
		part = old && estimate ? old * measured / estimate :
					 measured / b->nr_commands;
		WRITE_ONCE(xs_costs[kind], correct(old, part));
	}
}
