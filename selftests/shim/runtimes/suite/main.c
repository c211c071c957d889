// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The conformance suite: runs the cases in worker processes, and prints TAP.
 *
 * Usage: RUNTIME [--native | --local | --server] [PATTERN]
 *
 * --native runs with no shim, --local with the in-process scheduler, and
 * --server with a server of its own in place of the module.
 */
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>

#include "kselftest.h"
#include "tools/testbed/adapters/folder.h"
#include "tools/testbed/raw/server.h"
#include "selftests/shim/runtimes/worker.h"
#include "suite.h"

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

static const struct test_case *const tables[] = { result_cases, harm_cases,
						  bound_cases, scheduling_cases,
						  outage_cases };

static bool native, local, with_server;
static char build[PATH_MAX];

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
		(native || local ? 0 : MODULE) | (with_server ? SERVER : 0) |
		(runtime.copy ? COPIES : 0) |
		(runtime.bad_launch ? REFUSALS : 0) |
		(runtime.event_sync ? EVENTS : 0) | (runtime.wait ? WAITS : 0) |
		(runtime.replay ? CAPTURE : 0) |
		(runtime.one_queue ? 0 : QUEUES) | (gates ? GATES : 0) |
		(runtime.host_wait ? HOST_WAITS : 0) |
		(runtime.use_device ? DEVICES : 0) |
		(runtime.blocking_stream_create ? BLOCKING_STREAMS : 0) |
		(runtime.launch_kernel ? KERNELS : 0) |
		(runtime.stand_in ? STAND_IN : 0);

	return !(test->needs & ~has) &&
	       (!mode->all_shims || test->with_all_shims);
}

/* A request is a place in tables[]. */
static int work(const char *scheduler)
{
	int place[2];

	rig_start(scheduler, scheduler && !strcmp(scheduler, "server"));
	while (worker_next(place, sizeof(place)))
		rig_run(&tables[place[0]][place[1]]);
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
	const char *scheduler = with_server ? "server" : "module";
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
	MUST(execl(self, self, "--worker", native || local ? NULL : scheduler,
		   NULL));
}

static bool passes(const struct mode *mode, int table, int row)
{
	const int place[2] = { table, row };

	if (worker_fork())
		exec_worker(mode);
	return worker_ask(place, sizeof(place));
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
		return work(argv[2]);
	native = !strcmp(first, "--native");
	local = !strcmp(first, "--local");
	with_server = !strcmp(first, "--server");
	pattern = argv[1 + native + local + with_server] ?: "*";
	build_folder(build);

	ksft_print_header();
	ksft_set_plan(run_cases(pattern, true));
	if (runtime.stand_in)
		MUST(vaccel_load(""));
	if (with_server)
		raw_server_prepare();
	CHECK(run_cases(pattern, false));
	if (with_server)
		raw_server_clean();
	else if (!native && !local)
		raw_unpin(runtime.key);
	if (runtime.stand_in)
		MUST(vaccel_unload());
	ksft_finished();
}
