// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A plug-in for host.c, which is linked with each adapter.
 */
#include <stdlib.h>

#include "plugin.h"
#include "tools/testbed/adapters/runtime.h"

#define LAUNCHES 3

/* Waits for a line from the judge, and prints the result of some work. */
void job(void)
{
	void *stream;

	MUST(getchar() == EOF);
	runtime.open();
	stream = runtime.stream_create();
	for (uint32_t value = 1; value <= LAUNCHES; value++)
		runtime.launch(stream, 0, value, 1000);
	printf("%u\n", runtime.read(stream, 0));
	runtime.stream_destroy(stream);
	MUST(fflush(stdout));
}

static __attribute__((constructor)) void work_early(void)
{
	if (getenv("JOB_IN_CONSTRUCTOR"))
		job();
}
