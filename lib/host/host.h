/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The core's objects in user space, for the server and the in-process
 * scheduler. All queues are one user's, so there are no permissions, ceilings
 * or cgroups. The caller has the lock and the clock: it wraps each call in
 * xs_sched_begin() and xs_sched_end().
 */
#ifndef XS_HOST_HOST_H
#define XS_HOST_HOST_H

#include "kmod/core/gang/roster.h"
#include "kmod/core/host.h"
#include "kmod/policy/policy.h"

/**
 * struct xs_host - a scheduler with its devices
 * @sched: the scheduler
 * @defaults: has the policy and the knobs that a new device gets, and no queues
 * @devices: by rising index; few, and never freed
 * @nr_devices: how many devices there are
 * @owner: the user, on all devices
 * @rosters: the gangs
 */
struct xs_host {
	struct xs_sched sched;
	struct xs_rq defaults;
	struct xs_list devices;
	u32 nr_devices;
	struct xs_owner owner;
	struct xs_rosters rosters;
};

/**
 * struct xs_host_device - one accelerator, or one partition of it
 * @link: in &xs_host.devices
 * @key: its name
 * @index: the N of xpuN
 * @pinned: whether it keeps its policy and knobs while it has no queue
 * @rq: its run queue
 * @owner: the user, on this device
 * @processes: the parent of its processes, which inherits their debts of share
 * @vclock: the virtual time of @processes
 * @cap_debt: what processes that have gone owe their caps
 */
struct xs_host_device {
	struct xs_list link;
	char key[XSCHED_KEY_SIZE];
	u32 index;
	bool pinned;
	struct xs_rq rq;
	struct xs_owner owner;
	struct xs_group processes;
	struct xs_vclock vclock;
	struct xs_cap_debt cap_debt;
};

static inline struct xs_host_device *xs_host_device_of(struct xs_rq *rq)
{
	return container_of(rq, struct xs_host_device, rq);
}

/* To users, a device that is not in use does not exist. */
static inline bool xs_host_device_in_use(const struct xs_host_device *device)
{
	return device->pinned || !xs_list_empty(&device->rq.queues);
}

void xs_host_init(struct xs_host *host, const struct xs_host_ops *ops);
struct xs_host_device *xs_host_find_device(struct xs_host *host,
					   const char *key);
int xs_host_get_device(struct xs_host *host, const char *key,
		       struct xs_host_device **device);
int xs_host_add_queue(struct xs_host *host, struct xs_member *process, u64 id,
		      struct xs_queue *q, const char *key);
void xs_host_remove_queue(struct xs_host *host, struct xs_queue *q);

#endif /* XS_HOST_HOST_H */
