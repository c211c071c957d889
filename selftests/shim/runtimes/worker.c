// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "tools/testbed/adapters/runtime.h"
#include "worker.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define check_for_leaks() __lsan_do_recoverable_leak_check()
#else
#define check_for_leaks()
#endif

/* Allows for a first compilation in an emulated guest. */
#define START_TIMEOUT_MS 300000
#define CASE_TIMEOUT_MS 120000

static pid_t worker;
static int channel;
static bool ready;

bool worker_fork(void)
{
	int ends[2];

	if (worker)
		return false;
	MUST(prctl(PR_SET_CHILD_SUBREAPER, 1));
	MUST(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends));
	fflush(stdout);
	worker = fork();
	MUST(worker < 0);
	if (!worker) {
		MUST(setpgid(0, 0));
		MUST(dup2(ends[1], STDIN_FILENO));
		return true;
	}
	close(ends[1]);
	channel = ends[0];
	ready = false;
	return false;
}

static bool answers(int timeout_ms)
{
	struct pollfd fd = { .fd = channel, .events = POLLIN };
	char byte;

	if (poll(&fd, 1, timeout_ms) == 1)
		return read(channel, &byte, 1) == 1;
	printf("# timed out\n");
	return false;
}

bool worker_ask(const void *request, size_t size)
{
	ready = ready || answers(START_TIMEOUT_MS);
	if (ready && send(channel, request, size, MSG_NOSIGNAL) > 0 &&
	    answers(CASE_TIMEOUT_MS))
		return true;
	worker_stop();
	return false;
}

void worker_stop(void)
{
	int status;

	if (!worker)
		return;
	kill(-worker, SIGKILL);
	while (wait(&status) > 0)
		if (WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL)
			printf("# %s\n", strsignal(WTERMSIG(status)));
	close(channel);
	worker = 0;
}

bool worker_answer(void)
{
	return write(STDIN_FILENO, "", 1) == 1;
}

bool worker_next(void *request, size_t size)
{
	/* A worker is killed, so there is no check at its exit. */
	check_for_leaks();
	return worker_answer() && read(STDIN_FILENO, request, size) > 0;
}
