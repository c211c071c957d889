// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Devices, the current context and streams. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core.h"

/* Nothing can wait for these. */
#define UNWAITABLE                                         \
	(ACL_STREAM_PERSISTENT | ACL_STREAM_CPU_SCHEDULE | \
	 ACL_STREAM_DEVICE_USE_ONLY)

pthread_mutex_t cann_lock = PTHREAD_MUTEX_INITIALIZER;
struct cann_stream *cann_streams;
static __thread struct cann_context *current;

bool cann_soc_is(const char *prefix)
{
	const char *soc = getenv("STANDIN_SOC") ?: "Ascend310P3";

	return !strncmp(soc, prefix, strlen(prefix));
}

/* An ascending list of ids below @limit, up to its first bad entry. */
static int parse_ids(const char *variable, int limit, uint32_t *ids)
{
	const char *text = getenv(variable);
	int n = 0;

	for (; !text && n < limit; n++)
		ids[n] = n;
	while (text && *text >= '0' && *text <= '9') {
		char *end;
		long id = strtol(text, &end, 10);

		if (id >= limit || (n && id <= ids[n - 1]) ||
		    (*end && *end != ','))
			break;
		ids[n++] = id;
		text = end + !!*end;
	}
	return n;
}

static int physical_ids(uint32_t *ids)
{
	return parse_ids("STANDIN_PHYSICAL_DEVICES", vaccel_open(), ids);
}

int cann_visible(uint32_t logical[VACCEL_MAX_DEVICES])
{
	return parse_ids("ASCEND_RT_VISIBLE_DEVICES", physical_ids(logical),
			 logical);
}

int rtGetDevicePhyIdByIndex(uint32_t user, uint32_t *physical)
{
	uint32_t logical[VACCEL_MAX_DEVICES], ids[VACCEL_MAX_DEVICES];
	uint32_t visible = cann_visible(logical);

	if (!visible)
		return ACL_ERROR_RT_NO_DEVICE;
	if (user >= visible || (int)logical[user] >= physical_ids(ids))
		return ACL_ERROR_RT_INVALID_DEVICEID;
	*physical = ids[logical[user]];
	return 0;
}

struct cann_context *cann_current(void)
{
	return cann_is(current, CANN_CONTEXT) ? current : NULL;
}

void cann_set_current(struct cann_context *context)
{
	current = context;
}

int cann_error(int negative_errno)
{
	switch (-negative_errno) {
	case 0:
		return 0;
	case EINVAL:
	case E2BIG:
		return ACL_ERROR_RT_PARAM_INVALID;
	case ENOMEM:
		return ACL_ERROR_RT_MEMORY_ALLOCATION;
	case ENOSPC:
	case EAGAIN:
		return ACL_ERROR_RT_NO_STREAM_RESOURCE;
	case ETIME:
		return ACL_ERROR_RT_STREAM_SYNC_TIMEOUT;
	case ETIMEDOUT:
	case ECONNRESET:
		return ACL_ERROR_RT_AICORE_TIMEOUT;
	case EFAULT:
	case EPROTO:
		return ACL_ERROR_RT_AICORE_EXCEPTION;
	}
	return ACL_ERROR_INTERNAL_ERROR;
}

int cann_stream_create(struct cann_context *context, uint32_t flags,
		       struct cann_stream **stream)
{
	struct cann_stream *made = vaccel_alloc(sizeof(*made), CANN_STREAM);
	int err = -ENOMEM;

	if (made)
		err = vaccel_stream_create(context->physical, &made->queue);
	if (err) {
		vaccel_free(made, CANN_STREAM);
		return cann_error(err);
	}
	made->context = context;
	made->flags = flags;
	pthread_mutex_lock(&cann_lock);
	made->next = cann_streams;
	cann_streams = made;
	pthread_mutex_unlock(&cann_lock);
	*stream = made;
	return 0;
}

int rtStreamCreateWithFlags(void **stream, int32_t priority, uint32_t flags)
{
	struct cann_stream **made = (struct cann_stream **)stream;
	int err;

	if (!cann_current())
		return ACL_ERROR_RT_CONTEXT_NULL;
	if (flags & ~RT_STREAM_FORBIDDEN_DEFAULT)
		return ACL_ERROR_RT_FEATURE_NOT_SUPPORT;
	err = cann_stream_create(current, 0, made);
	if (!err)
		(*made)->synchronous = flags;
	return err;
}

void cann_stream_destroy(struct cann_stream *stream)
{
	struct vaccel_stream *queue = stream->queue;
	struct cann_stream **link = &cann_streams;

	pthread_mutex_lock(&cann_lock);
	while (*link != stream)
		link = &(*link)->next;
	*link = stream->next;
	pthread_mutex_unlock(&cann_lock);
	vaccel_free(stream, CANN_STREAM);
	vaccel_stream_destroy(queue);
}

