// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Capture. What a captured stream is given goes into a graph, so it is not
 * held, and a mark or a query would spoil it. The same goes for a stream on
 * which a graph's tasks are being replaced.
 */
#include "ascend.h"

/* The streams on which captures began. Others join them through events. */
static struct xs_notes origins;

bool xs_acl_any_capture(void)
{
	return xs_notes_any(&origins);
}

/* Sets @graph, unless it is NULL, if the runtime names one. */
bool xs_acl_captured(void *stream, void **graph)
{
	void *ignored = NULL;
	int status = 0;

	if (!xs_acl_any_capture() || !stream)
		return false;
	graph = graph ?: &ignored;
	return (!CALL(aclmdlRICaptureGetInfo, stream, &status, graph) &&
		status) ||
	       xs_note_get(&origins, stream, NULL);
}

static void begun(struct xs_acl_call *c, int err)
{
	if (err)
		xs_note_take(&origins, c->pointer, NULL);
}

void xs_acl_begin_capture(struct xs_acl_call *c, void *stream)
{
	if (c->nested || xs_note_get(&origins, stream, NULL))
		return;
	xs_note_put(&origins, stream, (struct xs_note){});
	xs_acl_let_go(stream);
	c->pointer = stream;
	c->after = begun;
}

/* A call that fails may have ended the capture all the same. */
static void ended(struct xs_acl_call *c, int err)
{
	void *graph = NULL;
	int status = 0;

	if (!err || err == ACL_ERROR_RT_CAPTURE_INVALIDATED ||
	    (!CALL(aclmdlRICaptureGetInfo, c->pointer, &status, &graph) &&
	     !status))
		xs_note_take(&origins, c->pointer, NULL);
}

void xs_acl_end_capture(struct xs_acl_call *c, void *stream)
{
	c->pointer = stream;
	c->after = ended;
}
