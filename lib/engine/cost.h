/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Estimates of how long commands take. This file knows nothing of streams.
 *
 * A kind of command is a hash of its signature, its device and its size in
 * units, rounded down to a power of two. The table has the time for that round
 * size, and an estimate is scaled from it. Time is not taken to be linear any
 * further, since a small command is mostly overhead. A piece has the kind of
 * the whole command.
 */
#ifndef XS_COST_H
#define XS_COST_H

#include "lib/base/base.h"

#define XS_COST_SET_BITS 11
#define XS_COST_WAYS 4
/* In place of an estimate: this kind seems to spin until the program acts. */
#define XS_COST_SUSPECT U32_MAX

#define XS_MIX_RUNS 64
#define XS_SCALE_BITS 24
#define XS_SCALE_ONE (1ULL << XS_SCALE_BITS)

/**
 * struct xs_mix - the kinds of a batch's commands
 * @nr_runs: how many of @runs are in use
 * @runs: one for each run of consecutive commands of one kind and size
 * @runs.scale: each command's units, where the kind's are XS_SCALE_ONE
 * @runs.kind: the kind of the run's commands
 * @runs.count: how many commands the run has
 * @runs.ns: the estimate for one command of the run, or 0 if its kind is
 *	untimed
 */
struct xs_mix {
	u32 nr_runs;
	struct xs_mix_run {
		u64 scale;
		u32 kind;
		u32 count;
		u32 ns;
	} runs[XS_MIX_RUNS];
};

/**
 * struct xs_sample - what is known of the time that some commands took together
 * @least: a lower bound on the time
 * @likely: the best guess at the time, which errs on the long side unless
 *	@unbiased
 * @estimate: the sum of the commands' estimates
 * @longest: the highest estimate of any one command
 * @nr_untimed: how many of the commands had no estimate
 * @unbiased: whether @likely is as often too short as too long
 */
struct xs_sample {
	u64 least;
	u64 likely;
	u64 estimate;
	u32 longest;
	u32 nr_untimed;
	bool unbiased;
};

/*
 * A set-associative cache. An entry has a kind in its upper half and the
 * estimate, in nanoseconds, in its lower. It needs no lock: an entry is one
 * word, and a lost update only loses one measurement.
 */
extern u64 xs_costs[1 << XS_COST_SET_BITS][XS_COST_WAYS];

static inline u64 *xs_cost_set(u32 kind)
{
	return xs_costs[kind >> (32 - XS_COST_SET_BITS)];
}

static inline u32 xs_cost_entry(u32 kind)
{
	const u64 *set = xs_cost_set(kind);

	for (int way = 0; way < XS_COST_WAYS; way++) {
		u64 entry = READ_ONCE(set[way]);

		if (entry >> 32 == kind)
			return entry;
	}
	return 0;
}

/* The estimate for one command, or 0 if its kind is untimed. */
static inline u32 xs_cost_of(u32 kind)
{
	u32 ns = xs_cost_entry(kind);

	return ns == XS_COST_SUSPECT ? 0 : ns;
}

static inline u32 xs_log2(u64 units)
{
	return 63 - __builtin_clzll(units | 1);
}

/* @key stands for the signature and the device. */
static inline u32 xs_kind(u64 key, u64 units)
{
	/* Not xs_hash()'s factor, by which similar devices' keys differ. */
	return xs_hash(key + xs_log2(units) * 0xbf58476d1ce4e5b9ULL, 32);
}

/* The estimate for one of a run's commands, or 0 if their kind is untimed. */
static inline u32 xs_run_estimate(const struct xs_mix_run *run)
{
	__uint128_t ns = xs_cost_of(run->kind);

	if (!ns || run->scale == XS_SCALE_ONE)
		return ns;
	return clamp_t(u64, ns * run->scale >> XS_SCALE_BITS, 1, U32_MAX);
}

/* An empty run, for commands with this &xs_call.units and &xs_call.total. */
static inline struct xs_mix_run xs_run_of(u64 key, u64 units, u64 total)
{
	struct xs_mix_run run = { .scale = XS_SCALE_ONE,
				  .kind = xs_kind(key, 1) };

	if (units > 1 || total) {
		total = total ?: units;
		run.kind = xs_kind(key, total);
		run.scale = (__uint128_t)units * XS_SCALE_ONE >> xs_log2(total);
	}
	run.ns = xs_run_estimate(&run);
	return run;
}

/* Adds a command to a mix that is not full. Returns the index of its run. */
static inline u32 xs_mix_add(struct xs_mix *mix, const struct xs_mix_run *run)
{
	u32 last = mix->nr_runs - 1;

	if (!mix->nr_runs || mix->runs[last].kind != run->kind ||
	    mix->runs[last].scale != run->scale) {
		last = mix->nr_runs++;
		mix->runs[last] = *run;
	}
	mix->runs[last].count++;
	return last;
}

void xs_mix_refresh(struct xs_mix *mix);
void xs_sample_add(struct xs_sample *sample, const struct xs_mix *mix);
void xs_cost_learn(const struct xs_mix *mix, const struct xs_sample *sample);
void xs_cost_learn_piece(const struct xs_mix_run *run, u64 least, u64 likely);
void xs_cost_steer(u32 kind, u64 ns);
void xs_cost_assume(u32 kind, u64 ns);
void xs_mix_suspect(const struct xs_mix *mix);
bool xs_mix_is_suspect(const struct xs_mix *mix);

#endif /* XS_COST_H */
