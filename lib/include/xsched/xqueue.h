/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * XQueues. A call from <xsched/RUNTIME/hal.h> makes a stream an HwQueue, and
 * XQueueCreate() has that scheduled: all its work if the runtime's shim is
 * preloaded, and otherwise what goes through XQueueSubmit().
 *
 * Any thread may make these calls. A callback that would wait for its own queue
 * gets kXSchedErrorNotAllowed. A forked child has none of the parent's handles.
 */
#ifndef XSCHED_XQUEUE_H
#define XSCHED_XQUEUE_H

#include "types.h"

/*
 * The queue gets the best preemption level up to @level, and the environment's
 * hints. If @hwq has an XQueue already, this returns it and changes nothing.
 */
XSCHED_API XResult XQueueCreate(XQueueHandle *xq, HwQueueHandle hwq,
				int64_t level, int64_t flags);
/* Also finds a stream that is scheduled because XSCHED_AUTO_XQUEUE is on. */
XSCHED_API XResult XQueueGet(XQueueHandle *xq, HwQueueHandle hwq);
/*
 * Resumes the queue, waits for its work and takes its hints back. A priority
 * goes back to the program's, or else to 0: not to its cgroup's. No other
 * thread may be using the stream.
 */
XSCHED_API XResult XQueueDestroy(XQueueHandle xq);

XSCHED_API XResult XQueueSetPreemptLevel(XQueueHandle xq, XPreemptLevel level);
/* The most commands in flight, and in a batch. Below 1 changes nothing. */
XSCHED_API XResult XQueueSetLaunchConfig(XQueueHandle xq, int64_t threshold,
					 int64_t batch_size);

/*
 * Uses @cmd up. A thread of the queue's own runs the callbacks in order, each
 * when the scheduler lets it, with the stream's context current.
 */
XSCHED_API XResult XQueueSubmit(XQueueHandle xq, HwCommandHandle cmd);
/*
 * These wait until the device has done the work of @cmd, or of all commands so
 * far. They return the first error of a callback since the last wait.
 */
XSCHED_API XResult XQueueWait(XQueueHandle xq, HwCommandHandle cmd);
XSCHED_API XResult XQueueWaitAll(XQueueHandle xq);
XSCHED_API XResult XQueueQuery(XQueueHandle xq, XQueueState *state);
/* How many commands the queue has been given. */
XSCHED_API XResult XQueueProfileHwCommandCount(XQueueHandle xq, int64_t *count);

/* Starts no more of the queue's work. One resume undoes any number of these. */
XSCHED_API XResult XQueueSuspend(XQueueHandle xq, int64_t flags);
XSCHED_API XResult XQueueResume(XQueueHandle xq, int64_t flags);

/* Its XQueue must have been destroyed. The stream itself stays. */
XSCHED_API XResult HwQueueDestroy(HwQueueHandle hwq);
/* Uses @cmd up: runs the callback now, in this thread, and gives its result. */
XSCHED_API XResult HwQueueLaunch(HwQueueHandle hwq, HwCommandHandle cmd);
XSCHED_API XResult HwQueueSynchronize(HwQueueHandle hwq);

XSCHED_API XResult HwCommandCreateCallback(HwCommandHandle *cmd,
					   LaunchCallback launch, void *data);
/* For a command that has not been used up. */
XSCHED_API XResult HwCommandDestroy(HwCommandHandle cmd);

#endif /* XSCHED_XQUEUE_H */
