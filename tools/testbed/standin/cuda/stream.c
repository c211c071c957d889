// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Streams and events. */
#include <unistd.h>

#include "core.h"

#define PAGE 4096
#define WAIT_VALUE_POLL_US 200

static unsigned long nr_queries;

static bool is_idle(const struct stream *s)
{
	return !vaccel_stream_sync(s->queue, 0);
}

static void stream_free(struct stream **at)
{
	struct stream *s = *at;

	*at = s->next;
	vaccel_stream_destroy(s->queue);
	vaccel_free(s, STREAM);
}

static struct stream *stream_new(struct context *context, bool blocking)
{
	struct stream *s = vaccel_alloc(sizeof(*s), STREAM);

	for (struct stream **at = &context->streams; *at;) {
		if ((*at)->destroyed && is_idle(*at))
			stream_free(at);
		else
			at = &(*at)->next;
	}
	if (vaccel_stream_create(context->device, &s->queue))
		abort();
	s->context = context;
	s->blocking = blocking;
	s->next = context->streams;
	context->streams = s;
	return s;
}

void context_clear(struct context *context)
{
	while (context->streams)
		stream_free(&context->streams);
	while (context->events) {
		struct event *event = context->events;

		context->events = event->next;
		vaccel_free(event, EVENT);
	}
	context->legacy = NULL;
	context->registered = NULL;
}

/* NULL for a default stream if there is no context. */
struct stream *stream_of(void *handle)
{
	struct context *context = current();
	struct stream *s;

	if (!handle)
		handle = per_thread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
	if (handle != CU_STREAM_LEGACY && handle != CU_STREAM_PER_THREAD) {
		s = live(handle, STREAM);
		return live(s->destroyed ? NULL : s, STREAM);
	}
	if (!context)
		return NULL;
	if (handle == CU_STREAM_LEGACY) {
		context->legacy = context->legacy ?: stream_new(context, true);
		return context->legacy;
	}

	for (s = context->streams; s; s = s->next) {
		if (s->thread == this_thread())
			return s;
	}
	s = stream_new(context, true);
	s->thread = this_thread();
	return s;
}

/* Comes before any command: the legacy and blocking streams take turns. */
int stream_order(struct stream *s)
{
	const struct stream *legacy;

	if (!s)
		return CUDA_ERROR_INVALID_CONTEXT;
	if (!s->blocking || s->capture)
		return 0;

	legacy = s->context->legacy;
	for (struct stream *o = s->context->streams; o; o = o->next) {
		if (o == s || !o->blocking || (s != legacy && o != legacy))
			continue;
		if (o->capture) {
			o->capture->spoilt = true;
			return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
		}
		if (!is_idle(o))
			vaccel_stream_wait(s->queue,
					   vaccel_event_record(o->queue));
	}
	return 0;
}

int cuStreamCreate(void **stream, unsigned int flags)
{
	LOCKED;

	if (!current())
		return CUDA_ERROR_INVALID_CONTEXT;
	*stream = stream_new(current(), !(flags & CU_STREAM_NON_BLOCKING));
	return 0;
}

int cuStreamDestroy_v2(void *stream)
{
	LOCKED;

	stream_of(live(stream, STREAM))->destroyed = true;
	return 0;
}

int cuStreamGetCtx(void *stream, void **context)
{
	LOCKED;
	const struct stream *s = stream_of(stream);

	if (!s)
		return CUDA_ERROR_INVALID_CONTEXT;
	*context = s->context;
	return 0;
}

int xpusched_stream_binding(void *stream, int *fd, uint64_t *cookie)
{
	LOCKED;

	return vaccel_stream_binding(stream_of(stream)->queue, fd, cookie);
}

