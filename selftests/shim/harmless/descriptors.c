// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The libraries' files leave the standard descriptors to the program. */
#include <stdbool.h>

#include "kselftest.h"
#include "lib/base/file.h"

static bool stays_free(int fd)
{
	int saved = fcntl(fd, F_DUPFD, STDERR_FILENO + 1), ours;
	bool taken;

	close(fd);
	ours = xs_open("/dev/null", O_RDWR, 0);
	taken = fcntl(fd, F_GETFD) >= 0;
	dup2(saved, fd);
	return !taken && ours > STDERR_FILENO &&
	       fcntl(ours, F_GETFD) == FD_CLOEXEC;
}

int main(void)
{
	ksft_print_header();
	ksft_set_plan(3);
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		ksft_test_result(stays_free(fd), "%d stays free\n", fd);
	ksft_finished();
}
