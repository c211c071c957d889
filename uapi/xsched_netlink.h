/* SPDX-License-Identifier: (GPL-2.0-only WITH Linux-syscall-note) OR MIT */
/*
 * Telemetry: what the scheduler reports.
 */
#ifndef _UAPI_XSCHED_NETLINK_H
#define _UAPI_XSCHED_NETLINK_H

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
};

#endif /* _UAPI_XSCHED_NETLINK_H */
