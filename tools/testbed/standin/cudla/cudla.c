// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include <stdlib.h>

#include "cudla.h"

#define CUDLA_ERROR_UNSUPPORTED 13

/* Only in standalone mode has it a stream of its own. */
struct device {
	struct vaccel_stream *stream;
};

int cudlaCreateDevice(uint64_t number, void **device, uint32_t mode)
{
	struct device *d;

	if (vaccel_open() <= (int)number)
		return CUDLA_ERROR_INVALID_PARAM;
	d = calloc(1, sizeof(*d));
	MUST(!d);
	if (mode & CUDLA_STANDALONE)
		MUST(vaccel_stream_create(number, &d->stream));
	*device = d;
	return 0;
}

int cudlaDestroyDevice(void *device)
{
	struct device *d = device;

	if (d->stream)
		vaccel_stream_destroy(d->stream);
	free(d);
	return 0;
}

int cudlaGetLastError(void *device)
{
	const struct device *d = device;

	return d->stream && vaccel_stream_error(d->stream, true);
}

static void run(struct vaccel_stream *stream, const struct cudla_task *task)
{
	for (uint32_t i = 0; task->waits && i < task->waits->count; i++)
		MUST(vaccel_stream_wait(stream,
					task->waits->fences[i].fence->event));
	if (task->inputs)
		MUST(job_submit(stream, task->inputs[0]));
	for (uint32_t i = 0; task->signals && i < task->signals->count; i++) {
		union fence *fence = task->signals->fences[i].fence;

		fence->event = vaccel_event_record(stream);
		fence->module = task->signals->objects[i];
	}
}

int cudlaSubmitTask(void *device, const struct cudla_task *tasks,
		    uint32_t count, void *stream, uint32_t flags)
{
	const struct device *d = device;

	if (!count || !d->stream == !stream)
		return CUDLA_ERROR_INVALID_PARAM;
	for (uint32_t i = 0; i < count; i++) {
		if (tasks[i].inputs && tasks[i].nr_inputs != 1)
			return CUDLA_ERROR_INVALID_PARAM;
		if (stream && (tasks[i].waits || tasks[i].signals))
			return CUDLA_ERROR_UNSUPPORTED;
	}
	for (uint32_t i = 0; i < count; i++)
		run(stream ?: d->stream, &tasks[i]);
	return 0;
}
