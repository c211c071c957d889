/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_LOCK_H
#define XS_LOCK_H

#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/spinlock.h>

#include "kmod/compat.h"
#include "kmod/core/host.h"

struct xs_client;

/**
 * DOC: Locking
 *
 * xs_mutex covers which objects exist and how they are linked. Inside it,
 * xs_lock() covers the core, and so all scheduling state of all devices. That
 * is a spinlock shared with one soft hrtimer; interrupts stay on. Doorbells and
 * a device's files in sysfs take only xs_lock(), and a granted queue launches
 * work with no lock at all. A member that is marked "both locks" is written
 * under both, and may be read under either.
 *
 * A BPF policy runs only under xs_lock(). It is loaded and unloaded under both
 * locks, and before it is freed every device gives it up under xs_lock().
 *
 * No user memory is touched under either lock. The control pages are the
 * kernel's own, and are only mapped by the client.
 */
extern struct mutex xs_mutex;
extern spinlock_t xs_sched_lock;
extern struct xs_sched xs_sched;

#define xs_assert_locked() lockdep_assert_held(&xs_sched_lock)
#define xs_assert_either_lock()                      \
	lockdep_assert(lockdep_is_held(&xs_mutex) || \
		       lockdep_is_held(&xs_sched_lock))

void xs_lock(void);
void xs_unlock(void);
void xs_client_wake(struct xs_client *client);
void xs_lock_init(void);
void xs_lock_exit(void);

/*
 * The flags to try first under xs_mutex. An allocation that may sleep throttles
 * a caller who is over memory.high at once, with the mutex held. One that may
 * not leaves the throttling until the return to user space.
 */
#define XS_GFP_UNTHROTTLED (GFP_NOWAIT | __GFP_ACCOUNT | __GFP_NOWARN)

static inline void *xs_zalloc_locked(size_t size)
{
	lockdep_assert_held(&xs_mutex);

	return kzalloc(size, XS_GFP_UNTHROTTLED) ?:
		       kzalloc(size, GFP_KERNEL_ACCOUNT);
}

#endif /* XS_LOCK_H */
