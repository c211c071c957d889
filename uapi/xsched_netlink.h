/* SPDX-License-Identifier: (GPL-2.0-only WITH Linux-syscall-note) OR MIT */
/*
 * Generated from Documentation/netlink/specs/xsched.yaml.
 * Edit that file instead, and run "make netlink".
 */
#ifndef _UAPI_XSCHED_NETLINK_H
#define _UAPI_XSCHED_NETLINK_H

#include "xsched.h"

/**
 * DOC: The generic netlink family
 *
 * Telemetry of the accelerator scheduler.
 *
 * Anyone may dump, from any namespace. All devices are shown, and the queues
 * that XSCHED_IOC_INFO would show to the process that sent the request, with
 * PIDs and uids as its namespaces number them. Each message is a snapshot of
 * one object. Times are CLOCK_MONOTONIC of the initial time namespace.
 *
 * Attributes, events and reasons are only ever added: ignore unknown ones.
 * Strings end in NUL. A process name may hold any other byte.
 *
 * The group XSCHED_MCGRP_EVENTS carries one XSCHED_CMD_EVENT for each event, in
 * order, some milliseconds late and several to a datagram of at most 8 KiB.
 * Joining needs CAP_NET_ADMIN, and only sockets in the initial network
 * namespace receive anything. PIDs and uids are those of the initial
 * namespaces.
 *
 * Events are recorded, and numbered from 1 without gaps, while anyone listens.
 * A gap is a loss, in the kernel's ring or in the socket. To know of losses at
 * either end, send XSCHED_CMD_STREAM_GET, best on another socket, after joining
 * and again before the last read: each event above the first answer and up to
 * the second is then in the socket, or lost.
 *
 * A queue holds its device while it is granted or draining, and each instant is
 * split equally among a device's holders. That sum over the stream is the
 * queue's device time, except that the kernel rounds shared intervals down to
 * whole nanoseconds. To start in the middle, join, dump the queues, and apply
 * to each the events above its XSCHED_A_QUEUE_SEQ.
 */
#define XSCHED_FAMILY_NAME "xsched"
#define XSCHED_FAMILY_VERSION 1
#define XSCHED_MCGRP_EVENTS "events"

/* The highest index that a device can have. */
#define XSCHED_MAX_DEVICE 1023

/**
 * enum xsched_event - what happened. Each change of a queue's state has one.
 * @XSCHED_EVENT_CREATED: a queue was made
 * @XSCHED_EVENT_READY: it got work, or is no longer stalled
 * @XSCHED_EVENT_GRANTED: it may run
 * @XSCHED_EVENT_PREEMPTED: it lost its grant while it had work
 * @XSCHED_EVENT_DRAINED: what it had on the device has finished
 * @XSCHED_EVENT_IDLE: it has no work, and no grace time
 * @XSCHED_EVENT_STALLED: the watchdog gave up on it
 * @XSCHED_EVENT_THROTTLED: it has work, and has reached a cap
 * @XSCHED_EVENT_DESTROYED: it is gone
 * @XSCHED_EVENT_POLICY: a device has a new policy
 */
enum xsched_event {
	XSCHED_EVENT_CREATED,
	XSCHED_EVENT_READY,
	XSCHED_EVENT_GRANTED,
	XSCHED_EVENT_PREEMPTED,
	XSCHED_EVENT_DRAINED,
	XSCHED_EVENT_IDLE,
	XSCHED_EVENT_STALLED,
	XSCHED_EVENT_THROTTLED,
	XSCHED_EVENT_DESTROYED,
	XSCHED_EVENT_POLICY,
};

/**
 * enum xsched_reason - what set off the decision that an event is part of
 * @XSCHED_REASON_OPEN: a queue was made
 * @XSCHED_REASON_CLOSE: a queue was destroyed, or its process ended
 * @XSCHED_REASON_SUBMIT: an idle queue got work
 * @XSCHED_REASON_COMPLETE: a queue reported finished work
 * @XSCHED_REASON_HINT: a hint, a ceiling, the focus or a cgroup changed
 * @XSCHED_REASON_TIMESLICE: a turn ended
 * @XSCHED_REASON_RANK: the policy ranked a queue anew, as time passed
 * @XSCHED_REASON_GRACE: a grace time ended unused, or began ahead of expected
 *   work
 * @XSCHED_REASON_WATCHDOG: a holder showed no progress
 * @XSCHED_REASON_CAP: a cap was reached, or allows work again
 * @XSCHED_REASON_FLOOR: a starving queue's turn began or ended
 * @XSCHED_REASON_POLICY: the policy was changed
 * @XSCHED_REASON_GANG: a gang's turn or wait ended, a rank joined or caught up
 * @XSCHED_REASON_EJECT: a BPF policy was ejected
 */
