// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Streams and events. */
#include "core.h"

static bool is_idle(const struct stream *s)
{
	return !vaccel_stream_sync(s->queue, 0);
}

static void stream_free(struct stream **at)
{
	struct stream *s = *at;

	*at = s->next;
	order_forget(&s->context->unordered, &s->order);
	s->context->nr_destroyed -= s->destroyed;
	if (!s->shares_queue)
		vaccel_stream_destroy(s->queue);
	vaccel_free(s, STREAM);
}

static void give_queue(struct stream *s)
{
	struct context *context = s->context;
	struct vaccel_stream **queue = &s->queue;

	s->shares_queue = quirks.channels;
	if (quirks.channels)
		queue = &context->shared[context->nr_streams_made++ %
					 quirks.channels];
	if (!*queue) {
		MUST(vaccel_stream_create(context->device, queue));
		channels_attach(context, *queue);
	}
	s->queue = *queue;
}

static struct stream *stream_new(struct context *context, bool blocking)
{
	struct stream *s = vaccel_alloc(sizeof(*s), STREAM);

	for (struct stream **at = &context->streams;
	     *at && context->nr_destroyed;) {
		if ((*at)->destroyed && is_idle(*at))
			stream_free(at);
		else
			at = &(*at)->next;
	}
	s->context = context;
	give_queue(s);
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
	for (int i = 0; i < MAX_CHANNELS; i++) {
		if (context->shared[i])
			vaccel_stream_destroy(context->shared[i]);
		context->shared[i] = NULL;
	}
	context->legacy = NULL;
}

static struct stream *thread_stream(struct context *context)
{
	static __thread struct stream *last;
	struct stream *s = last;

	if (!s || vaccel_kind(s, 1) != STREAM || s->context != context ||
	    s->thread != this_thread())
		s = context->streams;
	while (s && s->thread != this_thread())
		s = s->next;
	last = s ?: stream_new(context, true);
	last->thread = this_thread();
	return last;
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
	return thread_stream(context);
}

/* Comes before any command: the legacy and blocking streams take turns. */
int stream_order(struct stream *s)
{
	struct stream *legacy;
	struct graph *capture;
	int err;

	if (!s)
		return CUDA_ERROR_INVALID_CONTEXT;
	err = sticky_error(s->context->device);
	if (err || !s->blocking || s->capture)
		return err;

	legacy = s->context->legacy;
	if (s != legacy) {
		order_blocking(&s->context->unordered, &s->order, s->queue,
			       legacy ? legacy->queue : NULL);
		return 0;
	}
	capture = blocking_capture(s->context);
	if (capture)
		return capture_spoil(capture,
				     CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
	order_default(&s->context->unordered, s->queue);
	return 0;
}

int cuStreamCreate(void **stream, unsigned int flags)
{
	ENTRY;
	LOCKED;

	if (!current())
		return CUDA_ERROR_INVALID_CONTEXT;
	if (sticky_error(current()->device))
		return sticky_error(current()->device);
	*stream = stream_new(current(), !(flags & CU_STREAM_NON_BLOCKING));
	return 0;
}

int cuStreamDestroy_v2(void *stream)
{
	ENTRY;
	LOCKED;
	struct stream *s = stream_of(live(stream, STREAM));

	s->destroyed = true;
	s->context->nr_destroyed++;
	return 0;
}

int cuStreamGetFlags(void *stream, unsigned int *flags)
{
	ENTRY;
	LOCKED;
	const struct stream *s = stream_of(stream);

	if (!s)
		return CUDA_ERROR_INVALID_CONTEXT;
	*flags = s->blocking ? 0 : CU_STREAM_NON_BLOCKING;
	return 0;
}

int cuStreamGetCtx(void *stream, void **context)
{
	ENTRY;
	LOCKED;
	const struct stream *s = stream_of(stream);

	if (!s)
		return CUDA_ERROR_INVALID_CONTEXT;
	if (s->context->green)
		return CUDA_ERROR_NOT_SUPPORTED;
	*context = s->context;
	return 0;
}

int cuStreamGetGreenCtx(void *stream, void **green)
{
	ENTRY;
	LOCKED;
	const struct stream *s = stream_of(stream);

	if (!s)
		return CUDA_ERROR_INVALID_CONTEXT;
	*green = s->context->green ? &s->context->green : NULL;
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

/* Comes without the lock. A fault ends all the work that a wait is for. */
static int wait_for(struct vaccel_event end, int device, int64_t timeout_ns)
{
	int err = vaccel_event_sync(end, timeout_ns) ? CUDA_ERROR_NOT_READY : 0;
	int held = lock();

	err = sticky_error(device) ?: err;
	unlock(&held);
	return err;
}

static int wait_for_stream(void *stream, int64_t timeout_ns)
{
	struct vaccel_event end;
	int held = lock();
	struct stream *s = stream_of(stream);
	int err = capture_check_unsafe() ?: end_of(s, &end);
	int device = err ? 0 : s->context->device;

	unlock(&held);
	return err ?: wait_for(end, device, timeout_ns);
}

int cuStreamQuery(void *stream)
{
	ENTRY;

	return wait_for_stream(stream, 0);
}

int cuStreamSynchronize(void *stream)
{
	ENTRY;

	return wait_for_stream(stream, VACCEL_FOREVER);
}

int cuCtxSynchronize(void)
{
	ENTRY;
	struct vaccel_event ends[VACCEL_MAX_STREAMS];
	int held = lock(), count = 0;
	int err = current() ? 0 : CUDA_ERROR_INVALID_CONTEXT;
	int device = err ? 0 : current()->device;

	for (struct stream *s = err ? NULL : current()->streams; s && !err;
	     s = s->next)
		err = end_of(s, &ends[count++]);
	unlock(&held);
	while (!err && count--)
		err = wait_for(ends[count], device, VACCEL_FOREVER);
	return err;
}

int cuLaunchHostFunc(void *stream, void (*fn)(void *arg), void *arg)
{
	ENTRY;
	LOCKED;
	struct stream *s = stream_of(stream);
	int err = fn ? stream_order(s) : CUDA_ERROR_INVALID_VALUE;

	if (err)
		return err;
	if (s->capture)
		return capture_spoil(s->capture,
				     CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
	return vaccel_host_call(s->queue, fn, arg) ? CUDA_ERROR_INVALID_VALUE :
						     0;
}

int cuEventCreate(void **made, unsigned int flags)
{
	ENTRY;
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
	ENTRY;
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
	ENTRY;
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
	int err = capture_check_unsafe(), device = event.context->device;

	if (!err && event.capture)
		err = capture_spoil(event.capture, CUDA_ERROR_CAPTURED_EVENT);
	unlock(&held);
	return err ?: wait_for(event.point, device, timeout_ns);
}

int cuEventQuery(void *event)
{
	ENTRY;

	return wait_for_event(event, 0);
}

int cuEventSynchronize(void *event)
{
	ENTRY;

	return wait_for_event(event, VACCEL_FOREVER);
}

int cuStreamWaitEvent(void *stream, void *handle, unsigned int flags)
{
	ENTRY;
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
