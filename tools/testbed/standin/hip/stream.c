// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Streams, events and capture. A process has one capture at a time. */
#include <stdlib.h>

#include "internal.h"

static struct ihipGraph *_Atomic capture;
static __thread hipStreamCaptureMode thread_mode;
static __thread unsigned int nr_null_events;

hipStream_t stream_new(void)
{
	hipStream_t stream = object_new(sizeof(*stream), KIND_STREAM);

	if (vaccel_stream_create(stream->object.device, &stream->queue))
		abort();
	return stream;
}

static bool spoil(void)
{
	struct ihipGraph *graph = capture;

	if (graph)
		graph->spoiled = true;
	return graph;
}

/* The null stream would have to wait for the captured one. */
bool offends_capture(hipStream_t stream)
{
	return stream->null && spoil();
}

static bool may_query(void)
{
	return thread_mode == hipStreamCaptureModeRelaxed || !spoil();
}

static hipError_t await(struct vaccel_event point, int64_t ns)
{
	if (!may_query())
		return done(hipErrorStreamCaptureUnsupported);
	return done(vaccel_event_sync(point, ns) ? hipErrorNotReady :
						   hipSuccess);
}

hipError_t hipStreamCreate(hipStream_t *stream)
{
	*stream = stream_new();
	return done(hipSuccess);
}

/* Returns at once. The work goes on, so the queue stays. */
hipError_t hipStreamDestroy(hipStream_t stream)
{
	vaccel_free(object_check(stream, KIND_STREAM), KIND_STREAM);
	return done(hipSuccess);
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
	return await(vaccel_event_record(stream_of(stream)->queue),
		     VACCEL_FOREVER);
}

hipError_t hipStreamSynchronize_spt(hipStream_t stream)
{
	return hipStreamSynchronize(stream ?: hipStreamPerThread);
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned int flags)
{
	*event = object_new(sizeof(**event), KIND_EVENT);
	return done(hipSuccess);
}

hipError_t hipEventDestroy(hipEvent_t event)
{
	vaccel_free(object_check(event, KIND_EVENT), KIND_EVENT);
	return done(hipSuccess);
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
	object_check(event, KIND_EVENT);
	stream = stream_of(stream);
	if (event->object.device != stream->object.device)
		return done(hipErrorInvalidHandle);
	if (offends_capture(stream))
		return done(hipErrorStreamCaptureImplicit);
	event->graph = stream->graph;
	event->point = vaccel_event_record(stream->queue);
	nr_null_events += stream->null;
	return done(hipSuccess);
}

unsigned int standin_null_events(void)
{
	return nr_null_events;
}

static hipError_t await_event(hipEvent_t event, int64_t ns)
{
	object_check(event, KIND_EVENT);
	if (!event->graph)
		return await(event->point, ns);
	spoil();
	return done(hipErrorCapturedEvent);
}

hipError_t hipEventQuery(hipEvent_t event)
{
	return await_event(event, 0);
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
	return await_event(event, VACCEL_FOREVER);
}

/* A stream that joins a capture never leaves it. */
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event,
			      unsigned int flags)
{
	object_check(event, KIND_EVENT);
	stream = stream_of(stream);
	if (event->graph)
		stream->graph = event->graph;
	else if (vaccel_stream_wait(stream->queue, event->point))
		return done(hipErrorUnknown);
	return done(hipSuccess);
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode)
{
	hipStreamCaptureMode old = thread_mode;

	thread_mode = *mode;
	*mode = old;
	return done(hipSuccess);
}

hipError_t hipStreamIsCapturing(hipStream_t stream,
				hipStreamCaptureStatus *status)
{
	*status = stream_of(stream)->graph ? hipStreamCaptureStatusActive :
					     hipStreamCaptureStatusNone;
	return done(hipSuccess);
}

/* Every mode is as strict as the global one. */
hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode)
{
	stream = stream_of(stream);
	if (stream->null || capture)
		return done(hipErrorStreamCaptureUnsupported);
	stream->graph = object_new(sizeof(*stream->graph), KIND_GRAPH);
	capture = stream->graph;
	return done(hipSuccess);
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph)
{
	stream = stream_of(stream);
	*graph = stream->graph;
	if (!*graph)
		return done(hipErrorStreamCaptureUnmatched);
	stream->graph = NULL;
	capture = NULL;
	return done((*graph)->spoiled ? hipErrorStreamCaptureInvalidated :
					hipSuccess);
}
