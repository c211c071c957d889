// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * usage: NAME-workload [KEY=VALUE...]
 *
 * An ordinary program for any runtime that has an adapter. It knows of no
 * scheduler. A task is some launches and a wait, and the keys of struct shape
 * give it the habits of real programs. It obeys the lines that tasks.c
 * describes; with the key "n" it needs no "load" line.
 */
#include <err.h>
#include <errno.h>
#include <glob.h>
#include <pthread.h>
#include <sched.h>

#include "host.h"
#include "tasks.h"
#include "tools/testbed/adapters/folder.h"

#define MAX_STREAMS 64
#define MAX_THREADS 64
#define AS_IN_TASKS UINT_MAX
#define AGAIN "WORKLOAD_ENVIRONMENT_IS_SET"

enum wait {
	FOR_STREAM,
	FOR_EVENT,
	BY_READING,
};

/**
 * struct shape - the keys
 * @n: kernels that each thread launches on each stream, in a task
 * @us: a kernel's length
 * @wide: if not 0, a kernel has many work-groups, in this many dispatches
 * @graph: 1 to capture a task's kernels once, and launch them as one graph
 * @tasks: how many to run; with 0 it runs until it is told to stop
 * @gap_us: mean of a random pause before each task
 * @steps: if not 0, so many tasks are the steps of one request, as a language
 *	model's are, and only the first of them follows that pause
 * @think_us: the host's own work between two steps
 * @wait: how a task ends, as an &enum wait
 * @devices: how many it feeds, one after the other
 * @streams: how many it feeds on each device, in turn
 * @threads: how many run each task at once, on the same streams
 * @idle_streams: further streams, which are used once and then left open
 * @default_stream: 1 to launch there, in place of a stream of its own
 * @host_us: the host's own work between the launches and the wait. It is a
 *	sleep, as if the host had a CPU to spare.
 * @signal: 1 to launch behind a wait that the host ends after its work
 * @after_us: the launches wait for a kernel this long, on another stream
 * @warm_n: replaces @n in the warm-up
 * @warm_us: replaces @us in the warm-up
 * @warm_tasks: the warm-up has this many times its usual tasks
 * @warm_objects: the warm-up runs this many kernel objects, and the tasks one
 *	that it has not run
 * @start_ms: a sleep before the runtime is opened
 * @launch_ns: the time that an empty kernel takes, for a runtime on the CPU
 * @ms_ns: the time that each millisecond asked of that runtime adds to it
 */
struct shape {
	unsigned int n, us, wide, graph, tasks, gap_us, steps, think_us, wait;
	unsigned int devices, streams, threads, idle_streams, default_stream;
	unsigned int host_us, signal, after_us;
	unsigned int warm_n, warm_us, warm_tasks, warm_objects;
	unsigned int start_ms, launch_ns, ms_ns;
};

static struct shape shape = {
	.devices = 1,
	.streams = 1,
	.threads = 1,
	.warm_n = AS_IN_TASKS,
	.warm_us = AS_IN_TASKS,
	.warm_tasks = 1,
	.ms_ns = NSEC_PER_MSEC,
};

#define KEY(name, most)                                                \
	{                                                              \
		.prefix = #name "=", .value = &shape.name, .max = most \
	}

static const struct key {
	const char *prefix;
	unsigned int *value, max;
} keys[] = {
	KEY(n, INT_MAX),
	KEY(us, UINT32_MAX / NSEC_PER_USEC),
	KEY(wide, INT_MAX),
	KEY(graph, 1),
	KEY(tasks, INT_MAX),
	KEY(gap_us, INT_MAX),
	KEY(steps, INT_MAX),
	KEY(think_us, INT_MAX),
	KEY(wait, BY_READING),
	KEY(devices, RUNTIME_DEVICES),
	KEY(streams, MAX_STREAMS),
	KEY(threads, MAX_THREADS),
	KEY(idle_streams, INT_MAX),
	KEY(default_stream, 1),
	KEY(host_us, INT_MAX),
	KEY(signal, 1),
	KEY(after_us, UINT32_MAX / NSEC_PER_USEC),
	KEY(warm_n, INT_MAX),
	KEY(warm_us, UINT32_MAX / NSEC_PER_USEC),
	KEY(warm_tasks, INT_MAX),
	KEY(warm_objects, RUNTIME_KERNELS - 1),
	KEY(start_ms, INT_MAX),
	KEY(launch_ns, INT_MAX),
	KEY(ms_ns, INT_MAX),
};

