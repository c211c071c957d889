/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the adapters for the two modes of the stand-in cuDLA share.
 */
#ifndef TESTBED_CUDLA_H
#define TESTBED_CUDLA_H

#include <stdlib.h>

#include "tools/testbed/standin/cudla/cudla.h"

/* A handle of the DLA, with a CUDA stream or the fence of its last task. */
struct stream {
	void *device;
	struct vaccel_stream *cuda;
	union fence end;
};

static uint32_t cells[RUNTIME_CELLS];

static inline struct stream *stream_new(uint32_t mode)
{
	struct stream *s = calloc(1, sizeof(*s));

	MUST(!s);
	MUST(cudlaCreateDevice(0, &s->device, mode));
	return s;
}

static inline int submit(const struct stream *s, struct standin_job job,
			 uint32_t nr_inputs, struct cudla_signals *signals)
{
	const void *const inputs[] = { &job };
	void *const outputs[] = { job.to };
	const struct cudla_task task = {
		.module = cells,
		.outputs = outputs,
		.nr_outputs = 1,
		.nr_inputs = nr_inputs,
		.inputs = inputs,
		.signals = signals,
	};

	return cudlaSubmitTask(s->device, &task, 1, s->cuda, 0);
}

static inline bool bad_launch(void *stream)
{
	return submit(stream, (struct standin_job){}, 0, NULL) ==
	       CUDLA_ERROR_INVALID_PARAM;
}

static inline uint32_t read_cell(void *stream, unsigned int cell)
{
	runtime.sync(stream);
	return cells[cell];
}

/* cuDLA wants its tasks waited for first. */
static inline void stream_destroy(void *stream)
{
	struct stream *s = stream;

	runtime.sync(s);
	MUST(cudlaGetLastError(s->device));
	MUST(cudlaDestroyDevice(s->device));
	if (s->cuda)
		vaccel_stream_destroy(s->cuda);
	free(s);
}

#endif /* TESTBED_CUDLA_H */
