/* SPDX-License-Identifier: (GPL-2.0-only WITH Linux-syscall-note) OR MIT */
/*
 * Telemetry: the generic netlink family. Its machine-readable description is
 * Documentation/netlink/specs/xsched.yaml.
 */
#ifndef _UAPI_XSCHED_NETLINK_H
#define _UAPI_XSCHED_NETLINK_H

#define XSCHED_FAMILY_NAME "xsched"
#define XSCHED_FAMILY_VERSION 1
#define XSCHED_MCGRP_EVENTS "events"

/**
 * DOC: Dumps
 *
 * Anyone may dump, from any namespace. All devices are shown, and the queues
 * that XSCHED_IOC_INFO would show to the process that sent the request, with
 * PIDs and uids as its namespaces number them. Each message is a snapshot of
 * one object. Times are CLOCK_MONOTONIC of the initial time namespace.
 *
 * Attributes, events and reasons are only ever added: ignore unknown ones.
 * Strings end in NUL. A process name may hold any other byte.
 */

/**
 * DOC: The stream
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
 * @XSCHED_REASON_GRACE: a grace time ended unused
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
 * @XSCHED_CMD_DEVICE_GET: dump the devices. Takes no attribute.
 * @XSCHED_CMD_QUEUE_GET: dump the queues, by rising id. Takes only
 *	XSCHED_A_QUEUE_DEVICE, to leave out those of other devices.
 * @XSCHED_CMD_STREAM_GET: send what is recorded, and say how far that goes. Not
 *	a dump; takes no attribute. Fails with EPERM for a caller who could not
 *	receive the stream.
 * @XSCHED_CMD_EVENT: an event, from the kernel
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
 * @XSCHED_A_DEVICE_INDEX: u32: the N of xpuN, reused once the device is gone
 * @XSCHED_A_DEVICE_KEY: string
 * @XSCHED_A_DEVICE_POLICY: string
 * @XSCHED_A_DEVICE_TIME_NS: u64: when this snapshot was taken
 * @XSCHED_A_DEVICE_TIMESLICE_US: u32
 * @XSCHED_A_DEVICE_PREEMPT_US: u32
 * @XSCHED_A_DEVICE_GRACE_US: u32
 * @XSCHED_A_DEVICE_STALL_MS: u32
 * @XSCHED_A_DEVICE_FLOOR_PERCENT: u32
 * @XSCHED_A_DEVICE_QUEUES: u64: how many it has now, visible or not
 * @XSCHED_A_DEVICE_BUSY_US: u64: how long it has had a holder
 * @XSCHED_A_DEVICE_DOORBELLS: u64
 * @XSCHED_A_DEVICE_GRANTS: u64
 * @XSCHED_A_DEVICE_PREEMPTIONS: u64
 * @XSCHED_A_DEVICE_STALLS: u64
 * @XSCHED_A_DEVICE_EJECTED: string, from an ejection until a policy is next
 *	set: the BPF policy that the device lost
 * @XSCHED_A_DEVICE_FAULT: u32, likewise: its &enum xsched_fault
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
 * DOC: The wait histogram
 *
 * A queue's histogram counts each spell of waiting when it ends, and a wait of
 * zero each time that the queue gets to run without one. Bucket i holds waits
 * from XSCHED_WAIT_BUCKET_US(i) microseconds up to, but not including, the next
 * bucket's bound: 0, 1, 2 ... 8, 10, 12, 14, 16, 20 and so on, four to each
 * doubling. The last bucket starts at 59 seconds and has no end.
 */
#define XSCHED_WAIT_BUCKETS 100
#define XSCHED_WAIT_BUCKET_US(i) \
	((i) < 4 ? 0ULL + (i) : (4ULL + (i) % 4) << (i) / 4 >> 1)

/**
 * enum xsched_queue_attr - a queue; see also &struct xsched_info
 * @XSCHED_A_QUEUE_PAD: alignment
 * @XSCHED_A_QUEUE_ID: u32
 * @XSCHED_A_QUEUE_DEVICE: u32: its device's index
 * @XSCHED_A_QUEUE_KEY: string: its device's key
 * @XSCHED_A_QUEUE_PID: u32
 * @XSCHED_A_QUEUE_UID: u32
 * @XSCHED_A_QUEUE_COMM: string: the name of its process
 * @XSCHED_A_QUEUE_STATE: u32: &enum xsched_state
 * @XSCHED_A_QUEUE_EFFECTIVE_PRIORITY: s32
 * @XSCHED_A_QUEUE_TIME_NS: u64: when this snapshot was taken
 * @XSCHED_A_QUEUE_SEQ: u64: the last event recorded by then, or 0
 * @XSCHED_A_QUEUE_DEVICE_NS: u64: device time charged to it
 * @XSCHED_A_QUEUE_WAIT_NS: u64: time spent waiting, the current spell included
 * @XSCHED_A_QUEUE_PREEMPTIONS: u64
 * @XSCHED_A_QUEUE_HINTS: array of s64, indexed by &enum xsched_hint; its length
 *	says how many hints the module knows
 * @XSCHED_A_QUEUE_WAIT_HISTOGRAM: array of u64, one count to a bucket. Empty
 *	buckets at the end are left out, so it may have no element.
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

	/* private: */
	__XSCHED_A_QUEUE_MAX,
	XSCHED_A_QUEUE_MAX = __XSCHED_A_QUEUE_MAX - 1
};

/**
 * enum xsched_stream_attr - how far the stream has got
 * @XSCHED_A_STREAM_PAD: alignment
 * @XSCHED_A_STREAM_SEQ: u64: the last event recorded, or 0. It and all before
 *	it have been sent, or lost.
 * @XSCHED_A_STREAM_TIME_NS: u64: a time at which that was the last event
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
 * @XSCHED_A_EVENT_SEQ: u64
 * @XSCHED_A_EVENT_TIME_NS: u64: never less than that of the event before
 * @XSCHED_A_EVENT_TYPE: u32: &enum xsched_event
 * @XSCHED_A_EVENT_REASON: u32: &enum xsched_reason
 * @XSCHED_A_EVENT_DEVICE: u32: the device's index
 * @XSCHED_A_EVENT_QUEUE: u32, in all but policy events: the queue's id
 * @XSCHED_A_EVENT_PID: u32, likewise: its process
 * @XSCHED_A_EVENT_STATE: u32, likewise: its &enum xsched_state afterwards
 * @XSCHED_A_EVENT_BY_QUEUE: u32, in preempted events: the queue that was chosen
 *	instead. Absent if none was, as with a cap on an otherwise idle device.
 * @XSCHED_A_EVENT_BY_PID: u32, likewise: that queue's process
 * @XSCHED_A_EVENT_COMM: string, in created events: the name of the process
 * @XSCHED_A_EVENT_UID: u32, in created events: its user
 * @XSCHED_A_EVENT_KEY: string, in created and policy events: the device's key
 * @XSCHED_A_EVENT_POLICY: string, in policy events: the new policy
 * @XSCHED_A_EVENT_DEVICE_NS: u64, in destroyed events: the queue's device time
 * @XSCHED_A_EVENT_WAIT_NS: u64, in destroyed events: its time spent waiting
 * @XSCHED_A_EVENT_FAULT: u32, in the policy event of an ejection: the old
 *	policy's &enum xsched_fault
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

	/* private: */
	__XSCHED_A_EVENT_MAX,
	XSCHED_A_EVENT_MAX = __XSCHED_A_EVENT_MAX - 1
};

#endif /* _UAPI_XSCHED_NETLINK_H */
