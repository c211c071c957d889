// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Prints the virtual accelerator's record. Each command that ran has a line of
 * microseconds and its process: LENGTH SUBMITTED STARTED ENDED PID
 */
#include <stdlib.h>

#include "tools/testbed/adapters/runtime.h"
#include "tools/testbed/vaccel/libvaccel.h"

int main(void)
{
	struct vaccel_record *all;
	long count;

	MUST(vaccel_open() < 0);
	count = vaccel_record_read(0, &all);
	MUST(count < 0);
	for (const struct vaccel_record *r = all; r < all + count; r++)
		printf("%llu %llu %llu %llu %u\n", r->busy_ns / 1000,
		       r->submit / 1000, r->start / 1000, r->end / 1000,
		       r->pid);
	free(all);
	return 0;
}
