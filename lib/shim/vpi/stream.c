// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * VPI for the engine. Each call chooses its own hardware, so a stream has a
 * queue on each that it has used. A mark is an event, and is polled.
 */
#include "vpi.h"

static const struct {
	u64 backend;
	const char *key;
} engines[] = {
	{ 0, "vpi:any" }, { 1, "cpu" },	       { 4, "vpi:pva" },
	{ 8, "vpi:vic" }, { 16, "vpi:nvenc" }, { 32, "vpi:ofa" },
};

#define NR_ENGINES (sizeof(engines) / sizeof(*engines))

/* A stream on one engine. Its owner is its context. */
struct lane {
	struct xs_held held;
	void *stream;
};

static struct xs_notes unscheduled;

/* An event belongs to the context that is current when it is made. */
static void *create(struct xs_held *h)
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
static bool record(struct xs_held *h, void *event)
{
	void *stream = container_of(h, struct lane, held)->stream;

	return !CALL(vpiEventRecord, event, stream) &&
	       !CALL(vpiStreamFlush, stream);
}

static bool ended(struct xs_held *h, void *event)
{
	int state = 0;

	return CALL(vpiEventQuery, event, &state) ||
	       state == VPI_EVENT_STATE_SIGNALED;
}

static void destroy(struct xs_held *h, void *event)
{
	CALL(vpiEventDestroy, event);
}

static const struct xs_held_ops ops = { create, record, ended, destroy };

/* A stream is larger than there are engines, so these name nothing else. */
static void *handle_of(void *stream, size_t engine)
{
	return (char *)stream + engine;
}

static struct xs_stream *open_lane(void *stream, size_t engine)
{
	struct lane lane = { .held.ops = &ops, .stream = stream };
	struct xs_stream_desc desc = {
		.handle = handle_of(stream, engine),
		.context = &lane,
		.key = engines[engine].key,
	};
	struct xs_stream *s;

	if (xs_note_get(&unscheduled, stream, NULL) || !xs_connect() ||
	    CALL(vpiContextGetCurrent, &lane.held.owner))
		return NULL;
	s = xs_held_open(&desc, sizeof(lane));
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
	struct xs_stream *s;

	backends &= VPI_BACKEND_MASK;
	if (!stream || backends == VPI_BACKEND_CUDA)
		return NULL;
	while (engine && engines[engine].backend != backends)
		engine--;
	s = xs_held_get(handle_of(stream, engine));
	return s ?: open_lane(stream, engine);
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
		struct xs_stream *s = xs_held_get(handle_of(stream, i));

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
		lanes[i] = xs_held_get(handle_of(stream, i));
		if (lanes[i])
			xs_held_close(lanes[i]);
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
	xs_held_tear_down_all(context);
	if (REAL(vpiContextDestroy))
		CALL(vpiContextDestroy, context);
}
