/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_TELEMETRY_H
#define XS_TELEMETRY_H

#include <net/genetlink.h>

#include "kmod/object/policies.h"

/**
 * struct xs_event - an event, with no pointer to what it is about
 * @seq: its number in the stream
 * @time_ns: when it happened
 * @type: &enum xsched_event
 * @reason: &enum xsched_reason
 * @state: the queue's &enum xsched_state afterwards
 * @device: the index of the device
 * @queue: the id of the queue, or 0 for none
 * @pid: its process, in the initial namespace
 * @effective: the queue's priority against other owners
 * @preempted: the queue that was chosen instead, or 0, and its process
 * @created: the queue's cgroup and user, the name of its process, and its
 *	device
 * @destroyed: the queue's totals
 * @policy: the new policy, its device, and the &enum xsched_fault of the old
 */
struct xs_event {
	u64 seq;
	u64 time_ns;
	u8 type;
	u8 reason;
	u8 state;
	u32 device;
	u32 queue;
	u32 pid;
	s32 effective;
	union {
		struct {
			u32 queue;
			u32 pid;
		} preempted;
		struct {
			u64 cgroup_id;
			u32 uid;
			char comm[XSCHED_COMM_SIZE];
			char key[XSCHED_KEY_SIZE];
		} created;
		struct {
			u64 device_ns;
			u64 wait_ns;
		} destroyed;
		struct {
			char name[XS_POLICY_NAME_SIZE];
			char key[XSCHED_KEY_SIZE];
			u32 fault;
		} policy;
	};
};

/* Padding has the same number in every set of attributes. */
static inline int xs_put_u64(struct sk_buff *skb, int type, u64 value)
{
	return nla_put_u64_64bit(skb, type, value, XSCHED_A_EVENT_PAD);
}

/* netlink.c */
extern struct genl_family xs_family;

/* stream.c */
void xs_event_stream_record(const struct xs_event *event);
u64 xs_event_stream_seq(void);
void xs_event_stream_flush(void);
void xs_event_stream_exit(void);

/*
 * Tests the bit that netlink keeps for each group. A count of our own, from the
 * bind callbacks of newer kernels, would drift: a socket may bind twice.
 */
static inline bool xs_event_stream_wanted(void)
{
	return genl_has_listeners(&xs_family, &init_net, 0);
}

#endif /* XS_TELEMETRY_H */
