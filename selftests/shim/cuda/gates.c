// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Standing gates, the CUDA shim's default: what they spare a program, and when
 * the shim must do without them. The watchdog is off throughout.
 */
#include "rig.h"
#include "selftests/lib/contention.h"
#include "selftests/module/vaccel/test.h"

/* What wrongly runs or returns shows in this time. */
#define QUIET_NS (200 * RAW_MS)
#define BACKLOG 200
#define BATCH_COMMANDS 16

static void *stream, *other;
static pthread_t thread;
static atomic_bool returned;
static struct rival rival;

static void begin(void)
{
	rival = rival_start(KEY0, 10);
	MUST(raw_attr_write(KEY0, "policy", "hpf"));
	MUST(raw_attr_set(KEY0, "stall_ms", 600000));
	MUST(raw_attr_set(KEY0, "preempt_us", 500));
	start(0);
	stream = stream_new(CU_STREAM_NON_BLOCKING);
	MUST(one_launch(stream));
	MUST(cuStreamSynchronize(stream));
}

static void *run_call(void *call)
{
	MUST(cuCtxSetCurrent(context));
	((void (*)(void))call)();
	returned = true;
	return NULL;
}

static void in_thread(void (*call)(void))
{
	returned = false;
	MUST(pthread_create(&thread, NULL, run_call, call));
}

static bool thread_ends(void)
{
	return soon(returned) && !pthread_join(thread, NULL);
}

static long nr_recorded(uint64_t mark)
{
	struct vaccel_record *records;
	long count = vaccel_record_read(mark, &records);

	free(records);
	return count;
}

/* Of the process's oldest queue, which is that of @stream. */
static struct xsched_info first_queue(void)
{
	struct xsched_info info;

	MUST(raw_queues_of(&observer, getpid(), &info, 1) < 1);
	return info;
}

static void set_suspended(bool suspended)
{
	MUST(raw_set(&observer, 0, first_queue().id, XSCHED_HINT_SUSPENDED,
		     suspended));
}

static void launch_backlog(void)
{
	for (int i = 0; i < BACKLOG; i++)
		MUST(launch(stream, 1, 1000));
}

static void sync_all(void)
{
	MUST(cuCtxSynchronize());
}

TEST(launches_return_at_once_and_can_be_taken_back)
{
	struct vaccel_stream *plug;
	uint64_t mark;

	begin();
	for (int i = 0; i < 4; i++) {
		launch_backlog();
		sync_all();
	}
	plug = new_stream(_metadata, 0);
	OK(occupy(plug, HOUR, 0));
	in_thread(launch_backlog);
	ASSERT_TRUE(thread_ends());

	set_suspended(true);
	raw_sleep(QUIET_NS);
	mark = vaccel_record_mark() + 1;
	vaccel_stream_destroy(plug);
	ASSERT_TRUE(raw_eventually(first_queue().state ==
				   XSCHED_STATE_WAITING));
	raw_sleep(QUIET_NS);
	EXPECT_GE(BATCH_COMMANDS, nr_recorded(mark));
	set_suspended(false);
	sync_all();
	EXPECT_EQ(BACKLOG, nr_recorded(mark));
}

static void free_memory(void)
{
	void *memory;

	MUST(cuMemAlloc_v2(&memory, 1));
	MUST(cuMemFree_v2(memory));
}

/* The free holds the driver's lock, so no driver call can open the gate. */
TEST(a_free_behind_a_shut_gate_ends_with_the_suspension)
{
	begin();
	set_suspended(true);
	in_thread(launch_backlog);
	ASSERT_TRUE(thread_ends());
	in_thread(free_memory);
	raw_sleep(QUIET_NS);
	ASSERT_FALSE(!!returned);
	set_suspended(false);
	EXPECT_TRUE(thread_ends());
}

static void launch_and_free(void)
{
	for (int i = 0; i < 40; i++)
		MUST(launch(stream, 1, MS));
	free_memory();
}

