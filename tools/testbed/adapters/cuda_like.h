/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the adapters of CUDA and CoreX share. The includer defines NAME,
 * try_launch(), and whether to use the RUNTIME_API.
 */
#include "runtime.h"
#include "words.h"

#define API(driver, runtime) __builtin_choose_expr(RUNTIME_API, runtime, driver)

static struct device {
	void *context;
	uint32_t *cells;
	struct words words;
} devices[RUNTIME_DEVICES];

/* NULL in a thread that has no context yet. */
static __thread struct device *current;

static void use_device(unsigned int index)
{
	bool fresh = !devices[index].context;

	current = &devices[index];
	if (fresh)
		MUST(cuDevicePrimaryCtxRetain(&current->context, index));
	MUST(cuCtxSetCurrent(current->context));
	if (!fresh)
		return;
	MUST(cuMemAlloc_v2((void **)&current->cells,
			   RUNTIME_CELLS * sizeof(uint32_t)));
	MUST(cuMemHostRegister_v2(&current->words, sizeof(current->words), 0));
}

static struct device *device(void)
{
	if (!current)
		use_device(0);
	return current;
}

static void open_device(void)
{
	MUST(cuInit(0));
	use_device(0);
}

static void *create_with(unsigned int flags)
{
	void *stream;

	device();
	MUST(cuStreamCreate(&stream, flags));
	return stream;
}

static void *stream_create(void)
{
	return create_with(CU_STREAM_NON_BLOCKING);
}

static void *blocking_stream_create(void)
{
	return create_with(0);
}

static void stream_destroy(void *stream)
{
	MUST(API(cuStreamDestroy_v2, cudaStreamDestroy)(stream));
}

static void launch_kernel(void *stream, unsigned int kernel, unsigned int cell,
			  uint32_t value, uint32_t ns)
{
	uint32_t *target = &device()->cells[cell];
	void *params[] = { &target, &value, &ns };

	MUST(try_launch(STANDIN_KERNEL(kernel), stream, params));
}

static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	launch_kernel(stream, 0, cell, value, ns);
}

static bool bad_launch(void *stream)
{
	return try_launch(STANDIN_FOLD, stream, NULL) ==
	       CUDA_ERROR_INVALID_VALUE;
}

static void sync_stream(void *stream)
{
	device();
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
	return device()->cells[cell];
}

static void copy(void *stream, unsigned int to, unsigned int from)
{
	uint32_t *cells = device()->cells;

	copy_bytes(stream, &cells[to], &cells[from]);
}

static void *record(void *stream)
{
	void *event;

	device();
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

static void *host_wait(void *stream)
{
	struct words *words = &device()->words;
	uint32_t value;
	uint64_t *word = word_take(words, &value);

	MUST(cuStreamWaitValue32_v2(stream, word, value, 0));
	return word;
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
	.host_wait = host_wait,
	.host_signal = word_signal,
	.use_device = use_device,
	.blocking_stream_create = blocking_stream_create,
	.launch_kernel = launch_kernel,
	.default_stream = true,
	.stand_in = true,
	.gates = !RUNTIME_API,
};
