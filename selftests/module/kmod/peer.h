/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Other processes, as other users and in other namespaces.
 */
#ifndef SELFTESTS_KMOD_PEER_H
#define SELFTESTS_KMOD_PEER_H

#include <linux/capability.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "fixture.h"

#define ALICE 61001
#define BOB 61002

struct identity {
	uid_t uid;
	/* A mask of the only capabilities kept, unless uid is 0. */
	__u32 caps;
	/* CLONE_NEWPID, and CLONE_NEWUSER to be root of a user namespace. */
	int namespaces;
};

#define USER(...) ((struct identity){ .uid = __VA_ARGS__ })
#define NICE_USER(id) USER(id, .caps = 1U << CAP_SYS_NICE)

/* A process with one busy queue. It dies with the test. */
struct peer {
	pid_t pid;
	__u32 id;
};

static inline void assume(struct __test_metadata *_metadata,
			  struct identity who)
{
	struct __user_cap_header_struct header = {
		.version = _LINUX_CAPABILITY_VERSION_3,
	};
	struct __user_cap_data_struct caps[2] = {
		{ .effective = who.caps, .permitted = who.caps },
	};
	char map[32];

	if (who.uid) {
		ASSERT_EQ(0, prctl(PR_SET_KEEPCAPS, 1));
		ASSERT_EQ(0, raw_become(who.uid));
		ASSERT_EQ(0, syscall(SYS_capset, &header, caps));
	}
	if (who.namespaces & CLONE_NEWUSER) {
		snprintf(map, sizeof(map), "0 %u 1", who.uid);
		ASSERT_EQ(0, unshare(CLONE_NEWUSER));
		ASSERT_EQ(0, raw_file_write("/proc/self/uid_map", map));
	}
	ASSERT_EQ(0, prctl(PR_SET_PDEATHSIG, SIGKILL));
}

/* Like fork(). An assertion that fails in the child fails the test. */
static inline pid_t fork_as(struct __test_metadata *_metadata,
			    struct identity who)
{
	long flags = SIGCHLD | (who.namespaces & CLONE_NEWPID);
	pid_t pid = syscall(SYS_clone, flags, 0, 0, 0, 0);

	ASSERT_LE(0, pid);
	if (!pid)
		assume(_metadata, who);
	return pid;
}

static inline void reap(struct __test_metadata *_metadata, pid_t pid,
			int expected)
{
	int status;

	ASSERT_EQ(pid, waitpid(pid, &status, 0));
	ASSERT_EQ(expected, status);
}

/*
 * True in a child that has opened @c and must end with _exit(0). False in the
 * parent, once it has.
 */
static inline bool acting_as(struct __test_metadata *_metadata,
			     struct identity who, struct raw_client *c)
{
	pid_t pid = fork_as(_metadata, who);

	if (pid)
		reap(_metadata, pid, 0);
	else
		ASSERT_EQ(0, raw_open(c));
	return !pid;
}

/* The child goes on to call @then, if there is one, and then sleeps. */
static inline struct peer spawn_then(struct __test_metadata *_metadata,
				     struct identity who, int priority,
				     void (*then)(struct raw_queue *q))
{
	struct raw_client c;
	struct raw_queue q;
	struct peer peer;
	int fds[2];

	ASSERT_EQ(0, pipe(fds));
	peer.pid = fork_as(_metadata, who);
	if (!peer.pid) {
		ASSERT_EQ(0, raw_open(&c));
		ASSERT_EQ(0, raw_create(&c, &q, KEY, priority));
		SUBMIT(&q);
		ASSERT_LT(0, write(fds[1], &q.id, sizeof(q.id)));
		if (then)
			then(&q);
		for (;;)
			pause();
	}
	close(fds[1]);
	ASSERT_LT(0, read(fds[0], &peer.id, sizeof(peer.id)));
	close(fds[0]);
	return peer;
}

#define SPAWN(who, priority) spawn_then(_metadata, who, priority, NULL)

static inline void stop(struct __test_metadata *_metadata,
			const struct peer *peer)
{
	ASSERT_EQ(0, kill(peer->pid, SIGKILL));
	reap(_metadata, peer->pid, SIGKILL);
}

#endif /* SELFTESTS_KMOD_PEER_H */
