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
		sample->nr_untimed += run->ns ? 0 : run->count;
	}
}

/* One command's part of a time: by its estimate, or an equal one if untimed. */
static u64 part_of(u64 ns, const struct xs_mix_run *run,
		   const struct xs_sample *sample)
{
	if (!run->ns)
		return ns / sample->nr_untimed;
	return (unsigned __int128)ns * run->ns / sample->estimate;
}

/**
 * xs_cost_learn() - correct the estimates of some commands
 * @mix: the commands
 * @sample: a measurement that covers them, and perhaps others
 *
 * What is certain counts at once: a low estimate delays urgent work, and a high
 * one wastes the device. What is only likely lowers an estimate by half the
 * difference, and never raises one.
 */
void xs_cost_learn(const struct xs_mix *mix, const struct xs_sample *sample)
{
	for (u32 i = 0; i < mix->nr_runs; i++) {
		const struct xs_mix_run *run = &mix->runs[i];
		u64 likely, ns;

		/* An untimed command may have taken any part of the time. */
		if (!run->count || (run->ns && sample->nr_untimed))
			continue;
		likely = part_of(sample->likely, run, sample);
		ns = xs_cost_of(run->kind) ?: likely;
		ns = min(ns, part_of(sample->most, run, sample));
		if (likely < ns)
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
