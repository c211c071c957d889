// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * VPI for the engine. Each call chooses its own hardware, so a stream has a
 * queue on each that it has used. A mark is an event, and is polled.
 */
#include <pthread.h>
#include <stdlib.h>

#include "lib/shim/notes.h"
#include "vpi.h"

static const struct {
	u64 backend;
	const char *key;
} engines[] = {
	{ 0, "vpi:any" }, { 1, "cpu" },	       { 4, "vpi:pva" },
	{ 8, "vpi:vic" }, { 16, "vpi:nvenc" }, { 32, "vpi:ofa" },
};

#define NR_ENGINES (sizeof(engines) / sizeof(*engines))

/* A stream on one engine. @closed is atomic. */
struct lane {
	void *stream;
	void *context;
	bool closed;
};

static pthread_mutex_t open_lock = PTHREAD_MUTEX_INITIALIZER;
static struct xs_notes unscheduled;

/* An event belongs to the context that is current when it is made. */
static void *mark(void *handle, void *data)
{
	const struct lane *lane = data;
	void *event = NULL, *popped;

	if (REAL(vpiContextPush)(lane->context))
		return NULL;
	if (!REAL(vpiEventCreate)(VPI_EVENT_DISABLE_TIMESTAMP, &event) &&
	    REAL(vpiEventRecord)(event, lane->stream)) {
		REAL(vpiEventDestroy)(event);
		event = NULL;
	}
	REAL(vpiContextPop)(&popped);
	/* A stream that is not greedy starts nothing by itself. */
	if (event)
		REAL(vpiStreamFlush)(lane->stream);
	return event;
}

static bool finished(void *event)
{
	int state = 0;

	return REAL(vpiEventQuery)(event, &state) ||
	       state == VPI_EVENT_STATE_SIGNALED;
}

static void release(void *event)
{
	REAL(vpiEventDestroy)(event);
}

static const struct xs_backend backend = {
	.mark = mark,
	.finished = finished,
	.release = release,
};

/* A stream is larger than there are engines, so these name nothing else. */
static void *handle_of(void *stream, size_t engine)
{
	return (char *)stream + engine;
}

static struct lane *lane_of(struct xs_stream *s)
{
	return xs_stream_desc(s)->context;
}

static void close_lane(struct xs_stream *s)
{
	if (!__atomic_exchange_n(&lane_of(s)->closed, true, __ATOMIC_RELAXED))
		xs_stream_close(&backend, xs_stream_desc(s)->handle);
}

/* With no @context, any will do. */
static void tear_down(struct xs_stream *s, void *context)
{
	if (context && lane_of(s)->context != context)
		return;
	close_lane(s);
	xs_stream_abandon(s);
}

/* The helper threads must not call a runtime that is being torn down. */
static void at_exit(void)
{
	xs_streams_visit(&backend, tear_down, NULL);
}

static void after_fork_in_child(void)
{
	pthread_mutex_init(&open_lock, NULL);
}

static void watch_process(void)
{
	pthread_atfork(NULL, NULL, after_fork_in_child);
	atexit(at_exit);
}

static struct xs_stream *open_lane(void *stream, size_t engine)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct lane lane = { .stream = stream };
	struct xs_stream_desc desc = {
		.backend = &backend,
		.handle = handle_of(stream, engine),
		.key = engines[engine].key,
		.free_context = free,
	};
	struct xs_stream *s;

	if (xs_note_get(&unscheduled, stream, NULL) || !xs_connect() ||
	    REAL(vpiContextGetCurrent)(&lane.context))
		return NULL;
	pthread_once(&once, watch_process);

	pthread_mutex_lock(&open_lock);
	s = xs_stream_get(&backend, desc.handle);
	desc.context = s ? NULL : malloc(sizeof(lane));
	if (desc.context) {
		memcpy(desc.context, &lane, sizeof(lane));
		xs_stream_open(&desc);
		s = xs_stream_get(&backend, desc.handle);
	}
	pthread_mutex_unlock(&open_lock);
	if (!s)
		xs_note_put(&unscheduled, stream, (struct xs_note){});
	return s;
}

/*
 * A reference to the queue for a call, or NULL. What VPI does with CUDA is the
 * CUDA shim's to schedule, under the GPU's key.
 */
struct xs_stream *xs_vpi_stream(void *stream, u64 backends)
{
	size_t engine = NR_ENGINES - 1;

	backends &= VPI_BACKEND_MASK;
	if (!stream || backends == VPI_BACKEND_CUDA)
		return NULL;
	while (engine && engines[engine].backend != backends)
		engine--;
	return xs_stream_get(&backend, handle_of(stream, engine)) ?:
		       open_lane(stream, engine);
}

/* A failure may have ended the work too. */
int vpiStreamSync(void *stream)
{
	u64 ticket = xs_sync_begin();
	int err;

	if (!REAL(vpiStreamSync))
		return VPI_ERROR_NOT_IMPLEMENTED;
	err = REAL(vpiStreamSync)(stream);
	for (size_t i = 0; i < NR_ENGINES; i++) {
		struct xs_stream *s =
			xs_stream_get(&backend, handle_of(stream, i));

		if (s && err)
			xs_stream_check(s);
		else if (s)
			xs_sync_end(s, ticket);
		xs_stream_put(s);
	}
	return err;
}

/* The real call waits for the stream's work, which stays scheduled. */
void vpiStreamDestroy(void *stream)
{
	struct xs_stream *lanes[NR_ENGINES];

	if (!REAL(vpiStreamDestroy))
		return;
	xs_note_take(&unscheduled, stream, NULL);
	for (size_t i = 0; i < NR_ENGINES; i++) {
		lanes[i] = xs_stream_get(&backend, handle_of(stream, i));
		if (lanes[i])
			close_lane(lanes[i]);
	}
	REAL(vpiStreamDestroy)(stream);
	for (size_t i = 0; i < NR_ENGINES; i++) {
		if (lanes[i])
			xs_stream_abandon(lanes[i]);
		xs_stream_put(lanes[i]);
	}
}

/* Its streams and events go with it. */
void vpiContextDestroy(void *context)
{
	if (context)
		xs_streams_visit(&backend, tear_down, context);
	if (REAL(vpiContextDestroy))
		REAL(vpiContextDestroy)(context);
}
