/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A tracepoint for each event, with the fields of its netlink message.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM xsched

#if !defined(XS_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define XS_TRACE_H

#include <linux/tracepoint.h>

#include "telemetry.h"

/* clang-format off */
#define XS_EVENTS(X) \
	X(CREATED, created) \
	X(READY, ready) \
	X(GRANTED, granted) \
	X(PREEMPTED, preempted) \
	X(DRAINED, drained) \
	X(IDLE, idle) \
	X(STALLED, stalled) \
	X(THROTTLED, throttled) \
	X(DESTROYED, destroyed) \
	X(POLICY, policy)

#define XS_REASONS(X) \
	X(OPEN, open) \
	X(CLOSE, close) \
	X(SUBMIT, submit) \
	X(COMPLETE, complete) \
	X(HINT, hint) \
	X(TIMESLICE, timeslice) \
	X(RANK, rank) \
	X(GRACE, grace) \
	X(WATCHDOG, watchdog) \
	X(CAP, cap) \
	X(FLOOR, floor) \
	X(POLICY, policy)

#define XS_STATES(X) \
	X(IDLE, idle) \
	X(WAITING, waiting) \
	X(GRANTED, granted) \
	X(DRAINING, draining) \
	X(STALLED, stalled)

/* So that the format files, which perf reads, hold numbers. */
#define XS_REASON_ENUM(NAME, name) TRACE_DEFINE_ENUM(XSCHED_REASON_##NAME);
#define XS_STATE_ENUM(NAME, name) TRACE_DEFINE_ENUM(XSCHED_STATE_##NAME);
XS_REASONS(XS_REASON_ENUM)
XS_STATES(XS_STATE_ENUM)

#define XS_REASON_NAME(NAME, name) , { XSCHED_REASON_##NAME, #name }
#define XS_STATE_NAME(NAME, name) , { XSCHED_STATE_##NAME, #name }
#define XS_SYMBOLIC(...) __print_symbolic(__VA_ARGS__)

#define XS_QUEUE_FIELDS \
	__field(u32, device) \
	__field(u32, queue) \
	__field(u32, pid) \
	__field(u8, state) \
	__field(u8, reason)

#define XS_QUEUE_ASSIGN() do { \
	__entry->device = event->device; \
	__entry->queue = event->queue; \
	__entry->pid = event->pid; \
	__entry->state = event->state; \
	__entry->reason = event->reason; \
} while (0)

#define XS_QUEUE_FORMAT "device=%u queue=%u pid=%u state=%s reason=%s"
#define XS_QUEUE_ARGS __entry->device, __entry->queue, __entry->pid, \
	XS_SYMBOLIC(__entry->state XS_STATES(XS_STATE_NAME)), \
	XS_SYMBOLIC(__entry->reason XS_REASONS(XS_REASON_NAME))

DECLARE_EVENT_CLASS(xsched_queue,
	TP_PROTO(const struct xs_event *event),
	TP_ARGS(event),
	TP_STRUCT__entry(XS_QUEUE_FIELDS),
	TP_fast_assign(XS_QUEUE_ASSIGN();),
	TP_printk(XS_QUEUE_FORMAT, XS_QUEUE_ARGS)
);

#define XS_QUEUE_EVENT(name) \
	DEFINE_EVENT(xsched_queue, name, \
		     TP_PROTO(const struct xs_event *event), TP_ARGS(event))

XS_QUEUE_EVENT(xsched_ready);
XS_QUEUE_EVENT(xsched_granted);
XS_QUEUE_EVENT(xsched_drained);
XS_QUEUE_EVENT(xsched_idle);
XS_QUEUE_EVENT(xsched_stalled);
XS_QUEUE_EVENT(xsched_throttled);

TRACE_EVENT(xsched_preempted,
	TP_PROTO(const struct xs_event *event),
	TP_ARGS(event),
	TP_STRUCT__entry(XS_QUEUE_FIELDS
		__field(u32, by_queue)
		__field(u32, by_pid)),
	TP_fast_assign(XS_QUEUE_ASSIGN();
		__entry->by_queue = event->preempted.queue;
		__entry->by_pid = event->preempted.pid;),
	TP_printk(XS_QUEUE_FORMAT " by_queue=%u by_pid=%u", XS_QUEUE_ARGS,
		  __entry->by_queue, __entry->by_pid)
);

TRACE_EVENT(xsched_created,
	TP_PROTO(const struct xs_event *event),
	TP_ARGS(event),
	TP_STRUCT__entry(XS_QUEUE_FIELDS
		__field(u32, uid)
		__array(char, key, XSCHED_KEY_SIZE)
		__array(char, comm, XSCHED_COMM_SIZE)),
	TP_fast_assign(XS_QUEUE_ASSIGN();
		__entry->uid = event->created.uid;
		memcpy(__entry->key, event->created.key, XSCHED_KEY_SIZE);
		memcpy(__entry->comm, event->created.comm, XSCHED_COMM_SIZE);),
	TP_printk(XS_QUEUE_FORMAT " uid=%u key=%s comm=%s", XS_QUEUE_ARGS,
		  __entry->uid, __entry->key, __entry->comm)
);

TRACE_EVENT(xsched_destroyed,
	TP_PROTO(const struct xs_event *event),
	TP_ARGS(event),
	TP_STRUCT__entry(XS_QUEUE_FIELDS
		__field(u64, device_ns)
		__field(u64, wait_ns)),
	TP_fast_assign(XS_QUEUE_ASSIGN();
		__entry->device_ns = event->destroyed.device_ns;
		__entry->wait_ns = event->destroyed.wait_ns;),
	TP_printk(XS_QUEUE_FORMAT " device_ns=%llu wait_ns=%llu", XS_QUEUE_ARGS,
		  __entry->device_ns, __entry->wait_ns)
);

TRACE_EVENT(xsched_policy,
	TP_PROTO(const struct xs_event *event),
	TP_ARGS(event),
	TP_STRUCT__entry(__field(u32, device)
		__array(char, key, XSCHED_KEY_SIZE)
		__array(char, policy, XS_POLICY_NAME_SIZE)),
	TP_fast_assign(__entry->device = event->device;
		memcpy(__entry->key, event->policy.key, XSCHED_KEY_SIZE);
		memcpy(__entry->policy, event->policy.name,
		       XS_POLICY_NAME_SIZE);),
	TP_printk("device=%u key=%s policy=%s", __entry->device, __entry->key,
		  __entry->policy)
);

#endif /* XS_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH kmod
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
