// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Ejecting a BPF policy from a device. A fault is found in the middle of a
 * decision, so it is only noted there, and a timer changes the policy. Other
 * devices keep the policy, since any user can make a device of their own and
 * starve a queue on it. Everything here runs under xs_lock(), which
 * xs_guard_of() asserts.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "bpf.h"
#include "kmod/policy/policy.h"
#include "kmod/hooks.h"
#include "kmod/lock.h"
#include "kmod/object/device.h"
#include "kmod/object/queue.h"

#define CHECKS_PER_TIMEOUT 4

/*
 * An interrupt or a hypervisor can delay any one call, so one slow call is no
 * fault. Each call adds to a debt what it takes beyond its allowance, or repays
 * what it leaves unused. A policy is ejected when the debt reaches its limit.
 */
#define CALL_ALLOWANCE_NS (500 * NSEC_PER_USEC)
#define CALL_COUNTED_MAX_NS (16 * NSEC_PER_MSEC)
#define DEBT_MAX_NS (128 * NSEC_PER_MSEC)

const char *xs_fault_name(enum xsched_fault fault)
{
	static const char *const names[] = {
		[XSCHED_FAULT_NONE] = "none",
		[XSCHED_FAULT_NONSENSE] = "nonsense",
		[XSCHED_FAULT_STARVATION] = "starvation",
		[XSCHED_FAULT_SLOWNESS] = "slowness",
	};

	return names[fault];
}

/* Has the policy ejected at the next xs_lock(). Only its first fault counts. */
void xs_guard_fault(struct xs_queue *q, enum xsched_fault fault)
{
	struct xs_guard *guard = xs_guard_of(q);

	if (guard->fault)
		return;
	guard->fault = fault;
	guard->culprit = xs_kqueue_of(q)->id;
	xs_timer_arm(xs_clock_of(q->rq), &guard->timer, 0);
}

/* Counts a call that took @ns. With no debt, calls of 0 ns may be left out. */
void xs_guard_count_call(struct xs_queue *q, u64 ns)
{
	struct xs_guard *guard = xs_guard_of(q);
	u64 debt = guard->debt_ns + min_t(u64, ns, CALL_COUNTED_MAX_NS);

	guard->debt_ns = debt - min_t(u64, debt, CALL_ALLOWANCE_NS);
	if (guard->debt_ns >= DEBT_MAX_NS)
		xs_guard_fault(q, XSCHED_FAULT_SLOWNESS);
}

static u64 timeout_of(const struct xs_rq *rq)
{
	return (u64)xs_bpf_ops_of(rq)->timeout_ms * NSEC_PER_MSEC;
}

static u64 interval_of(const struct xs_rq *rq)
{
	return timeout_of(rq) / CHECKS_PER_TIMEOUT;
}

/* To be called when a queue waits, unless the timer is armed. */
void xs_guard_watch(struct xs_queue *q)
{
	xs_timer_arm(xs_clock_of(q->rq), &xs_guard_of(q)->timer,
		     xs_now(q->rq) + interval_of(q->rq));
}

/*
 * The policy is not to blame if the queue is chosen and waits for its gang or a
 * drain, or if it is passed over only because its ceiling lowered its level.
 */
static bool policy_is_to_blame(struct xs_queue *q)
{
	const struct xs_queue *leader = xs_rq_leader(q->rq);

	if (q->node.on || !leader)
		return false;
	return !xs_kqueue_of(q)->bpf.bounded ||
	       leader->node.level <= q->node.level;
}

/* Whether the chosen queue has been kept out for all of the last interval. */
static bool is_held_up_by_drain(struct xs_rq *rq)
{
	struct xs_queue *q = xs_rq_leader(rq);

	if (!rq->policy->drains || !q || q->state == XSCHED_STATE_GRANTED)
		return false;
	xs_list_for_each(q, &rq->queues, rq_link) {
		if (q->state == XSCHED_STATE_DRAINING &&
		    xs_now(rq) - q->since >= interval_of(rq))
			return true;
	}
	return false;
}

static void check_waiters(struct xs_rq *rq, struct xs_guard *guard)
{
	struct xs_queue *q;

	if (is_held_up_by_drain(rq))
		guard->excused_at = xs_now(rq);

	/* The list is in order of arrival. */
	xs_list_for_each(q, &rq->floor.contenders, contender_link) {
		if (xs_now(rq) - max(q->contending_since, guard->excused_at) <=
		    timeout_of(rq))
			break;
		if (policy_is_to_blame(q)) {
			xs_guard_fault(q, XSCHED_FAULT_STARVATION);
			return;
		}
	}
	q = xs_list_first(&rq->floor.contenders, struct xs_queue,
			  contender_link);
	if (q)
		xs_guard_watch(q);
}

static void eject(struct xs_device *device)
{
	struct xs_ejection *record = &device->ejection;

	record->fault = device->guard.fault;
	record->queue = device->guard.culprit;
	strscpy(record->policy, device->rq.policy->name,
		sizeof(record->policy));
	pr_warn_ratelimited("ejected %s from %s for %s, at queue %u\n",
			    record->policy, device->key,
			    xs_fault_name(record->fault), record->queue);
	xs_device_set_policy(device, device->builtin, XSCHED_REASON_EJECT);
}

static void guard_expired(struct xs_timer *timer)
{
	struct xs_device *device =
		container_of(timer, struct xs_device, guard.timer);

	if (!device->guard.fault)
		check_waiters(&device->rq, &device->guard);
	if (device->guard.fault)
		eject(device);
}

/* To be called when a device is made, changes its policy, or is removed. */
void xs_guard_reset(struct xs_guard *guard)
{
	xs_timer_cancel(&xs_sched.clock, &guard->timer);
	*guard = (struct xs_guard){
		.timer.fire = guard_expired,
		.tenure = guard->tenure + 1,
	};
}
