/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef STANDIN_HIP_INTERNAL_H
#define STANDIN_HIP_INTERNAL_H

#include "selftests/vaccel/libvaccel.h"
#include "standin.h"

enum {
	KIND_STREAM = VACCEL_FIRST_HANDLE,
	KIND_EVENT,
	KIND_GRAPH
};

/* A fold if it has no @size, else a copy, or with no @from a fill. */
struct command {
	void *to;
	const void *from;
	size_t size;
	uint32_t value;
	uint64_t ns;
};

/* Every handle starts with this. A reset raises the device's @epoch. */
struct object {
	int device;
	unsigned int epoch;
};

/* Is its own executable form too. */
struct ihipGraph {
	struct object object;
	struct command *commands;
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
