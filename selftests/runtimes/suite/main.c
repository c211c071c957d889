// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The conformance suite: runs the cases in worker processes, and prints TAP.
 *
 * Usage: RUNTIME [--native | --local] [PATTERN]
 *
 * --native runs with no shim, and --local with the in-process scheduler.
 */
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "kselftest.h"
#include "selftests/runtimes/folder.h"
#include "selftests/vaccel/libvaccel.h"
#include "suite.h"

/* Allows for a first compilation in an emulated guest. */
#define FIRST_TIMEOUT_MS 200000
#define CASE_TIMEOUT_MS 40000
#define NAME_SIZE 96

struct mode {
	const char *name;
	const char *method;
	bool all_shims;
};

static const struct mode modes[] = {
	{ "gate", "gate" },
	{ "hold", "hold" },
	{ "default" },
	{ "all_shims", .all_shims = true },
};

static const struct test_case *const tables[] = { result_cases,
						  scheduling_cases };

static bool native, local;
static char build[PATH_MAX];
static pid_t worker;
static int channel;

static bool has_mode(const struct mode *mode)
{
	if (mode->all_shims)
		return !native;
	return !!mode->method == (runtime.gates && !native);
}

static bool has_case(const struct mode *mode, const struct test_case *test)
{
	bool gates = mode->method && !strcmp(mode->method, "gate");
	unsigned int has =
		(native || local ? 0 : MODULE) | (runtime.copy ? COPIES : 0) |
		(runtime.bad_launch ? REFUSALS : 0) |
		(runtime.event_sync ? EVENTS : 0) | (runtime.wait ? WAITS : 0) |
		(runtime.replay ? CAPTURE : 0) |
		(runtime.one_queue ? 0 : QUEUES) | (gates ? GATES : 0);

	return !(test->needs & ~has) &&
	       (!mode->all_shims || test->with_all_shims);
}

/* Standard input is a socket: places in tables[] come in, and go back. */
static int work(bool module)
{
	int place[2];

	rig_start(module);
	while (read(STDIN_FILENO, place, sizeof(place)) > 0) {
		rig_run(&tables[place[0]][place[1]]);
		CHECK(write(STDIN_FILENO, place, sizeof(place)) > 0);
	}
	return 0;
}

static void preload(const char *name)
{
	glob_t shims = {};
	char *list = NULL, *pattern;
	size_t size;
	FILE *text = open_memstream(&list, &size);

	CHECK(asprintf(&pattern, "%s/lib/libshim%s.so", build, name) > 0);
	glob(pattern, 0, NULL, &shims);
	/* A runtime with no shim has a layer, which its adapter enables. */
	CHECK(shims.gl_pathc || runtime.environment);
	for (size_t i = 0; i < shims.gl_pathc; i++)
		fprintf(text, "%s%s", i ? ":" : "", shims.gl_pathv[i]);
	MUST(fclose(text));
	MUST(setenv("LD_PRELOAD", list, 1));
	globfree(&shims);
	free(pattern);
	free(list);
}

static void exec_worker(const struct mode *mode)
{
	char self[PATH_MAX];

	if (!native)
		preload(mode->all_shims ? "*" : runtime.name);
	if (mode->method)
		MUST(setenv("XSCHED_METHOD", mode->method, 1));
	if (local)
		MUST(setenv("XSCHED_SCHEDULER", "LCL", 1));
	if (runtime.environment)
		runtime.environment(build, !native);
	CHECK(realpath("/proc/self/exe", self));
	MUST(execl(self, self, "--worker", native || local ? NULL : "module",
		   NULL));
}

static void worker_start(const struct mode *mode)
{
	int ends[2];

	MUST(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends));
	fflush(stdout);
	worker = fork();
	CHECK(worker >= 0);
	if (!worker) {
		MUST(setpgid(0, 0));
		MUST(dup2(ends[1], STDIN_FILENO));
		exec_worker(mode);
	}
	close(ends[1]);
	channel = ends[0];
}

/* Ends the worker's whole process group, and waits for its peer too. */
static void worker_stop(void)
{
	int status;

	if (!worker)
		return;
	kill(-worker, SIGKILL);
	while (wait(&status) > 0)
		if (WIFSIGNALED(status) && WTERMSIG(status) != SIGKILL)
			ksft_print_msg("%s\n", strsignal(WTERMSIG(status)));
	close(channel);
	worker = 0;
}

static bool passes(const struct mode *mode, int table, int row)
{
	int timeout_ms = worker ? CASE_TIMEOUT_MS : FIRST_TIMEOUT_MS;
	struct pollfd answer = { .events = POLLIN };
	int place[2] = { table, row };

	if (!worker)
		worker_start(mode);
	send(channel, place, sizeof(place), MSG_NOSIGNAL);
	answer.fd = channel;
	if (poll(&answer, 1, timeout_ms) != 1)
		ksft_print_msg("timed out\n");
	else if (read(channel, place, sizeof(place)) > 0)
		return true;
	worker_stop();
	return false;
}

/* Counts the chosen cases of a table, and runs them unless @dry. */
static int run_table(const struct mode *mode, int table, const char *pattern,
		     bool dry)
{
	char name[NAME_SIZE];
	int count = 0;

	for (int row = 0; tables[table][row].name; row++) {
		const struct test_case *test = &tables[table][row];

		snprintf(name, sizeof(name), "%s.%s", mode->name, test->name);
		if (!has_case(mode, test) ||
		    fnmatch(pattern, name, FNM_EXTMATCH))
			continue;
		count++;
		if (!dry)
			ksft_test_result(passes(mode, table, row), "%s\n",
					 name);
	}
	return count;
}

static int run_cases(const char *pattern, bool dry)
{
	int count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(modes); i++) {
		if (!has_mode(&modes[i]))
			continue;
		for (int table = 0; table < (int)ARRAY_SIZE(tables); table++)
			count += run_table(&modes[i], table, pattern, dry);
		worker_stop();
	}
	return count;
}

int main(int argc, char **argv)
{
	const char *first = argc > 1 ? argv[1] : "", *pattern;

	if (!strcmp(first, "--worker"))
		return work(argc > 2);
	native = !strcmp(first, "--native");
	local = !strcmp(first, "--local");
	pattern = argv[1 + native + local] ?: "*";
	build_folder(build);
	MUST(prctl(PR_SET_CHILD_SUBREAPER, 1));

	ksft_print_header();
	ksft_set_plan(run_cases(pattern, true));
	if (runtime.stand_in)
		MUST(vaccel_load(""));
	CHECK(run_cases(pattern, false));
	if (!native && !local)
		raw_unpin(runtime.key);
	if (runtime.stand_in)
		MUST(vaccel_unload());
	ksft_finished();
}
