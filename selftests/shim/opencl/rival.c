// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Runs a command beside an urgent queue, and exits with the command's status.
 *
 * rival hold COUNT COMMAND...
 *	Holds the device throughout. Each queue that is seen to wait for a while
 *	is let past. Fails unless there were COUNT of them.
 * rival flicker COUNT COMMAND...
 *	While another queue has work, gives the device up and takes it back.
 *	Fails unless that preempted others at least COUNT times.
 */
#include <limits.h>
#include <sys/wait.h>

#include "tools/testbed/adapters/opencl/common.h"
#include "tools/testbed/raw/client.h"

#define PRIORITY 100
#define MAX_QUEUES 16

static struct raw_client module;
static struct raw_queue rival;

static int let_waiters_past(void)
{
	struct xsched_info infos[MAX_QUEUES];
	int n = raw_queues_of(&module, 0, infos, MAX_QUEUES), passed = 0;

	CHECK_IN(n, 1, MAX_QUEUES);
	while (n--) {
		if (infos[n].state != XSCHED_STATE_WAITING ||
		    infos[n].id == rival.id)
			continue;
		/* Work that escaped would finish, and end the wait. */
		raw_sleep(200 * RAW_MS);
		CHECK_EQ(raw_state(&module, infos[n].id), XSCHED_STATE_WAITING);
		OK(raw_set(&module, 0, infos[n].id, XSCHED_HINT_PRIORITY,
			   PRIORITY + 1));
		passed++;
	}
	raw_sleep(10 * RAW_MS);
	return passed;
}

/*
 * Short programs have work for only a moment, so the rival holds the device
 * until some queue waits. It then lets go just long enough for a grant.
 */
static void flicker(void)
{
	CHECK(raw_complete(&rival) >= 0);
	raw_sleep(random() % RAW_MS);
	CHECK(raw_submit(&rival) >= 0);
	raw_sleep(2 * RAW_MS);
}

static bool anyone_has_work(void)
{
	struct xsched_info infos[MAX_QUEUES];
	int n = raw_queues_of(&module, 0, infos, MAX_QUEUES);

	for (int i = 0; i < n && i < MAX_QUEUES; i++)
		if (infos[i].id != rival.id &&
		    infos[i].state != XSCHED_STATE_IDLE)
			return true;
	return false;
}

int main(int argc, char **argv)
{
	long long count, preemptions;
	int status, held = 0;
	pid_t child;
	bool hold;

	CHECK(argc > 3);
	hold = !strcmp(argv[1], "hold");
	count = strtoll(argv[2], NULL, 10);
	OK(raw_open(&module));
	OK(raw_create(&module, &rival, KEY, PRIORITY));
	OK(raw_attr_set(KEY, "stall_ms", 600000));
	OK(raw_attr_set(KEY, "grace_us", 0));
	CHECK(raw_submit(&rival) >= 0);
	preemptions = raw_attr_get(KEY, "preemptions");

	child = fork();
	CHECK(child >= 0);
	if (!child)
		OK(execvp(argv[3], argv + 3));
	while (!waitpid(child, &status, WNOHANG)) {
		if (hold)
			held += let_waiters_past();
		else if (anyone_has_work())
			flicker();
		else
			raw_sleep(5 * RAW_MS);
	}

	preemptions = raw_attr_get(KEY, "preemptions") - preemptions;
	OK(raw_unpin(KEY));
	CHECK(WIFEXITED(status));
	if (hold)
		CHECK_EQ(held, count);
	else
		CHECK_IN(preemptions, count, LLONG_MAX);
	return WEXITSTATUS(status);
}
