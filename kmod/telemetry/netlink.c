// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The generic netlink family: its requests and dumps.
 */
#include <linux/cred.h>
#include <linux/module.h>
#include <linux/pid_namespace.h>
#include <linux/slab.h>
#include <net/sock.h>

#include "kmod/compat/netlink.h"
#include "kmod/hooks.h"
#include "kmod/lock.h"
#include "kmod/object/device.h"
#include "kmod/object/process.h"
#include "kmod/object/queue.h"
#include "netlink_ops.h"
#include "telemetry.h"

#define ANY_DEVICE U32_MAX

/**
 * struct queue_dump - a dump of queues, which lasts for many reads
 * @viewer: who asked, whoever reads; holds references
 * @device: the index that was asked for, or ANY_DEVICE
 * @next: the lowest id that is still to come
 * @info: room for one queue's snapshot
 * @waits: a copy of the queue's wait histogram
 */
struct queue_dump {
	struct xs_viewer viewer;
	u32 device;
	unsigned long next;
	struct xsched_info info;
	u64 waits[XSCHED_WAIT_BUCKETS];
};

static const u16 knob_attrs[] = {
	[XS_KNOB_TIMESLICE_US] = XSCHED_A_DEVICE_TIMESLICE_US,
	[XS_KNOB_PREEMPT_US] = XSCHED_A_DEVICE_PREEMPT_US,
	[XS_KNOB_GRACE_US] = XSCHED_A_DEVICE_GRACE_US,
	[XS_KNOB_STALL_MS] = XSCHED_A_DEVICE_STALL_MS,
	[XS_KNOB_FLOOR_PERCENT] = XSCHED_A_DEVICE_FLOOR_PERCENT,
};

static const u16 counter_attrs[] = {
	[XS_COUNT_QUEUES] = XSCHED_A_DEVICE_QUEUES,
	[XS_COUNT_BUSY_US] = XSCHED_A_DEVICE_BUSY_US,
	[XS_COUNT_DOORBELLS] = XSCHED_A_DEVICE_DOORBELLS,
	[XS_COUNT_GRANTS] = XSCHED_A_DEVICE_GRANTS,
	[XS_COUNT_PREEMPTIONS] = XSCHED_A_DEVICE_PREEMPTIONS,
	[XS_COUNT_STALLS] = XSCHED_A_DEVICE_STALLS,
};

static_assert(ARRAY_SIZE(knob_attrs) == XS_NR_KNOBS);
static_assert(ARRAY_SIZE(counter_attrs) == XS_NR_COUNTERS);

static void *begin_part(struct sk_buff *skb, struct netlink_callback *cb,
			u8 cmd)
{
	return genlmsg_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq,
			   &xs_family, NLM_F_MULTI, cmd);
}

/* Returns whether the message was kept. */
static bool end_part(struct sk_buff *skb, void *header, bool full)
{
	if (full)
		genlmsg_cancel(skb, header);
	else
		genlmsg_end(skb, header);
	return !full;
}

static bool put_ejection(struct sk_buff *skb, const struct xs_ejection *e)
{
	return nla_put_string(skb, XSCHED_A_DEVICE_EJECTED, e->policy) ||
	       nla_put_u32(skb, XSCHED_A_DEVICE_FAULT, e->fault);
}

static bool put_device_part(struct sk_buff *skb, struct netlink_callback *cb,
			    struct xs_device *device)
{
	void *header = begin_part(skb, cb, XSCHED_CMD_DEVICE_GET);
	struct xs_rq *rq = &device->rq;
	bool full;

	if (!header)
		return false;
	full = nla_put_u32(skb, XSCHED_A_DEVICE_INDEX, device->index) ||
	       nla_put_string(skb, XSCHED_A_DEVICE_KEY, device->key);

	xs_lock();
	full = full ||
	       nla_put_string(skb, XSCHED_A_DEVICE_POLICY, rq->policy->name) ||
	       xs_put_u64(skb, XSCHED_A_DEVICE_TIME_NS, xs_sched.clock.now) ||
	       (device->ejection.fault && put_ejection(skb, &device->ejection));
	for (int i = 0; !full && i < XS_NR_KNOBS; i++)
		full = nla_put_u32(skb, knob_attrs[i], rq->knob[i]);
	for (int i = 0; !full && i < XS_NR_COUNTERS; i++)
		full = xs_put_u64(skb, counter_attrs[i], xs_rq_counter(rq, i));
	xs_unlock();
	return end_part(skb, header, full);
}

