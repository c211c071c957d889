// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Is built for other C libraries, word sizes and sanitizers.
 */
#include <stdio.h>

/* A program may test for a runtime in this way. */
int cuInit(unsigned int flags) __attribute__((weak));

int main(void)
{
	puts(cuInit ? "CUDA" : "hello");
	return 0;
}
