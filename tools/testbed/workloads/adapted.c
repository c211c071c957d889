// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The workload of any runtime that has an adapter in ../adapters. A task
 * is some launches and a wait; tasks.c has the protocol.
 */
#include <errno.h>
#include <glob.h>

#include "host.h"
#include "tools/testbed/adapters/folder.h"
#include "tasks.h"

static unsigned int kernel_ns, nr_kernels;
static void *stream;

static void load(unsigned int size, unsigned int kernels)
{
	nr_kernels = kernels;
	kernel_ns = size;
}

static void open_queue(void)
{
	stream = runtime.stream_create();
}

static void close_queue(void)
{
	runtime.stream_destroy(stream);
}

static void run(void)
{
	for (unsigned int i = 0; i < nr_kernels; i++)
		runtime.launch(stream, 0, i, kernel_ns);
	runtime.sync(stream);
}

/* A layer may start the library's threads among the runtime's workers. */
static void raise_helpers(void)
{
	glob_t names = {};

	glob("/proc/self/task/*/comm", 0, NULL, &names);
	for (size_t i = 0; i < names.gl_pathc; i++) {
		FILE *file = fopen(names.gl_pathv[i], "re");
		char name[32];
		int64_t tid;

		if (!file)
			continue;
		if (fgets(name, sizeof(name), file) && strstr(name, "xsched") &&
		    scan_line(names.gl_pathv[i], "/proc/self/task/", &tid, 1))
			set_realtime(tid, true);
		fclose(file);
	}
	globfree(&names);
}

static void execute_again(char *name)
{
	const char *preload = getenv("LD_PRELOAD") ?: "";
	char build[PATH_MAX];

	build_folder(build);
	runtime.environment(build, strstr(preload, "libshim"));
	MUST(execl("/proc/self/exe", name, "--again", NULL));
}

int main(int argc, char **argv)
{
	const struct task_ops ops = { load, run, open_queue, close_queue,
				      raise_helpers };
	bool realtime;

	if (runtime.environment && argc == 1)
		execute_again(argv[0]);

	/* A CPU runtime's workers are the device, and delay no host thread. */
	set_realtime(0, runtime.stand_in);
	runtime.open();
	realtime = set_realtime(0, true);
	open_queue();
	printf("\n@device %d %s, %s\n", realtime,
	       runtime.stand_in ? "the virtual accelerator" : "the CPU",
	       program_invocation_short_name);
	tasks_serve(&ops);
	return 0;
}
