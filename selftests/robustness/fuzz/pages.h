/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef SELFTESTS_FUZZ_PAGES_H
#define SELFTESTS_FUZZ_PAGES_H

#include <stdbool.h>
#include <sys/types.h>

/* Fails with a negative errno. */
int pages_watch(void);
/* As fork(), which must not be called during the watch. */
pid_t pages_fork(void);
/* Ends the watch. False too if the caller got no control page at all. */
bool pages_are_freed(void);

#endif /* SELFTESTS_FUZZ_PAGES_H */
