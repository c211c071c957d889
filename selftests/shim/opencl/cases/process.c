// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What the library does to its process: fork, threads and file descriptors.
 */
#include <fcntl.h>
#include <glob.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "case.h"

#define MANY 300
#define FDS 64

static int count_files(const char *pattern)
{
	glob_t files;
	int count;

	OK(glob(pattern, GLOB_NOSORT, NULL, &files));
	count = files.gl_pathc;
	globfree(&files);
	return count;
}

static int module_fds(void)
{
	struct stat node, st;
	int count = 0;

	OK(stat(XSCHED_DEVICE_PATH, &node));
	for (int fd = 0; fd < FDS; fd++)
		count += !fstat(fd, &st) && st.st_rdev == node.st_rdev;
	return count;
}

/* Another thread is inside the library, and the child runs exit handlers. */
CASE(fork_child_exits, SHIM)
{
	int status;
	pid_t child;

	start_held(fold_and_finish);
	CHECK_EQ(module_fds(), 2);
	child = fork();
	if (!child) {
		close(module.fd);
		exit(module_fds());
	}
	CHECK_EQ(waitpid(child, &status, 0), child);
	CHECK_EQ(status, 0);
	check_held(q);
	CHECK_EQ(peek(&word), 0);
	let_go();
	CHECK_EQ(word, folded(10));
}

/* PoCL's workers do not survive fork(), so the child can only make a queue. */
CASE(fork_child_gets_own_queue, SHIM)
{
	int status;
	pid_t child;

	check_scheduled();
	await_state(q, XSCHED_STATE_IDLE);
	child = fork();
	if (!child) {
		CHECK(clCreateCommandQueue(context, device, 0, NULL));
		CHECK_EQ(raw_open(&module), 0);
		CHECK_EQ(raw_queues_of(&module, getpid(), NULL, 0), 1);
		_exit(0);
	}
	CHECK_EQ(waitpid(child, &status, 0), child);
	CHECK_EQ(status, 0);
	word = 0;
	check_scheduled();
}

CASE(scale_many_queues, SHIM)
{
	static struct queue many[MANY];
	int threads = count_files("/proc/self/task/*");
	int fds = count_files("/proc/self/fd/*");

	for (int i = 0; i < MANY; i++) {
		many[i].cl = clCreateCommandQueue(context, device, 0, NULL);
		fold_on(many[i], buffer, i + 1, NULL, NULL);
		OK(clFinish(many[i].cl));
	}
	CHECK_EQ(word, folded(MANY));
	CHECK_EQ(counter("queues"), MANY + 1);
	CHECK_IN(count_files("/proc/self/task/*"), 1, threads + 2);

	for (int i = 0; i < MANY; i++)
		OK(clReleaseCommandQueue(many[i].cl));
	CHECK(raw_eventually(counter("queues") == 1));
	CHECK_IN(count_files("/proc/self/fd/*"), 1, fds);
}

/* Their handles recur, and half still have work when they are released. */
CASE(scale_queues_come_and_go, SHIM)
{
	for (int i = 0; i < 1000; i++) {
		struct queue queue = {};

		queue.cl = clCreateCommandQueue(context, device, 0, NULL);
		fold_on(queue, buffer, 0, NULL, NULL);
		if (i % 2)
			OK(clFinish(queue.cl));
		OK(clReleaseCommandQueue(queue.cl));
	}
	CHECK(raw_eventually(counter("queues") == 1));
	q = queue_new(0);
	check_scheduled();
}

/*
 * As a daemon does: close everything, and open other files in its place. The
 * library must leave those alone. The setting only ends the worker afterwards.
 */
CASE_WITH(fails_open_when_descriptors_close, SHIM, "XSCHED_AUTO_XQUEUE=ON")
{
	int file = memfd_create("file", 0);
	struct queue fresh;
	struct stat st;

	fold(1, 10);
	for (int fd = 3; fd < FDS; fd++)
		if (fd != module.fd)
			CHECK_EQ(dup2(file, fd), fd);
	fold(11, 200);
	OK(clFinish(q.cl));
	fold(201, 210);
	OK(clFinish(q.cl));
	fresh.cl = clCreateCommandQueue(context, device, 0, NULL);
	fold_on(fresh, buffer, 211, NULL, NULL);
	OK(clFinish(fresh.cl));
	OK(clReleaseCommandQueue(fresh.cl));
	CHECK_EQ(word, folded(211));

	for (int fd = 3; fd < FDS; fd++) {
		OK(fstat(fd, &st));
		CHECK_EQ(st.st_size, 0);
	}
	pass_and_exit();
}
