/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Gives a test a server of its own, and points client.h at it in place of the
 * module. That covers all but raw_wait(), and files other than the class's.
 */
#ifndef TESTBED_SERVER_H
#define TESTBED_SERVER_H

#include <sys/types.h>

/* Makes a directory for servers, and tells this process and its children. */
void raw_server_prepare(void);
/* Removes that directory. */
void raw_server_clean(void);
/* Starts a server there, a child that dies with the calling thread. */
pid_t raw_server_start(void);

#endif /* TESTBED_SERVER_H */
