// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The stand-in driver by itself: the rules that the shim's tests rely on. */
#include <pthread.h>

#include "selftests/module/vaccel/test.h"
#include "tools/testbed/standin/cuda/cuda.h"

#define PAUSE_US 20000

static uint32_t words[2048];
static uint32_t *cells;
static void *context, *a, *b;

static void start(struct __test_metadata *_metadata)
{
	OK(cuInit(0));
	OK(cuDevicePrimaryCtxRetain(&context, 0));
	OK(cuCtxSetCurrent(context));
	OK(cuMemAlloc_v2((void **)&cells, 4 * sizeof(*cells)));
	OK(cuMemHostRegister_v2(words, sizeof(words), 0));
	OK(cuStreamCreate(&a, CU_STREAM_NON_BLOCKING));
	OK(cuStreamCreate(&b, 0));
}

static int launch(void *stream, void *function, uint32_t *cell, uint32_t value)
{
	uint32_t ns = US;
	void *params[] = { &cell, &value, &ns };

	return cuLaunchKernel(function, 132, 1, 1, 1, 1, 1, 0, stream, params,
			      NULL);
}

static bool stays_busy(void *stream)
{
	usleep(PAUSE_US);
	return cuStreamQuery(stream) == CUDA_ERROR_NOT_READY;
}

static void store(uint32_t *word, uint32_t value)
{
	__atomic_store_n(word, value, __ATOMIC_RELEASE);
}

TEST(a_batch_writes_then_waits)
{
	const struct cu_mem_op ops[] = {
		{ CU_STREAM_MEM_OP_WRITE_VALUE_32, &words[0], .value = 7 },
		{ CU_STREAM_MEM_OP_WAIT_VALUE_32, &words[2047], .value = 1 },
		{ CU_STREAM_MEM_OP_WRITE_VALUE_32, &words[0], .value = 8 },
	};

	start(_metadata);
	OK(cuStreamBatchMemOp_v2(a, ARRAY_SIZE(ops), ops, 0));
	EXPECT_TRUE(stays_busy(a));
	EXPECT_EQ(7, words[0]);
	store(&words[2047], 1);
	OK(cuStreamSynchronize(a));
	EXPECT_EQ(8, words[0]);
}

TEST(words_must_be_registered)
{
	uint32_t other;

	start(_metadata);
	EXPECT_EQ(CUDA_ERROR_INVALID_VALUE,
		  cuStreamWriteValue32_v2(a, &other, 1, 0));
	EXPECT_EQ(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED,
		  cuMemHostRegister_v2(&words[9], 4, 0));
	OK(cuMemHostRegister_v2(&other, sizeof(other), 0));
	OK(cuMemHostUnregister(words));
	OK(cuStreamWriteValue32_v2(a, &other, 1, 0));
	EXPECT_EQ(CUDA_ERROR_INVALID_VALUE,
		  cuStreamWriteValue32_v2(a, words, 1, 0));
}

TEST(the_legacy_stream_orders_only_blocking_ones)
{
	start(_metadata);
	OK(cuStreamWaitValue32_v2(b, words, 1, 0));
	OK(launch(NULL, STANDIN_KERNEL(600), cells, 2));
	OK(launch(b, STANDIN_KERNEL(1), cells, 3));
	OK(launch(NULL, STANDIN_FOLD, cells, 4));
	OK(launch(a, STANDIN_FOLD, cells, 1));
	OK(cuStreamSynchronize(a));
	EXPECT_TRUE(stays_busy(NULL));
	store(words, 1);
	OK(cuStreamSynchronize(NULL));
	EXPECT_EQ(((1 * 31 + 2) * 31 + 3) * 31 + 4, cells[0]);
}

TEST(a_kernel_spins_for_another)
{
	start(_metadata);
	OK(launch(a, STANDIN_SPIN, cells, 1));
	EXPECT_TRUE(stays_busy(a));
	OK(launch(b, STANDIN_SET, cells, 1));
	OK(cuStreamSynchronize(a));
}

static void *free_cells(void *result)
{
	*(int *)result = cuCtxSetCurrent(context) ?: cuMemFree_v2(cells);
	return NULL;
}

static void *open_later(void *word)
{
	usleep(10 * PAUSE_US);
	store(word, 1);
	return NULL;
}

