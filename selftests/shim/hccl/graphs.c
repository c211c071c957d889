// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * One rank of a job as TensorFlow's graph engine runs it: it makes no
 * communicator that a shim can see, and all its work is graphs. It says
 * "@ready", and then obeys lines on standard input:
 *
 *   graphs RUNS
 *	Load a graph and run it so many times, or with 0 for ever. The other
 *	ranks may be doing likewise, or be waiting on the host.
 *
 * It says "@launched" after the first run, and "@done" at the end.
 */
#include <stdio.h>

#include "tools/testbed/workloads/client.h"
#include "tools/testbed/workloads/host.h"

#define GRAPH_NS 2000000

static void say(const char *what)
{
	printf("@%s\n", what);
	fflush(stdout);
}

static void *load(void **persistent)
{
	struct cann_kernel kernel = { .ns = GRAPH_NS };
	void *graph;

	guard_device();
	CHECK(aclrtCreateStreamWithConfig(persistent, 0,
					  ACL_STREAM_PERSISTENT));
	CHECK(aclmdlRIBuildBegin(&graph, 0));
	CHECK(aclmdlRIBindStream(graph, *persistent, 0));
	CHECK(aclrtLaunchKernel(&kernel, 1, &kernel, sizeof(kernel),
				*persistent));
	CHECK(aclmdlRIBuildEnd(graph, NULL));
	unguard_device();
	return graph;
}

static void run(void *stream, int64_t runs)
{
	void *persistent, *graph = load(&persistent);

	for (int64_t i = 0; !runs || i < runs; i++) {
		CHECK(aclmdlRIExecuteAsync(graph, stream));
		CHECK(aclrtSynchronizeStream(stream));
		if (!i)
			say("launched");
	}
	guard_device();
	CHECK(aclmdlRIDestroy(graph));
	CHECK(aclrtDestroyStream(persistent));
	unguard_device();
}

int main(void)
{
	char line[64];
	int64_t runs;
	void *stream;

	open_device();
	CHECK(aclrtCreateStream(&stream));
	say("ready");
	while (fgets(line, sizeof(line), stdin)) {
		if (!scan_line(line, "graphs", &runs, 1))
			errx(2, "expected graphs: %s", line);
		run(stream, runs);
		say("done");
	}
	CHECK(aclrtDestroyStream(stream));
	CHECK(aclFinalize());
	return 0;
}
