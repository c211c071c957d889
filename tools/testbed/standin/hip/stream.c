// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Streams, events and capture. A process has one capture at a time. */
#include <pthread.h>
#include <stdlib.h>

#include "internal.h"

static struct ihipGraph *_Atomic capture;
static __thread hipStreamCaptureMode thread_mode;
static pthread_mutex_t order_lock = PTHREAD_MUTEX_INITIALIZER;
static struct order *unordered[VACCEL_MAX_DEVICES];

hipStream_t stream_new(bool blocking)
{
	hipStream_t stream = object_new(sizeof(*stream), KIND_STREAM);

	if (vaccel_stream_create(stream->object.device, &stream->queue))
		abort();
	if (blocking)
		stream->order =
			vaccel_alloc(sizeof(*stream->order), KIND_ORDER);
	return stream;
}

static bool spoil(void)
{
	struct ihipGraph *graph = capture;

	if (graph)
		graph->spoiled = true;
	return graph;
}

/* Comes before any command: the null and blocking streams take turns. */
hipError_t stream_order(hipStream_t stream)
{
	const struct ihipGraph *graph = capture;
	int device = stream->object.device;

	/* The null stream would have to wait for the captured one. */
	if (stream->null && graph && graph->blocking && spoil())
		return hipErrorStreamCaptureImplicit;
	if (!stream->order || stream->graph)
		return hipSuccess;
	pthread_mutex_lock(&order_lock);
	if (stream->null)
		order_default(&unordered[device], stream->queue);
	else
		order_blocking(&unordered[device], stream->order, stream->queue,
			       null_queue(device));
	pthread_mutex_unlock(&order_lock);
	return hipSuccess;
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

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned int flags)
{
	ENTRY;

	*stream = stream_new(!(flags & hipStreamNonBlocking));
	return done(hipSuccess);
}

hipError_t hipStreamCreate(hipStream_t *stream)
{
	ENTRY;

	return hipStreamCreateWithFlags(stream, hipStreamDefault);
}

/* Unlike CUDA's, it refuses the null stream. */
hipError_t hipStreamGetFlags(hipStream_t stream, unsigned int *flags)
{
	ENTRY;

	if (!stream || !flags)
		return done(hipErrorInvalidValue);
	*flags = stream_of(stream)->order ? hipStreamDefault :
					    hipStreamNonBlocking;
	return done(hipSuccess);
}

/* Returns at once. The work goes on, so the queue stays. */
hipError_t hipStreamDestroy(hipStream_t stream)
{
	ENTRY;

	vaccel_free(object_check(stream, KIND_STREAM), KIND_STREAM);
	return done(hipSuccess);
}

static hipError_t await_stream(hipStream_t stream, int64_t ns)
{
	hipError_t err = stream->null ? stream_order(stream) : hipSuccess;

	return err ? done(err) : await(vaccel_event_record(stream->queue), ns);
}

hipError_t hipStreamQuery(hipStream_t stream)
{
	ENTRY;

	return await_stream(stream_of(stream), 0);
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
	ENTRY;

	return await_stream(stream_of(stream), VACCEL_FOREVER);
}

hipError_t hipStreamSynchronize_spt(hipStream_t stream)
{
	ENTRY;

	return hipStreamSynchronize(stream ?: hipStreamPerThread);
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned int flags)
{
	ENTRY;

	*event = object_new(sizeof(**event), KIND_EVENT);
	return done(hipSuccess);
}

hipError_t hipEventDestroy(hipEvent_t event)
{
	ENTRY;

	vaccel_free(object_check(event, KIND_EVENT), KIND_EVENT);
	return done(hipSuccess);
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
	ENTRY;

	object_check(event, KIND_EVENT);
	stream = stream_of(stream);
	if (event->object.device != stream->object.device)
		return done(hipErrorInvalidHandle);
	if (stream_order(stream))
		return done(hipErrorStreamCaptureImplicit);
	event->stream = stream;
	event->graph = stream->graph;
	event->point = vaccel_event_record(stream->queue);
	return done(hipSuccess);
}

static bool stream_captures(hipEvent_t event)
{
	return is_alive((void *)event->stream, KIND_STREAM) &&
	       event->stream->graph;
}

static hipError_t await_event(hipEvent_t event, int64_t ns)
{
	object_check(event, KIND_EVENT);
	if (!event->graph && !stream_captures(event))
		return await(event->point, ns);
	spoil();
	return done(hipErrorCapturedEvent);
}

/* ROCm 6.2 reads the event's stream here, even if that has been freed. */
hipError_t hipEventQuery(hipEvent_t event)
{
	ENTRY;

	object_check(event, KIND_EVENT);
	if (event->stream)
		object_check(event->stream, KIND_STREAM);
	return await_event(event, 0);
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
	ENTRY;

	return await_event(event, VACCEL_FOREVER);
}

/* A stream that joins a capture never leaves it. */
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event,
			      unsigned int flags)
{
	ENTRY;

	object_check(event, KIND_EVENT);
	stream = stream_of(stream);
	if (stream_order(stream))
		return done(hipErrorStreamCaptureImplicit);
	if (event->graph)
		stream->graph = event->graph;
	else if (vaccel_stream_wait(stream->queue, event->point))
		return done(hipErrorUnknown);
	return done(hipSuccess);
}

/* Takes no device time, though on some GPUs it is a kernel that spins. */
hipError_t hipStreamWaitValue32(hipStream_t stream, void *word, uint32_t value,
				unsigned int flags, uint32_t mask)
{
	ENTRY;
	const struct vaccel_word_op op = {
		.op = VACCEL_OP_WAIT,
		.value = value,
		.word = word,
	};

	stream = stream_of(stream);
	if (flags != hipStreamWaitValueGte || mask != UINT32_MAX ||
	    stream->graph)
		return done(hipErrorNotSupported);
	if (!vaccel_kind(word, sizeof(value)))
		return done(hipErrorInvalidValue);
	if (stream_order(stream))
		return done(hipErrorStreamCaptureImplicit);
	return done(vaccel_word_ops(stream->queue, &op, 1) ?
			    hipErrorInvalidValue :
			    hipSuccess);
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode)
{
	ENTRY;

	hipStreamCaptureMode old = thread_mode;

	thread_mode = *mode;
	*mode = old;
	return done(hipSuccess);
}

hipError_t hipStreamIsCapturing(hipStream_t stream,
				hipStreamCaptureStatus *status)
{
	ENTRY;

	*status = stream_of(stream)->graph ? hipStreamCaptureStatusActive :
					     hipStreamCaptureStatusNone;
	return done(hipSuccess);
}

/* Every mode is as strict as the global one. */
hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode)
{
	ENTRY;

	stream = stream_of(stream);
	if (stream->null || capture)
		return done(hipErrorStreamCaptureUnsupported);
	stream->graph = object_new(sizeof(*stream->graph), KIND_GRAPH);
	stream->graph->blocking = stream->order;
	capture = stream->graph;
	return done(hipSuccess);
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph)
{
	ENTRY;

	stream = stream_of(stream);
	*graph = stream->graph;
	if (!*graph)
		return done(hipErrorStreamCaptureUnmatched);
	stream->graph = NULL;
	capture = NULL;
	return done((*graph)->spoiled ? hipErrorStreamCaptureInvalidated :
					hipSuccess);
}
