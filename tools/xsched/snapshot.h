/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TOOL_SNAPSHOT_H
#define XS_TOOL_SNAPSHOT_H

#include "json_out.h"
#include "uapi/xsched_netlink.h"

#define POLICY_SIZE 64

#define NSEC_PER_USEC 1000ULL
#define NSEC_PER_SEC 1000000000ULL

/* A device's and a queue's members are attributes in uapi/xsched_netlink.h. */
struct device {
	__u32 index;
	char key[XSCHED_KEY_SIZE];
	char policy[POLICY_SIZE];
	__u64 time_ns;
	__u32 preempt_us;
	__u64 queues;
	__u64 busy_us;
	__u64 doorbells;
	__u64 grants;
	__u64 preemptions;
	__u64 stalls;
	char ejected[POLICY_SIZE];
	__u32 fault;
};

struct queue {
	struct xsched_info info;
	__u64 time_ns;
	__u64 seq;
	__u64 waits[XSCHED_WAIT_BUCKETS];
	__u64 delayed_ns;
	__u64 delaying_ns;
	__u32 longest_us;
	__u32 whole;
	__u64 cgroup_id;
};

/* Every device, and the queues that the caller may see, by rising number. */
struct snapshot {
	struct device *devices;
	size_t nr_devices;
	struct queue *queues;
	size_t nr_queues;
};

struct device *snapshot_add_device(struct snapshot *s);
struct queue *snapshot_add_queue(struct snapshot *s);
int snapshot_dump_module(struct snapshot *snapshot);
int snapshot_try(struct snapshot *snapshot);
void snapshot_take(struct snapshot *snapshot);
void snapshot_free(struct snapshot *snapshot);
const struct device *snapshot_device(const struct snapshot *s, __u32 index);
const struct queue *snapshot_queue(const struct snapshot *s, __u32 id);

bool device_is(const char *name, __u32 index, const char *key);
const char *tenant_name(const struct queue *q);
__u64 monotonic_ns(void);

void json_put_device(struct json_object *object, __u32 index, const char *key);
const char *fault_name(__u32 fault);
struct json_object *describe_device(const struct device *device);
struct json_object *describe_queue(const struct queue *q);

/* doctor_delays.c */
const char *whole_name(__u32 reason);

#endif /* XS_TOOL_SNAPSHOT_H */
