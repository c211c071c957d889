// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Runs the cases in worker processes, and prints TAP.
 *
 * Usage: run-cases [--native] [PATTERN]
 */
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "case.h"
#include "kselftest.h"

/* Allows for a first compilation in an emulated guest. */
#define START_TIMEOUT_MS 300000
#define CASE_TIMEOUT_MS 60000
#define NAME_SIZE 96

static const char *const mode_names[] = {
	[GATE] = "gate",
	[HOLD] = "hold",
	[NATIVE] = "native",
};

static struct test_case *cases, **last_case = &cases;
static pid_t worker;
static int channel;

enum mode mode;

void case_add(struct test_case test)
{
	*last_case = malloc(sizeof(test));
	CHECK(*last_case);
	**last_case = test;
	last_case = &(*last_case)->next;
}

void pass_and_exit(void)
{
	_exit(write(STDIN_FILENO, "", 1) != 1);
}

/* Standard input is a socket: names come in, and a byte answers each. */
static int work(const char *mode_name)
{
	char name[NAME_SIZE];

	for (mode = GATE; strcmp(mode_name, mode_names[mode]) != 0; mode <<= 1)
		CHECK(mode != NATIVE);
	rig_start();
	while (write(STDIN_FILENO, "", 1) == 1 &&
	       read(STDIN_FILENO, name, sizeof(name)) > 0) {
		const struct test_case *test = cases;

		while (strcmp(test->name, name) != 0)
			test = test->next;
		rig_run(test);
	}
	return 0;
}

static bool worker_answers(int timeout_ms)
{
	struct pollfd fd = { .fd = channel, .events = POLLIN };
	char byte;

	if (poll(&fd, 1, timeout_ms) == 1)
		return read(channel, &byte, 1) == 1;
	ksft_print_msg("timed out\n");
	return false;
}

static void exec_worker(char *setting)
{
	char path[PATH_MAX], shim[PATH_MAX];

	if (mode != NATIVE) {
		snprintf(path, sizeof(path), "%s/lib/libshimopencl.so",
			 getenv("O") ?: "build");
		CHECK(realpath(path, shim));
		OK(setenv("LD_PRELOAD", shim, 1));
		OK(setenv("XSCHED_METHOD", mode_names[mode], 1));
	}
	for (char *rest = setting ? strdupa(setting) : NULL; rest;)
		OK(putenv(strsep(&rest, " ")));
	CHECK(realpath("/proc/self/exe", path));
	/* So that a setting can name a library beside this program. */
	OK(setenv("LD_LIBRARY_PATH", dirname(strdupa(path)), 1));
	OK(execl(path, path, "--worker", mode_names[mode], NULL));
}

static bool worker_start(char *setting)
{
	int ends[2];

	OK(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends));
	worker = fork();
	CHECK(worker >= 0);
	if (!worker) {
		OK(setpgid(0, 0));
		OK(dup2(ends[1], STDIN_FILENO));
		exec_worker(setting);
	}
	close(ends[1]);
	channel = ends[0];
	return worker_answers(START_TIMEOUT_MS);
}

/* Ends the worker's whole process group, so that no peer is left behind. */
static void worker_stop(void)
{
	int status;

	if (!worker)
		return;
	kill(-worker, SIGKILL);
	waitpid(worker, &status, 0);
	if (WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL)
		ksft_print_msg("%s\n", strsignal(WTERMSIG(status)));
	close(channel);
	worker = 0;
}

static void run_case(const struct test_case *test)
{
	bool ok;

	if (test->setting)
		worker_stop();
	ok = (worker || worker_start(test->setting)) &&
	     send(channel, test->name, strlen(test->name) + 1, MSG_NOSIGNAL) >
		     0 &&
	     worker_answers(CASE_TIMEOUT_MS);
	if (!ok || test->setting)
		worker_stop();
	ksft_test_result(ok, "%s.%s\n", mode_names[mode], test->name);
}

/* Counts the chosen cases, and runs them unless @dry. */
static int run_cases(unsigned int modes, const char *pattern, bool dry)
{
	char name[NAME_SIZE];
	int count = 0;

	for (mode = GATE; mode <= NATIVE; mode <<= 1) {
		for (struct test_case *test = cases; test; test = test->next) {
			snprintf(name, sizeof(name), "%s.%s", mode_names[mode],
				 test->name);
			if (!(test->modes & modes & mode) ||
			    fnmatch(pattern, name, FNM_EXTMATCH))
				continue;
			count++;
			if (!dry)
				run_case(test);
		}
		worker_stop();
	}
	return count;
}

int main(int argc, char **argv)
{
	bool native = argc > 1 && !strcmp(argv[1], "--native");
	const char *pattern = argc > 1 + native ? argv[1 + native] : "*";
	unsigned int modes = native ? NATIVE : SHIM;

	if (argc == 3 && !strcmp(argv[1], "--worker"))
		return work(argv[2]);

	ksft_print_header();
	ksft_set_plan(run_cases(modes, pattern, true));
	CHECK(run_cases(modes, pattern, false));
	if (!native)
		raw_unpin(KEY);
	ksft_finished();
}
