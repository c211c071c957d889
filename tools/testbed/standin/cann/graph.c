// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* libacl_rt.so: graphs, captured or built. */
#include "core.h"

static void release_streams(const struct cann_graph *graph)
{
	pthread_mutex_lock(&cann_lock);
	for (struct cann_stream *s = cann_streams; s; s = s->next)
		if (s->graph == graph)
			s->graph = NULL;
	pthread_mutex_unlock(&cann_lock);
}

int aclmdlRIBuildBegin(void **model, uint32_t flag)
{
	*model = vaccel_alloc(sizeof(struct cann_graph), CANN_GRAPH);
	return *model ? 0 : ACL_ERROR_RT_MEMORY_ALLOCATION;
}

int aclmdlRIBindStream(void *model, void *stream, uint32_t flag)
{
	struct cann_stream *s;
	int err = cann_stream(stream, &s);

	if (err)
		return err;
	if (!cann_is(model, CANN_GRAPH) || s->graph ||
	    !(s->flags & ACL_STREAM_PERSISTENT))
		return ACL_ERROR_RT_PARAM_INVALID;
	s->graph = model;
	return 0;
}

int aclmdlRIBuildEnd(void *model, void *reserved)
{
	struct cann_graph *graph = model;

	if (!cann_is(graph, CANN_GRAPH) || graph->capture)
		return ACL_ERROR_RT_PARAM_INVALID;
	graph->complete = true;
	return 0;
}

int aclmdlRIDestroy(void *model)
{
	if (!cann_is(model, CANN_GRAPH))
		return ACL_ERROR_RT_PARAM_INVALID;
	release_streams(model);
	cann_graph_destroy(model);
	return 0;
}

int aclmdlRICaptureBegin(void *stream, int mode)
{
	struct cann_stream *s;
	void *graph;
	int err = cann_stream(stream, &s);

	if (err)
		return err;
	if (!cann_soc_is("Ascend310P") && !cann_soc_is("Ascend910B"))
		return ACL_ERROR_RT_FEATURE_NOT_SUPPORT;
	if (s == s->context->default_stream || mode < ACL_CAPTURE_GLOBAL ||
	    mode > ACL_CAPTURE_RELAXED || s->flags & ACL_STREAM_PERSISTENT)
		return ACL_ERROR_RT_PARAM_INVALID;
	if (s->graph)
		return ACL_ERROR_RT_STREAM_CAPTURED;
	err = aclmdlRIBuildBegin(&graph, 0);
	if (err)
		return err;
	s->graph = graph;
	s->graph->origin = s;
	s->graph->capture = ACL_CAPTURE_ACTIVE;
	return 0;
}

int aclmdlRICaptureGetInfo(void *stream, int *status, void **model)
{
	struct cann_stream *s;
	int err = cann_stream(stream, &s);

	if (err)
		return err;
	if (status)
		*status = s->graph ? s->graph->capture : ACL_CAPTURE_NONE;
	if (model)
		*model = s->graph && s->graph->capture ? s->graph : NULL;
	return 0;
}

int aclmdlRICaptureEnd(void *stream, void **model)
{
	struct cann_graph *graph;
	struct cann_stream *s;
	int err = cann_stream(stream, &s);

	if (err)
		return err;
	graph = s->graph;
	if (!graph || graph->origin != s)
		return ACL_ERROR_RT_PARAM_INVALID;
	release_streams(graph);
	if (graph->capture == ACL_CAPTURE_INVALIDATED) {
		cann_graph_destroy(graph);
		*model = NULL;
		return ACL_ERROR_RT_CAPTURE_INVALIDATED;
	}
	graph->capture = ACL_CAPTURE_NONE;
	graph->complete = true;
	*model = graph;
	return 0;
}

int aclmdlRIExecuteAsync(void *model, void *stream)
{
	return rtModelExecute(model, stream, 0);
}

int aclmdlRIExecute(void *model, int32_t timeout)
{
	return rtModelExecute(model, NULL, 0) ?:
		       aclrtSynchronizeStreamWithTimeout(NULL, timeout);
}
