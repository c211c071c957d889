/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What a program tells the scheduler. A hint takes effect at once, also for
 * work that is waiting, and may be changed at any time.
 */
#ifndef XSCHED_HINT_H
#define XSCHED_HINT_H

#include "types.h"

/*
 * Overrides the environment; only kSchedulerLocal reads @policy. Once a queue
 * has been scheduled, a process can no longer go to or from kSchedulerGlobal.
 */
XSCHED_API XResult XHintSetScheduler(XSchedulerType scheduler,
				     XPolicyType policy);

XSCHED_API XResult XHintPriority(XQueueHandle xq, Priority priority);
XSCHED_API XResult XHintUtilization(XQueueHandle xq, Utilization share);
/* These times count from when the queue gets work, and may be up to an hour. */
XSCHED_API XResult XHintDeadline(XQueueHandle xq, Deadline us);
XSCHED_API XResult XHintLaxity(XQueueHandle xq, Laxity us, Priority until_then,
			       Priority afterwards);

/* For all the process's queues. A time slice is at most a second. */
XSCHED_API XResult XHintTimeslice(Timeslice us);
XSCHED_API XResult XHintKDeadline(size_t k);

#endif /* XSCHED_HINT_H */
