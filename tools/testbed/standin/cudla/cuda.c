// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <stdio.h>
#include <stdlib.h>

#include "cudla.h"

#define CU_ERROR_OUT_OF_MEMORY 2
#define CU_ERROR_NOT_READY 600
#define CU_CAPTURE_RELAXED 2

static __thread int capture_mode;

int cuDeviceGetPCIBusId(char *address, int size, int device)
{
	snprintf(address, size, "0000:00:00.0");
	return 0;
}

int cuEventCreate(void **event, unsigned int flags)
{
	*event = calloc(1, sizeof(struct vaccel_event));
	return *event ? 0 : CU_ERROR_OUT_OF_MEMORY;
}

int cuEventRecord(void *event, void *stream)
{
	*(struct vaccel_event *)event = vaccel_event_record(stream);
	return 0;
}

/* Only the shim asks, and it cannot know whether some thread is capturing. */
int cuEventQuery(void *event)
{
	MUST_EQ(capture_mode, CU_CAPTURE_RELAXED);
	return vaccel_event_sync(*(struct vaccel_event *)event, 0) ?
		       CU_ERROR_NOT_READY :
		       0;
}

int cuStreamSynchronize(void *stream)
{
	return vaccel_stream_sync(stream, VACCEL_FOREVER);
}

int cuStreamDestroy_v2(void *stream)
{
	vaccel_stream_destroy(stream);
	return 0;
}

int cuEventDestroy_v2(void *event)
{
	free(event);
	return 0;
}

int cuThreadExchangeStreamCaptureMode(int *mode)
{
	int old = capture_mode;

	capture_mode = *mode;
	*mode = old;
	return 0;
}
