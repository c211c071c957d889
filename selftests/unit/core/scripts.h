/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Scripts for program.h that several tests use.
 */
#ifndef SELFTESTS_CORE_SCRIPTS_H
#define SELFTESTS_CORE_SCRIPTS_H

#include "program.h"

#define for_each_mode(timesliced) \
	for (int timesliced = 0; timesliced < 2; timesliced++)

/* Longer than any time that the watchdog allows. */
#define VERY_LATE (15 * SEC)
/* How long a thread can be held behind its own collective. */
#define HELD_MAX (300 * MS)

static inline struct program *job(const char *where, s32 priority)
{
	struct program *p = program_new(where, priority);

	program_add(p, STEP_JOIN, ALL_RANKS, 0);
	program_add(p, STEP_BARRIER, ALL_RANKS, 0);
	return p;
}

static inline void repeat(struct program *p, u32 count, enum step_kind kind,
			  u32 members, u64 ns)
{
	while (count--)
		program_add(p, kind, members, ns);
}

/* Ranks differ in speed, so some always wait for others. */
static inline struct program *train(struct program *p, u32 count,
				    enum step_kind kind)
{
	while (count--) {
		for (u32 i = 0; i < p->size; i++)
			program_add(p, STEP_KERNEL, RANK(i),
				    (100 + 70 * i) * US);
		program_add(p, kind, ALL_RANKS, 20 * US);
	}
	return p;
}

/* The others join three collectives only when @first has launched them. */
static inline void run_ahead(struct program *p, u32 first, enum step_kind kind,
			     u64 ns)
{
	program_add(p, STEP_AWAIT, ~first, 0);
	program_add(p, kind, ALL_RANKS, 20 * US);
	program_add(p, STEP_THINK, first, ns);
	repeat(p, 2, kind, ALL_RANKS, 20 * US);
	program_add(p, STEP_POST, first, 0);
}

/* Lets time pass, even if every program has ended. */
static inline void pass(u64 ns)
{
	u64 end = sim.now + ns;

	program_run(NULL, ns);
	sim_advance(end);
}

/* From now until a program with all its ranks on their devices. */
static inline u64 time_to_start(struct program *p)
{
	u64 last = 0;

	if (!program_run(p, 600 * SEC))
		return XS_NEVER;
	for (u32 i = 0; i < p->size; i++)
		last = max(last, p->ranks[i].started_at);
	return last - p->began;
}

/* Puts each rank into a new cgroup, so that the program is its own tenant. */
static inline struct program *as_tenant(struct program *p)
{
	for (u32 i = 0; i < p->size; i++) {
		struct sim_queue *q = p->ranks[i].q;

		sim_move(sim_group_of(q->core.process),
			 sim_cgroup(sim_device_of(q), NULL, 100));
	}
	return p;
}

#endif /* SELFTESTS_CORE_SCRIPTS_H */
