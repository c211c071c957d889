// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The table of costs. Every entry is tagged with its kind, so a kind that has
 * not been timed never borrows another's estimate.
 */
#include "cost.h"

#define COST_MAX_NS (4 * NSEC_PER_SEC)
/* A command is thought to take at most this many times its first piece. */
#define FIRST_PIECE_PARTS 256

u64 xs_costs[1 << XS_COST_SET_BITS][XS_COST_WAYS];

/* A full set has its entries replaced round robin. */
static void store(u32 kind, u32 ns)
{
	static u32 victim;
	u64 *set = xs_cost_set(kind);
	int way = 0;

	while (way < XS_COST_WAYS && READ_ONCE(set[way]) &&
	       READ_ONCE(set[way]) >> 32 != kind)
		way++;
	if (way == XS_COST_WAYS)
		way = __atomic_add_fetch(&victim, 1, __ATOMIC_RELAXED) %
		      XS_COST_WAYS;
	WRITE_ONCE(set[way], (u64)kind << 32 | ns);
}

void xs_cost_assume(u32 kind, u64 ns)
{
	store(kind, clamp_t(u64, ns, 1, COST_MAX_NS));
}

/* Brings the estimates in a mix up to date. */
void xs_mix_refresh(struct xs_mix *mix)
{
	for (u32 i = 0; i < mix->nr_runs; i++)
		mix->runs[i].ns = xs_run_estimate(&mix->runs[i]);
}

void xs_sample_add(struct xs_sample *sample, const struct xs_mix *mix)
{
	for (u32 i = 0; i < mix->nr_runs; i++) {
		const struct xs_mix_run *run = &mix->runs[i];

		sample->estimate += (u64)run->ns * run->count;
		if (run->count)
			sample->longest = max(sample->longest, run->ns);
		sample->nr_untimed += run->ns ? 0 : run->count;
	}
}

/*
 * One command's part of @ns: in proportion to its estimate, or equal if
 * untimed.
 */
static u64 part_of(u64 ns, const struct xs_mix_run *run,
		   const struct xs_sample *sample)
{
	if (!run->ns)
		return ns / sample->nr_untimed;
	return (__uint128_t)ns * run->ns / sample->estimate;
}

/*
 * Whether a sample can correct the estimate of @run. An untimed command may
 * have taken any part of the time, and so may one whose estimate exceeds the
 * whole sample. If there are such commands, the sample corrects only them.
 */
static bool says_anything_of(const struct xs_sample *sample,
			     const struct xs_mix_run *run)
{
	if (!run->count || !run->ns)
		return run->count;
	return !sample->nr_untimed &&
	       (sample->longest <= sample->likely || run->ns > sample->likely);
}

/**
 * xs_cost_learn() - correct the estimates of some commands
 * @mix: the commands
 * @sample: a measurement that covers them, and perhaps others
 *
 * An estimate that is too low delays urgent work, so &xs_sample.least raises it
 * at once. &xs_sample.likely moves it only half way, because that time is far
 * too short if the previous batch's end was noticed late, or a command landed
 * in the wrong batch. A biased sample may include a pause or another queue's
 * work, so its likely time never raises an estimate.
 */
void xs_cost_learn(const struct xs_mix *mix, const struct xs_sample *sample)
{
	for (u32 i = 0; i < mix->nr_runs; i++) {
		const struct xs_mix_run *run = &mix->runs[i];
		u64 likely, ns;

		if (!says_anything_of(sample, run))
			continue;
		likely = part_of(sample->likely, run, sample);
		ns = xs_run_estimate(run) ?: likely;
		if (likely < ns || sample->unbiased)
			ns = (ns + likely) / 2;
		ns = max(ns, part_of(sample->least, run, sample));
		ns = min_t(u64, ns, 2 * COST_MAX_NS);
		xs_cost_assume(run->kind, ns * XS_SCALE_ONE / run->scale);
	}
}

/**
 * xs_cost_learn_piece() - correct a command's estimate by one of its pieces
 * @run: the piece
 * @least: its work took at least this long
 * @likely: and probably no longer than this
 *
 * Work is seldom spread evenly over a command, so the estimate moves only by
 * the piece's own error. All the pieces together correct most of it. As with a
 * whole command, no one measurement corrects more than half.
 */
void xs_cost_learn_piece(const struct xs_mix_run *run, u64 least, u64 likely)
{
	u64 expected = xs_run_estimate(run), ns = xs_cost_of(run->kind);
	u64 taken = max(least, min(likely, expected));
	u64 weight = max(XS_SCALE_ONE, run->scale * 2);

	/* The first piece of an untimed kind is all that there is to go by. */
	if (!expected) {
		taken = likely;
		weight = max(run->scale, XS_SCALE_ONE / FIRST_PIECE_PARTS);
	}
	ns += min_t(u64, taken, U32_MAX) * XS_SCALE_ONE / weight;
	ns -= min(ns, expected * XS_SCALE_ONE / weight);
	xs_cost_assume(run->kind, ns);
}

/* Moves an estimate a little towards a measurement that may be far off. */
void xs_cost_steer(u32 kind, u64 ns)
{
	u64 old = xs_cost_of(kind);

	ns = clamp_t(u64, ns, old / 2, old * 2);
	if (old)
		xs_cost_assume(kind, (3 * old + ns) / 4);
}

/*
 * Notes that these kinds of command seem to spin until the program acts. They
 * count as untimed until one is measured while its stream is not stuck.
 */
void xs_mix_suspect(const struct xs_mix *mix)
{
	for (u32 i = 0; i < mix->nr_runs; i++)
		store(mix->runs[i].kind, XS_COST_SUSPECT);
}

bool xs_mix_is_suspect(const struct xs_mix *mix)
{
	return mix->nr_runs &&
	       xs_cost_entry(mix->runs[0].kind) == XS_COST_SUSPECT;
}
