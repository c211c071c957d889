/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A tracepoint for each event, with the fields of its netlink message.
 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM xsched

#if !defined(XS_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define XS_TRACE_H

#include <linux/tracepoint.h>

#include "kmod/object/device.h"
#include "kmod/object/policies.h"
#include "telemetry.h"

/* clang-format off */
/* So that the format files, which perf reads, hold numbers. */
TRACE_DEFINE_ENUM(XSCHED_REASON_OPEN);
TRACE_DEFINE_ENUM(XSCHED_REASON_CLOSE);
TRACE_DEFINE_ENUM(XSCHED_REASON_SUBMIT);
TRACE_DEFINE_ENUM(XSCHED_REASON_COMPLETE);
TRACE_DEFINE_ENUM(XSCHED_REASON_HINT);
TRACE_DEFINE_ENUM(XSCHED_REASON_TIMESLICE);
TRACE_DEFINE_ENUM(XSCHED_REASON_RANK);
TRACE_DEFINE_ENUM(XSCHED_REASON_GRACE);
TRACE_DEFINE_ENUM(XSCHED_REASON_WATCHDOG);
TRACE_DEFINE_ENUM(XSCHED_REASON_CAP);
TRACE_DEFINE_ENUM(XSCHED_REASON_FLOOR);
TRACE_DEFINE_ENUM(XSCHED_REASON_POLICY);
TRACE_DEFINE_ENUM(XSCHED_REASON_GANG);
TRACE_DEFINE_ENUM(XSCHED_REASON_EJECT);

TRACE_DEFINE_ENUM(XSCHED_FAULT_NONE);
TRACE_DEFINE_ENUM(XSCHED_FAULT_NONSENSE);
TRACE_DEFINE_ENUM(XSCHED_FAULT_STARVATION);
TRACE_DEFINE_ENUM(XSCHED_FAULT_SLOWNESS);

TRACE_DEFINE_ENUM(XSCHED_STATE_IDLE);
TRACE_DEFINE_ENUM(XSCHED_STATE_WAITING);
TRACE_DEFINE_ENUM(XSCHED_STATE_GRANTED);
TRACE_DEFINE_ENUM(XSCHED_STATE_DRAINING);
TRACE_DEFINE_ENUM(XSCHED_STATE_STALLED);

#define xs_show_reason(value) __print_symbolic(value, \
	{ XSCHED_REASON_OPEN, "open" }, \
	{ XSCHED_REASON_CLOSE, "close" }, \
	{ XSCHED_REASON_SUBMIT, "submit" }, \
	{ XSCHED_REASON_COMPLETE, "complete" }, \
	{ XSCHED_REASON_HINT, "hint" }, \
	{ XSCHED_REASON_TIMESLICE, "timeslice" }, \
	{ XSCHED_REASON_RANK, "rank" }, \
	{ XSCHED_REASON_GRACE, "grace" }, \
	{ XSCHED_REASON_WATCHDOG, "watchdog" }, \
	{ XSCHED_REASON_CAP, "cap" }, \
	{ XSCHED_REASON_FLOOR, "floor" }, \
	{ XSCHED_REASON_POLICY, "policy" }, \
	{ XSCHED_REASON_GANG, "gang" }, \
	{ XSCHED_REASON_EJECT, "eject" })

#define xs_show_fault(value) __print_symbolic(value, \
	{ XSCHED_FAULT_NONE, "none" }, \
	{ XSCHED_FAULT_NONSENSE, "nonsense" }, \
	{ XSCHED_FAULT_STARVATION, "starvation" }, \
	{ XSCHED_FAULT_SLOWNESS, "slowness" })

#define xs_show_state(value) __print_symbolic(value, \
	{ XSCHED_STATE_IDLE, "idle" }, \
	{ XSCHED_STATE_WAITING, "waiting" }, \
	{ XSCHED_STATE_GRANTED, "granted" }, \
	{ XSCHED_STATE_DRAINING, "draining" }, \
	{ XSCHED_STATE_STALLED, "stalled" })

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
	xs_show_state(__entry->state), xs_show_reason(__entry->reason)

DECLARE_EVENT_CLASS(xsched_queue,
		    TP_PROTO(const struct xs_event *event),
		    TP_ARGS(event),
		    TP_STRUCT__entry(XS_QUEUE_FIELDS),
		    TP_fast_assign(XS_QUEUE_ASSIGN();),
		    TP_printk(XS_QUEUE_FORMAT, XS_QUEUE_ARGS));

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
		      __entry->by_queue, __entry->by_pid));

TRACE_EVENT(xsched_created,
	    TP_PROTO(const struct xs_event *event),
	    TP_ARGS(event),
	    TP_STRUCT__entry(XS_QUEUE_FIELDS
			     __field(u32, uid)
			     __array(char, key, XSCHED_KEY_SIZE)
			     __array(char, comm, XSCHED_COMM_SIZE)),
	    TP_fast_assign(XS_QUEUE_ASSIGN();
			   __entry->uid = event->created.uid;
			   memcpy(__entry->key, event->created.key,
				  sizeof(__entry->key));
			   memcpy(__entry->comm, event->created.comm,
				  sizeof(__entry->comm));),
	    TP_printk(XS_QUEUE_FORMAT " uid=%u key=%s comm=%s", XS_QUEUE_ARGS,
		      __entry->uid, __entry->key, __entry->comm));

TRACE_EVENT(xsched_destroyed,
	    TP_PROTO(const struct xs_event *event),
	    TP_ARGS(event),
	    TP_STRUCT__entry(XS_QUEUE_FIELDS
			     __field(u64, device_ns)
			     __field(u64, wait_ns)),
	    TP_fast_assign(XS_QUEUE_ASSIGN();
			   __entry->device_ns = event->destroyed.device_ns;
			   __entry->wait_ns = event->destroyed.wait_ns;),
	    TP_printk(XS_QUEUE_FORMAT " device_ns=%llu wait_ns=%llu",
		      XS_QUEUE_ARGS, __entry->device_ns, __entry->wait_ns));

TRACE_EVENT(xsched_policy,
	    TP_PROTO(const struct xs_event *event),
	    TP_ARGS(event),
	    TP_STRUCT__entry(__field(u32, device)
			     __array(char, key, XSCHED_KEY_SIZE)
			     __array(char, policy, XS_POLICY_NAME_SIZE)
			     __field(u32, fault)),
	    TP_fast_assign(__entry->device = event->device;
			   __entry->fault = event->policy.fault;
			   memcpy(__entry->key, event->policy.key,
				  sizeof(__entry->key));
			   memcpy(__entry->policy, event->policy.name,
				  sizeof(__entry->policy));),
	    TP_printk("device=%u key=%s policy=%s fault=%s", __entry->device,
		      __entry->key, __entry->policy,
		      xs_show_fault(__entry->fault)));

#endif /* XS_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