static int device_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct xs_device *device;

	do {
		mutex_lock(&xs_mutex);
		device = xs_device_next(cb->args[0]);
		if (device && put_device_part(skb, cb, device))
			cb->args[0] = device->index + 1;
		else
			device = NULL;
		mutex_unlock(&xs_mutex);
		cond_resched();
	} while (device);
	return skb->len;
}

static bool put_info(struct sk_buff *skb, const struct xsched_info *info)
{
	return nla_put_u32(skb, XSCHED_A_QUEUE_ID, info->id) ||
	       nla_put_u32(skb, XSCHED_A_QUEUE_DEVICE, info->device) ||
	       nla_put_string(skb, XSCHED_A_QUEUE_KEY, info->key) ||
	       nla_put_u32(skb, XSCHED_A_QUEUE_PID, info->pid) ||
	       nla_put_u32(skb, XSCHED_A_QUEUE_UID, info->uid) ||
	       nla_put_string(skb, XSCHED_A_QUEUE_COMM, info->comm) ||
	       nla_put_u32(skb, XSCHED_A_QUEUE_STATE, info->state) ||
	       nla_put_s32(skb, XSCHED_A_QUEUE_EFFECTIVE_PRIORITY,
			   info->effective_priority) ||
	       xs_put_u64(skb, XSCHED_A_QUEUE_DEVICE_NS, info->device_ns) ||
	       xs_put_u64(skb, XSCHED_A_QUEUE_WAIT_NS, info->wait_ns) ||
	       xs_put_u64(skb, XSCHED_A_QUEUE_PREEMPTIONS, info->preemptions) ||
	       nla_put_64bit(skb, XSCHED_A_QUEUE_HINTS,
			     XSCHED_NR_HINTS * sizeof(s64), info->hints.value,
			     XSCHED_A_QUEUE_PAD);
}

/* The client may write anything here, at any time. It is only passed on. */
static bool put_claims(struct sk_buff *skb,
		       const struct xsched_progress_slot *slot)
{
	return nla_put_u32(skb, XSCHED_A_QUEUE_LONGEST_US,
			   READ_ONCE(slot->longest_us)) ||
	       nla_put_u32(skb, XSCHED_A_QUEUE_WHOLE, READ_ONCE(slot->whole));
}

static bool put_queue_part(struct sk_buff *skb, struct netlink_callback *cb,
			   struct xs_kqueue *kq)
{
	void *header = begin_part(skb, cb, XSCHED_CMD_QUEUE_GET);
	struct queue_dump *dump = (struct queue_dump *)cb->args[0];
	unsigned int buckets = XSCHED_WAIT_BUCKETS;
	u64 now, seq, delayed, delaying, cgroup_id;
	bool full;

	if (!header)
		return false;

	xs_lock();
	xs_kqueue_describe(kq, &dump->viewer, &dump->info);
	memcpy(dump->waits, kq->waits, sizeof(dump->waits));
	delayed = xs_queue_delayed_ns(&kq->core);
	delaying = xs_queue_delaying_ns(&kq->core);
	cgroup_id = kq->core.process->up->id;
	now = xs_sched.clock.now;
	seq = xs_event_stream_seq();
	xs_unlock();

	while (buckets && !dump->waits[buckets - 1])
		buckets--;
	full = put_info(skb, &dump->info) ||
	       xs_put_u64(skb, XSCHED_A_QUEUE_TIME_NS, now) ||
	       xs_put_u64(skb, XSCHED_A_QUEUE_SEQ, seq) ||
	       nla_put_64bit(skb, XSCHED_A_QUEUE_WAIT_HISTOGRAM,
			     buckets * sizeof(u64), dump->waits,
			     XSCHED_A_QUEUE_PAD) ||
	       xs_put_u64(skb, XSCHED_A_QUEUE_DELAYED_NS, delayed) ||
	       xs_put_u64(skb, XSCHED_A_QUEUE_DELAYING_NS, delaying) ||
	       put_claims(skb, kq->core.progress) ||
	       xs_put_u64(skb, XSCHED_A_QUEUE_CGROUP_ID, cgroup_id);
	return end_part(skb, header, full);
}