enum xsched_reason {
	XSCHED_REASON_OPEN,
	XSCHED_REASON_CLOSE,
	XSCHED_REASON_SUBMIT,
	XSCHED_REASON_COMPLETE,
	XSCHED_REASON_HINT,
	XSCHED_REASON_TIMESLICE,
	XSCHED_REASON_RANK,
	XSCHED_REASON_GRACE,
	XSCHED_REASON_WATCHDOG,
	XSCHED_REASON_CAP,
	XSCHED_REASON_FLOOR,
	XSCHED_REASON_POLICY,
	XSCHED_REASON_GANG,
	XSCHED_REASON_EJECT,
};

/**
 * enum xsched_fault - why a BPF policy was ejected
 * @XSCHED_FAULT_NONE: it was not
 * @XSCHED_FAULT_NONSENSE: it gave a queue a level, order or time out of range
 * @XSCHED_FAULT_STARVATION: it passed a ready queue over for its whole time-out
 * @XSCHED_FAULT_SLOWNESS: its callbacks kept taking too long
 */
enum xsched_fault {
	XSCHED_FAULT_NONE,
	XSCHED_FAULT_NONSENSE,
	XSCHED_FAULT_STARVATION,
	XSCHED_FAULT_SLOWNESS,
};

/**
 * enum xsched_cmd - the family's messages; a reply has its request's number
 * @XSCHED_CMD_DEVICE_GET: Dump the devices. Takes no attribute.
 * @XSCHED_CMD_QUEUE_GET: Dump the queues that the requester may see, by rising
 *   id, on every device or on the one that XSCHED_A_QUEUE_DEVICE names.
 * @XSCHED_CMD_STREAM_GET: Send the events that are recorded, and say how far
 *   they go. Takes no attribute. Fails with EPERM for a caller who could not
 *   receive them.
 * @XSCHED_CMD_EVENT: An event. Listening needs CAP_NET_ADMIN, in the initial
 *   network namespace.
 */
enum xsched_cmd {
	XSCHED_CMD_DEVICE_GET = 1,
	XSCHED_CMD_QUEUE_GET,
	XSCHED_CMD_STREAM_GET,
	XSCHED_CMD_EVENT,

	/* private: */
	__XSCHED_CMD_MAX,
	XSCHED_CMD_MAX = __XSCHED_CMD_MAX - 1
};

/**
 * enum xsched_device_attr - a device. Knobs and counters are as in sysfs.
 * @XSCHED_A_DEVICE_PAD: alignment
 * @XSCHED_A_DEVICE_INDEX: u32. The N of /sys/class/xsched/xpuN, reused once the
 *   device is gone.
 * @XSCHED_A_DEVICE_KEY: string
 * @XSCHED_A_DEVICE_POLICY: string
 * @XSCHED_A_DEVICE_TIME_NS: u64. When this snapshot was taken, by
 *   CLOCK_MONOTONIC.
 * @XSCHED_A_DEVICE_TIMESLICE_US: u32
 * @XSCHED_A_DEVICE_PREEMPT_US: u32
 * @XSCHED_A_DEVICE_GRACE_US: u32
 * @XSCHED_A_DEVICE_STALL_MS: u32
 * @XSCHED_A_DEVICE_FLOOR_PERCENT: u32
 * @XSCHED_A_DEVICE_QUEUES: u64. How many it has now, visible or not.
 * @XSCHED_A_DEVICE_BUSY_US: u64. How long it has had a holder.
 * @XSCHED_A_DEVICE_DOORBELLS: u64
 * @XSCHED_A_DEVICE_GRANTS: u64
 * @XSCHED_A_DEVICE_PREEMPTIONS: u64
 * @XSCHED_A_DEVICE_STALLS: u64
 * @XSCHED_A_DEVICE_EJECTED: string. The BPF policy that was ejected, until a
 *   policy is next set.
 * @XSCHED_A_DEVICE_FAULT: u32, &enum xsched_fault. Why the BPF policy was
 *   ejected, until a policy is next set.
 */
