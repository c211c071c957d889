/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_FORK_H
#define XS_FORK_H

#include <pthread.h>

/*
 * Has @reset called in every forked child. Any lock may have been held by a
 * thread that the child lacks, so each file starts its own state afresh.
 */
#define XS_RESET_ON_FORK(reset)                                         \
	static __attribute__((constructor)) void register_##reset(void) \
	{                                                               \
		pthread_atfork(NULL, NULL, reset);                      \
	}

#endif /* XS_FORK_H */
