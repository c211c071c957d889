/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Random programs. A seed gives the same steps however they are scheduled, and
 * every program would end without the engine.
 */
#ifndef SELFTESTS_ENGINE_PROGRAM_H
#define SELFTESTS_ENGINE_PROGRAM_H

#include "sim.h"

#define STREAMS_MAX 8
#define KINDS_MAX 8

/* What a program may do besides launching, pausing and waiting for streams. */
enum habit {
	WAITS_FOR_STREAMS = 1 << 0,
	WAITS_FOR_HOST = 1 << 1,
	/* A thread signals a wait of its own, some launches later. */
	SIGNALS_ITSELF = 1 << 2,
	/* A kernel spins for such a signal. */
	SPINS = 1 << 3,
	/*
	 * It frees memory, and so would deadlock if it also signalled itself.
	 */
	FREES = 1 << 4,
	BLOCKS = 1 << 5,
	/* Some commands take as long as those of another kind. */
	MISLEADS = 1 << 6,
	/* Some calls are slow, are refused or cannot wait for a gate. */
	FUMBLES = 1 << 7,
	CLOSES = 1 << 8,
	ABANDONS = 1 << 9,
	/* Its shim can cut commands. */
	CUTS = 1 << 10,
	ALL_HABITS = (1 << 11) - 1
};

/**
 * struct program - a random program
 * @state: for its next random number
 * @habits: of &enum habit
 * @nr_threads: how many threads take steps
 * @nr_streams: how many streams they share
 * @nr_devices: how many devices those are on
 * @nr_kinds: how many kinds of command it has
 * @work_ns: the most device time that all its commands take
 * @lengths: how long each kind of command takes
 * @streams: its streams
 * @last: the last command of each, or NULL
 */
struct program {
	u64 state;
	u32 habits;
	u32 nr_threads;
	u32 nr_streams;
	u32 nr_devices;
	u32 nr_kinds;
	u64 work_ns;
	u64 lengths[KINDS_MAX];
	struct sim_stream *streams[STREAMS_MAX];
	struct sim_op *last[STREAMS_MAX];
};

extern struct program program;

u64 draw(u64 n);
u64 draw_between(u64 *state, u64 least, u64 most);
void program_plan(const struct sim_runtime *runtime, u64 seed, u32 habits,
		  u64 longest_ns);
void program_open(void);
void program_run(void);
void program_close(void);

#endif /* SELFTESTS_ENGINE_PROGRAM_H */
