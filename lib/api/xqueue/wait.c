// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The calls that ask after an XQueue's work, wait for it or suspend it.
 */
#include "xqueue.h"

struct tally {
	bool busy;
	u64 commands;
};

static void add_up(struct xs_stream *s, void *data)
{
	struct xs_progress progress = xs_stream_progress(s);
	struct tally *tally = data;

	tally->busy |= progress.submitted != progress.completed;
	tally->commands += progress.commands;
}

static void check(struct xs_stream *s, void *unused)
{
	xs_stream_check(s);
}

static struct tally tally_of(struct xs_hwq *q)
{
	struct tally tally;

	xs_mutex_lock(&xs_xq_lock);
	tally.busy = q->launched != q->submitted;
	tally.commands = q->uncounted;
	xs_mutex_unlock(&xs_xq_lock);
	xs_lanes_visit(q->hw.handle, add_up, &tally);
	return tally;
}

static bool is_busy(struct xs_hwq *q)
{
	xs_lanes_visit(q->hw.handle, check, NULL);
	return tally_of(q).busy;
}

/* Waits for all batches that @s has now, or for only the @launched ones. */
static void wait_for_batches(struct xs_stream *s, void *launched)
{
	struct xs_progress progress = xs_stream_progress(s);

	xs_stream_await(s, launched ? progress.launched : progress.submitted);
}

void xs_xq_wait_streams(struct xs_hwq *q)
{
	xs_lanes_visit(q->hw.handle, wait_for_batches, NULL);
}

static void synced(struct xs_stream *s, void *ticket)
{
	xs_sync_end(s, *(u64 *)ticket);
}

static bool sync_device(struct xs_hwq *q)
{
	u64 ticket = xs_sync_begin();

	if (!q->hal->sync(&q->hw))
		return false;
	xs_lanes_visit(q->hw.handle, synced, &ticket);
	return true;
}

/* Waits for the work of the first @seq callbacks, and drops the lock. */
static XResult wait_and_unlock(struct xs_hwq *q, u64 seq)
{
	XResult result = kXSchedErrorNotAllowed;
	bool waited = xs_launcher_wait_locked(q, seq);

	if (waited) {
		result = q->error;
		q->error = kXSchedSuccess;
	}
	xs_mutex_unlock(&xs_xq_lock);
	if (!waited)
		return result;
	if (!sync_device(q))
		result = result ?: kXSchedErrorHardware;

	xs_mutex_lock(&xs_xq_lock);
	q->synced = max(q->synced, seq);
	xs_mutex_unlock(&xs_xq_lock);
	return result;
}

XResult xs_xq_wait_all(struct xs_hwq *q)
{
	XResult result;

	xs_mutex_lock(&xs_xq_lock);
	result = wait_and_unlock(q, q->submitted);
	/* So that the queue is idle now, and not only soon. */
	if (!xs_is_launcher(q))
		xs_xq_wait_streams(q);
	return result;
}

XResult XQueueWaitAll(XQueueHandle xq)
{
	struct xs_hwq *q = xs_xq_get(xq);
	XResult result = q ? xs_xq_wait_all(q) : kXSchedErrorNotFound;

	xs_hwq_put(q);
	return result;
}

static XResult wait_for_command(struct xs_hwq *q, HwCommandHandle cmd)
{
	const struct xs_command *command;

	xs_mutex_lock(&xs_xq_lock);
	if (!xs_command_is_used_locked(cmd)) {
		xs_mutex_unlock(&xs_xq_lock);
		return kXSchedErrorNotFound;
	}
	xs_list_for_each(command, &q->commands, link) {
		if (command->id == cmd)
			break;
	}
	return wait_and_unlock(q, command ? command->seq : q->launched);
}

XResult XQueueWait(XQueueHandle xq, HwCommandHandle cmd)
{
	struct xs_hwq *q = xs_xq_get(xq);
	XResult result = q ? wait_for_command(q, cmd) : kXSchedErrorNotFound;

	xs_hwq_put(q);
	return result;
}

XResult XQueueQuery(XQueueHandle xq, XQueueState *state)
{
	struct xs_hwq *q = state ? xs_xq_get(xq) : NULL;

	if (!q)
		return state ? kXSchedErrorNotFound : kXSchedErrorInvalidValue;
	*state = is_busy(q) ? kQueueStateReady : kQueueStateIdle;
	xs_hwq_put(q);
	return kXSchedSuccess;
}

XResult XQueueProfileHwCommandCount(XQueueHandle xq, int64_t *count)
{
	struct xs_hwq *q = count ? xs_xq_get(xq) : NULL;

	if (!q)
		return count ? kXSchedErrorNotFound : kXSchedErrorInvalidValue;
	*count = (int64_t)tally_of(q).commands;
	xs_hwq_put(q);
	return kXSchedSuccess;
}

static XResult suspend(struct xs_hwq *q, s64 flags)
{
	const s64 first = kQueueSuspendFlagWaitAll | kQueueSuspendFlagWaitIdle;
	XResult result = kXSchedSuccess, error;

	if (flags && xs_is_launcher(q))
		return kXSchedErrorNotAllowed;
	/* The work of a queue that is suspended already would never end. */
	while ((flags & first) &&
	       !xs_hint_get(q->hw.handle, XSCHED_HINT_SUSPENDED)) {
		error = xs_xq_wait_all(q);
		result = result ?: error;
		if (!(flags & kQueueSuspendFlagWaitIdle) || !is_busy(q))
			break;
	}

	error = xs_xq_suspend(q, true);
	if (!error && (flags & kQueueSuspendFlagSyncHwQueue))
		xs_lanes_visit(q->hw.handle, wait_for_batches, q);
	return error ?: result;
}

XResult XQueueSuspend(XQueueHandle xq, int64_t flags)
{
	struct xs_hwq *q = xs_xq_get(xq);
	XResult result = q ? suspend(q, flags) : kXSchedErrorNotFound;

	xs_hwq_put(q);
	return result;
}

XResult XQueueResume(XQueueHandle xq, int64_t flags)
{
	struct xs_hwq *q = xs_xq_get(xq);
	XResult result = kXSchedErrorNotSupported;

	if (!q)
		return kXSchedErrorNotFound;
	if (!(flags & kQueueResumeFlagDropCommands))
		result = xs_xq_suspend(q, false);
	xs_hwq_put(q);
	return result;
}
