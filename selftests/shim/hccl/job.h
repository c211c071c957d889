/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Starting the clients under the Ascend shim, and judging them by the virtual
 * accelerator's record. What returns false has said why.
 */
#ifndef HCCL_JOB_H
#define HCCL_JOB_H

#include <stdio.h>

#include "tools/testbed/raw/client.h"
#include "tools/testbed/vaccel/libvaccel.h"

#define DEVICES 4
/* Emulation can keep a healthy rank off the CPU for longer than the default. */
#define STALL_MS "3000"

struct program {
	pid_t pid;
	FILE *answers;
};

/* The first fields say how to start it. Zero is a default. */
struct job {
	const char *gang; /* XSCHED_GANG */
	const char *id; /* JOB_ID */
	bool table; /* rather than root info */
	const char *chief; /* CM_CHIEF_PORT, if it has a chief and no table */
	bool graphs; /* runs graphs.c rather than rank.c */
	uid_t uid;
	int first_device;
	int size; /* DEVICES */

	struct program ranks[DEVICES];
	char dir[32];
};

/* job.c */
bool infer_start(struct program *p, const char *framework, int priority,
		 int level);
bool program_tell(struct program *p, const char *line);
bool program_expect(struct program *p, const char *answer);
/* Ends its input, and is true if it then exits with 0. */
bool program_finish(struct program *p);
void program_kill(struct program *p);

bool job_start(struct job *job);
bool job_run(struct job *job, const char *what, unsigned int rounds);
bool job_expect(struct job *job, const char *answer);
bool job_finish(struct job *job);
void job_kill(struct job *job);

/* These write to all devices, and add up their counters. */
bool devices_set(const char *knob, const char *value);
long long devices_count(const char *counter);

/* judge.c */
struct history {
	struct vaccel_record *records;
	long count;
};

bool history_read(struct history *h, uint64_t mark);
/* Runs two jobs at once, which must take turns and never stall. */
bool judge_contest(struct job *jobs, const char *what, unsigned int rounds);
/* How many of the job's collectives were first launched between the times. */
long judge_advance(const struct history *h, const struct job *job,
		   uint64_t from, uint64_t to);
/* The second half of what @pid ran. */
void judge_late_span(const struct history *h, pid_t pid, uint64_t *from,
		     uint64_t *to);

#endif