enum xsched_device_attr {
	XSCHED_A_DEVICE_PAD = 1,
	XSCHED_A_DEVICE_INDEX,
	XSCHED_A_DEVICE_KEY,
	XSCHED_A_DEVICE_POLICY,
	XSCHED_A_DEVICE_TIME_NS,
	XSCHED_A_DEVICE_TIMESLICE_US,
	XSCHED_A_DEVICE_PREEMPT_US,
	XSCHED_A_DEVICE_GRACE_US,
	XSCHED_A_DEVICE_STALL_MS,
	XSCHED_A_DEVICE_FLOOR_PERCENT,
	XSCHED_A_DEVICE_QUEUES,
	XSCHED_A_DEVICE_BUSY_US,
	XSCHED_A_DEVICE_DOORBELLS,
	XSCHED_A_DEVICE_GRANTS,
	XSCHED_A_DEVICE_PREEMPTIONS,
	XSCHED_A_DEVICE_STALLS,
	XSCHED_A_DEVICE_EJECTED,
	XSCHED_A_DEVICE_FAULT,

	/* private: */
	__XSCHED_A_DEVICE_MAX,
	XSCHED_A_DEVICE_MAX = __XSCHED_A_DEVICE_MAX - 1
};

/**
 * enum xsched_queue_attr - a queue, as in struct xsched_info
 * @XSCHED_A_QUEUE_PAD: alignment
 * @XSCHED_A_QUEUE_ID: u32
 * @XSCHED_A_QUEUE_DEVICE: u32. The index of its device.
 * @XSCHED_A_QUEUE_KEY: string. The key of its device.
 * @XSCHED_A_QUEUE_PID: u32. In the requester's PID namespace.
 * @XSCHED_A_QUEUE_UID: u32. In the requester's user namespace.
 * @XSCHED_A_QUEUE_COMM: string. The name of its process.
 * @XSCHED_A_QUEUE_STATE: u32, &enum xsched_state
 * @XSCHED_A_QUEUE_EFFECTIVE_PRIORITY: s32. Its priority against other owners'
 *   queues.
 * @XSCHED_A_QUEUE_TIME_NS: u64. When this snapshot was taken, by
 *   CLOCK_MONOTONIC.
 * @XSCHED_A_QUEUE_SEQ: u64. The last event recorded by then, or 0.
 * @XSCHED_A_QUEUE_DEVICE_NS: u64. Device time charged to it.
 * @XSCHED_A_QUEUE_WAIT_NS: u64. Time spent waiting, the current spell included.
 * @XSCHED_A_QUEUE_PREEMPTIONS: u64
 * @XSCHED_A_QUEUE_HINTS: array of s64. Indexed by enum xsched_hint. Its length
 *   says how many hints the module knows.
 * @XSCHED_A_QUEUE_WAIT_HISTOGRAM: array of u64. How many waits fell into each
 *   of 100 buckets, less the empty ones at the end. Bucket i starts at i
 *   microseconds below 4, and otherwise at (4 + i % 4) << (i / 4 - 1).
 * @XSCHED_A_QUEUE_DELAYED_NS: u64. Time for which it was granted and had work,
 *   while another queue of its device was still draining.
 * @XSCHED_A_QUEUE_DELAYING_NS: u64. Time for which it was draining while
 *   another queue of its device was granted and had work.
 * @XSCHED_A_QUEUE_LONGEST_US: u32. Its longest recent command or piece, as its
 *   client says.
 * @XSCHED_A_QUEUE_WHOLE: u32. An enum xsched_whole: why its last long command
 *   was not cut, as its client says.
 * @XSCHED_A_QUEUE_CGROUP_ID: u64. The cgroup that its process counts in. The id
 *   is the inode number of the cgroup's directory.
 */
enum xsched_queue_attr {
	XSCHED_A_QUEUE_PAD = 1,
	XSCHED_A_QUEUE_ID,
	XSCHED_A_QUEUE_DEVICE,
	XSCHED_A_QUEUE_KEY,
	XSCHED_A_QUEUE_PID,
	XSCHED_A_QUEUE_UID,
	XSCHED_A_QUEUE_COMM,
	XSCHED_A_QUEUE_STATE,
	XSCHED_A_QUEUE_EFFECTIVE_PRIORITY,
	XSCHED_A_QUEUE_TIME_NS,
	XSCHED_A_QUEUE_SEQ,
	XSCHED_A_QUEUE_DEVICE_NS,
	XSCHED_A_QUEUE_WAIT_NS,
	XSCHED_A_QUEUE_PREEMPTIONS,
	XSCHED_A_QUEUE_HINTS,
	XSCHED_A_QUEUE_WAIT_HISTOGRAM,
	XSCHED_A_QUEUE_DELAYED_NS,
	XSCHED_A_QUEUE_DELAYING_NS,
	XSCHED_A_QUEUE_LONGEST_US,
	XSCHED_A_QUEUE_WHOLE,
	XSCHED_A_QUEUE_CGROUP_ID,

