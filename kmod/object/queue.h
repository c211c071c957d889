/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OBJECT_QUEUE_H
#define XS_OBJECT_QUEUE_H

#include "kmod/core/queue.h"
#include "uapi/xsched_netlink.h"
#include "uapi/xsched_bpf.h"

struct xs_viewer;

/**
 * struct xs_bpf_queue - a queue under a BPF policy; xs_lock()
 * @view: all that the policy sees of it
 * @tenure: the &xs_guard.tenure of the policy that @view is for
 * @own_ns: its own device time when @view was last brought up to date
 * @bundle_ns: the device time of its process's bundle at that moment
 * @slice_end: the device time at which to rank it again, or 0
 * @timer_at: the time at which to rank it again, or 0
 * @ranked_at: when the policy last ranked it, or 0 if a hint has come since
 * @doorbells: its device's count of doorbells at @ranked_at
 * @level: the level that the policy last gave it, within its ceiling
 * @bounded: whether its ceiling has lowered the level that it was given
 */
struct xs_bpf_queue {
	struct xsched_bpf_queue view;
	u64 tenure;
	u64 own_ns;
	u64 bundle_ns;
	u64 slice_end;
	u64 timer_at;
	u64 ranked_at;
	u64 doorbells;
	s32 level;
	bool bounded;
};

/**
 * struct xs_kqueue - a queue, with what ties it to the kernel
 * @core: the queue; xs_lock()
 * @client: its client
 * @device: its device
 * @user: its user's group on the device
 * @owner: its owner's group on the device
 * @process: its process's group on the device
 * @link: in &xs_client.queues; xs_mutex
 * @id: its name for user space
 * @slot: its place in the control pages
 * @comm: the name that its process had when it was made
 * @binding: to a driver's stream, or NULL; both locks
 * @tally: its client's use of the device, or NULL
 * @waits: its wait histogram; xs_lock()
 * @bpf: what a policy in BPF knows of it
 */
struct xs_kqueue {
	struct xs_queue core;
	struct xs_client *client;
	struct xs_device *device;
	struct xs_kgroup *user;
	struct xs_kgroup *owner;
	struct xs_kgroup *process;
	struct list_head link;
	u32 id;
	u32 slot;
	char comm[XSCHED_COMM_SIZE];
	struct xpusched_binding *binding;
	struct xs_tally *tally;
	u64 waits[XSCHED_WAIT_BUCKETS];
	struct xs_bpf_queue bpf;
};

static inline struct xs_kqueue *xs_kqueue_of(struct xs_queue *q)
{
	return container_of(q, struct xs_kqueue, core);
}

struct xs_kqueue *xs_kqueue_own(const struct xs_client *client, u32 id);
int xs_kqueue_create(struct xs_client *client, struct xsched_create *create);
int xs_kqueue_destroy(struct xs_client *client, u32 id);
void xs_kqueue_free_locked(struct xs_kqueue *kq);
int xs_kqueue_doorbell(struct xs_client *client,
		       const struct xsched_doorbell *bell);
void xs_kqueue_set_locked(struct xs_kqueue *kq,
			  const struct xsched_hints *hints, bool privileged);
int xs_kqueue_set(u32 id, const struct xsched_hints *hints, bool reset);
struct xs_kqueue *xs_kqueue_next(unsigned long id);
void xs_kqueue_describe(struct xs_kqueue *kq, const struct xs_viewer *viewer,
			struct xsched_info *info);
int xs_kqueue_info(struct xsched_info *info);
void xs_kqueue_refresh_locked(struct xs_kqueue *kq);

#endif /* XS_OBJECT_QUEUE_H */
