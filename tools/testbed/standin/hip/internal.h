/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef STANDIN_HIP_INTERNAL_H
#define STANDIN_HIP_INTERNAL_H

#include "tools/testbed/standin/job.h"
#include "standin.h"

enum {
	KIND_STREAM = VACCEL_FIRST_HANDLE,
	KIND_EVENT,
	KIND_GRAPH
};

/* Every handle starts with this. A reset raises the device's @epoch. */
struct object {
	int device;
	unsigned int epoch;
};

/* Is its own executable form too. */
struct ihipGraph {
	struct object object;
	struct standin_job *jobs;
	size_t count;
	bool spoiled;
};

struct ihipStream_t {
	struct object object;
	struct vaccel_stream *queue;
	struct ihipGraph *graph;
	bool null;
};

struct ihipEvent_t {
	struct object object;
	struct vaccel_event point;
	struct ihipGraph *graph;
};

/* device.c */
hipError_t done(hipError_t err);
void *object_new(size_t size, int kind);
void *object_check(void *object, int kind);
hipStream_t stream_of(hipStream_t stream);

/* stream.c */
hipStream_t stream_new(void);
bool offends_capture(hipStream_t stream);

#endif /* STANDIN_HIP_INTERNAL_H */
