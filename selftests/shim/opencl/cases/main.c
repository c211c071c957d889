// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Runs the cases in worker processes, and prints TAP.
 *
 * Usage: run-cases [--native] [PATTERN]
 */
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>

#include "case.h"
#include "kselftest.h"
#include "selftests/shim/runtimes/worker.h"

#define NAME_SIZE 96

static const char *const mode_names[] = {
	[GATE] = "gate",
	[HOLD] = "hold",
	[NATIVE] = "native",
};

static struct test_case *cases, **last_case = &cases;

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
	_exit(!worker_answer());
}

/* A request is a case's name. */
static int work(const char *mode_name)
{
	char name[NAME_SIZE];

	for (mode = GATE; strcmp(mode_name, mode_names[mode]) != 0; mode <<= 1)
		CHECK(mode != NATIVE);
	rig_start();
	while (worker_next(name, sizeof(name))) {
		const struct test_case *test = cases;

		while (strcmp(test->name, name) != 0)
			test = test->next;
		rig_run(test);
	}
	return 0;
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

static void run_case(const struct test_case *test)
{
	bool ok;

	if (test->setting)
		worker_stop();
	if (worker_fork())
		exec_worker(test->setting);
	ok = worker_ask(test->name, strlen(test->name) + 1);
	if (test->setting)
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
