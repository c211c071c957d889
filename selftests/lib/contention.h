/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What tests of a shim set against a program: a rival, and every policy. */
#ifndef SELFTESTS_CONTENTION_H
#define SELFTESTS_CONTENTION_H

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "tools/testbed/adapters/must.h"
#include "tools/testbed/raw/client.h"

/*
 * Like raw_eventually(), but gives up before the library's own ways out of a
 * deadlock could help. It counts polls, so a pause of the machine costs one.
 */
#define soon(cond)                                  \
	({                                          \
		int polls_ = 4000;                  \
		bool ok_;                           \
		while (!(ok_ = (cond)) && polls_--) \
			raw_sleep(RAW_MS);          \
		ok_;                                \
	})

/* A queue in another process, which uses no device. It ends with the test. */
struct rival {
	pid_t pid;
	int socket;
};

static inline int rival_serve(const char *key, int priority, int socket)
{
	struct raw_client client;
	struct raw_queue queue;
	bool busy;

	if (raw_open(&client) || raw_create(&client, &queue, key, priority))
		return 1;
	while (read(socket, &busy, 1) == 1) {
		if ((busy ? raw_submit(&queue) : raw_complete(&queue)) < 0 ||
		    write(socket, &busy, 1) != 1)
			return 1;
	}
	return 0;
}

static inline void rival_set_busy(const struct rival *rival, bool busy)
{
	MUST_EQ(write(rival->socket, &busy, 1), 1);
	MUST_EQ(read(rival->socket, &busy, 1), 1);
}

/* It is idle at first. */
static inline struct rival rival_start(const char *key, int priority)
{
	struct rival rival;
	int ends[2];

	MUST(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
	rival.pid = fork();
	if (!rival.pid) {
		close(ends[0]);
		_exit(rival_serve(key, priority, ends[1]));
	}
	close(ends[1]);
	rival.socket = ends[0];
	rival_set_busy(&rival, false);
	return rival;
}

static inline void rival_end(const struct rival *rival)
{
	MUST(shutdown(rival->socket, SHUT_RDWR));
	close(rival->socket);
	MUST_EQ(waitpid(rival->pid, NULL, 0), rival->pid);
}

/*
 * Runs @work, which has the device to itself, under each built-in policy. The
 * watchdog is off, so work that only a stall would free never ends.
 */
static inline void undisturbed_under_each_policy(const char *key,
						 void (*work)(void))
{
	char names[256], *rest = names, *name;

	MUST(raw_file_read(RAW_CLASS "/policies", names, sizeof(names)) <= 0);
	MUST(raw_attr_set(key, "stall_ms", 600000));
	while ((name = strsep(&rest, " "))) {
		long long before;

		dprintf(STDOUT_FILENO, "# %s\n", name);
		MUST(raw_attr_write(key, "policy", name));
		before = raw_attr_get(key, "preemptions");
		work();
		MUST_EQ(raw_attr_get(key, "preemptions"), before);
	}
	MUST(raw_attr_write(key, "policy", "hpf"));
}

/*
 * Launches on a default stream cost at most 2.5 calls each, themselves and the
 * helper threads' included. A long preempt_us leaves only the count to limit a
 * batch, but polls still follow the clock. Where that is not counted, a slow
 * machine has more of them between launches, so twice the calls are allowed.
 */
static inline void check_calls_per_launch(const char *key, void (*submit)(void),
					  unsigned long (*calls)(void))
{
	const unsigned long launches = 2000;
	unsigned long most = launches * (getenv("COUNTED_CLOCK") ? 5 : 10) / 2;
	unsigned long made = 0;

	MUST(raw_attr_set(key, "preempt_us", 100000));
	for (int warm = 0; warm < 2; warm++) {
		made = calls();
		for (unsigned long i = 0; i < launches; i++)
			submit();
		made = calls() - made;
	}
	MUST(raw_attr_set(key, "preempt_us", 500));
	dprintf(STDOUT_FILENO, "# %lu calls for %lu launches\n", made,
		launches);
	MUST(made < launches || made > most);
}

#endif /* SELFTESTS_CONTENTION_H */