/* Each program is preempted in the middle of its frees. */
TEST(frees_end_while_two_programs_share_the_device)
{
	unsigned int rank;
	long long before;

	if (raw_device(KEY0) < 0)
		OK(raw_pin(KEY0));
	OK(raw_attr_set(KEY0, "stall_ms", 600000));
	OK(raw_attr_set(KEY0, "timeslice_us", 5000));
	OK(raw_attr_write(KEY0, "policy", "up"));
	before = raw_attr_get(KEY0, "preemptions");
	rank = fork_ranks(2);
	start(0);
	stream = stream_new(CU_STREAM_NON_BLOCKING);
	while (raw_attr_get(KEY0, "preemptions") < before + 40) {
		in_thread(launch_and_free);
		ASSERT_TRUE(thread_ends());
	}
	join_ranks(_metadata, rank);
}

static void launch_once(void)
{
	MUST(one_launch(stream));
}

static void check_held(struct __test_metadata *_metadata)
{
	uint64_t mark = vaccel_record_mark();

	set_suspended(true);
	raw_sleep(QUIET_NS);
	in_thread(launch_once);
	ASSERT_TRUE(raw_eventually(first_queue().state ==
				   XSCHED_STATE_WAITING));
	raw_sleep(QUIET_NS);
	EXPECT_FALSE(!!returned);
	EXPECT_EQ(0, nr_recorded(mark));
	if (other) {
		OK(one_launch(other));
		EXPECT_TRUE(soon(!cuStreamQuery(other)));
	}
	set_suspended(false);
	ASSERT_TRUE(thread_ends());
	sync_all();
	EXPECT_EQ(other ? 2 : 1, nr_recorded(mark));
}

TEST(holds_if_a_gate_does_not_stop_the_stream)
{
	setenv("STANDIN_GATES", "ignored", 1);
	begin();
	check_held(_metadata);
}

TEST(holds_if_a_store_is_slow_to_open_a_gate)
{
	setenv("STANDIN_GATES", "deaf", 1);
	begin();
	check_held(_metadata);
}

TEST(holds_if_the_driver_has_no_gates)
{
	setenv("STANDIN_NO_WAIT_VALUE", "1", 1);
	begin();
	check_held(_metadata);
}

/* A shut gate in one stream would stop the other, which shares its channel. */
TEST(holds_if_streams_have_different_hints)
{
	setenv("STANDIN_CHANNELS", "1", 1);
	begin();
	other = stream_new(CU_STREAM_NON_BLOCKING);
	OK(one_launch(other));
	sync_all();
	check_held(_metadata);
}

static int launch_special(void *function, void *on, uint32_t value)
{
	uint32_t *cell = &cells[1], ns = 1000;
	void *params[] = { &cell, &value, &ns };

	return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, on, params, NULL);
}

/* The device writes no more progress, and the program never asks. */
TEST(the_queue_goes_idle_after_a_fault)
{
	struct vaccel_stream *plug;

	begin();
	plug = new_stream(_metadata, 0);
	OK(occupy(plug, HOUR, 0));
	OK(launch_special(STANDIN_FAULT, stream, 0));
	in_thread(launch_backlog);
	ASSERT_TRUE(thread_ends());
	vaccel_stream_destroy(plug);
	EXPECT_TRUE(soon(first_queue().state == XSCHED_STATE_IDLE));
	EXPECT_EQ(CUDA_ERROR_ILLEGAL_ADDRESS, cuStreamSynchronize(stream));
}

static void spin_for_a_later_kernel(void)
{
	static uint32_t step;

	for (int i = 0; i < 3; i++) {
		MUST(launch_special(STANDIN_SPIN, stream, ++step));
		for (int j = 0; j < 4; j++)
			MUST(launch(stream, 1, 400 * US));
		MUST(launch_special(STANDIN_SET, other, step));
		sync_all();
	}
}

static void spin_in_thread(void)
{
	in_thread(spin_for_a_later_kernel);
	MUST(!thread_ends());
}

TEST(a_kernel_may_spin_for_a_later_one)
{
	begin();
	other = stream_new(CU_STREAM_NON_BLOCKING);
	undisturbed_under_each_policy(KEY0, spin_in_thread);
	rival_end(&rival);
	undisturbed_under_each_policy(KEY0, spin_in_thread);
}

static void launch_on_legacy(void)
{
	MUST(launch(NULL, 1, 20 * US));
}

TEST(the_legacy_stream_costs_few_driver_calls)
{
	begin();
	check_calls_per_launch(KEY0, launch_on_legacy, standin_calls);
	rival_end(&rival);
	check_calls_per_launch(KEY0, launch_on_legacy, standin_calls);
}

VACCEL_TEST_MAIN("level=1")
