// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Works on the runtime of the adapter that it is linked with. For each number
 * on standard input it submits that many kernels, and then waits for them.
 * After more than one it stops itself first, and so keeps the device.
 */
#include <signal.h>
#include <stdlib.h>

#include "tools/testbed/adapters/runtime.h"

#define KERNEL_NS 2000000

int main(void)
{
	uint32_t expected = 0;
	char line[16];
	void *stream;

	runtime.open();
	stream = runtime.stream_create();
	while (fgets(line, sizeof(line), stdin)) {
		long count = strtol(line, NULL, 10);

		for (long i = 1; i <= count; i++) {
			runtime.launch(stream, 0, i, count > 1 ? KERNEL_NS : 0);
			expected = fold(expected, i);
		}
		if (count > 1)
			MUST(raise(SIGSTOP));
		MUST_EQ(runtime.read(stream, 0), expected);
		dprintf(STDOUT_FILENO, "done\n");
	}
	return 0;
}
