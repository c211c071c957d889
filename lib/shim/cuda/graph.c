// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Capture and graphs. What a captured stream is given goes into a graph, so it
 * is neither kept back nor marked. A graph's launch is one command, and a
 * collective if one was captured into it.
 */
#include "driver.h"

/* The channel of a collective: by the id of a capture, and by graph. */
static struct xs_notes captures, graphs;
/* Atomic: whether the process has ever begun a capture. */
static bool has_captured;

/*
 * The driver knows best, since streams join captures in many ways. It fails for
 * a stream that cannot be used, such as the legacy one during most captures.
 */
bool xs_cu_is_capturing(void *stream)
{
	int status = 0;
	int err = CALL(cuStreamIsCapturing, stream, &status);

	return err ? err != XS_CUDA_ERROR_NOT_SUPPORTED : status;
}

/* Asked before each command, so it spares programs that never capture. */
bool xs_cu_captured(void *stream)
{
	return READ_ONCE(has_captured) && stream != XS_CU_STREAM_LEGACY &&
	       xs_cu_is_capturing(stream);
}

void xs_cu_begin_capture(struct xs_polled_call *c, void *stream)
{
	WRITE_ONCE(has_captured, true);
	xs_polled_capture(c, stream);
}

static void *capture_of(void *stream)
{
	void *id = NULL;
	int status = 0;

	if (CALL(cuStreamGetCaptureInfo, stream, &status, &id) || !status)
		return NULL;
	return id;
}

void xs_cu_capture_channel(void *stream, u64 channel)
{
	void *id = capture_of(stream);

	if (id)
		xs_note_put(&captures, id,
			    (struct xs_note){ .number = channel });
}

/* The handle may be that of a graph that went with its context. */
static void made_graph(struct xs_polled_call *c, int err)
{
	struct xs_note note = { .number = c->number };

	if (err || !c->made)
		return;
	if (note.number)
		xs_note_put(&graphs, *c->made, note);
	else
		xs_note_take(&graphs, *c->made, NULL);
}

static void pass_on(struct xs_polled_call *c, void **made, u64 channel)
{
	c->made = made;
	c->number = channel;
	c->after = made_graph;
}

void xs_cu_end_capture(struct xs_polled_call *c, void *stream, void **made)
{
	void *id = xs_notes_any(&captures) ?
			   capture_of(xs_polled_named(c, stream)) :
			   NULL;
	struct xs_note note;

	pass_on(c, made, xs_note_take(&captures, id, &note) ? note.number : 0);
}

void xs_cu_derive_graph(struct xs_polled_call *c, void **made, void *graph)
{
	struct xs_note note;

	pass_on(c, made, xs_note_get(&graphs, graph, &note) ? note.number : 0);
}

void xs_cu_destroy_graph(struct xs_polled_call *c, void *graph)
{
	xs_note_take(&graphs, graph, NULL);
}

void xs_cu_graph(struct xs_polled_call *c, void *stream, void *graph)
{
	struct xs_note note = {};

	xs_note_get(&graphs, graph, &note);
	xs_polled_graph(c, stream, graph, false, note.number);
}
