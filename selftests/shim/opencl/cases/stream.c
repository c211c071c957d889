// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Streams of commands: what they cost, how soon they stop, and the settings
 * that change either.
 */
#include <dlfcn.h>

#include "case.h"

#define STREAM 2000
#define THREADS 4

/* With long batches, the counts below do not depend on the guest's speed. */
static void use_long_batches(void)
{
	OK(raw_attr_set(KEY, "preempt_us", 200000));
	OK(raw_attr_set(KEY, "grace_us", 100000));
}

static cl_uint ran, stop_at;

static void tick(void *unused)
{
	raw_sleep(RAW_MS);
	if (__atomic_add_fetch(&ran, 1, __ATOMIC_SEQ_CST) == stop_at)
		suspend();
}

static void tick_200(void)
{
	for (int i = 0; i < 200; i++)
		call_on(q, tick, NULL);
	OK(clFinish(q.cl));
}

static cl_uint enqueued;

/* However slow enqueueing is, the queue does not run dry. */
static void tick_until_followed(void *unused)
{
	tick(NULL);
	CHECK(raw_eventually(ran == 200 || peek(&enqueued) > ran));
}

static long long doorbells_of_200(void)
{
	long long before = counter("doorbells");

	ran = 0;
	enqueued = 0;
	stop_at = 0;
	for (int i = 0; i < 200; i++) {
		call_on(q, tick_until_followed, NULL);
		__atomic_add_fetch(&enqueued, 1, __ATOMIC_SEQ_CST);
	}
	OK(clFinish(q.cl));
	return counter("doorbells") - before;
}

CASE(hot_path_few_doorbells, SHIM)
{
	use_long_batches();
	doorbells_of_200();
	CHECK_IN(doorbells_of_200(), 1, 200 / 10);
}

#define SPY "OPENCL_LAYERS=libspy.so"

/* How many gates have been made, as counted by the library under the shim. */
static int gates(void)
{
	void *spy = dlopen("libspy.so", RTLD_NOW | RTLD_NOLOAD);
	cl_uint *count;

	CHECK(spy);
	count = dlsym(spy, "spy_user_events");
	CHECK(count);
	return (int)peek(count);
}

/* With @suspended, all of it is enqueued before any may start. */
static int gates_of_stream(bool suspended)
{
	int before = gates();

	word = 0;
	if (suspended)
		suspend();
	fold(1, STREAM);
	if (suspended)
		resume();
	OK(clFinish(q.cl));
	CHECK_EQ(word, folded(STREAM));
	await_state(q, XSCHED_STATE_IDLE);
	return gates() - before;
}

/*
 * A pause late in a warm-up makes commands seem long, and batches small. That
 * can only add gates, so the fewest of a fixed number of runs is judged.
 */
static void check_gates_once_warm(int least, int most)
{
	int fewest = STREAM;

	for (int run = 0; run < 2; run++) {
		int count;

		gates_of_stream(false);
		count = gates_of_stream(true);
		fewest = count < fewest ? count : fewest;
	}
	CHECK_IN(fewest, least, most);
}

CASE_WITH(hot_path_gates, GATE, SPY)
{
	use_long_batches();
	check_scheduled();
	check_gates_once_warm(1, STREAM / 10);
}

CASE_WITH(settings_batch_size, GATE, SPY " XSCHED_AUTO_XQUEUE_BATCH_SIZE=4")
{
	use_long_batches();
	check_scheduled();
	check_gates_once_warm(STREAM / 4, STREAM / 3);
}

/* How many commands start after one of them has brought in the rival. */
static int overrun(void)
{
	int late;

	stop_at = 0;
	check_scheduled();
	tick_200();
	ran = 0;
	stop_at = 101;
	start(tick_200);
	CHECK(raw_eventually(peek(&ran) >= stop_at));
	check_held(q);
	late = peek(&ran) - stop_at;
	let_go();
	CHECK_EQ(ran, 200);
	return late;
}

/* Each command takes 1 ms or more, so no more than 20 fit the budget. */
CASE(preemption_within_budget, SHIM)
{
	OK(raw_attr_set(KEY, "preempt_us", 20000));
	CHECK_IN(overrun(), 0, 2 * 20);
}

CASE_WITH(settings_threshold, SHIM, "XSCHED_AUTO_XQUEUE_THRESHOLD=4")
{
	OK(raw_attr_set(KEY, "preempt_us", 1000000));
	CHECK_IN(overrun(), 0, 4 - 1);
}

CASE_WITH(settings_auto_queue_off, GATE, "XSCHED_AUTO_XQUEUE=OFF")
{
	CHECK_EQ(q.id, 0);
	suspend();
	fold(1, 10);
	OK(clFinish(q.cl));
	CHECK_EQ(word, folded(10));
}

CASE_WITH(new_hardware_level_falls_back, GATE, "XSCHED_AUTO_XQUEUE_LEVEL=3")
{
	check_scheduled();
}

static void *fold_alone(void *sum)
{
	cl_mem mem = buffer_over(sum, sizeof(cl_uint));
	cl_uint got;

	for (cl_uint v = 1; v <= 300; v++) {
		fold_on(q, mem, v, NULL, NULL);
		if (v % 25)
			continue;
		OK(clEnqueueReadBuffer(q.cl, mem, CL_TRUE, 0, sizeof(got), &got,
				       0, NULL, NULL));
		CHECK_EQ(got, folded(v));
	}
	OK(clReleaseMemObject(mem));
	return NULL;
}

static void fold_in_threads(void)
{
	static cl_uint sums[THREADS][32] __attribute__((aligned(128)));
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		OK(pthread_create(&threads[i], NULL, fold_alone, sums[i]));
	for (int i = 0; i < THREADS; i++)
		OK(pthread_join(threads[i], NULL));
}

CASE(threads_share_a_queue, ALL)
{
	start_held(fold_in_threads);
	while (!has_returned()) {
		resume();
		raw_sleep(3 * RAW_MS);
		suspend();
		raw_sleep(RAW_MS);
	}
	let_go();
}
