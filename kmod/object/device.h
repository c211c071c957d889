/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_OBJECT_DEVICE_H
#define XS_OBJECT_DEVICE_H

#include <linux/device.h>

#include "policies.h"

struct cgroup;

/**
 * struct xs_guard - watches a device's BPF policy; xs_lock()
 * @timer: looks for starving queues, or ejects the policy after a fault
 * @tenure: rises with each change of the device's policy, from 1
 * @excused_at: when the device was last seen held up by a long drain
 * @debt_ns: rises with each slow call, and falls with each quick one
 * @fault: the first fault that the policy has committed
 * @culprit: the id of the queue for which @fault was committed
 */
struct xs_guard {
	struct xs_timer timer;
	u64 tenure;
	u64 excused_at;
	u64 debt_ns;
	enum xsched_fault fault;
	u32 culprit;
};

/**
 * struct xs_ejection - why a device has lost its BPF policy
 * @fault: why the policy was ejected; XSCHED_FAULT_NONE if none was, or if
 *	another has been set since
 * @queue: the id of the queue for which @fault was committed
 * @policy: the name of the policy
 */
struct xs_ejection {
	enum xsched_fault fault;
	u32 queue;
	char policy[XS_POLICY_NAME_SIZE];
};

/**
 * struct xs_device - one accelerator, or one partition of it
 * @dev: /sys/class/xsched/xpuN, whose reference count frees this
 * @link: in the list of devices; xs_mutex
 * @uevent_link: in the list of devices that udev has yet to hear of; xs_mutex
 * @key: its name, the same from every runtime
 * @index: the N of xpuN
 * @users: queues on it, counting those being made; xs_mutex
 * @pinned: whether root wants it kept with no queue; xs_lock()
 * @dead: whether it is being removed; xs_lock()
 * @debtors: groups that have no queue, and are kept for their debt; xs_mutex
 * @rq: its run queue; xs_lock()
 * @builtin: the last built-in policy that it had; xs_lock()
 * @guard: watches its policy, if that is in BPF
 * @ejection: why it last lost a policy in BPF; xs_lock()
 */
struct xs_device {
	struct device dev;
	struct list_head link;
	struct list_head uevent_link;
	char key[XSCHED_KEY_SIZE];
	int index;
	unsigned int users;
	bool pinned;
	bool dead;
	struct list_head debtors;
	struct xs_rq rq;
	const struct xs_policy *builtin;
	struct xs_guard guard;
	struct xs_ejection ejection;
};

static inline struct xs_device *xs_device_of(struct xs_rq *rq)
{
	return container_of(rq, struct xs_device, rq);
}

struct xs_device *xs_device_get(const char *key);
void xs_device_put(struct xs_device *device);
struct xs_device *xs_device_next(unsigned long index);
int xs_device_pin(const char *key);
int xs_device_unpin(const char *key);
void xs_device_set_policy(struct xs_device *device,
			  const struct xs_policy *policy,
			  enum xsched_reason reason);
void xs_devices_drop_policy(const struct xs_policy *policy);
void xs_devices_refresh_locked(struct cgroup *cgroup);
void xs_devices_exit(void);

#endif /* XS_OBJECT_DEVICE_H */