int cann_stream(void *handle, struct cann_stream **stream)
{
	if (!cann_current())
		return ACL_ERROR_RT_CONTEXT_NULL;
	*stream = handle ?: current->default_stream;
	if (!cann_is(*stream, CANN_STREAM) || (*stream)->context != current)
		return ACL_ERROR_RT_STREAM_CONTEXT;
	return 0;
}

int xpusched_stream_binding(void *stream, int *fd, uint64_t *cookie)
{
	struct cann_stream *s = stream;

	if (!s && cann_current())
		s = current->default_stream;
	if (!s || !cann_is(s, CANN_STREAM))
		return -EINVAL;
	return vaccel_stream_binding(s->queue, fd, cookie);
}

bool cann_break_capture(struct cann_graph *graph)
{
	if (!graph || !cann_is(graph, CANN_GRAPH) || !graph->capture)
		return false;
	graph->capture = ACL_CAPTURE_INVALIDATED;
	return true;
}

/* The error manager's messages for this thread. */
static __thread char messages[4096];

int cann_report(const char *file, const char *function, uint32_t line,
		const char *code, const char *format, ...)
{
	size_t used = strlen(messages);
	char text[CANN_MESSAGE_MAX];
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	if (length < 0 || length >= CANN_MESSAGE_MAX)
		return -1;
	snprintf(messages + used, sizeof(messages) - used,
		 "%s: %s[FUNC:%s][FILE:%s][LINE:%u]\n", code, text, function,
		 file, line);
	return 0;
}

int cann_check(void)
{
	struct cann_context *context = cann_current();
	int err = 0;

	if (!context || !getenv("STANDIN_STOP_ON_FAILURE"))
		return 0;
	pthread_mutex_lock(&cann_lock);
	for (struct cann_stream *s = cann_streams; s && !err; s = s->next) {
		if (s->context == context && s->queue)
			err = vaccel_stream_error(s->queue, false);
	}
	if (err && !context->reported)
		cann_report("core.c", __func__, __LINE__, "EZ9999", "%s",
			    CANN_FAULT_TEXT);
	context->reported |= err != 0;
	pthread_mutex_unlock(&cann_lock);
	return cann_error(err);
}

const char *cann_take_messages(void)
{
	static __thread char taken[sizeof(messages)];

	memcpy(taken, messages, sizeof(taken));
	messages[0] = '\0';
	return taken[0] ? taken : NULL;
}

/* In CANN this is libacl_rt.so's, with its state in a library of its own. */
const char *aclGetRecentErrMsg(void)
{
	return cann_take_messages();
}

int cann_sync(struct cann_stream *stream, int32_t timeout)
{
	struct vaccel_stream *queue = stream->queue;
	int err;

	if (timeout < -1)
		return ACL_ERROR_RT_PARAM_INVALID;
	if (cann_break_capture(stream->graph))
		return ACL_ERROR_RT_STREAM_CAPTURED;
	if (stream->flags & UNWAITABLE)
		return 0;
	err = cann_error(vaccel_stream_sync(queue, timeout * 1000000LL));
	err = err ?: cann_check();
	return err ?: cann_error(vaccel_stream_error(queue, true));
}

int cann_graph_add(struct cann_graph *graph, const struct cann_task *task)
{
	struct cann_task *tasks;
	void *arg;

	if (graph->capture == ACL_CAPTURE_INVALIDATED)
		return ACL_ERROR_RT_CAPTURE_INVALIDATED;
	if (graph->complete)
		return ACL_ERROR_RT_PARAM_INVALID;
	tasks = reallocarray(graph->tasks, graph->nr_tasks + 1, sizeof(*tasks));
	if (!tasks)
		return ACL_ERROR_RT_MEMORY_ALLOCATION;
	graph->tasks = tasks;
	arg = malloc(task->size);
	if (!arg)
		return ACL_ERROR_RT_MEMORY_ALLOCATION;
	tasks[graph->nr_tasks] = *task;
	tasks[graph->nr_tasks++].arg = memcpy(arg, task->arg, task->size);
	return 0;
}

void cann_graph_destroy(struct cann_graph *graph)
{
	for (size_t i = 0; i < graph->nr_tasks; i++)
		free((void *)graph->tasks[i].arg);
	free(graph->tasks);
	vaccel_free(graph, CANN_GRAPH);
}

int cann_issue(void *stream, const struct cann_task *task)
{
	struct cann_stream *s;
	int err = cann_stream(stream, &s);

	if (err)
		return err;
	if (s->graph) {
		pthread_mutex_lock(&cann_lock);
		err = cann_graph_add(s->graph, task);
		pthread_mutex_unlock(&cann_lock);
		return err;
	}
	if (s->flags & ACL_STREAM_PERSISTENT)
		return ACL_ERROR_RT_PARAM_INVALID;
	err = task->issue(s->queue, task->arg);
	/* A full queue blocks the caller. */
	if (err == -EAGAIN && !vaccel_stream_sync(s->queue, VACCEL_FOREVER))
		err = task->issue(s->queue, task->arg);
	return cann_error(err);
}
