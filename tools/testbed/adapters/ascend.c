// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The stand-in CANN.
 */
#include "runtime.h"
#include "tools/testbed/standin/cann/acl.h"
#include "words.h"

static struct device {
	void *context;
	uint32_t *cells;
	struct words *words;
} devices[RUNTIME_DEVICES];

/* NULL in a thread that has no context yet. */
static __thread struct device *current;
/* The stand-in takes any handle for a function. */
static char functions[RUNTIME_KERNELS];

/* The stand-in's memory starts at zero, and the host can store to it. */
static void use_device(unsigned int device)
{
	current = &devices[device];
	if (current->context) {
		MUST(aclrtSetCurrentContext(current->context));
		return;
	}
	MUST(aclrtSetDevice(device));
	MUST(aclrtGetCurrentContext(&current->context));
	MUST(aclrtMalloc((void **)&current->cells,
			 RUNTIME_CELLS * sizeof(uint32_t), 0));
	MUST(aclrtMalloc((void **)&current->words, sizeof(struct words), 0));
}

static void open_device(void)
{
	MUST(aclInit(NULL));
	use_device(0);
}

static struct device *device(void)
{
	if (!current)
		use_device(0);
	return current;
}

static void *here(void *stream)
{
	device();
	return stream;
}

static void *stream_create(void)
{
	void *stream;

	device();
	MUST(aclrtCreateStream(&stream));
	return stream;
}

static void stream_destroy(void *stream)
{
	MUST(aclrtDestroyStream(stream));
}

static void launch_kernel(void *stream, unsigned int kernel, unsigned int cell,
			  uint32_t value, uint32_t ns)
{
	uint32_t *cells = device()->cells;
	const struct cann_kernel args = {
		.ns = ns,
		.out = &cells[cell],
		.in = &cells[cell],
		.count = 1,
		.scale = fold(1, 0),
		.add = value,
	};

	MUST(aclrtLaunchKernel(&functions[kernel], 1, &args, sizeof(args),
			       stream));
}

static void launch(void *stream, unsigned int cell, uint32_t value, uint32_t ns)
{
	launch_kernel(stream, 0, cell, value, ns);
}

static bool bad_launch(void *stream)
{
	return aclrtLaunchKernel(functions, 1, NULL, 0, stream) ==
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
	MUST(aclrtMemcpy(&value, sizeof(value), &device()->cells[cell],
			 sizeof(value), ACL_MEMCPY_DEVICE_TO_HOST));
	return value;
}

static void copy(void *stream, unsigned int to, unsigned int from)
{
	uint32_t *cells = device()->cells;

	MUST(aclrtMemcpyAsync(&cells[to], sizeof(*cells), &cells[from],
			      sizeof(*cells), ACL_MEMCPY_DEVICE_TO_DEVICE,
			      stream));
}

static void *record(void *stream)
{
	void *event;

	device();
	MUST(aclrtCreateEvent(&event));
	MUST(aclrtRecordEvent(event, stream));
	return event;
}

static void wait_for(void *stream, void *event)
{
	MUST(aclrtStreamWaitEvent(here(stream), event));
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

static void *host_wait(void *stream)
{
	uint32_t value;
	uint64_t *word = word_take(device()->words, &value);

	MUST(aclrtValueWait(word, value, 0, stream));
	return word;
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
	.host_wait = host_wait,
	.host_signal = word_signal,
	.use_device = use_device,
	.launch_kernel = launch_kernel,
	.default_stream = true,
	.stand_in = true,
};
