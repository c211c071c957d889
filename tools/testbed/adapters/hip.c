// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* HIP, on the stand-in. */
#include "runtime.h"
#include "tools/testbed/standin/hip/standin.h"
#include "words.h"

static uint32_t *device_cells[RUNTIME_DEVICES];
static __thread unsigned int current;
static struct words *words;
/* The stand-in takes any address for a function. */
static char functions[RUNTIME_KERNELS];

static void use_device(unsigned int device)
{
	current = device;
	MUST(hipSetDevice(device));
	if (!device_cells[device])
		MUST(hipMalloc((void **)&device_cells[device],
			       RUNTIME_CELLS * sizeof(uint32_t)));
}

static uint32_t *cell_at(unsigned int cell)
{
	return &device_cells[current][cell];
}

static void open_device(void)
{
	use_device(0);
	MUST(hipHostMalloc((void **)&words, sizeof(*words), 0));
}

static void *create_with(unsigned int flags)
{
	hipStream_t stream;

	MUST(hipStreamCreateWithFlags(&stream, flags));
	return stream;
}

static void *stream_create(void)
{
	return create_with(hipStreamNonBlocking);
}

static void *blocking_stream_create(void)
{
	return create_with(hipStreamDefault);
}

static void stream_destroy(void *stream)
{
	MUST(hipStreamDestroy(stream));
}

/* As for kernel<<<>>>(), the result is the thread's last error. */
static hipError_t try_launch(void *stream, unsigned int kernel, uint32_t *cell,
			     uint32_t value, uint32_t blocks)
{
	dim3 grid = { blocks, 1, 1 }, block = { 1, 1, 1 };
	void *args[] = { &cell, &value };

	hipLaunchKernel(&functions[kernel], grid, block, args, 0, stream);
	return hipGetLastError();
}

static void launch_kernel(void *stream, unsigned int kernel, unsigned int cell,
			  uint32_t value, uint32_t ns)
{
	MUST(try_launch(stream, kernel, cell_at(cell), value, ns + 1));
}

static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	launch_kernel(stream, 0, cell, value, ns);
}

static bool bad_launch(void *stream)
{
	return try_launch(stream, 0, cell_at(0), 0, 0) ==
	       hipErrorInvalidConfiguration;
}

static void sync_stream(void *stream)
{
	MUST(hipStreamSynchronize(stream));
}

static uint32_t read_cell(void *stream, unsigned int cell)
{
	uint32_t value;

	MUST(hipMemcpyAsync(&value, cell_at(cell), sizeof(value),
			    hipMemcpyDeviceToHost, stream));
	sync_stream(stream);
	return value;
}

static void copy(void *stream, unsigned int to, unsigned int from)
{
	MUST(hipMemcpyAsync(cell_at(to), cell_at(from), sizeof(uint32_t),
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

static void *host_wait(void *stream)
{
	uint32_t value;
	uint64_t *word = word_take(words, &value);

	MUST(hipStreamWaitValue32(stream, word, value, hipStreamWaitValueGte,
				  UINT32_MAX));
	return word;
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
	.host_wait = host_wait,
	.host_signal = word_signal,
	.use_device = use_device,
	.blocking_stream_create = blocking_stream_create,
	.launch_kernel = launch_kernel,
	.default_stream = true,
	.stand_in = true,
};
