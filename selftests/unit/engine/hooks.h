/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Included ahead of the engine's sources. It keeps its own locks, but the
 * simulation hears of each, and may switch threads there and at each barrier.
 */
#ifndef SELFTESTS_ENGINE_HOOKS_H
#define SELFTESTS_ENGINE_HOOKS_H

#include <pthread.h>

#include "lib/base/lock.h"

void sim_lock(struct xs_mutex *mutex);
void sim_unlock(struct xs_mutex *mutex);
void sim_preempt(void);
void sim_name_thread(pthread_t self, const char *name);

static inline u64 sim_after_load(u64 value)
{
	sim_preempt();
	return value;
}

#define xs_mutex_lock(mutex) sim_lock(mutex)
#define xs_mutex_unlock(mutex) sim_unlock(mutex)
#define pthread_setname_np sim_name_thread
#undef smp_mb
/* Only one thread runs at a time, so memory needs no ordering. */
#define smp_mb() sim_preempt()
#undef smp_load_acquire
/* What it has read may be out of date by the time that it is used. */
#define smp_load_acquire(p) ((typeof(*(p)))sim_after_load(*(p)))

#endif /* SELFTESTS_ENGINE_HOOKS_H */
