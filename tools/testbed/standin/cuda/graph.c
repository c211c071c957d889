// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Capture and graphs. A graph runs its nodes in the order of their capture. */
#include "core.h"

static __thread int thread_mode;
static struct graph *captures;

int capture_spoil(struct graph *capture, int err)
{
	capture->spoilt = true;
	return err;
}

/* For the calls that CUDA counts as potentially unsafe. */
int capture_check_unsafe(void)
{
	int err = 0;

	if (thread_mode == CU_STREAM_CAPTURE_MODE_RELAXED)
		return 0;
	for (struct graph *g = captures; g; g = g->next) {
		if (g->thread == this_thread() ?
			    g->mode == CU_STREAM_CAPTURE_MODE_RELAXED :
			    g->mode || thread_mode)
			continue;
		err = capture_spoil(g, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
	}
	return err;
}

/* The capture of a blocking stream, which rules out using the legacy one. */
struct graph *blocking_capture(const struct context *context)
{
	if (!captures)
		return NULL;
	for (struct stream *s = context->streams; s; s = s->next) {
		if (s->blocking && s->capture)
			return s->capture;
	}
	return NULL;
}

int cuThreadExchangeStreamCaptureMode(int *mode)
{
	ENTRY;
	int old = thread_mode;

	thread_mode = *mode;
	*mode = old;
	return 0;
}

int cuStreamBeginCapture_v2(void *stream, int mode)
{
	ENTRY;
	LOCKED;
	struct stream *s = stream_of(stream);

	if (!s || s == s->context->legacy)
		return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
	if (s->capture)
		return CUDA_ERROR_ILLEGAL_STATE;
	s->capture = vaccel_alloc(sizeof(*s->capture), GRAPH);
	*s->capture = (struct graph){
		.next = captures,
		.origin = s,
		.thread = this_thread(),
		.mode = mode,
	};
	captures = s->capture;
	return 0;
}

int cuStreamEndCapture(void *stream, void **graph)
{
	ENTRY;
	LOCKED;
	struct stream *s = stream_of(stream);
	struct graph *g = s ? s->capture : NULL, **at = &captures;

	if (!g || g->origin != s)
		return CUDA_ERROR_ILLEGAL_STATE;
	while (*at != g)
		at = &(*at)->next;
	*at = g->next;
	for (s = s->context->streams; s; s = s->next) {
		if (s->capture == g)
			s->capture = NULL;
	}
	*graph = g->spoilt ? NULL : g;
	return g->spoilt ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : 0;
}

int cuStreamGetCaptureInfo(void *stream, int *status, uint64_t *id)
{
	ENTRY;
	LOCKED;
	const struct stream *s = stream_of(stream);

	if (!s)
		return CUDA_ERROR_INVALID_CONTEXT;
	if (s == s->context->legacy && blocking_capture(s->context))
		return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
	*status = s->capture ? 1 + s->capture->spoilt : 0;
	*id = (uintptr_t)s->capture / sizeof(void *);
	return 0;
}

int cuStreamIsCapturing(void *stream, int *status)
{
	ENTRY;
	uint64_t id;

	return cuStreamGetCaptureInfo(stream, status, &id);
}

int cuGraphInstantiateWithFlags(void **made, void *graph, uint64_t flags)
{
	ENTRY;

	*made = vaccel_alloc(sizeof(struct graph), GRAPH);
	memcpy(*made, live(graph, GRAPH), sizeof(struct graph));
	return 0;
}

int cuGraphLaunch(void *graph, void *stream)
{
	ENTRY;
	LOCKED;
	const struct graph *g = live(graph, GRAPH);
	int err = 0;

	for (const struct node *node = g->nodes; node && !err;
	     node = node->next)
		err = issue(stream_of(stream), node);
	return err;
}
