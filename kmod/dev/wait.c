// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Waiting for a client's grants to change.
 *
 * The task that changes them, often another user's, wakes only the client's
 * first waiter. A client can have any number of further threads and epoll
 * entries, which must not cost that task time, so a work item wakes them.
 */
#include <linux/overflow.h>
#include <linux/poll.h>
#include <linux/sched/signal.h>
#include <linux/time_namespace.h>

#include "kmod/hooks.h"
#include "kmod/object/client.h"

static void wake_crowd(struct work_struct *work)
{
	struct xs_client *client =
		container_of(work, typeof(*client), crowd_work);

	wake_up_interruptible_all(&client->crowd);
}

void xs_wait_init(struct xs_client *client)
{
	init_waitqueue_head(&client->waiter);
	init_waitqueue_head(&client->crowd);
	INIT_WORK(&client->crowd_work, wake_crowd);
}

static bool changed_since(struct xs_client *client, u64 seq)
{
	return atomic64_read_acquire(&client->seq) != seq;
}

/* Modules cannot use timens_ktime_to_host(). */
static ktime_t host_time(u64 ns)
{
	struct timespec64 offset = {};
	s64 host;

	if (ns >= KTIME_MAX)
		return KTIME_MAX;
	timens_add_monotonic(&offset);
	/* On 5.10, timespec64_to_ns() takes a negative time for a huge one. */
	if (check_sub_overflow((s64)ns, timespec64_to_ktime(offset), &host))
		return KTIME_MAX;
	return max_t(s64, host, 0);
}

int xs_client_wait(struct xs_client *client, struct xsched_wait *wait)
{
	bool first = !test_and_set_bit_lock(0, &client->has_waiter);
	wait_queue_head_t *head = first ? &client->waiter : &client->crowd;
	ktime_t until = host_time(wait->timeout_ns);
	DEFINE_WAIT(entry);
	int err = 0;

	for (;;) {
		prepare_to_wait(head, &entry, TASK_INTERRUPTIBLE);
		if (changed_since(client, wait->seq)) {
			err = 0;
			break;
		}
		if (!err && signal_pending(current))
			err = -ERESTARTSYS;
		if (err)
			break;
		if (!schedule_hrtimeout(until == KTIME_MAX ? NULL : &until,
					HRTIMER_MODE_ABS))
			err = -ETIMEDOUT;
	}
	finish_wait(head, &entry);
	if (first)
		clear_bit_unlock(0, &client->has_waiter);
	if (err)
		return err;

	wait->seq = atomic64_read_acquire(&client->seq);
	atomic64_set(&client->seen, wait->seq);
	return 0;
}

__poll_t xs_client_poll(struct file *file, struct poll_table_struct *table)
{
	struct xs_client *client = file->private_data;

	poll_wait(file, &client->crowd, table);
	/* Pairs with xs_client_wake(); older poll_wait() has no barrier. */
	smp_mb();
	if (changed_since(client, atomic64_read(&client->seen)))
		return EPOLLIN | EPOLLRDNORM;
	return 0;
}
