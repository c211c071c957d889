// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A program of the stress run: an ordinary client of the stand-in CANN, which
 * checks its results and now and then forks or executes itself again.
 */
#include <stdlib.h>
#include <sys/wait.h>

#include "tools/testbed/raw/client.h"
#include "tools/testbed/adapters/runtime.h"
#include "tools/testbed/standin/cann/acl.h"
#include "stress.h"

#define STREAMS 3
#define COMMANDS_MAX 24
#define SHORT_NS (400 * 1000)
/* Long enough to be interrupted, even by an emulated CPU. */
#define LONG_NS (20 * 1000 * 1000)
/* How seldom a command is long, or a round forks or executes. */
#define RARELY 16

static uint32_t life, *cells, expected[STREAMS];

static void launch(void *stream, int cell)
{
	/* The stand-in takes any handle for a function. */
	static char function;
	const struct cann_kernel kernel = {
		.ns = random() % (random() % RARELY ? SHORT_NS : LONG_NS),
		.tag = tag_of(life, board->lives[life].issued++),
		.out = &cells[cell],
		.in = &cells[cell],
		.count = 1,
		.scale = fold(1, 0),
		.add = random(),
	};

	MUST(aclrtLaunchKernel(&function, 1, &kernel, sizeof(kernel), stream));
	expected[cell] = fold(expected[cell], kernel.add);
}

static void execute(const char *mode)
{
	MUST(execl("/proc/self/exe", "chaos", mode, NULL));
}

/* The child has the parent's files for a moment, and may outlive it. */
static void fork_child(bool may_execute)
{
	bool executes = may_execute && random() % 2;
	pid_t pid = fork();
	int status;

	MUST(pid < 0);
	if (!pid) {
		raw_sleep(RAW_MS);
		if (executes)
			execute("--work-once");
		_exit(0);
	}
	board->forks++;
	MUST_EQ(waitpid(pid, &status, 0), pid);
	MUST(status);
}

static void run_round(bool may_fork, bool may_execute)
{
	int count = 1 + (int)(random() % STREAMS);
	uint32_t got[STREAMS];
	void *streams[STREAMS];

	for (int i = 0; i < count; i++)
		MUST(aclrtCreateStream(&streams[i]));
	for (long left = 1 + random() % COMMANDS_MAX; left; left--) {
		int i = (int)(random() % count);

		launch(streams[i], i);
	}

	if (may_fork && !(random() % RARELY))
		fork_child(may_execute);
	if (may_execute && !(random() % RARELY)) {
		board->execs++;
		execute("--work");
	}

	for (int i = 0; i < count; i++) {
		MUST(aclrtSynchronizeStream(streams[i]));
		MUST(aclrtDestroyStream(streams[i]));
	}
	MUST(aclrtMemcpy(got, sizeof(got), cells, sizeof(got),
			 ACL_MEMCPY_DEVICE_TO_HOST));
	for (int i = 0; i < STREAMS; i++)
		MUST_EQ(got[i], expected[i]);
	board->lives[life].checked = board->lives[life].issued;
	board->rounds++;
}

/* Only root executes, since others may be unable to reach the build. */
void work(unsigned int uid, bool once)
{
	life = board->nr_lives++;
	MUST(life >= MAX_LIVES);
	srandom(random() + life);
	MUST(aclInit(NULL));
	MUST(aclrtSetDevice(life % DEVICES));
	if (uid)
		MUST(raw_become(uid));
	MUST(aclrtMalloc((void **)&cells, sizeof(expected), 0));
	MUST(aclrtMemcpy(cells, sizeof(expected), expected, sizeof(expected),
			 ACL_MEMCPY_HOST_TO_DEVICE));

	do {
		run_round(!once, !once && !uid);
	} while (!once && !board->stop);
	exit(0);
}