static int end_of(struct stream *s, struct vaccel_event *end)
{
	int err = stream_order(s);

	if (!err && s->capture)
		err = capture_spoil(s->capture,
				    CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
	if (!err)
		*end = vaccel_event_record(s->queue);
	return err;
}

int cuStreamSynchronize(void *stream)
{
	struct vaccel_event end;
	int held = lock();
	int err = capture_check_unsafe() ?: end_of(stream_of(stream), &end);

	unlock(&held);
	return err ?: vaccel_event_sync(end, VACCEL_FOREVER);
}

int cuCtxSynchronize(void)
{
	struct vaccel_event ends[VACCEL_MAX_STREAMS];
	int held = lock(), count = 0;
	int err = current() ? 0 : CUDA_ERROR_INVALID_CONTEXT;

	for (struct stream *s = err ? NULL : current()->streams; s && !err;
	     s = s->next)
		err = end_of(s, &ends[count++]);
	unlock(&held);
	while (!err && count--)
		err = vaccel_event_sync(ends[count], VACCEL_FOREVER);
	return err;
}

struct wait {
	uint32_t *word;
	uint32_t value;
};

static void wait_for_value(void *data)
{
	struct wait *wait = data;

	while ((int32_t)(__atomic_load_n(wait->word, __ATOMIC_ACQUIRE) -
			 wait->value) < 0)
		usleep(WAIT_VALUE_POLL_US);
	free(wait);
}

int cuStreamWaitValue32_v2(void *stream, void *word, uint32_t value,
			   unsigned int flags)
{
	LOCKED;
	struct stream *s = stream_of(stream);
	int err = stream_order(s);
	struct wait *wait;

	if (getenv("STANDIN_NO_WAIT_VALUE"))
		return CUDA_ERROR_NOT_SUPPORTED;
	if (err)
		return err;
	if (s->capture || flags ||
	    (uintptr_t)word - (uintptr_t)s->context->registered >= PAGE)
		abort();
	wait = malloc(sizeof(*wait));
	if (!wait)
		abort();
	*wait = (struct wait){ word, value };
	return vaccel_host_call(s->queue, wait_for_value, wait);
}

int cuEventCreate(void **made, unsigned int flags)
{
	LOCKED;
	struct context *context = current();
	struct event *event;

	if (!context)
		return CUDA_ERROR_INVALID_CONTEXT;
	event = vaccel_alloc(sizeof(*event), EVENT);
	event->context = context;
	event->next = context->events;
	context->events = event;
	*made = event;
	return 0;
}

int cuEventDestroy_v2(void *handle)
{
	LOCKED;
	struct event *event = live(handle, EVENT);
	struct event **at = &event->context->events;

	while (*at != event)
		at = &(*at)->next;
	*at = event->next;
	return vaccel_free(event, EVENT);
}

int cuEventRecord(void *handle, void *stream)
{
	LOCKED;
	struct event *event = live(handle, EVENT);
	struct stream *s = stream_of(stream);
	int err = stream_order(s);

	if (err)
		return err;
	if (event->context != s->context)
		return CUDA_ERROR_INVALID_HANDLE;
	event->capture = s->capture;
	event->point = vaccel_event_record(s->queue);
	return 0;
}

static int wait_for_event(void *handle, int64_t timeout_ns)
{
	int held = lock();
	struct event event = *(struct event *)live(handle, EVENT);
	int err = capture_check_unsafe();

	if (!err && event.capture)
		err = capture_spoil(event.capture, CUDA_ERROR_CAPTURED_EVENT);
	unlock(&held);
	if (!err && vaccel_event_sync(event.point, timeout_ns))
		return CUDA_ERROR_NOT_READY;
	return err;
}

int cuEventQuery(void *event)
{
	__atomic_add_fetch(&nr_queries, 1, __ATOMIC_RELAXED);
	return wait_for_event(event, 0);
}

unsigned long standin_event_queries(void)
{
	return __atomic_load_n(&nr_queries, __ATOMIC_RELAXED);
}

int cuEventSynchronize(void *event)
{
	return wait_for_event(event, VACCEL_FOREVER);
}

int cuStreamWaitEvent(void *stream, void *handle, unsigned int flags)
{
	LOCKED;
	const struct event *event = live(handle, EVENT);
	struct stream *s = stream_of(stream);
	int err = stream_order(s);

	if (err)
		return err;
	if (!event->capture)
		return vaccel_stream_wait(s->queue, event->point);
	s->capture = event->capture;
	return 0;
}
