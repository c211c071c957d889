/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef SELFTESTS_STRESS_H
#define SELFTESTS_STRESS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define DEVICES 2
#define MAX_LIVES 65536

/**
 * struct life - one program, from its start to its end or its exec
 * @issued: how many commands it has begun to launch
 * @checked: how many of them it has waited for, with the right result
 */
struct life {
	atomic_uint issued;
	atomic_uint checked;
};

/**
 * struct board - memory that all processes of a run share
 * @stop: tells them to finish their work and exit
 * @nr_lives: how many have begun
 * @rounds: how often they have made, used and destroyed some streams
 * @forks: how often they have forked with work in flight
 * @execs: likewise
 * @lives: see there; a command's tag is the index here, and then its number
 */
struct board {
	atomic_bool stop;
	atomic_uint nr_lives;
	atomic_uint rounds;
	atomic_uint forks;
	atomic_uint execs;
	struct life lives[MAX_LIVES];
};

/* Every process has the board as its standard input. */
extern struct board *board;

static inline uint64_t tag_of(uint32_t life, uint32_t number)
{
	return (uint64_t)(life + 1) << 32 | number;
}

/* audit.c */
bool ran_exactly_once(void);

/* worker.c */
void work(unsigned int uid, bool once) __attribute__((noreturn));

#endif /* SELFTESTS_STRESS_H */
