// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Capture. What a captured stream is given goes into a graph, so it is not
 * kept back, and a mark or a query would make the capture fail. A stream on
 * which a graph's tasks are being replaced counts as captured too.
 */
#include "ascend.h"

/* The streams on which captures began. Others join them through events. */
static struct xs_notes origins;

bool xs_acl_any_capture(void)
{
	return xs_notes_any(&origins);
}

static bool is_capturing(void *stream, void **graph)
{
	int status = 0;

	return xs_acl_any_capture() && stream &&
	       !CALL(aclmdlRICaptureGetInfo, stream, &status, graph) && status;
}

bool xs_acl_captured(void *stream)
{
	void *graph;

	return xs_acl_any_capture() &&
	       (is_capturing(stream, &graph) ||
		(stream && xs_note_get(&origins, stream, NULL)));
}

/* The graph that the stream is captured into, if the runtime names one. */
void *xs_acl_capture_graph(void *stream)
{
	void *graph = NULL;

	return is_capturing(stream, &graph) ? graph : NULL;
}

static void begun(struct xs_polled_call *c, int err)
{
	if (err)
		xs_note_take(&origins, c->pointer, NULL);
}

void xs_acl_begin_capture(struct xs_polled_call *c, void *stream)
{
	if (c->nested || xs_note_get(&origins, stream, NULL))
		return;
	xs_note_put(&origins, stream, (struct xs_note){});
	xs_polled_seal(c, stream);
	c->pointer = stream;
	c->after = begun;
}

/* Even a call that fails may have ended the capture. */
static void ended(struct xs_polled_call *c, int err)
{
	void *graph = NULL;
	int status = 0;

	if (!err || err == ACL_ERROR_RT_CAPTURE_INVALIDATED ||
	    (!CALL(aclmdlRICaptureGetInfo, c->pointer, &status, &graph) &&
	     !status))
		xs_note_take(&origins, c->pointer, NULL);
}

void xs_acl_end_capture(struct xs_polled_call *c, void *stream)
{
	c->pointer = stream;
	c->after = ended;
}
