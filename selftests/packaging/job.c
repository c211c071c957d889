// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A program for the stand-in CANN that knows nothing of xsched.
 *
 * Usage: job PROCESSES KERNEL_US KERNELS [TASKS [PAUSE_MS]]
 *
 * In a task, each process launches KERNELS and checks their result. With no
 * TASKS, it goes on until it is killed. It rests for PAUSE_MS after each task.
 */
#include <limits.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/testbed/adapters/runtime.h"

static long number(const char *text)
{
	return strtol(text, NULL, 10);
}

static void work(uint32_t ns, long kernels, long tasks, long pause_ms)
{
	uint32_t expected = 0;
	void *stream;

	runtime.open();
	stream = runtime.stream_create();
	while (tasks--) {
		for (uint32_t value = 1; value <= kernels; value++) {
			runtime.launch(stream, 0, value, ns);
			expected = fold(expected, value);
		}
		MUST_EQ(runtime.read(stream, 0), expected);
		if (pause_ms)
			usleep(pause_ms * 1000);
	}
	runtime.stream_destroy(stream);
}

int main(int argc, char **argv)
{
	pid_t pid = 1;
	int status;

	MUST(argc < 4 || argc > 6);
	for (long i = 1; i < number(argv[1]) && pid; i++) {
		pid = fork();
		MUST(pid < 0);
	}
	work(number(argv[2]) * 1000, number(argv[3]),
	     argv[4] ? number(argv[4]) : LONG_MAX,
	     argc > 5 ? number(argv[5]) : 0);
	while (wait(&status) > 0)
		MUST(status);
	return 0;
}