/* Only some stand-ins have it. */
#pragma weak standin_calls
unsigned long standin_calls(void);

static unsigned int kernel_size, nr_kernels;
static void *streams[RUNTIME_DEVICES][MAX_STREAMS], *other_stream;
static bool warm;

static void parse_key(const char *argument)
{
	for (const struct key *k = keys; k < keys + ARRAY_SIZE(keys); k++) {
		int64_t value;
		const char *rest = scan_line(argument, k->prefix, &value, 1);

		if (!rest || *rest)
			continue;
		if (value < 0 || value > k->max)
			errx(2, "%s: the most is %u", argument, k->max);
		*k->value = value;
		return;
	}
	errx(2, "%s is not a known KEY=NUMBER", argument);
}

static void check_shape(void)
{
	if (!shape.devices || !shape.streams || !shape.threads || !shape.ms_ns)
		errx(2, "devices, streams, threads and ms_ns cannot be 0");
	if (shape.graph && shape.devices * shape.threads > 1)
		errx(2, "graph needs one device and one thread");
	if ((shape.devices > 1 && !runtime.use_device) ||
	    (shape.default_stream && !runtime.default_stream) ||
	    (shape.wait == FOR_EVENT && !runtime.event_sync) ||
	    (shape.signal && !runtime.host_wait) ||
	    (shape.wide && !runtime.launch_wide) ||
	    (shape.graph && !runtime.replay) ||
	    (shape.after_us && !runtime.wait) ||
	    (shape.warm_objects && !runtime.launch_kernel))
		errx(2, "the adapter of %s cannot do that", runtime.name);
}

/* What to ask of the runtime for a kernel that takes @us. */
static unsigned int size_of(unsigned int us)
{
	int64_t ns = us * NSEC_PER_USEC - (int64_t)shape.launch_ns;

	return ns > 0 ? ns * NSEC_PER_MSEC / shape.ms_ns : 0;
}

static void load(unsigned int size, unsigned int kernels)
{
	nr_kernels = kernels;
	kernel_size = size;
}

static void **streams_of(unsigned int device)
{
	if (shape.devices > 1)
		runtime.use_device(device);
	return streams[device];
}

static void open_streams(void)
{
	for (unsigned int d = 0; d < shape.devices; d++) {
		void **own = streams_of(d);

		for (unsigned int s = 0; s < shape.streams; s++)
			own[s] = shape.default_stream ? NULL :
							runtime.stream_create();
	}
}

static void close_streams(void)
{
	for (unsigned int d = 0; d < shape.devices; d++) {
		void **own = streams_of(d);

		for (unsigned int s = 0; s < shape.streams; s++)
			runtime.stream_destroy(own[s]);
	}
}

static void open_idle_streams(void)
{
	for (unsigned int i = 0; i < shape.idle_streams; i++) {
		void *stream = runtime.stream_create();

		runtime.launch(stream, 0, i, size_of(shape.us));
		runtime.sync(stream);
	}
}

static void launch(void *stream, unsigned int object, unsigned int size)
{
	if (shape.warm_objects)
		runtime.launch_kernel(stream, object, 0, 0, size);
	else if (shape.wide)
		runtime.launch_wide(stream, shape.wide, size);
	else
		runtime.launch(stream, 0, 0, size);
}

static void launch_all(unsigned int object, unsigned int kernels,
		       unsigned int size)
{
	for (unsigned int d = 0; d < shape.devices; d++) {
		void **own = streams_of(d);

		for (unsigned int i = 0; i < kernels; i++)
			for (unsigned int s = 0; s < shape.streams; s++)
				launch(own[s], object, size);
	}
}

static void replay_all(void)
{
	static void *graph;

	if (!graph) {
		runtime.capture_begin(**streams);
		for (unsigned int i = 0; i < nr_kernels; i++)
			launch(**streams, 0, kernel_size);
		graph = runtime.capture_end(**streams);
	}
	for (unsigned int s = 0; s < shape.streams; s++)
		runtime.replay(streams[0][s], graph);
}

