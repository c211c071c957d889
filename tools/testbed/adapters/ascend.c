// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The stand-in CANN.
 */
#include "runtime.h"
#include "tools/testbed/standin/cann/acl.h"

static uint32_t *cells;
static void *context;
/* The stand-in takes any handle for a function. */
static char function;

static void open_device(void)
{
	const uint32_t zeros[RUNTIME_CELLS] = {};

	MUST(aclInit(NULL));
	MUST(aclrtSetDevice(0));
	MUST(aclrtGetCurrentContext(&context));
	MUST(aclrtMalloc((void **)&cells, sizeof(zeros), 0));
	MUST(aclrtMemcpy(cells, sizeof(zeros), zeros, sizeof(zeros),
			 ACL_MEMCPY_HOST_TO_DEVICE));
}

/* A new thread has no context. */
static void *here(void *stream)
{
	static __thread bool has_context;

	if (!has_context)
		MUST(aclrtSetCurrentContext(context));
	has_context = true;
	return stream;
}

static void *stream_create(void)
{
	void *stream;

	MUST(aclrtCreateStream(&stream));
	return stream;
}

static void stream_destroy(void *stream)
{
	MUST(aclrtDestroyStream(stream));
}

static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	const struct cann_kernel kernel = {
		.ns = ns,
		.out = &cells[cell],
		.in = &cells[cell],
		.count = 1,
		.scale = fold(1, 0),
		.add = value,
	};

	MUST(aclrtLaunchKernel(&function, 1, &kernel, sizeof(kernel),
			       here(stream)));
}

static bool bad_launch(void *stream)
{
	return aclrtLaunchKernel(&function, 1, NULL, 0, stream) ==
	       ACL_ERROR_RT_PARAM_INVALID;
}

static void sync_stream(void *stream)
{
	MUST(aclrtSynchronizeStream(here(stream)));
}

static uint32_t read_cell(void *stream, unsigned int cell)
{
	uint32_t value;

	sync_stream(stream);
	MUST(aclrtMemcpy(&value, sizeof(value), &cells[cell], sizeof(value),
			 ACL_MEMCPY_DEVICE_TO_HOST));
	return value;
}

static void copy(void *stream, unsigned int to, unsigned int from)
{
	MUST(aclrtMemcpyAsync(&cells[to], sizeof(*cells), &cells[from],
			      sizeof(*cells), ACL_MEMCPY_DEVICE_TO_DEVICE,
			      here(stream)));
}

static void *record(void *stream)
{
	void *event;

	MUST(aclrtCreateEvent(&event));
	MUST(aclrtRecordEvent(event, stream));
	return event;
}

static void wait_for(void *stream, void *event)
{
	MUST(aclrtStreamWaitEvent(stream, event));
}

static void event_sync(void *event)
{
	MUST(aclrtSynchronizeEvent(event));
}

static void event_destroy(void *event)
{
	MUST(aclrtDestroyEvent(event));
}

static void capture_begin(void *stream)
{
	MUST(aclmdlRICaptureBegin(stream, ACL_CAPTURE_GLOBAL));
}

static void *capture_end(void *stream)
{
	void *graph;

	MUST(aclmdlRICaptureEnd(stream, &graph));
	return graph;
}

static void replay(void *stream, void *graph)
{
	MUST(aclmdlRIExecuteAsync(graph, here(stream)));
}

const struct runtime runtime = {
	.name = "ascend",
	.key = "ascend:0",
	.open = open_device,
	.stream_create = stream_create,
	.stream_destroy = stream_destroy,
	.launch = launch,
	.sync = sync_stream,
	.read = read_cell,
	.copy = copy,
	.bad_launch = bad_launch,
	.record = record,
	.wait = wait_for,
	.event_sync = event_sync,
	.event_destroy = event_destroy,
	.capture_begin = capture_begin,
	.capture_end = capture_end,
	.replay = replay,
	.stand_in = true,
};