	/* private: */
	__XSCHED_A_QUEUE_MAX,
	XSCHED_A_QUEUE_MAX = __XSCHED_A_QUEUE_MAX - 1
};

/**
 * enum xsched_stream_attr - how far the stream of events has got
 * @XSCHED_A_STREAM_PAD: alignment
 * @XSCHED_A_STREAM_SEQ: u64. The last event recorded. All up to it have been
 *   sent, or lost.
 * @XSCHED_A_STREAM_TIME_NS: u64. A time at which that was the last event.
 */
enum xsched_stream_attr {
	XSCHED_A_STREAM_PAD = 1,
	XSCHED_A_STREAM_SEQ,
	XSCHED_A_STREAM_TIME_NS,

	/* private: */
	__XSCHED_A_STREAM_MAX,
	XSCHED_A_STREAM_MAX = __XSCHED_A_STREAM_MAX - 1
};

/**
 * enum xsched_event_attr - an event
 * @XSCHED_A_EVENT_PAD: alignment
 * @XSCHED_A_EVENT_SEQ: u64. Rises by one. A gap is a loss.
 * @XSCHED_A_EVENT_TIME_NS: u64. By CLOCK_MONOTONIC. Never less than that of the
 *   event before.
 * @XSCHED_A_EVENT_TYPE: u32, &enum xsched_event
 * @XSCHED_A_EVENT_REASON: u32, &enum xsched_reason
 * @XSCHED_A_EVENT_DEVICE: u32. The index of the device.
 * @XSCHED_A_EVENT_QUEUE: u32. The queue's id. Absent from policy events, as are
 *   pid and state.
 * @XSCHED_A_EVENT_PID: u32. The queue's process, in the initial PID namespace.
 * @XSCHED_A_EVENT_STATE: u32, &enum xsched_state. The queue's state afterwards.
 * @XSCHED_A_EVENT_BY_QUEUE: u32. In preempted events, the queue that was chosen
 *   instead. Absent if none was, as with a cap on an otherwise idle device.
 * @XSCHED_A_EVENT_BY_PID: u32. In preempted events, the process of the queue
 *   chosen instead.
 * @XSCHED_A_EVENT_COMM: string. In created events, the name of the process.
 * @XSCHED_A_EVENT_UID: u32. In created events, the user of the process.
 * @XSCHED_A_EVENT_KEY: string. In created and policy events, the device's key.
 * @XSCHED_A_EVENT_POLICY: string. In policy events, the new policy.
 * @XSCHED_A_EVENT_DEVICE_NS: u64. In destroyed events, the queue's device time.
 * @XSCHED_A_EVENT_WAIT_NS: u64. In destroyed events, the queue's time spent
 *   waiting.
 * @XSCHED_A_EVENT_FAULT: u32, &enum xsched_fault. In the policy event of an
 *   ejection, what the old policy did.
 * @XSCHED_A_EVENT_EFFECTIVE_PRIORITY: s32. The queue's priority against other
 *   owners' queues. In created events it is the default, since hints are
 *   applied afterwards.
 * @XSCHED_A_EVENT_CGROUP_ID: u64. In created events, the cgroup of the process.
 */
enum xsched_event_attr {
	XSCHED_A_EVENT_PAD = 1,
	XSCHED_A_EVENT_SEQ,
	XSCHED_A_EVENT_TIME_NS,
	XSCHED_A_EVENT_TYPE,
	XSCHED_A_EVENT_REASON,
	XSCHED_A_EVENT_DEVICE,
	XSCHED_A_EVENT_QUEUE,
	XSCHED_A_EVENT_PID,
	XSCHED_A_EVENT_STATE,
	XSCHED_A_EVENT_BY_QUEUE,
	XSCHED_A_EVENT_BY_PID,
	XSCHED_A_EVENT_COMM,
	XSCHED_A_EVENT_UID,
	XSCHED_A_EVENT_KEY,
	XSCHED_A_EVENT_POLICY,
	XSCHED_A_EVENT_DEVICE_NS,
	XSCHED_A_EVENT_WAIT_NS,
	XSCHED_A_EVENT_FAULT,
	XSCHED_A_EVENT_EFFECTIVE_PRIORITY,
	XSCHED_A_EVENT_CGROUP_ID,

	/* private: */
	__XSCHED_A_EVENT_MAX,
	XSCHED_A_EVENT_MAX = __XSCHED_A_EVENT_MAX - 1
};

#endif /* _UAPI_XSCHED_NETLINK_H */
