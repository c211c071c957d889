/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the files of the XQueue API share. An HwQueue and its XQueue are one
 * object. The XQueue's hints are in the engine's store; see names.c there.
 */
#ifndef XS_XQUEUE_H
#define XS_XQUEUE_H

#include "lib/include/xsched/xsched.h"
#include "hal.h"
#include "kmod/core/base/list.h"
#include "lib/base/lock.h"
#include "lib/engine/names.h"

/**
 * struct xs_hwq - an HwQueue
 * @hal: its shim; constant
 * @hw: the runtime queue
 * @link: in the list of HwQueues
 * @refs: one for the list, one for the launcher, one for each call in progress
 * @xq: its XQueue, or 0
 * @commands: callbacks that have yet to return, oldest first
 * @changed: signals a change of @commands, @xq or the flags
 * @submitted: how many callbacks it has been given
 * @launched: how many callbacks have returned
 * @synced: how many callbacks' work the device is known to have finished
 * @uncounted: how many of the XQueue's callbacks no stream has counted
 * @error: the first error that a callback has returned since the last wait
 * @blocking: whether a submission waits for its callback
 * @suspended: the launcher's copy of the hint XSCHED_HINT_SUSPENDED
 * @ending: whether its XQueue is being destroyed
 * @gone: whether the program has destroyed the runtime queue
 * @has_launcher: whether a thread, the launcher, serves @commands
 *
 * xs_xq_lock covers the members from @link on.
 */
struct xs_hwq {
	const struct xs_hal *hal;
	struct xs_hw hw;
	struct xs_list link;
	u32 refs;
	XQueueHandle xq;
	struct xs_list commands;
	struct xs_cond changed;
	u64 submitted;
	u64 launched;
	u64 synced;
	u64 uncounted;
	XResult error;
	bool blocking;
	bool suspended;
	bool ending;
	bool gone;
	bool has_launcher;
};

/**
 * struct xs_command - a callback
 * @id: its handle
 * @launch: the function
 * @data: the argument for @launch
 * @link: in &xs_hwq.commands, once it is submitted
 * @seq: its number among the HwQueue's callbacks, from 1, once it is submitted
 */
struct xs_command {
	HwCommandHandle id;
	LaunchCallback launch;
	void *data;
	struct xs_list link;
	u64 seq;
};

static inline HwQueueHandle xs_hwq_handle(const struct xs_hwq *q)
{
	return (uintptr_t)q->hw.handle;
}

/* hwqueue.c. Take this before xs_names_lock, and call no runtime under it. */
extern struct xs_mutex xs_xq_lock;

XResult xs_hwq_create(HwQueueHandle *hwq, const struct xs_hal *hal,
		      struct xs_hw hw);
struct xs_hwq *xs_hwq_get(HwQueueHandle hwq);
struct xs_hwq *xs_xq_get(XQueueHandle xq);
void *xs_hwq_handle_in(void *context);
void xs_hwq_put_and_unlock(struct xs_hwq *q);
void xs_hwq_put(struct xs_hwq *q);
bool xs_xq_destroy_orphan(XQueueHandle xq);

/* xqueue.c */
bool xs_hal_is_automatic(const struct xs_hal *hal);

/* hint.c */
XResult xs_xq_set(struct xs_hwq *q, enum xsched_hint hint, s64 value);
XResult xs_xq_suspend(struct xs_hwq *q, bool suspended);
int xs_xq_suspend_handle(void *handle, bool suspended);
void xs_xq_unblock(struct xs_hwq *q);

/* command.c */
struct xs_command *xs_command_take_locked(HwCommandHandle cmd);
bool xs_command_is_used_locked(HwCommandHandle cmd);

/* launcher.c */
bool xs_is_launcher(const struct xs_hwq *q);
bool xs_launcher_wait_locked(struct xs_hwq *q, u64 seq);

/* wait.c */
XResult xs_xq_wait_all(struct xs_hwq *q);
void xs_xq_wait_streams(struct xs_hwq *q);

/* runtimes.c */
void xs_hal_load(const char *shim, size_t nr_earlier);

/* linked.c */
void xs_hal_warn_if_linked(const char *shim);

#endif /* XS_XQUEUE_H */
