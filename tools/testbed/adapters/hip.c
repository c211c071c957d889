// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* HIP, on the stand-in. */
#include "runtime.h"
#include "tools/testbed/standin/hip/standin.h"

static uint32_t *cells;

static void open_device(void)
{
	MUST(hipSetDevice(0));
	MUST(hipMalloc((void **)&cells, RUNTIME_CELLS * sizeof(*cells)));
}

static void *stream_create(void)
{
	hipStream_t stream;

	MUST(hipStreamCreate(&stream));
	return stream;
}

static void stream_destroy(void *stream)
{
	MUST(hipStreamDestroy(stream));
}

/* As for kernel<<<>>>(), the result is the thread's last error. */
static hipError_t try_launch(void *stream, uint32_t *cell, uint32_t value,
			     uint32_t blocks)
{
	dim3 grid = { blocks, 1, 1 }, block = { 1, 1, 1 };
	void *args[] = { &cell, &value };

	hipLaunchKernel(fold, grid, block, args, 0, stream);
	return hipGetLastError();
}

static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	MUST(try_launch(stream, &cells[cell], value, ns + 1));
}

static bool bad_launch(void *stream)
{
	return try_launch(stream, cells, 0, 0) == hipErrorInvalidConfiguration;
}

static void sync_stream(void *stream)
{
	MUST(hipStreamSynchronize(stream));
}

static uint32_t read_cell(void *stream, unsigned int cell)
{
	uint32_t value;

	MUST(hipMemcpyAsync(&value, &cells[cell], sizeof(value),
			    hipMemcpyDeviceToHost, stream));
	sync_stream(stream);
	return value;
}

static void copy(void *stream, unsigned int to, unsigned int from)
{
	MUST(hipMemcpyAsync(&cells[to], &cells[from], sizeof(*cells),
			    hipMemcpyDeviceToDevice, stream));
}

static void *record(void *stream)
{
	hipEvent_t event;

	MUST(hipEventCreateWithFlags(&event, 0));
	MUST(hipEventRecord(event, stream));
	return event;
}

static void wait_event(void *stream, void *event)
{
	MUST(hipStreamWaitEvent(stream, event, 0));
}

static void event_sync(void *event)
{
	MUST(hipEventSynchronize(event));
}

static void event_destroy(void *event)
{
	MUST(hipEventDestroy(event));
}

static void capture_begin(void *stream)
{
	MUST(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
}

static void *capture_end(void *stream)
{
	hipGraphExec_t executable;
	hipGraph_t graph;

	MUST(hipStreamEndCapture(stream, &graph));
	MUST(hipGraphInstantiateWithFlags(&executable, graph, 0));
	return executable;
}

static void replay(void *stream, void *graph)
{
	MUST(hipGraphLaunch(graph, stream));
}

const struct runtime runtime = {
	.name = "hip",
	.key = "pci:0000:c0:00.0",
	.open = open_device,
	.stream_create = stream_create,
	.stream_destroy = stream_destroy,
	.launch = launch,
	.sync = sync_stream,
	.read = read_cell,
	.copy = copy,
	.bad_launch = bad_launch,
	.record = record,
	.wait = wait_event,
	.event_sync = event_sync,
	.event_destroy = event_destroy,
	.capture_begin = capture_begin,
	.capture_end = capture_end,
	.replay = replay,
	.stand_in = true,
};
