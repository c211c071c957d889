/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Jobs that run a script, for the simulated host. Unlike the clients of sim.h,
 * their ranks launch batches, run ahead of the device, and wait for each other
 * in ways that the scheduler is not told of. They bring their own devices.
 *
 * Every rank takes its steps in the order of one script, so a job that has the
 * machine to itself always ends. For that, whoever posts must not wait for the
 * device between the AWAIT and the POST.
 */
#ifndef SELFTESTS_CORE_PROGRAM_H
#define SELFTESTS_CORE_PROGRAM_H

#include "sim.h"

#define PROGRAM_DEVICES 4
#define PROGRAM_STEPS 2048
#define ALL_RANKS U32_MAX
#define RANK(n) (1U << (n))

enum step_kind {
	STEP_KERNEL,
	/* Occupies each member's device until all have started it. */
	STEP_COLLECTIVE,
	/* The same, in a kernel of the program's own, which is not counted. */
	STEP_SPIN,
	/* A kernel that counts as a collective of all, but waits for none. */
	STEP_GRAPH,
	/* These wait for the rank's commands first. */
	STEP_SLEEP,
	STEP_BARRIER,
	/* Joins the gang and opens its channels. */
	STEP_JOIN,
	/* These ignore the device. An AWAIT waits for the next POST. */
	STEP_THINK,
	STEP_POST,
	STEP_AWAIT,
};

struct step {
	enum step_kind kind;
	u32 members;
	u64 ns;
	/* The members that have reached it, on the host or the device. */
	u32 arrived;
};

struct program_rank {
	struct program *program;
	struct sim_queue *q;
	int device;
	/* How long the host takes over a launch. */
	u64 launch_ns;
	/* As by SIGSTOP. */
	bool stopped;

	/* The next step for the host, and when the host is free for it. */
	u32 next;
	u64 free_at;
	bool submitted;
	/* Launched commands, as steps and times of launch. */
	u32 flight[PROGRAM_STEPS];
	u64 ticket[PROGRAM_STEPS];
	u32 nr_launched, nr_finished, nr_seen;
	/* What the open batch holds. */
	u32 batch_count;
	u64 batch_ns;
	/* When the oldest command in flight became that. */
	u64 still_since;
	/* The device time that the oldest command has had. */
	u64 ran_ns;
	/* When its first command started on the device, and its device time. */
	u64 started_at, total_ns;
};

struct program {
	struct xs_list link;
	struct program_rank ranks[PROGRAM_DEVICES];
	u32 size;
	struct step steps[PROGRAM_STEPS];
	u32 nr_steps;
	struct xs_gang *gang;
	u64 began;
};

extern struct sim_device *program_devices[PROGRAM_DEVICES];

/* An urgent program has announced itself there, so all work is in batches. */
void program_machine(const char *policy, bool timesliced);
void program_forget_announcement(void);
/* Removes its programs first. */
void program_machine_free(void);
/* With a rank on each of the devices whose digits are in @where. */
struct program *program_new(const char *where, s32 priority);
/* The same, for another user than the first. */
struct program *program_new_as(int owner, const char *where, s32 priority);
/* Its processes exit. */
void program_free(struct program *p);
/* Steps can be added at any time. A sleep of 0 just waits for the device. */
void program_add(struct program *p, enum step_kind kind, u32 members, u64 ns);
bool program_has_ended(const struct program *p);
/* Runs for @ns, or until @until has ended, or with NULL until all have. */
bool program_run(const struct program *until, u64 ns);

#endif /* SELFTESTS_CORE_PROGRAM_H */
