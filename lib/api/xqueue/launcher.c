// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * XQueueSubmit(). A program may submit to a queue that it has yet to resume, so
 * another thread has to do the waiting. It starts with the first callback.
 */
#include <pthread.h>
#include <stdlib.h>

#include "xqueue.h"

static __thread const struct xs_hwq *serving;

bool xs_is_launcher(const struct xs_hwq *q)
{
	return serving == q;
}

/* Waits until @seq callbacks have returned. The launcher itself cannot. */
bool xs_launcher_wait_locked(struct xs_hwq *q, u64 seq)
{
	if (xs_is_launcher(q))
		return false;
	while (q->launched < seq && !q->gone)
		xs_cond_wait(&q->changed, &xs_xq_lock, U64_MAX);
	return true;
}

/* A callback is one command, whatever calls it makes to the runtime. */
static XResult launch(struct xs_hwq *q, const struct xs_command *command,
		      bool *counted)
{
	struct xs_stream *s = q->hal->stream ? q->hal->stream(&q->hw) : NULL;
	struct xs_call call = {
		.signature = xs_hash((uintptr_t)command->launch, 64),
		.no_gate = true,
	};
	void *event = NULL;
	XResult result;

	*counted = s && xs_enter(s, &call);
	result = command->launch(xs_hwq_handle(q), command->data);
	if (*counted) {
		const struct xs_stream_desc *desc = xs_stream_desc(s);

		if (desc->unordered)
			event = desc->backend->mark(desc->handle, desc->priv);
		/* One that has failed may still have left work. */
		xs_leave(s, &call, true, event);
	}
	xs_stream_put(s);
	return result;
}

static void seal(struct xs_stream *s, void *unused)
{
	xs_stream_seal(s);
}

static void serve_locked(struct xs_hwq *q, struct xs_command *command)
{
	bool counted, is_last = command->link.next == &q->commands;
	XResult result;

	xs_mutex_unlock(&xs_xq_lock);
	result = launch(q, command, &counted);
	/* With no shim, a later mark could collide with the program's calls. */
	if (is_last)
		xs_lanes_visit(q->hw.handle, seal, NULL);
	xs_mutex_lock(&xs_xq_lock);

	xs_list_del(&command->link);
	free(command);
	q->launched++;
	q->uncounted -= counted;
	q->error = q->error ?: result;
	xs_cond_broadcast(&q->changed);
}

static void *serve(void *data)
{
	struct xs_hwq *q = data;

	pthread_setname_np(pthread_self(), "xsched-launch");
	serving = q;
	if (q->hal->enter)
		q->hal->enter(&q->hw);

	xs_mutex_lock(&xs_xq_lock);
	while (q->xq && !q->gone) {
		struct xs_command *command =
			xs_list_first(&q->commands, typeof(*command), link);

		if (command && !q->suspended)
			serve_locked(q, command);
		else
			xs_cond_wait(&q->changed, &xs_xq_lock, U64_MAX);
	}
	q->has_launcher = false;
	xs_cond_broadcast(&q->changed);
	xs_hwq_put_and_unlock(q);
	return NULL;
}

/* Not xs_thread_start(): callbacks are the program's, and may need signals. */
static bool start_locked(struct xs_hwq *q)
{
	pthread_t thread;

	if (!q->has_launcher && !pthread_create(&thread, NULL, serve, q)) {
		pthread_detach(thread);
		q->has_launcher = true;
		q->refs++;
	}
	return q->has_launcher;
}

static XResult submit_locked(struct xs_hwq *q, HwCommandHandle cmd)
{
	struct xs_command *command;

	if (!q->xq || q->ending)
		return kXSchedErrorNotFound;
	if (q->blocking && xs_is_launcher(q))
		return kXSchedErrorNotAllowed;
	if (!start_locked(q))
		return kXSchedErrorUnknown;
	command = xs_command_take_locked(cmd);
	if (!command)
		return kXSchedErrorNotFound;

	command->seq = ++q->submitted;
	q->uncounted++;
	xs_list_add_tail(&command->link, &q->commands);
	xs_cond_broadcast(&q->changed);
	if (q->blocking)
		xs_launcher_wait_locked(q, q->submitted);
	return kXSchedSuccess;
}

XResult XQueueSubmit(XQueueHandle xq, HwCommandHandle cmd)
{
	struct xs_hwq *q = xs_xq_get(xq);
	XResult result;

	if (!q)
		return kXSchedErrorNotFound;
	xs_mutex_lock(&xs_xq_lock);
	result = submit_locked(q, cmd);
	xs_mutex_unlock(&xs_xq_lock);
	xs_hwq_put(q);
	return result;
}
