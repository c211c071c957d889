// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The calls that set hints.
 */
#include "kmod/policy/names.h"
#include "xqueue.h"

static XResult result_of(int err)
{
	switch (-err) {
	case 0:
		return kXSchedSuccess;
	case ERANGE:
		return kXSchedErrorInvalidValue;
	case ENOENT:
		return kXSchedErrorNotFound;
	case EBUSY:
		return kXSchedErrorNotAllowed;
	case EOPNOTSUPP:
		return kXSchedErrorNotSupported;
	default:
		return kXSchedErrorBadResponse;
	}
}

static void put(struct xsched_hints *hints, enum xsched_hint hint, s64 value)
{
	xs_hints_put(hints, hint, xs_hint_fit(hint, value));
}

static struct xsched_hints just(enum xsched_hint hint, s64 value)
{
	struct xsched_hints hints = {};

	put(&hints, hint, value);
	return hints;
}

XResult xs_xq_set(struct xs_hwq *q, enum xsched_hint hint, s64 value)
{
	struct xsched_hints hints = just(hint, value);

	return result_of(xs_hints_set(q->hw.handle, &hints, true));
}

/* The launcher obeys a suspension too, since an XQueue may have no stream. */
static int suspend(struct xs_hwq *q, bool suspended)
{
	struct xsched_hints hints = just(XSCHED_HINT_SUSPENDED, suspended);
	int err = -ENOENT;

	xs_mutex_lock(&xs_xq_lock);
	if (!suspended || !q->ending) {
		err = xs_hints_set(q->hw.handle, &hints, true);
		q->suspended = suspended && !err;
		xs_cond_broadcast(&q->changed);
	}
	xs_mutex_unlock(&xs_xq_lock);
	return err;
}

XResult xs_xq_suspend(struct xs_hwq *q, bool suspended)
{
	return result_of(suspend(q, suspended));
}

/* For libxsched.h, which has the runtime's handle and returns an errno. */
int xs_xq_suspend_handle(void *handle, bool suspended)
{
	struct xsched_hints hints = just(XSCHED_HINT_SUSPENDED, suspended);
	struct xs_hwq *q;
	bool named;
	int err;

	/* A new XQueue copies the hint under this lock, so it sees this. */
	xs_mutex_lock(&xs_xq_lock);
	named = xs_is_named(handle);
	err = named ? 0 : xs_hints_set(handle, &hints, false);
	xs_mutex_unlock(&xs_xq_lock);
	if (!named)
		return err;

	q = xs_hwq_get((uintptr_t)handle);
	err = q ? suspend(q, suspended) : -ENOENT;
	xs_hwq_put(q);
	return err;
}

/* For a queue that is about to be waited for, and then forgotten. */
void xs_xq_unblock(struct xs_hwq *q)
{
	if (xs_hint_get(q->hw.handle, XSCHED_HINT_PRIORITY) ==
	    PRIORITY_NO_EXECUTE)
		xs_xq_set(q, XSCHED_HINT_PRIORITY, PRIORITY_MIN);
	xs_xq_suspend(q, false);
}

static XResult set(XQueueHandle xq, struct xsched_hints hints)
{
	struct xs_hwq *q = xs_xq_get(xq);
	int err = q ? xs_hints_set(q->hw.handle, &hints, true) : -ENOENT;

	xs_hwq_put(q);
	return result_of(err);
}

static XResult set_all(struct xsched_hints hints)
{
	return result_of(xs_hints_set_all(&hints));
}

XResult XQueueSetPreemptLevel(XQueueHandle xq, XPreemptLevel level)
{
	return set(xq, just(XSCHED_HINT_LEVEL, level));
}

XResult XQueueSetLaunchConfig(XQueueHandle xq, int64_t threshold,
			      int64_t batch_size)
{
	struct xsched_hints hints = {};

	if (threshold > 0)
		put(&hints, XSCHED_HINT_THRESHOLD, threshold);
	if (batch_size > 0)
		put(&hints, XSCHED_HINT_BATCH_SIZE, batch_size);
	return set(xq, hints);
}

XResult XHintPriority(XQueueHandle xq, Priority priority)
{
	return set(xq, just(XSCHED_HINT_PRIORITY, priority));
}

XResult XHintUtilization(XQueueHandle xq, Utilization share)
{
	return set(xq, just(XSCHED_HINT_SHARE, share));
}

/* To the scheduler, a deadline of 0 is none. */
XResult XHintDeadline(XQueueHandle xq, Deadline us)
{
	return set(xq, just(XSCHED_HINT_DEADLINE, us ?: 1));
}

XResult XHintLaxity(XQueueHandle xq, Laxity us, Priority until_then,
		    Priority afterwards)
{
	struct xsched_hints hints = just(XSCHED_HINT_LAXITY, us);

	put(&hints, XSCHED_HINT_LAX_PRIORITY, until_then);
	put(&hints, XSCHED_HINT_PRIORITY, afterwards);
	return set(xq, hints);
}

XResult XHintTimeslice(Timeslice us)
{
	if ((u64)us == TIMESLICE_UNLIMITED)
		us = TIMESLICE_MAX;
	return set_all(just(XSCHED_HINT_TIMESLICE, us));
}

XResult XHintKDeadline(size_t k)
{
	return set_all(just(XSCHED_HINT_KDEADLINE, min_t(u64, k, INT64_MAX)));
}

XResult XHintSetScheduler(XSchedulerType scheduler, XPolicyType policy)
{
	if (scheduler == kSchedulerGlobal)
		return result_of(xs_choose_scheduler(XS_SCHEDULER_GLOBAL,
						     NULL));
	if (scheduler == kSchedulerAppManaged)
		return result_of(xs_choose_scheduler(XS_SCHEDULER_APP, NULL));
	if (scheduler != kSchedulerLocal || policy <= kPolicyUnknown ||
	    policy >= kPolicyMax)
		return kXSchedErrorInvalidValue;
	return result_of(xs_choose_scheduler(XS_SCHEDULER_LOCAL,
					     xs_policy_name(policy - 1)));
}
