// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The probe's work that needs only the driver. SIZE is a kernel's length in
 * microseconds. $KERNELS names what kernels.cu was compiled to, and
 * $ROUNDS_PER_MS is what the work "device" has measured.
 */
#include <err.h>
#include <pthread.h>
#include <stdlib.h>

#include "probe.h"

#define THREADS 128
#define CALIBRATION_ROUNDS 2000000
/* CU_DEVICE_ATTRIBUTE_MPS_ENABLED, which older toolkits lack. */
#define MPS_ENABLED 133
#define NAP_NS (200 * NSEC_PER_USEC)

/* Of the kernel that counts, and of a gate. */
enum {
	STOP = 0,
	COUNT,
	SUM,
	OPEN = 0,
	REACHED,
	NR_WORDS = 3
};

static CUfunction kernel;
static CUgraphExec graph;
static unsigned int blocks, rounds;
static uint32_t *cell, expected;
/* Memory of the host that the GPU can reach, and its address there. */
static uint32_t *words;
static CUdeviceptr words_address;

/* Gives -1 if the driver does not know the attribute. */
static int attribute(CUdevice_attribute which)
{
	int value;

	return cuDeviceGetAttribute(&value, which, device) ? -1 : value;
}

static void load_kernel(const char *name)
{
	CUmodule module;

	MUST(cuModuleLoad(&module, getenv("KERNELS") ?: ""));
	MUST(cuModuleGetFunction(&kernel, module, name));
	if (!stream)
		MUST(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
}

static void prepare_folds(void)
{
	load_kernel("check_fold");
	blocks = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
	rounds = call_size * strtol(getenv("ROUNDS_PER_MS") ?: "0", NULL, 10) /
		 1000;
	cell = device_memory(sizeof(*cell));
	MUST(cuMemsetD8Async((CUdeviceptr)cell, 0, sizeof(*cell), stream));
	MUST(cuStreamSynchronize(stream));
}

static void launch_fold(uint32_t value)
{
	void *params[] = { &cell, &value, &rounds };

	MUST(cuLaunchKernel(kernel, blocks, 1, 1, THREADS, 1, 1, 0, stream,
			    params, NULL));
}

static void expect_task(void)
{
	for (long i = 1; i <= nr_calls; i++)
		expected = expected * 31 + i;
}

static void submit_folds(void)
{
	for (long i = 1; i <= nr_calls; i++)
		launch_fold(i);
	expect_task();
}

static void check_folds(void)
{
	uint32_t result;

	MUST(cuMemcpy((CUdeviceptr)&result, (CUdeviceptr)cell, sizeof(result)));
	if (result != expected)
		errx(1, "wrong result: %08x for %08x", result, expected);
}

static void prepare_legacy(void)
{
	stream = CU_STREAM_LEGACY;
	prepare_folds();
}

static void prepare_per_thread(void)
{
	stream = CU_STREAM_PER_THREAD;
	prepare_folds();
}

/* The capture is slow and behind unfinished work, so a shim polls meanwhile. */
static void prepare_graph(void)
{
	CUgraph captured;

	prepare_folds();
	submit_folds();
	MUST(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
	for (long i = 1; i <= nr_calls; i++)
		launch_fold(i);
	sleep_ns(20 * NSEC_PER_MSEC);
	MUST(cuStreamEndCapture(stream, &captured));
	MUST(cuGraphInstantiateWithFlags(&graph, captured, 0));
}

static void submit_graph(void)
{
	MUST(cuGraphLaunch(graph, stream));
	expect_task();
}

/* The driver may wait for all work in a free, with its lock held. */
static void submit_and_free(void)
{
	void *memory = device_memory(1);

	submit_folds();
	MUST(cuMemFree((CUdeviceptr)memory));
}

static void map_words(void)
{
	MUST(cuMemHostAlloc((void **)&words, NR_WORDS * sizeof(*words),
			    CU_MEMHOSTALLOC_DEVICEMAP));
	MUST(cuMemHostGetDevicePointer(&words_address, words, 0));
	for (int i = 0; i < NR_WORDS; i++)
		words[i] = 0;
}

static uint32_t load(int word)
{
	return __atomic_load_n(&words[word], __ATOMIC_SEQ_CST);
}

static void set(int word)
{
	__atomic_store_n(&words[word], 1, __ATOMIC_SEQ_CST);
}

/* Whether the word differs from @old within @ms. */
static bool changes(int word, uint32_t old, long ms)
{
	for (long naps = ms * NSEC_PER_MSEC / NAP_NS; naps && load(word) == old;
	     naps--)
		sleep_ns(NAP_NS);
	return load(word) != old;
}

/* As the shim's: the stream writes one word, and waits for another. */
static void put_gate(void)
{
	CUstreamBatchMemOpParams ops[2] = {};

	ops[0].writeValue.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32;
	ops[0].writeValue.address = words_address + REACHED * sizeof(*words);
	ops[0].writeValue.value = 1;
	ops[1].waitValue.operation = CU_STREAM_MEM_OP_WAIT_VALUE_32;
	ops[1].waitValue.address = words_address + OPEN * sizeof(*words);
	ops[1].waitValue.value = 1;
	ops[1].waitValue.flags = CU_STREAM_WAIT_VALUE_GEQ;
	MUST(cuStreamBatchMemOp_v2(stream, 2, ops, 0));
}

static void prepare_gated(void)
{
	prepare_folds();
	map_words();
	set(OPEN);
}

static void submit_gated(void)
{
	for (long i = 1; i <= nr_calls; i++) {
		put_gate();
		launch_fold(i);
	}
	expect_task();
}

static void *spare;

/* Whatever could wait for the gate, such as loading a kernel, comes first. */
static void prepare_shut(void)
{
	prepare_folds();
	map_words();
	spare = device_memory(1);
	submit_folds();
	put_gate();
	submit_folds();
	/* The query also makes a driver that gathers work send it off. */
	if (cuStreamQuery(stream) != CUDA_ERROR_NOT_READY ||
	    !changes(REACHED, 0, 5000)) {
		set(OPEN);
		errx(1, "the stream does not wait at its gate");
	}
}

static void *open_later(void *ms)
{
	sleep_ns(*(long *)ms * NSEC_PER_MSEC);
	set(OPEN);
	return NULL;
}

/* Answers with how long a free takes if the gate opens after @ms. */
static void free_behind_gate(long ms)
{
	int64_t began = now_ns();
	pthread_t thread;

	MUST(pthread_create(&thread, NULL, open_later, &ms));
	MUST(cuMemFree((CUdeviceptr)spare));
	printf("%ld\n", now_ns() - began);
	MUST(pthread_join(thread, NULL));
}

static void finish_shut(void)
{
	set(OPEN);
	MUST(cuStreamSynchronize(stream));
	check_folds();
}

static void prepare_count(void)
{
	load_kernel("check_count");
	map_words();
}

/* The first line starts the kernel. Answers whether it moves within @ms. */
static void watch_count(long ms)
{
	uint32_t before = load(COUNT);
	static bool started;

	if (!started)
		MUST(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, stream,
				    (void *[]){ &words_address }, NULL));
	started = true;
	printf("%d\n", changes(COUNT, before, ms));
}

static void check_count(void)
{
	set(STOP);
	MUST(cuStreamSynchronize(stream));
	for (uint32_t i = 1; i <= words[COUNT]; i++)
		expected = expected * 31 + i;
	if (words[SUM] != expected)
		errx(1, "wrong sum: %08x for %08x", words[SUM], expected);
}

/* The quickest of several launches, since the GPU's clock has to rise. */
static long long rounds_per_ms(void)
{
	int64_t least = INT64_MAX;

	rounds = CALIBRATION_ROUNDS;
	for (int i = 0; i < 8; i++) {
		int64_t began = now_ns(), ns;

		submit_folds();
		MUST(cuStreamSynchronize(stream));
		ns = now_ns() - began;
		least = ns < least ? ns : least;
	}
	return rounds * NSEC_PER_MSEC / least;
}

static void describe(long unused)
{
	char name[128] = "";
	int version;

	MUST(cuDeviceGetName(name, sizeof(name) - 1, device));
	MUST(cuDriverGetVersion(&version));
	printf("%lld %d %d %d %s\n", rounds_per_ms(), version,
	       attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE),
	       attribute((CUdevice_attribute)MPS_ENABLED), name);
}

const struct work driver_works[] = {
	{ "stream", prepare_folds, submit_folds, NULL, check_folds },
	{ "legacy", prepare_legacy, submit_folds, NULL, check_folds },
	{ "per-thread", prepare_per_thread, submit_folds, NULL, check_folds },
	{ "graph", prepare_graph, submit_graph, NULL, check_folds },
	{ "free", prepare_folds, submit_and_free, NULL, check_folds },
	{ "gated", prepare_gated, submit_gated, NULL, check_folds },
	{ "shut", prepare_shut, NULL, free_behind_gate, finish_shut },
	{ "count", prepare_count, NULL, watch_count, check_count },
	{ "device", prepare_folds, NULL, describe, check_folds },
	{},
};
