// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Runs on a VTA board never overlap, though the scheduler lets equals run
 * together. The accelerator's record is the judge.
 */
#include <fcntl.h>
#include <limits.h>

#include "selftests/module/vaccel/test.h"
#include "tools/testbed/standin/vta/vta.h"

#define RUNS 20

static const char *lock_path;

static void run_for(uint64_t ns)
{
	static uint32_t cell;
	struct vta_command command = { VTADeviceAlloc(),
				       fold_job(&cell, 1, ns) };

	VTASynchronize(&command, 1);
	VTADeviceFree(command.device);
}

static void check_exclusion(struct __test_metadata *_metadata)
{
	uint64_t mark = vaccel_record_mark();
	unsigned int rank = fork_ranks(3);
	const struct vaccel_record *r;

	for (int i = 0; i < RUNS; i++)
		run_for(5 * MS);
	join_ranks(_metadata, rank);

	r = recorded(_metadata, mark, 3L * RUNS);
	for (int i = 1; i < 3 * RUNS; i++)
		ASSERT_GE(r[i].submit, r[i - 1].end);
}

TEST(equals_take_turns)
{
	check_exclusion(_metadata);
}

TEST(no_scheduler_is_needed)
{
	OK(setenv("XSCHED_AUTO_XQUEUE", "off", 1));
	check_exclusion(_metadata);
}

TEST(the_program_may_close_the_lock_and_use_its_number)
{
	int first = dup(0), replaced = 0;

	run_for(0);
	for (int fd = first + 1; fd < first + 16; fd++) {
		int flags = fcntl(fd, F_GETFL);

		/* The shim opens its lock with this flag. */
		if (flags < 0 || !(flags & O_NOFOLLOW))
			continue;
		ASSERT_EQ(fd, dup2(first, fd));
		replaced++;
	}
	ASSERT_LT(0, replaced);
	check_exclusion(_metadata);
}

/* Who has the lock, or 0. */
static pid_t holder(void)
{
	struct flock lock = { .l_type = F_WRLCK };
	int fd = open(lock_path, O_RDWR);

	MUST(fcntl(fd, F_GETLK, &lock));
	close(fd);
	return lock.l_type == F_UNLCK ? 0 : lock.l_pid;
}

TEST(a_killed_holder_frees_the_board)
{
	pid_t hog = fork(), next;
	int status;

	if (!hog)
		run_for(HOUR);
	while (holder() != hog)
		usleep(1000);
	next = fork();
	if (!next) {
		run_for(0);
		_exit(0);
	}
	usleep(100000);
	EXPECT_EQ(0, waitpid(next, &status, WNOHANG));
	OK(kill(hog, SIGKILL));
	ASSERT_EQ(next, waitpid(next, &status, 0));
	EXPECT_EQ(0, status);
}

int main(int argc, char **argv)
{
	char lock[] = "/tmp/vta-lock-XXXXXX", shim[PATH_MAX];
	int status;

	lock_path = getenv("XSCHED_VTA_LOCK");
	if (lock_path)
		exit(vaccel_test("", argc, argv));

	MUST(close(mkstemp(lock)));
	snprintf(shim, sizeof(shim), "%s/lib/libshimvta.so",
		 getenv("O") ?: "build");
	MUST(setenv("XSCHED_VTA_LOCK", lock, 1));
	MUST(setenv("LD_PRELOAD", shim, 1));
	if (!fork())
		MUST(execv(argv[0], argv));
	wait(&status);
	unlink(lock);
	return !!status;
}