static void wait_for(void *stream)
{
	void *event;

	switch (shape.wait) {
	case FOR_EVENT:
		event = runtime.record(stream);
		runtime.event_sync(event);
		runtime.event_destroy(event);
		break;
	case BY_READING:
		runtime.read(stream, 0);
		break;
	default:
		runtime.sync(stream);
	}
}

static void sync_all(void)
{
	for (unsigned int d = 0; d < shape.devices; d++) {
		void **own = streams_of(d);

		for (unsigned int s = 0; s < shape.streams; s++)
			wait_for(own[s]);
	}
}

static void *wait_for_other_stream(void *stream)
{
	void *event;

	runtime.launch(other_stream, 1, 0, size_of(shape.after_us));
	event = runtime.record(other_stream);
	runtime.wait(stream, event);
	return event;
}

static void *run_thread(void *unused)
{
	void *event = NULL, *signal = NULL;

	if (shape.after_us)
		event = wait_for_other_stream(*streams_of(0));
	if (shape.signal)
		signal = runtime.host_wait(*streams_of(0));
	if (shape.graph)
		replay_all();
	else
		launch_all(0, nr_kernels, kernel_size);
	if (shape.host_us)
		sleep_until(now_ns() + shape.host_us * NSEC_PER_USEC);
	if (shape.signal)
		runtime.host_signal(signal);
	sync_all();
	if (shape.after_us)
		runtime.event_destroy(event);
	return NULL;
}

static void run_warm_up(void)
{
	unsigned int n = shape.warm_n == AS_IN_TASKS ? nr_kernels :
						       shape.warm_n;
	unsigned int size = shape.warm_us == AS_IN_TASKS ?
				    kernel_size :
				    size_of(shape.warm_us);

	if (!n)
		return;
	if (!shape.warm_objects)
		launch_all(0, n, size);
	for (unsigned int i = 1; i <= shape.warm_objects; i++)
		launch_all(i, n, size);
	sync_all();
}

static void run(void)
{
	const unsigned int threads = shape.threads;
	pthread_t others[MAX_THREADS];

	if (!warm) {
		for (unsigned int i = 0; i < shape.warm_tasks; i++)
			run_warm_up();
		return;
	}
	for (unsigned int i = 1; i < threads; i++)
		MUST(pthread_create(&others[i], NULL, run_thread, NULL));
	run_thread(NULL);
	for (unsigned int i = 1; i < threads; i++)
		MUST(pthread_join(others[i], NULL));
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

static void warmed(void)
{
	warm = true;
	if (!runtime.stand_in)
		raise_helpers();
}

static void execute_again(char **argv)
{
	const char *preload = getenv("LD_PRELOAD") ?: "";
	char build[PATH_MAX];

	build_folder(build);
	runtime.environment(build, strstr(preload, "libshim"));
	MUST(setenv(AGAIN, "1", 1));
	MUST(execv("/proc/self/exe", argv));
}

/* A CPU runtime's workers are the device, and delay no host thread. */
static void open_runtime(void)
{
	if (!runtime.stand_in)
		set_realtime(0, false);
	runtime.open();
	if (!runtime.stand_in)
		set_realtime(0, true);
	printf("\n@device %d %s, %s\n", sched_getscheduler(0) == SCHED_RR,
	       runtime.stand_in ? "the virtual accelerator" : "the CPU",
	       program_invocation_short_name);
}

int main(int argc, char **argv)
{
	const struct task_ops ops = { load,	     run,    open_streams,
				      close_streams, warmed, standin_calls };

	if (runtime.environment && !getenv(AGAIN))
		execute_again(argv);
	for (int i = 1; i < argc; i++)
		parse_key(argv[i]);
	check_shape();

	sleep_until(now_ns() + shape.start_ms * NSEC_PER_MSEC);
	open_runtime();
	open_idle_streams();
	if (shape.after_us)
		other_stream = runtime.stream_create();
	open_streams();
	tasks_in_steps(shape.steps, shape.think_us);
	if (shape.n)
		tasks_load(&ops, size_of(shape.us), shape.n, shape.tasks,
			   shape.gap_us);
	tasks_serve(&ops);
	return 0;
}
