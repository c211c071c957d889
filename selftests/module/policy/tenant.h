/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Processes that always want the device, and time for themselves how much of it
 * they get. A command is a sleep between launching and landing.
 */
#ifndef SELFTESTS_POLICY_TENANT_H
#define SELFTESTS_POLICY_TENANT_H

#include <stdatomic.h>
#include <sys/mman.h>

#include "selftests/module/kmod/peer.h"

#define STALLED XSCHED_GRANT_STALLED

#define MAX_TENANTS 8
#define MAX_QUEUES 4
#define COMMAND_NS RAW_MS
#define WINDOW_NS (300 * RAW_MS)
/* A noisy guest spoils some windows. A wrong rule spoils all. */
#define NR_WINDOWS 40
/* In percentage points. */
#define SLACK 5

#define USE_POLICY(name) ASSERT_EQ(0, raw_attr_write(KEY, "policy", name))
#define HINT(name, n)                                        \
	{                                                    \
		.mask = XSCHED_HINT_BIT(XSCHED_HINT_##name), \
		.value[XSCHED_HINT_##name] = (n)             \
	}

static const char *const policies[] = {
	"hpf",	"hhpf", "chpf", "up",  "pup",  "spup",
	"kedf", "lax",	"awf",	"cfs", "mlfq", "fair",
};

/**
 * struct tenant - a process, in memory that it shares with the test
 * @uid: its user
 * @user_ns: a file of the user namespace that @uid is in, or 0
 * @cgroup_procs: the file of the cgroup to start in, or NULL
 * @key: its device, or NULL for KEY
 * @more_queues: how many it has besides the first
 * @bursts: whether it goes idle after every command
 * @hints: of all its queues
 * @pid: set by START()
 * @id: its first queue, likewise
 * @held_ns: for how long it has had commands on the device
 * @commands: how many each queue has run
 */
struct tenant {
	uid_t uid;
	int user_ns;
	const char *cgroup_procs;
	const char *key;
	int more_queues;
	bool bursts;
	struct xsched_hints hints;
	pid_t pid;
	atomic_uint id;
	atomic_ullong held_ns;
	atomic_ullong commands[MAX_QUEUES];
};

static struct tenant *tenants;
static int nr_tenants;

/* One command on each queue that has a grant. False if none has. */
static inline bool run_commands(struct __test_metadata *_metadata,
				struct tenant *t, struct raw_queue *queues)
{
	__u64 began = raw_now();
	unsigned int launched = 0;

	for (int i = 0; i <= t->more_queues; i++) {
		if (RUNS(&queues[i]) && raw_launch(&queues[i]))
			launched |= 1U << i;
	}
	if (!launched)
		return false;
	raw_sleep(COMMAND_NS);
	t->held_ns += raw_now() - began;

	for (int i = 0; i <= t->more_queues; i++) {
		if (!(launched & 1U << i))
			continue;
		t->commands[i]++;
		raw_land(&queues[i]);
		if (t->bursts) {
			COMPLETE(&queues[i]);
			SUBMIT(&queues[i]);
		} else if ((raw_flags(&queues[i]) & (RUN | STALLED)) != RUN) {
			ASSERT_LE(0, raw_ring(&queues[i]));
		}
	}
	return true;
}

static inline void be_tenant(struct __test_metadata *_metadata,
			     struct tenant *t)
{
	struct raw_queue queues[MAX_QUEUES] = {};
	struct raw_client c;
	__u64 seq = 0;

	if (t->cgroup_procs)
		ASSERT_EQ(0, raw_file_write(t->cgroup_procs, "0"));
	if (t->user_ns)
		ASSERT_EQ(0, setns(t->user_ns, CLONE_NEWUSER));
	assume(_metadata, USER(t->uid));
	ASSERT_EQ(0, raw_open(&c));
	for (int i = 0; i <= t->more_queues; i++) {
		ASSERT_EQ(0, raw_create_hinted(&c, &queues[i], t->key ?: KEY,
					       &t->hints));
		SUBMIT(&queues[i]);
	}
	t->id = queues[0].id;
	for (;;) {
		if (!run_commands(_metadata, t, queues))
			ASSERT_EQ(0, raw_wait(&c, &seq, XSCHED_WAIT_FOREVER));
	}
}

static inline struct tenant *start(struct __test_metadata *_metadata,
				   const struct tenant *wanted)
{
	struct tenant *t;
	pid_t pid;

	if (!tenants)
		tenants = mmap(NULL, MAX_TENANTS * sizeof(*tenants),
			       PROT_READ | PROT_WRITE,
			       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, tenants);
	ASSERT_GT(MAX_TENANTS, nr_tenants);
	t = memcpy(&tenants[nr_tenants++], wanted, sizeof(*t));

	pid = fork_as(_metadata, USER(0));
	if (!pid)
		be_tenant(_metadata, t);
	t->pid = pid;
	ASSERT_TRUE(raw_eventually(t->id != 0));
	return t;
}

#define START(...) start(_metadata, &(struct tenant){ __VA_ARGS__ })

struct parts {
	int of[MAX_TENANTS];
};

enum whole {
	OF_ALL_TENANTS,
	OF_WALL_TIME,
};

/* The percentage that each tenant gets in the next window. */
static inline void measure(enum whole whole, int *got)
{
	__u64 held[MAX_TENANTS] = {}, total = 0, began = raw_now();

	for (int i = 0; i < nr_tenants; i++)
		held[i] = tenants[i].held_ns;
	raw_sleep(WINDOW_NS);
	for (int i = 0; i < nr_tenants; i++) {
		held[i] = tenants[i].held_ns - held[i];
		total += held[i];
	}
	if (whole == OF_WALL_TIME)
		total = raw_now() - began;
	for (int i = 0; i < nr_tenants; i++)
		got[i] = (int)(held[i] * 100 / (total ?: 1));
}

/* A slow guest takes long to wake a tenant, who misses that much wall time. */
static inline bool is_close(enum whole whole, int got, int want)
{
	int lost = whole == OF_WALL_TIME ? want / 4 : 0;

	return got >= want - lost - SLACK && got <= want + SLACK;
}

/* Whether each gets about what is wanted, in some window. */
static inline bool settles(enum whole whole, struct parts want)
{
	int got[MAX_TENANTS] = {};

	for (int window = 0; window < NR_WINDOWS; window++) {
		bool close = true;

		measure(whole, got);
		for (int i = 0; i < nr_tenants; i++)
			close &= is_close(whole, got[i], want.of[i]);
		if (close)
			return true;
		printf("# got");
		for (int i = 0; i < nr_tenants; i++)
			printf(" %d%% (not %d%%)", got[i], want.of[i]);
		printf("\n");
		fflush(stdout);
	}
	return false;
}

/* One percentage for each tenant, in the order that they were started. */
#define SETTLES(whole, ...) \
	ASSERT_TRUE(settles(whole, (struct parts){ { __VA_ARGS__ } }))
#define SPLIT(...) SETTLES(OF_ALL_TENANTS, __VA_ARGS__)
#define USAGE(...) SETTLES(OF_WALL_TIME, __VA_ARGS__)

#define SET_PROCESS(t, name, n)                                       \
	ASSERT_EQ(0, raw_set(&self->client, XSCHED_SET_PID, (t)->pid, \
			     XSCHED_HINT_##name, n))
#define SET_QUEUE(q, name, n) ASSERT_EQ(0, SET(q, XSCHED_HINT_##name, n))

static inline int focus_on(const struct raw_client *c, pid_t pid)
{
	struct xsched_focus arg = { .size = sizeof(arg), .pid = pid };

	return raw_ioctl(c, XSCHED_IOC_FOCUS, &arg);
}

#endif /* SELFTESTS_POLICY_TENANT_H */
