/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef TESTBED_MUST_H
#define TESTBED_MUST_H

#include <stdio.h>
#include <unistd.h>

/* For calls that return 0. Skips exit handlers, which may wait for work. */
#define MUST(call) must_equal(__FILE__, __LINE__, #call, call, 0)
#define MUST_EQ(got, want) must_equal(__FILE__, __LINE__, #got, got, want)

static inline void must_equal(const char *file, int line, const char *what,
			      long long got, long long want)
{
	if (got == want)
		return;
	dprintf(STDERR_FILENO, "# %s:%d: %s is %lld, not %lld\n", file, line,
		what, got, want);
	_exit(1);
}

#endif /* TESTBED_MUST_H */
