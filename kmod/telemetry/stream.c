// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The event stream. The scheduler only copies an event into a ring; a work item
 * sends batches from there, so no listener can hold the scheduler up.
 */
#include <linux/workqueue.h>

#include "kmod/compat/netlink.h"
#include "kmod/lock.h"
#include "kmod/object/device.h"
#include "telemetry.h"

#define RING_SIZE 4096
#define BATCH_DELAY_MS 10
/* More than the message of any event takes. */
#define MESSAGE_ROOM 256

/*
 * The ring has the events numbered from tail + 1 to head, each at its number
 * modulo the size. When it is full the oldest are dropped, so that the events
 * after a loss are still sent, and show the gap. Under ring_lock, which nests
 * inside xs_lock(); head changes under both.
 */
static DEFINE_SPINLOCK(ring_lock);
static struct xs_event ring[RING_SIZE];
static u64 head, tail;

/* Keeps batches in order. */
static DEFINE_MUTEX(send_mutex);

static void send_work_run(struct work_struct *unused)
{
	xs_event_stream_flush();
}

static DECLARE_DELAYED_WORK(send_work, send_work_run);

void xs_event_stream_record(const struct xs_event *event)
{
	struct xs_event *slot;
	bool filling;

	xs_assert_locked();

	spin_lock(&ring_lock);
	slot = &ring[++head % RING_SIZE];
	*slot = *event;
	slot->seq = head;
	if (head - tail > RING_SIZE)
		tail++;
	filling = head % (RING_SIZE / 8) == 0 && head - tail >= RING_SIZE / 8;
	spin_unlock(&ring_lock);

	if (filling)
		mod_delayed_work(system_power_efficient_wq, &send_work, 0);
	else
		queue_delayed_work(system_power_efficient_wq, &send_work,
				   msecs_to_jiffies(BATCH_DELAY_MS));
}

/* The last event recorded. */
u64 xs_event_stream_seq(void)
{
	xs_assert_locked();

	return head;
}

/* Takes the oldest event, unless its number is above @last. */
static bool take(struct xs_event *event, u64 last)
{
	bool found;

	spin_lock_bh(&ring_lock);
	found = tail < last;
	if (found)
		*event = ring[++tail % RING_SIZE];
	spin_unlock_bh(&ring_lock);
	return found;
}

static bool put_details(struct sk_buff *skb, const struct xs_event *e)
{
	switch (e->type) {
	case XSCHED_EVENT_PREEMPTED:
		if (!e->preempted.queue)
			return false;
		return nla_put_u32(skb, XSCHED_A_EVENT_BY_QUEUE,
				   e->preempted.queue) ||
		       nla_put_u32(skb, XSCHED_A_EVENT_BY_PID,
				   e->preempted.pid);
	case XSCHED_EVENT_CREATED:
		return nla_put_u32(skb, XSCHED_A_EVENT_UID, e->created.uid) ||
		       nla_put_string(skb, XSCHED_A_EVENT_COMM,
				      e->created.comm) ||
		       nla_put_string(skb, XSCHED_A_EVENT_KEY,
				      e->created.key) ||
		       xs_put_u64(skb, XSCHED_A_EVENT_CGROUP_ID,
				  e->created.cgroup_id);
	case XSCHED_EVENT_DESTROYED:
		return xs_put_u64(skb, XSCHED_A_EVENT_DEVICE_NS,
				  e->destroyed.device_ns) ||
		       xs_put_u64(skb, XSCHED_A_EVENT_WAIT_NS,
				  e->destroyed.wait_ns);
	case XSCHED_EVENT_POLICY:
		return nla_put_string(skb, XSCHED_A_EVENT_POLICY,
				      e->policy.name) ||
		       nla_put_string(skb, XSCHED_A_EVENT_KEY, e->policy.key) ||
		       (e->policy.fault &&
			nla_put_u32(skb, XSCHED_A_EVENT_FAULT,
				    e->policy.fault));
	default:
		return false;
	}
}

static bool put_queue(struct sk_buff *skb, const struct xs_event *e)
{
	return nla_put_u32(skb, XSCHED_A_EVENT_QUEUE, e->queue) ||
	       nla_put_u32(skb, XSCHED_A_EVENT_PID, e->pid) ||
	       nla_put_u32(skb, XSCHED_A_EVENT_STATE, e->state) ||
	       nla_put_s32(skb, XSCHED_A_EVENT_EFFECTIVE_PRIORITY,
			   e->effective);
}

static void put_event(struct sk_buff *skb, const struct xs_event *e)
{
	void *header = genlmsg_put(skb, 0, 0, &xs_family, 0, XSCHED_CMD_EVENT);

	if (WARN_ON_ONCE(!header ||
			 xs_put_u64(skb, XSCHED_A_EVENT_SEQ, e->seq) ||
			 xs_put_u64(skb, XSCHED_A_EVENT_TIME_NS, e->time_ns) ||
			 nla_put_u32(skb, XSCHED_A_EVENT_TYPE, e->type) ||
			 nla_put_u32(skb, XSCHED_A_EVENT_REASON, e->reason) ||
			 nla_put_u32(skb, XSCHED_A_EVENT_DEVICE, e->device) ||
			 (e->queue && put_queue(skb, e)) ||
			 put_details(skb, e)))
		genlmsg_cancel(skb, header);
	else
		genlmsg_end(skb, header);
}

/* Sends @event and what else fits. Without memory, that one event is lost. */
static void send_batch(struct xs_event *event, u64 last)
{
	struct sk_buff *skb = genlmsg_new(GENLMSG_DEFAULT_SIZE, GFP_KERNEL);

	if (!skb)
		return;
	do {
		put_event(skb, event);
	} while (skb->len + MESSAGE_ROOM <= NLMSG_DEFAULT_SIZE &&
		 take(event, last));

	/* A socket that is full misses the batch, and gets ENOBUFS. */
	genlmsg_multicast(&xs_family, skb, 0, 0, GFP_KERNEL);
}

/* Sends what has been recorded so far. Later events queue the work again. */
void xs_event_stream_flush(void)
{
	struct xs_event event;
	u64 last;

	mutex_lock(&send_mutex);
	spin_lock_bh(&ring_lock);
	last = head;
	spin_unlock_bh(&ring_lock);

	while (take(&event, last)) {
		send_batch(&event, last);
		cond_resched();
	}
	mutex_unlock(&send_mutex);
}

/* Nothing makes events any more. Listeners still get the last ones. */
void xs_event_stream_exit(void)
{
	cancel_delayed_work_sync(&send_work);
	xs_event_stream_flush();
}
