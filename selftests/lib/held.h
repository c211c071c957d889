/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* For tests of a shim that holds threads, on a stand-in, with the module. */
#ifndef SELFTESTS_HELD_H
#define SELFTESTS_HELD_H

#include <pthread.h>

#include "tools/testbed/raw/client.h"
#include "tools/testbed/adapters/folder.h"
#include "selftests/module/vaccel/test.h"

#define HELD_QUEUES_MAX 8

static struct raw_client observer;
static struct xsched_info own_queues[HELD_QUEUES_MAX];

/* Describes the process's queues in own_queues[], and counts them. */
static inline int count_queues(void)
{
	if (!observer.grants)
		MUST(raw_open(&observer));
	return raw_queues_of(&observer, getpid(), own_queues, HELD_QUEUES_MAX);
}

/* The first of the process's queues that is in @state, or NULL. */
static inline const struct xsched_info *queue_in(enum xsched_state state)
{
	for (int i = 0, count = count_queues(); i < count; i++)
		if (own_queues[i].state == state)
			return &own_queues[i];
	return NULL;
}

static inline bool all_idle(void)
{
	for (int i = 0, count = count_queues(); i < count; i++)
		if (own_queues[i].state != XSCHED_STATE_IDLE)
			return false;
	return true;
}

static inline void set_priority(int priority)
{
	MUST(raw_set(&observer, XSCHED_SET_PID, getpid(), XSCHED_HINT_PRIORITY,
		     priority));
}

static pthread_t resumer;
static bool resumed;

static inline void *resume_when_waiting(void *unused)
{
	MUST(!raw_eventually(queue_in(XSCHED_STATE_WAITING)));
	__atomic_store_n(&resumed, true, __ATOMIC_SEQ_CST);
	set_priority(0);
	return NULL;
}

static inline void suspend_until_waiting(void)
{
	MUST(!raw_eventually(all_idle()));
	set_priority(XSCHED_PRIORITY_NEVER);
	resumed = false;
	MUST(pthread_create(&resumer, NULL, resume_when_waiting, NULL));
}

/* The call succeeds, but only once its queue, which must exist, may run. */
#define ASSERT_HELD(call)                                           \
	do {                                                        \
		suspend_until_waiting();                            \
		MUST(call);                                         \
		MUST(!__atomic_load_n(&resumed, __ATOMIC_SEQ_CST)); \
		MUST(pthread_join(resumer, NULL));                  \
	} while (0)

/* Executes the program again with libshim@name.so, unless it has been. */
static inline void preload_shim(const char *name, char **argv)
{
	char build[PATH_MAX], *shim;

	if (getenv("HELD_PRELOADED"))
		return;
	build_folder(build);
	MUST(asprintf(&shim, "%s/lib/libshim%s.so", build, name) < 0);
	MUST(setenv("LD_PRELOAD", shim, 1));
	MUST(setenv("HELD_PRELOADED", "1", 1));
	MUST(execv("/proc/self/exe", argv));
}

#endif /* SELFTESTS_HELD_H */
