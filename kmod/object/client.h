/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OBJECT_CLIENT_H
#define XS_OBJECT_CLIENT_H

#include <linux/fs.h>
#include <linux/uidgid.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "control.h"

/**
 * struct xs_client - one open of /dev/xsched
 * @pid: the thread group that opened it
 * @uid: the effective user that opened it
 * @account: the user whose limits and share it counts towards
 * @process: NULL once the process has exited or called exec; xs_mutex
 * @cgroup: a copy of &xs_process.cgroup, to compare with under no lock
 * @link: in &xs_process.clients; xs_mutex
 * @queues: its queues; xs_mutex
 * @tallies: its use of each device; xs_mutex
 * @retired_ns: device time of its queues that have been destroyed; xs_mutex
 * @retired_wait_ns: how long its destroyed queues waited; xs_mutex
 * @rung: the queue of its last doorbell, or NULL, to save a look-up; xs_lock()
 * @control: its control pages
 * @seq: counts changes to its grants; written under xs_lock()
 * @seen: the last @seq that a wait returned
 * @has_waiter: bit 0 is set while a thread is using @waiter
 * @waiter: the first thread that waits for @seq to change
 * @crowd: any further threads that wait for @seq, and those that poll
 * @crowd_work: wakes @crowd
 * @wake_pending: bit 0 is set while the client is on a list of clients that
 *	xs_unlock() is to wake
 * @wake_next: the next client on the list that xs_unlock() is to wake
 * @rcu: delays freeing until xs_unlock() has finished waking it
 */
struct xs_client {
	struct pid *pid;
	kuid_t uid;
	kuid_t account;
	struct xs_process *process;
	const struct cgroup *cgroup;
	struct list_head link;
	struct list_head queues;
	struct list_head tallies;
	u64 retired_ns;
	u64 retired_wait_ns;
	struct xs_kqueue *rung;
	struct xs_control control;
	atomic64_t seq;
	atomic64_t seen;
	unsigned long has_waiter;
	wait_queue_head_t waiter;
	wait_queue_head_t crowd;
	struct work_struct crowd_work;
	unsigned long wake_pending;
	struct xs_client *wake_next;
	struct rcu_head rcu;
};

extern const struct file_operations xs_fops;
bool xs_client_is_current(const struct xs_client *client);

#endif /* XS_OBJECT_CLIENT_H */
