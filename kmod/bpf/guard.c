// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Ejecting a BPF policy from a device. A fault is found in the middle of a
 * decision, so it is only noted there, and a timer changes the policy. Other
 * devices keep it: anyone can make a device, and starve a queue on that.
 * All under xs_lock().
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "bpf.h"
#include "kmod/core/internal.h"

#define CHECKS_PER_TIMEOUT 4

/*
 * An interrupt or a hypervisor can hold up any one call. So a slow call adds to
 * a score, a quick one takes a little off, and only a run of them reaches this.
 */
#define SLOW_CALL_SCORE 16
#define SLOWNESS_MAX (8 * SLOW_CALL_SCORE)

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

/* A call has taken @ticks jiffies, and it or a recent one was slow. */
void xs_guard_slow_call(struct xs_queue *q, unsigned long ticks)
{
	struct xs_guard *guard = xs_guard_of(q);

	guard->slowness += ticks > 1 ? SLOW_CALL_SCORE : -1;
	if (guard->slowness >= SLOWNESS_MAX)
		xs_guard_fault(q, XSCHED_FAULT_SLOWNESS);
}

static u64 timeout_of(const struct xs_rq *rq)
{
	return (u64)xs_bpf_ops_of(rq)->timeout_ms * NSEC_PER_MSEC;
}

/* To be called when a queue waits, unless the timer is armed. */
void xs_guard_watch(struct xs_queue *q)
{
	xs_timer_arm(xs_clock_of(q->rq), &xs_guard_of(q)->timer,
		     xs_now(q->rq) + timeout_of(q->rq) / CHECKS_PER_TIMEOUT);
}

/* It is not if the queue waits for its gang, a drain, or for its ceiling. */
static bool policy_is_to_blame(struct xs_queue *q)
{
	const struct xs_queue *leader = xs_rq_leader(q->rq);

	if (q->node.on || !leader)
		return false;
	return !xs_kqueue_of(q)->bpf.bounded ||
	       leader->node.level <= q->node.level;
}

static void check_waiters(struct xs_rq *rq)
{
	struct xs_queue *q;

	/* The list is in order of arrival. */
	xs_list_for_each(q, &rq->floor.blocked, blocked_link) {
		if (xs_now(rq) - q->blocked_at <= timeout_of(rq))
			break;
		if (policy_is_to_blame(q)) {
			xs_guard_fault(q, XSCHED_FAULT_STARVATION);
			return;
		}
	}
	q = xs_list_first(&rq->floor.blocked, struct xs_queue, blocked_link);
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
		check_waiters(&device->rq);
	if (device->guard.fault)
		eject(device);
}

/* Before the device has a policy, when that changes, and when it goes. */
void xs_guard_reset(struct xs_guard *guard)
{
	xs_timer_cancel(&xs_sched.clock, &guard->timer);
	*guard = (struct xs_guard){
		.timer.fire = guard_expired,
		.tenure = guard->tenure + 1,
	};
}
