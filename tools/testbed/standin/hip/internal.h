/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef STANDIN_HIP_INTERNAL_H
#define STANDIN_HIP_INTERNAL_H

#include "tools/testbed/standin/calls.h"
#include "tools/testbed/standin/job.h"
#include "tools/testbed/standin/order.h"
#include "standin.h"

enum {
	KIND_STREAM = VACCEL_FIRST_HANDLE,
	KIND_EVENT,
	KIND_GRAPH,
	KIND_ORDER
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
	bool blocking; /* its first stream is */
};

struct ihipStream_t {
	struct object object;
	struct vaccel_stream *queue;
	struct ihipGraph *graph;
	struct order *order; /* NULL unless it is blocking; outlives it */
	bool null;
};

struct ihipEvent_t {
	struct object object;
	struct vaccel_event point;
	hipStream_t stream; /* where it was last recorded; may be dead */
	struct ihipGraph *graph;
};

/* device.c */
hipError_t done(hipError_t err);
void *object_new(size_t size, int kind);
bool is_alive(const struct object *object, int kind);
void *object_check(void *object, int kind);
hipStream_t stream_of(hipStream_t stream);
struct vaccel_stream *null_queue(int device);

/* stream.c */
hipStream_t stream_new(bool blocking);
hipError_t stream_order(hipStream_t stream);

#endif /* STANDIN_HIP_INTERNAL_H */
