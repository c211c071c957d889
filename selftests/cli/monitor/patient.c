// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Says that it has started, and waits to be killed.
 */
#include <stdio.h>
#include <unistd.h>

int main(void)
{
	puts("started");
	fflush(stdout);
	pause();
	return 0;
}
