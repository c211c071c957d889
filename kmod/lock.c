// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The module as the core's host: its lock, clock, timer and wake-ups.
 */
#include <linux/sched.h>
#include <linux/spinlock.h>

#include "compat.h"
#include "hooks.h"
#include "kmod/object/client.h"
#include "kmod/object/queue.h"
#include "lock.h"

/* Covers which objects exist; see lock.h. */
DEFINE_MUTEX(xs_mutex);
struct xs_sched xs_sched;

/* Covers xs_sched, the timer and the list of clients to wake. */
DEFINE_SPINLOCK(xs_sched_lock);
static struct hrtimer timer;
static u64 timer_expires = XS_NEVER;
static struct xs_client *to_wake;

/* Takes the lock, and brings the core up to the present. */
/* clang-format off */
void xs_lock(void)
	__acquires(&xs_sched_lock)
/* clang-format on */
{
	spin_lock_bh(&xs_sched_lock);
	xs_sched_begin(&xs_sched, ktime_get_ns());
}

/* Drops the lock, and then wakes the clients whose grants have changed. */
/* clang-format off */
void xs_unlock(void)
	__releases(&xs_sched_lock)
/* clang-format on */
{
	u64 deadline = xs_sched_end(&xs_sched);
	struct xs_client *client = to_wake;

	/* To let a timer fire for nothing is cheaper than to put it off. */
	if (deadline < timer_expires) {
		timer_expires = deadline;
		hrtimer_start(&timer, ns_to_ktime(deadline),
			      HRTIMER_MODE_ABS_SOFT);
	}

	if (!client) {
		spin_unlock_bh(&xs_sched_lock);
		return;
	}

	to_wake = NULL;
	/* The clients on the list may be closed and freed once we unlock. */
	rcu_read_lock();
	/*
	 * Keep softirqs off: until we have woken these clients, nobody else
	 * can.
	 */
	spin_unlock(&xs_sched_lock);
	while (client) {
		struct xs_client *next = client->wake_next;

		/*
		 * Fully ordered: a waker that saw the bit has already raised
		 * seq.
		 */
		test_and_clear_bit(0, &client->wake_pending);
		wake_up_interruptible(&client->waiter);
		client = next;
	}
	rcu_read_unlock();
	local_bh_enable();
}

void xs_client_wake(struct xs_client *client)
{
	xs_assert_locked();

	/*
	 * Fully ordered: a reader that sees the new seq also sees the new
	 * slots.
	 */
	atomic64_inc_return(&client->seq);
	/*
	 * The increment also pairs with the barrier of a thread joining the
	 * crowd.
	 */
	if (waitqueue_active(&client->crowd))
		queue_work(system_dfl_wq, &client->crowd_work);
	/*
	 * If the bit is set, a wake-up is on its way that will see the new seq.
	 */
	if (test_and_set_bit(0, &client->wake_pending))
		return;
	client->wake_next = to_wake;
	to_wake = client;
}

static void wake_queue(struct xs_queue *q)
{
	xs_client_wake(xs_kqueue_of(q)->client);
}

static s32 cpu_priority(struct xs_queue *q)
{
	struct pid *pid = xs_kqueue_of(q)->client->pid;
	s32 priority = xs_cpu_priority(true, 0, 0);
	struct task_struct *task;

	rcu_read_lock();
	task = pid_task(pid, PIDTYPE_TGID);
	if (task)
		priority =
			xs_cpu_priority(READ_ONCE(task->policy) == SCHED_IDLE,
					READ_ONCE(task->rt_priority),
					task_nice(task));
	rcu_read_unlock();
	return priority;
}

static const struct xs_host_ops host_ops = {
	.wake = wake_queue,
	.event = xs_event_report,
	.park = xs_driver_park,
	.cpu_priority = cpu_priority,
};

static enum hrtimer_restart timer_fired(struct hrtimer *unused)
{
	xs_lock();
	timer_expires = XS_NEVER;
	xs_unlock();
	return HRTIMER_NORESTART;
}

void xs_lock_init(void)
{
	xs_sched_init(&xs_sched, &host_ops);
	hrtimer_setup(&timer, timer_fired, CLOCK_MONOTONIC,
		      HRTIMER_MODE_ABS_SOFT);
}

/* With no queue left the core has no deadline, so nothing rearms the timer. */
void xs_lock_exit(void)
{
	hrtimer_cancel(&timer);
}
