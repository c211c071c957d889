/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the module's fuzzer and its allocation failures both do to the guest.
 * Whatever returns an int fails with a negative errno.
 */
#ifndef SELFTESTS_FUZZ_GUEST_H
#define SELFTESTS_FUZZ_GUEST_H

#include "tools/testbed/raw/client.h"

#define CGROUPS "/sys/fs/cgroup"
#define VACCEL_LEVEL "/sys/module/vaccel/parameters/level"

/* @variable names the file. Only a guest sets it, so the host is safe. */
int guest_load(const char *variable);
int guest_unload(const char *name);

int guest_join_cgroup(const char *path);
int guest_count_devices(void);
void guest_unpin_devices(void);

/* Has faults count only allocations made on a module's behalf. */
int fault_setup(void);
/*
 * Fails the calling thread's @nth allocation from now, counting from 1. With
 * @lasting all that follow fail too, which defeats retries.
 */
int fault_arm(unsigned int nth, bool lasting);
/* Returns whether it came to that. */
bool fault_disarm(void);

#endif /* SELFTESTS_FUZZ_GUEST_H */
