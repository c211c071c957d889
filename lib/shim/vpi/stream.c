// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * VPI's streams. Each call chooses its own device, so a stream has a lane on
 * each device that it has used.
 */
#include <assert.h>

#include "lib/api/xqueue/hal.h"
#include "vpi.h"

static const struct {
	u64 backend;
	const char *key;
} devices[] = {
	{ 0, "vpi:any" }, { 1, "cpu" },	       { 4, "vpi:pva" },
	{ 8, "vpi:vic" }, { 16, "vpi:nvenc" }, { 32, "vpi:ofa" },
};

#define NR_LANES (sizeof(devices) / sizeof(*devices))

/* A stream is at least as large as a pointer, so lanes' handles are unique. */
static_assert(sizeof(void *) >= NR_LANES, "too many lanes");

static void *handle_of(void *stream, size_t lane)
{
	return (char *)stream + lane;
}

struct xs_stream *xs_vpi_open(void *stream, void *name)
{
	u32 lane = (char *)name - (char *)stream;
	struct xs_polled h = { .stream = stream };
	struct xs_stream_desc desc = {
		.handle = name,
		.lane = lane,
		.priv = &h,
		.key = devices[lane].key,
	};

	if (CALL(vpiContextGetCurrent, &h.context))
		return NULL;
	return xs_polled_open(&desc, sizeof(h));
}

/*
 * A reference to the lane for a call, or NULL. What VPI does with CUDA is the
 * CUDA shim's to schedule, under the GPU's key.
 */
struct xs_stream *xs_vpi_stream(void *stream, u64 backends)
{
	size_t lane = NR_LANES - 1;

	backends &= VPI_BACKEND_MASK;
	if (!stream || (uintptr_t)stream % sizeof(void *) ||
	    backends == VPI_BACKEND_CUDA)
		return NULL;
	while (lane && devices[lane].backend != backends)
		lane--;
	return xs_polled_lane(stream, lane);
}

void xs_vpi_submit(struct xs_polled_call *c, void *stream, u64 backends,
		   u64 shape)
{
	c->stream = xs_vpi_stream(stream, backends);
	if (c->stream)
		xs_polled_submit(c, shape, false);
}

/* A failure may have ended the work too. */
static void synced(struct xs_polled_call *c, int err)
{
	for (size_t i = 0; i < NR_LANES; i++) {
		struct xs_stream *s = xs_polled_get(handle_of(c->pointer, i));

		if (s && err)
			xs_stream_check(s);
		else if (s)
			xs_sync_end(s, c->number);
		xs_stream_put(s);
	}
}

void xs_vpi_sync(struct xs_polled_call *c, void *stream)
{
	c->pointer = stream;
	c->number = xs_sync_begin();
	c->after = synced;
}

/* The real call waits for the stream's work, which stays scheduled. */
void vpiStreamDestroy(void *stream)
{
	struct xs_stream *lanes[NR_LANES];

	xs_hw_destroyed(stream);
	for (size_t i = 0; i < NR_LANES; i++) {
		xs_polled_unignore(handle_of(stream, i));
		lanes[i] = xs_polled_get(handle_of(stream, i));
		if (lanes[i])
			xs_polled_close(lanes[i]);
	}
	CALL(vpiStreamDestroy, stream);
	for (size_t i = 0; i < NR_LANES; i++) {
		if (lanes[i])
			xs_stream_abandon(lanes[i]);
		xs_stream_put(lanes[i]);
	}
}

/* Its streams and events go with it. */
void vpiContextDestroy(void *context)
{
	xs_polled_destroy_context(NULL, context);
	CALL(vpiContextDestroy, context);
}
