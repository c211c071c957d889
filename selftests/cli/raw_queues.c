// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * raw_queues KEY NAME [busy|long]: takes the process name NAME, makes two
 * queues on the device KEY, prints their ids and waits to be killed. With
 * "busy", the first has work that never ends. With "long" it has launched that
 * work, and says that its commands take 146 ms and come as a binary.
 */
#include <err.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "tools/testbed/raw/client.h"

int main(int argc, char **argv)
{
	struct raw_queue first, second;
	struct raw_client client;

	if (argc < 3)
		errx(2, "expected KEY and NAME");
	if (prctl(PR_SET_NAME, argv[2]) || raw_open(&client) ||
	    raw_create(&client, &first, argv[1], 0) ||
	    raw_create(&client, &second, argv[1], 0))
		errx(1, "cannot make the queues");
	if (argc > 3 && raw_submit(&first) < 0)
		errx(1, "cannot submit");
	if (argc > 3 && !strcmp(argv[3], "long")) {
		first.progress->longest_us = 146000;
		first.progress->whole = XSCHED_WHOLE_NO_SOURCE;
		if (!raw_launch(&first))
			errx(1, "cannot launch");
	}
	printf("%u %u\n", first.id, second.id);
	fflush(stdout);
	pause();
	return 0;
}
