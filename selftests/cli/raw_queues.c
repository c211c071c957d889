// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * raw_queues KEY NAME [busy]: takes the process name NAME, makes two queues on
 * the device KEY, prints their ids and waits to be killed. With "busy", the
 * first has work that never ends.
 */
#include <err.h>
#include <stdio.h>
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
	printf("%u %u\n", first.id, second.id);
	fflush(stdout);
	pause();
	return 0;
}
