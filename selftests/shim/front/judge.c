// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Usage: judge JOBS COMMAND...
 *
 * Runs a host at priority -256, and copies its output. Each of its jobs must
 * come to wait for the scheduler, and is then let go. Only the module's state
 * and the job's output decide, so there is no time-out.
 */
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "tools/testbed/adapters/must.h"
#include "tools/testbed/raw/client.h"

#define QUEUES_MAX 16
#define POLL_MS 5

static struct raw_client observer;
static pid_t host;
static int to_host, from_host;

static void start(char **command)
{
	int input[2], output[2];

	MUST(pipe(input) || pipe(output));
	host = fork();
	MUST(host < 0);
	if (!host) {
		MUST(prctl(PR_SET_PDEATHSIG, SIGKILL));
		MUST(dup2(input[0], STDIN_FILENO) < 0);
		MUST(dup2(output[1], STDOUT_FILENO) < 0);
		MUST(setenv("XSCHED_AUTO_XQUEUE_PRIORITY", "-256", 1));
		MUST(execvp(*command, command));
	}
	close(input[0]);
	close(output[1]);
	to_host = input[1];
	from_host = output[0];
}

/* Whether the host has a queue that is in @state, or that is not. */
static bool has_queue(enum xsched_state state, bool in)
{
	struct xsched_info queues[QUEUES_MAX];
	int count = raw_queues_of(&observer, host, queues, QUEUES_MAX);

	for (int i = 0; i < count && i < QUEUES_MAX; i++) {
		bool is_in = queues[i].state == state;

		if (is_in == in)
			return true;
	}
	return false;
}

/* A host with no queue has nothing to set. */
static void set_priority(int priority)
{
	raw_set(&observer, XSCHED_SET_PID, host, XSCHED_HINT_PRIORITY,
		priority);
}

static bool copy_output(void)
{
	char text[256];
	ssize_t size = read(from_host, text, sizeof(text));

	return size > 0 && write(STDOUT_FILENO, text, size) == size;
}

static bool job_stands_still(void)
{
	struct pollfd output = { .fd = from_host, .events = POLLIN };
	bool waited = false;

	while (has_queue(XSCHED_STATE_IDLE, false))
		poll(NULL, 0, POLL_MS);
	set_priority(XSCHED_PRIORITY_NEVER);
	MUST(write(to_host, "\n", 1) != 1);
	while (!poll(&output, 1, POLL_MS)) {
		if (has_queue(XSCHED_STATE_WAITING, true)) {
			waited = true;
			set_priority(0);
		}
	}
	return copy_output() && waited;
}

int main(int argc, char **argv)
{
	long jobs = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
	bool stood_still = true;
	int status;

	MUST(jobs < 1);
	MUST(raw_open(&observer));
	start(argv + 2);
	while (jobs-- && stood_still)
		stood_still = job_stands_still();
	if (!stood_still) {
		fprintf(stderr, "a job has not waited for the scheduler\n");
		return 1;
	}
	while (copy_output())
		;
	return waitpid(host, &status, 0) != host || status;
}
