/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The module's fuzzer. Each round starts workers that act at random on the
 * same few devices. Most calls are nearly right, so that they reach deep.
 */
#ifndef SELFTESTS_FUZZ_H
#define SELFTESTS_FUZZ_H

#include <errno.h>
#include <kselftest.h>
#include <pthread.h>

#include "selftests/robustness/fuzz/guest.h"
#include "selftests/lib/ioctls.h"
#include "selftests/module/telemetry/link.h"

#define NR_WORKERS 4
#define NR_CLIENTS 2
#define NR_QUEUES 8
#define NR_KEYS 3
#define NR_CGROUPS 4

/* What is counted. The ioctls come first, by their numbers. */
enum call {
	NR_IOCTLS = RAW_NR_IOCTLS,
	CALL_MMAP = NR_IOCTLS,
	CALL_NETLINK,
	CALL_SYSFS,
	NR_CALLS
};

/**
 * struct board - memory that all processes share, with races that do no harm
 * @pids: the workers
 * @uids: their users, as the first user namespace knows them
 * @ids: their queues, which may be gone
 * @outcomes: by call, how often it was refused, and how often it succeeded
 * @findings: answers that the interface does not allow
 */
struct board {
	pid_t pids[NR_WORKERS];
	uid_t uids[NR_WORKERS];
	__u32 ids[NR_WORKERS * NR_QUEUES];
	unsigned long outcomes[NR_CALLS][2];
	unsigned int findings;
};

/**
 * struct worker - one process
 * @index: in the board
 * @is_root: whether it has any privilege
 * @joins_gangs: only some do, since there is no leaving one
 * @lock: keeps @clients open for the scribbler
 * @clients: closed where opening was refused
 * @queues: the last made in each place; the id is 0 if none was
 * @vaccel: a file of the driver
 * @link: a netlink socket
 */
struct worker {
	unsigned int index;
	bool is_root;
	bool joins_gangs;
	pthread_mutex_t lock;
	struct raw_client clients[NR_CLIENTS];
	struct raw_queue queues[NR_QUEUES];
	int vaccel;
	struct link link;
};

extern struct board *board;
extern const char *const keys[NR_KEYS];
extern const char *const cgroups[NR_CGROUPS];

/* random.c: each thread has a sequence of its own. */
void seed_thread(__u64 seed);
__u64 random_bits(void);
unsigned int below(size_t limit);
bool one_in(unsigned int n);
__s64 edge_number(void);
void mutate(void *data, size_t size);
#define one_of(array) ((array)[below(ARRAY_SIZE(array))])

/* main.c */
void finding(const char *format, ...) __printf(1, 2);
void count(enum call call, int result);

/* owners.c: each is about a call that has succeeded. */
void check_seen(const struct worker *w, __u32 id, uid_t uid, pid_t pid);
void check_right(const struct worker *w, unsigned int cmd,
		 const union raw_arg *arg);

/* worker.c, and what a worker does in ioctl.c, netlink.c and sysfs.c */
_Noreturn void work(unsigned int index, __u64 seed, bool has_faults);
void fuzz_ioctl(struct worker *w);
void act_as_client(struct worker *w);
void fuzz_mapping(struct worker *w);
void fuzz_netlink(struct worker *w);
void fuzz_sysfs(struct worker *w);

#endif /* SELFTESTS_FUZZ_H */
