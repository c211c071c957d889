/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the adapters of CUDA and CoreX share. The includer defines NAME,
 * try_launch(), and whether to use the RUNTIME_API.
 */
#include "runtime.h"

#define API(driver, runtime) __builtin_choose_expr(RUNTIME_API, runtime, driver)

static uint32_t *cells;
static void *context;

static void open_device(void)
{
	MUST(cuInit(0));
	MUST(cuDevicePrimaryCtxRetain(&context, 0));
	MUST(cuCtxSetCurrent(context));
	MUST(cuMemAlloc_v2((void **)&cells, RUNTIME_CELLS * sizeof(*cells)));
}

static void *stream_create(void)
{
	void *stream;

	MUST(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
	return stream;
}

static void stream_destroy(void *stream)
{
	MUST(API(cuStreamDestroy_v2, cudaStreamDestroy)(stream));
}

static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	uint32_t *target = &cells[cell];
	void *params[] = { &target, &value, &ns };

	MUST(try_launch(stream, params));
}

static bool bad_launch(void *stream)
{
	return try_launch(stream, NULL) == CUDA_ERROR_INVALID_VALUE;
}

static void sync_stream(void *stream)
{
	MUST(API(cuStreamSynchronize, cudaStreamSynchronize)(stream));
}

static void copy_bytes(void *stream, uint32_t *to, const uint32_t *from)
{
	MUST(API(cuMemcpyAsync(to, from, sizeof(*to), stream),
		 cudaMemcpyAsync(to, from, sizeof(*to), 4, stream)));
}

static uint32_t read_cell(void *stream, unsigned int cell)
{
	sync_stream(stream);
	return cells[cell];
}

static void copy(void *stream, unsigned int to, unsigned int from)
{
	copy_bytes(stream, &cells[to], &cells[from]);
}

static void *record(void *stream)
{
	void *event;

	MUST(cuEventCreate(&event, 0));
	MUST(API(cuEventRecord, cudaEventRecord)(event, stream));
	return event;
}

static void wait_for(void *stream, void *event)
{
	MUST(API(cuStreamWaitEvent, cudaStreamWaitEvent)(stream, event, 0));
}

static void event_sync(void *event)
{
	MUST(cuEventSynchronize(event));
}

static void event_destroy(void *event)
{
	MUST(cuEventDestroy_v2(event));
}

static void capture_begin(void *stream)
{
	MUST(API(cuStreamBeginCapture_v2, cudaStreamBeginCapture)(stream, 0));
}

static void *capture_end(void *stream)
{
	void *graph, *ready;

	MUST(cuStreamEndCapture(stream, &graph));
	MUST(cuGraphInstantiateWithFlags(&ready, graph, 0));
	return ready;
}

static void replay(void *stream, void *graph)
{
	MUST(API(cuGraphLaunch, cudaGraphLaunch)(graph, stream));
}

const struct runtime runtime = {
	.name = NAME,
	.key = "pci:0000:ca:00.0",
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
	.gates = !RUNTIME_API,
};
