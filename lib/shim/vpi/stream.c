// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * VPI for the engine. Each call chooses its own hardware, so a stream has a
 * queue on each that it has used. A mark is an event, and is polled.
 */
#include <assert.h>

#include "lib/api/xqueue/hal.h"
#include "vpi.h"

static const struct {
	u64 backend;
	const char *key;
} engines[] = {
	{ 0, "vpi:any" }, { 1, "cpu" },	       { 4, "vpi:pva" },
	{ 8, "vpi:vic" }, { 16, "vpi:nvenc" }, { 32, "vpi:ofa" },
};

#define NR_ENGINES (sizeof(engines) / sizeof(*engines))

/* An event belongs to the context that is current when it is made. */
static void *create(struct xs_polled *h)
{
	void *event, *popped;

	if (CALL(vpiContextPush, h->owner))
		return NULL;
	if (CALL(vpiEventCreate, VPI_EVENT_DISABLE_TIMESTAMP, &event))
		event = NULL;
	CALL(vpiContextPop, &popped);
	return event;
}

/* A stream that is not greedy starts nothing by itself. */
static bool record(struct xs_polled *h, void *event)
{
	return !CALL(vpiEventRecord, event, h->stream) &&
	       !CALL(vpiStreamFlush, h->stream);
}

static bool ended(struct xs_polled *h, void *event)
{
	int state = 0;

	return CALL(vpiEventQuery, event, &state) ||
	       state == VPI_EVENT_STATE_SIGNALED;
}

static void destroy(struct xs_polled *h, void *event)
{
	CALL(vpiEventDestroy, event);
}

/* A stream is aligned for pointers, which leaves room for the engine. */
static_assert(sizeof(void *) >= NR_ENGINES, "too many engines");

static void *handle_of(void *stream, size_t engine)
{
	return (char *)stream + engine;
}

static struct xs_stream *open_lane(void *stream, void *name)
{
	u32 engine = (char *)name - (char *)stream;
	struct xs_polled h = { .stream = stream };
	struct xs_stream_desc desc = {
		.handle = name,
		.lane = engine,
		.context = &h,
		.key = engines[engine].key,
	};

	if (CALL(vpiContextGetCurrent, &h.owner))
		return NULL;
	return xs_polled_open(&desc, sizeof(h));
}

const struct xs_polled_runtime xs_vpi_runtime = {
	.backend = XS_POLLED_BACKEND,
	.create = create,
	.record = record,
	.ended = ended,
	.destroy = destroy,
	.open = open_lane,
};

/*
 * A reference to the queue for a call, or NULL. What VPI does with CUDA is the
 * CUDA shim's to schedule, under the GPU's key.
 */
struct xs_stream *xs_vpi_stream(void *stream, u64 backends)
{
	size_t engine = NR_ENGINES - 1;

	backends &= VPI_BACKEND_MASK;
	if (!stream || (uintptr_t)stream % sizeof(void *) ||
	    backends == VPI_BACKEND_CUDA)
		return NULL;
	while (engine && engines[engine].backend != backends)
		engine--;
	return xs_polled_lane(stream, engine);
}

/* A failure may have ended the work too. */
int vpiStreamSync(void *stream)
{
	u64 ticket = xs_sync_begin();
	int err;

	if (!REAL(vpiStreamSync))
		return VPI_ERROR_NOT_IMPLEMENTED;
	err = CALL(vpiStreamSync, stream);
	for (size_t i = 0; i < NR_ENGINES; i++) {
		struct xs_stream *s = xs_polled_get(handle_of(stream, i));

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
	xs_hw_destroyed(stream);
	for (size_t i = 0; i < NR_ENGINES; i++) {
		xs_polled_unignore(handle_of(stream, i));
		lanes[i] = xs_polled_get(handle_of(stream, i));
		if (lanes[i])
			xs_polled_close(lanes[i]);
	}
	CALL(vpiStreamDestroy, stream);
	for (size_t i = 0; i < NR_ENGINES; i++) {
		if (lanes[i])
			xs_stream_abandon(lanes[i]);
		xs_stream_put(lanes[i]);
	}
}

/* Its streams and events go with it. */
void vpiContextDestroy(void *context)
{
	xs_polled_destroy_context(NULL, context);
	if (REAL(vpiContextDestroy))
		CALL(vpiContextDestroy, context);
}
