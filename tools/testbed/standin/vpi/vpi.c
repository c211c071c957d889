// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <stdlib.h>

#include "tools/testbed/standin/job.h"
#include "vpi.h"

#define VPI_ERROR_DEVICE 8

static char the_context;

static int status(int err)
{
	return err ? VPI_ERROR_DEVICE : 0;
}

int vpiContextGetCurrent(void **context)
{
	*context = &the_context;
	return 0;
}

int vpiContextPush(void *context)
{
	return context == &the_context ? 0 : VPI_ERROR_INVALID_ARGUMENT;
}

int vpiContextPop(void **context)
{
	*context = &the_context;
	return 0;
}

int vpiStreamCreate(uint64_t flags, void **stream)
{
	return status(vaccel_open() < 1 ||
		      vaccel_stream_create(0, (struct vaccel_stream **)stream));
}

void vpiStreamDestroy(void *stream)
{
	vaccel_stream_sync(stream, VACCEL_FOREVER);
	vaccel_stream_destroy(stream);
}

/* Every stream is greedy. */
int vpiStreamFlush(void *stream)
{
	return stream ? 0 : VPI_ERROR_INVALID_ARGUMENT;
}

int vpiStreamSync(void *stream)
{
	return status(vaccel_stream_sync(stream, VACCEL_FOREVER));
}

int vpiStreamWaitEvent(void *stream, void *event)
{
	return status(vaccel_stream_wait(stream,
					 *(struct vaccel_event *)event));
}

int vpiEventCreate(uint64_t flags, void **event)
{
	*event = calloc(1, sizeof(struct vaccel_event));
	return status(!*event);
}

void vpiEventDestroy(void *event)
{
	free(event);
}

int vpiEventRecord(void *event, void *stream)
{
	*(struct vaccel_event *)event = vaccel_event_record(stream);
	return 0;
}

int vpiEventSync(void *event)
{
	return status(vaccel_event_sync(*(struct vaccel_event *)event,
					VACCEL_FOREVER));
}

int vpiEventQuery(void *event, int *state)
{
	*state = !vaccel_event_sync(*(struct vaccel_event *)event, 0);
	return 0;
}

static int submit(void *stream, uint64_t backend, struct standin_job job)
{
	if (!backend || !job.to)
		return VPI_ERROR_INVALID_ARGUMENT;
	return status(job_submit(stream, &job));
}

int vpiSubmitKLTFeatureTracker(void *stream, uint64_t backend, uint32_t *out,
			       long one, long two, long three, long four,
			       long five, uint32_t ns, uint32_t value)
{
	if (one != 1 || two != 2 || three != 3 || four != 4 || five != 5)
		return VPI_ERROR_INVALID_ARGUMENT;
	return submit(stream, backend, fold_job(out, value, ns));
}

int vpiSubmitCannyEdgeDetector(void *stream, uint64_t backend, uint32_t *out,
			       uint32_t ns, uint32_t value, float a, float b,
			       float c, float d, long one)
{
	if (a != 0.5F || b != 1.5F || c != 2.5F || d != 3.5F || one != 1)
		return VPI_ERROR_INVALID_ARGUMENT;
	return submit(stream, backend, fold_job(out, value, ns));
}
