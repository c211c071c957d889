// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The table of costs. Every entry is tagged with its kind, so a kind that has
 * not been timed never borrows another's estimate.
 */
#include "cost.h"

#define COST_MAX_NS (4 * NSEC_PER_SEC)

u64 xs_costs[1 << XS_COST_SET_BITS][XS_COST_WAYS];

/* In a full set, the kinds take turns at being replaced. */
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

/* Brings the estimates in a mix up to date. */
void xs_mix_refresh(struct xs_mix *mix)
{
	for (u32 i = 0; i < mix->nr_runs; i++)
		mix->runs[i].ns = xs_cost_of(mix->runs[i].kind);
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

/* One command's part of a time: by its estimate, or an equal one if untimed. */
static u64 part_of(u64 ns, const struct xs_mix_run *run,
		   const struct xs_sample *sample)
{
	if (!run->ns)
		return ns / sample->nr_untimed;
	return (__uint128_t)ns * run->ns / sample->estimate;
}

/*
 * A command may have taken any part of the time if it is untimed, or if its
 * estimate is above the whole. The other commands' parts are then unknown.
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
 * A low estimate delays urgent work, so the least time raises one at once. The
 * likely time moves it by half the difference and no more, since that time is
 * far too short if an end was heard of late, or a command landed in the wrong
 * batch. It raises none if it may hold a pause, or another queue's work.
 */
void xs_cost_learn(const struct xs_mix *mix, const struct xs_sample *sample)
{
	for (u32 i = 0; i < mix->nr_runs; i++) {
		const struct xs_mix_run *run = &mix->runs[i];
		u64 likely, ns;

		if (!says_anything_of(sample, run))
			continue;
		likely = part_of(sample->likely, run, sample);
		ns = xs_cost_of(run->kind) ?: likely;
		if (likely < ns || sample->unbiased)
			ns = (ns + likely) / 2;
		ns = max(ns, part_of(sample->least, run, sample));
		store(run->kind, clamp_t(u64, ns, 1, COST_MAX_NS));
	}
}

/* They count as untimed until they have been seen to finish by themselves. */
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
