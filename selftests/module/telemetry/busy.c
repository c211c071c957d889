// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Usage: busy COMMAND...
 *
 * Runs COMMAND while one queue on test:0 preempts another now and then.
 */
#include <err.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/testbed/raw/client.h"

int main(int argc, char **argv)
{
	struct raw_queue low, high;
	struct raw_client c;
	int status = 1;
	pid_t pid;

	if (argc < 2 || raw_open(&c) || raw_create(&c, &low, "test:0", -1) ||
	    raw_create(&c, &high, "test:0", 1) || raw_submit(&low) < 0 ||
	    posix_spawnp(&pid, argv[1], NULL, NULL, argv + 1, environ))
		errx(1, "cannot start");

	do {
		if (raw_submit(&high) < 0 || raw_complete(&high) < 0)
			errx(1, "cannot ring");
		raw_sleep(100 * RAW_MS);
	} while (!waitpid(pid, &status, WNOHANG));
	return !!status;
}