static bool wanted(const struct queue_dump *dump, const struct xs_kqueue *kq)
{
	return xs_client_visible_to(kq->client, &dump->viewer) &&
	       (dump->device == ANY_DEVICE ||
		dump->device == kq->device->index);
}

/* Holds xs_mutex for one queue at a time. */
static int queue_get_dumpit(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct queue_dump *dump = (struct queue_dump *)cb->args[0];
	struct xs_kqueue *kq;

	do {
		mutex_lock(&xs_mutex);
		kq = xs_kqueue_next(dump->next);
		if (kq && (!wanted(dump, kq) || put_queue_part(skb, cb, kq)))
			dump->next = kq->id + 1UL;
		else
			kq = NULL;
		mutex_unlock(&xs_mutex);
		cond_resched();
	} while (kq);
	return skb->len;
}

static int queue_get_start(struct netlink_callback *cb)
{
	const struct nlattr *device =
		genl_dump_attrs(cb)[XSCHED_A_QUEUE_DEVICE];
	const struct file *socket = NETLINK_CB(cb->skb).sk->sk_socket->file;
	struct queue_dump *dump = kzalloc(sizeof(*dump), GFP_KERNEL_ACCOUNT);
	struct xs_viewer viewer = xs_current_viewer(xs_caller_privileged());

	if (!dump)
		return -ENOMEM;

	/* A set-uid program that writes to a user's socket lends it nothing. */
	if (viewer.privileged && socket &&
	    !file_ns_capable(socket, &init_user_ns, CAP_SYS_NICE)) {
		viewer.privileged = false;
		viewer.cred = socket->f_cred;
	}
	get_pid(viewer.pid);
	get_cred(viewer.cred);
	dump->viewer = viewer;
	dump->device = device ? nla_get_u32(device) : ANY_DEVICE;
	cb->args[0] = (long)dump;
	return 0;
}

static int queue_get_done(struct netlink_callback *cb)
{
	struct queue_dump *dump = (struct queue_dump *)cb->args[0];

	put_pid(dump->viewer.pid);
	put_cred(dump->viewer.cred);
	kfree(dump);
	return 0;
}

static int stream_get_doit(struct sk_buff *request, struct genl_info *info)
{
	struct sk_buff *skb;
	void *header;
	u64 now, seq;

	if (!net_eq(genl_info_net(info), &init_net)) {
		GENL_SET_ERR_MSG(info, "not in the initial network namespace");
		return -EPERM;
	}

	xs_lock();
	now = xs_sched.clock.now;
	seq = xs_event_stream_seq();
	xs_unlock();
	xs_event_stream_flush();

	skb = genlmsg_new(2 * nla_total_size_64bit(sizeof(u64)), GFP_KERNEL);
	if (!skb)
		return -ENOMEM;
	header = genlmsg_put_reply(skb, info, &xs_family, 0,
				   XSCHED_CMD_STREAM_GET);
	if (!header || xs_put_u64(skb, XSCHED_A_STREAM_SEQ, seq) ||
	    xs_put_u64(skb, XSCHED_A_STREAM_TIME_NS, now)) {
		nlmsg_free(skb);
		return -EMSGSIZE;
	}
	genlmsg_end(skb, header);
	return genlmsg_reply(skb, info);
}

struct genl_family xs_family __ro_after_init = {
	.name = XSCHED_FAMILY_NAME,
	.version = XSCHED_FAMILY_VERSION,
	.module = THIS_MODULE,
	.netnsok = true,
	.parallel_ops = true,
	.ops = xs_netlink_ops,
	.n_ops = ARRAY_SIZE(xs_netlink_ops),
	.mcgrps = xs_netlink_groups,
	.n_mcgrps = ARRAY_SIZE(xs_netlink_groups),
};

int xs_netlink_init(void)
{
	return genl_register_family(&xs_family);
}

void xs_netlink_exit(void)
{
	xs_event_stream_exit();
	genl_unregister_family(&xs_family);
}