TEST(a_free_waits_for_all_work_and_blocks_other_calls)
{
	pthread_t freer, opener;
	unsigned long calls;
	int result;

	start(_metadata);
	OK(cuStreamWaitValue32_v2(a, words, 1, 0));
	calls = standin_calls();
	OK(pthread_create(&freer, NULL, free_cells, &result));
	while (standin_calls() < calls + 2)
		usleep(1000);
	usleep(10 * PAUSE_US);
	/* Without the lock, this query would find the stream still busy. */
	OK(pthread_create(&opener, NULL, open_later, words));
	OK(cuStreamQuery(a));
	OK(pthread_join(freer, NULL));
	OK(result);
	OK(pthread_join(opener, NULL));
}

TEST(a_fault_sticks_until_a_reset)
{
	void *event;

	start(_metadata);
	OK(cuEventCreate(&event, 0));
	OK(cuStreamWaitValue32_v2(a, words, 1, 0));
	OK(launch(a, STANDIN_FAULT, cells, 0));
	OK(cuStreamWriteValue32_v2(a, &words[1], 1, 0));
	OK(cuEventRecord(event, a));
	store(words, 1);
	EXPECT_EQ(CUDA_ERROR_ILLEGAL_ADDRESS, cuStreamSynchronize(a));
	EXPECT_EQ(CUDA_ERROR_ILLEGAL_ADDRESS, cuEventQuery(event));
	EXPECT_EQ(CUDA_ERROR_ILLEGAL_ADDRESS, cuStreamQuery(b));
	EXPECT_EQ(CUDA_ERROR_ILLEGAL_ADDRESS,
		  launch(b, STANDIN_FOLD, cells, 1));
	EXPECT_EQ(0, words[1]);
	OK(cuDevicePrimaryCtxReset_v2(0));
	OK(launch(NULL, STANDIN_FOLD, cells, 1));
	OK(cuStreamSynchronize(NULL));
}

static void double_it(void *cell)
{
	*(uint32_t *)cell *= 2;
}

TEST(a_host_function_keeps_its_place)
{
	start(_metadata);
	OK(launch(a, STANDIN_FOLD, cells, 1));
	OK(cuLaunchHostFunc(a, double_it, cells));
	OK(launch(a, STANDIN_FOLD, cells, 1));
	OK(cuStreamSynchronize(a));
	EXPECT_EQ(63, cells[0]);
}

TEST(nested_calls_are_not_counted)
{
	unsigned long before;
	unsigned int flags;

	start(_metadata);
	before = standin_calls();
	OK(cuMemcpy(&cells[1], cells, sizeof(*cells)));
	OK(cuStreamGetFlags(a, &flags));
	EXPECT_EQ(CU_STREAM_NON_BLOCKING, flags);
	EXPECT_EQ(2, standin_calls() - before);
}

TEST(waits_may_be_refused)
{
	setenv("STANDIN_NO_WAIT_VALUE", "1", 1);
	start(_metadata);
	EXPECT_EQ(CUDA_ERROR_NOT_SUPPORTED,
		  cuStreamWaitValue32_v2(a, words, 1, 0));
}

TEST(waits_may_be_ignored)
{
	setenv("STANDIN_GATES", "ignored", 1);
	start(_metadata);
	OK(cuStreamWaitValue32_v2(a, words, 1, 0));
	OK(cuStreamQuery(a));
}

TEST(waits_may_be_deaf)
{
	setenv("STANDIN_GATES", "deaf", 1);
	start(_metadata);
	OK(cuStreamWaitValue32_v2(a, words, 1, 0));
	store(words, 1);
	EXPECT_TRUE(stays_busy(a));
}

TEST(a_wait_stops_its_channel)
{
	void *mate;

	setenv("STANDIN_CHANNELS", "2", 1);
	start(_metadata);
	OK(cuStreamCreate(&mate, CU_STREAM_NON_BLOCKING));
	OK(cuStreamWaitValue32_v2(a, words, 1, 0));
	OK(launch(mate, STANDIN_FOLD, cells, 1));
	OK(launch(b, STANDIN_FOLD, cells, 1));
	OK(cuStreamSynchronize(b));
	EXPECT_TRUE(stays_busy(mate));
}

TEST(only_the_first_collective_connects)
{
	uint64_t mark;
	void *comm;

	setenv("STANDIN_LAZY_CONNECT", "1", 1);
	start(_metadata);
	mark = vaccel_record_mark();
	OK(ncclCommInitRank(&comm, 1, (struct nccl_id){ "lazy" }, 0));
	OK(ncclAllReduce(cells, cells, 1, 0, 0, comm, a));
	OK(ncclAllReduce(cells, cells, 1, 0, 0, comm, a));
	OK(cuStreamSynchronize(a));
	EXPECT_EQ(VACCEL_OP_RUN, recorded(_metadata, mark, 4)[1].op);
}

VACCEL_TEST_MAIN("level=1")
