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

/* Of a preempted batch's time, at least this part is taken to be its own. */
#define SHARED_PART 4

/* Weights are in these parts. */
#define WHOLE 256

/*
 * How far to believe a measurement. A low estimate delays urgent work, so a
 * real overrun counts at once. Anything else counts for half at most, and for
 * less in a short batch, which is mostly the runtime's own overhead.
 */
static u64 weight_of(const struct xs_stream *s, u64 estimate, u64 measured)
{
	u64 batch_ns = xs_batch_ns(s);

	if (measured > estimate + batch_ns / 4)
		return WHOLE;
	return min(max(estimate, measured), batch_ns) * (WHOLE / 2) / batch_ns;
}

static void correct(u8 kind, u64 part, u64 weight)
{
	u64 old = READ_ONCE(xs_costs[kind]);

	if (old)
		part = (old * (WHOLE - weight) + part * weight) / WHOLE;
	WRITE_ONCE(xs_costs[kind], clamp_t(u64, part, 1, COST_MAX_NS));
}

/* A runtime that is polled gives only bounds on how long a batch took. */
void xs_cost_learn(const struct xs_stream *s, const struct xs_batch *b,
		   u64 least_ns, u64 most_ns)
{
	u64 done[ARRAY_SIZE(xs_costs) / 64] = {};
	u64 estimate = 0, measured = most_ns, weight;
	/* Where all are of one kind, the first stands for them. */
	u32 listed = b->mixed ? b->nr_commands : !!b->nr_commands;

	for (u32 i = 0; i < listed; i++)
		estimate += READ_ONCE(xs_costs[b->kinds[i]]);
	if (!b->mixed)
		estimate *= b->nr_commands;
	if (estimate)
		measured = clamp_t(u64, estimate, least_ns, most_ns);
	/* A batch that was preempted has others' work in its time, too. */
	if (estimate && measured > estimate &&
	    (s->window.shared || !xs_may_run(s)))
		measured = clamp_t(u64, estimate + estimate / 2,
				   measured / SHARED_PART, measured);
	measured = min_t(u64, measured, COST_MAX_NS);
	weight = weight_of(s, estimate, measured);

	for (u32 i = 0; i < listed; i++) {
		u8 kind = b->kinds[i];
		u64 old;

		if (done[kind / 64] >> kind % 64 & 1)
			continue;
		done[kind / 64] |= 1ULL << kind % 64;
		old = READ_ONCE(xs_costs[kind]);
		correct(kind,
			old && estimate ? old * measured / estimate :
					  measured / b->nr_commands,
			weight);
	}
}
