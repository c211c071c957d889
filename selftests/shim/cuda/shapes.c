// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The CUDA shim under programs of unusual shapes. The watchdog is put off, so
 * that a program which would need it does not end.
 */
#include "lib/include/xsched/libxsched.h"
#include "rig.h"
#include "selftests/module/vaccel/test.h"

#define STALL_MS_MAX 600000

static void *first, *second;
static uint32_t *word;

static void *open_stream(void)
{
	void *stream = stream_new(CU_STREAM_NON_BLOCKING);

	MUST(launch(stream, 0, 1000));
	MUST(cuStreamSynchronize(stream));
	return stream;
}

static void begin(void)
{
	start(0);
	MUST(cuMemAlloc_v2((void **)&word, sizeof(*word)));
	*word = 0;
	first = open_stream();
	second = open_stream();
	MUST(raw_attr_set(KEY0, "stall_ms", STALL_MS_MAX));
}

static void *event_on(void *stream)
{
	void *event;

	MUST(cuEventCreate(&event, 0));
	MUST(cuEventRecord(event, stream));
	return event;
}

/* An urgent process with no work, which ends with this one. */
static void add_rival(void)
{
	struct raw_client client;
	struct raw_queue queue;
	int ready[2], alive[2];
	char byte;

	MUST(pipe(ready) || pipe(alive));
	if (fork()) {
		MUST(read(ready[0], &byte, 1) != 1);
		return;
	}
	close(alive[1]);
	MUST(raw_open(&client) || raw_create(&client, &queue, KEY0, 1));
	_exit(write(ready[1], "", 1) != 1 || read(alive[0], &byte, 1));
}

static bool all_idle(void)
{
	struct xsched_info infos[2];
	int count = raw_queues_of(&observer, getpid(), infos, 2);

	while (count > 0 && infos[count - 1].state == XSCHED_STATE_IDLE)
		count--;
	return !count;
}

/* Gives the first stream a backlog, and then the second more urgent work. */
static void overtake(void)
{
	begin();
	for (int i = 0; i < 100; i++)
		MUST(launch(first, 1, 20 * RAW_MS));
	MUST(xsched_set_hint(second, XSCHED_HINT_PRIORITY, 2));
	MUST(one_launch(second));
}

TEST(a_raised_priority_is_not_stuck_behind_a_gate_in_its_channel)
{
	setenv("STANDIN_CHANNELS", "1", 1);
	overtake();
	OK(cuStreamSynchronize(second));
	OK(cuCtxSynchronize());
}

TEST(nor_behind_a_free_that_waits_for_a_gate)
{
	overtake();
	OK(cuMemFree_v2(word));
}

TEST(a_destroyed_stream_is_still_waited_for)
{
	void *event;

	begin();
	OK(cuStreamWaitValue32_v2(first, word, 1, 0));
	event = event_on(first);
	OK(cuStreamDestroy_v2(first));
	OK(cuStreamWaitEvent(second, event, 0));
	OK(one_launch(second));
	EXPECT_TRUE(raw_eventually(all_idle()));
	*word = 1;
	OK(cuCtxSynchronize());
}

TEST(a_stream_that_is_destroyed_while_suspended_runs)
{
	/* With a second stream, the launch would be held. */
	start(0);
	first = open_stream();
	OK(xsched_suspend(first));
	OK(one_launch(first));
	OK(cuStreamDestroy_v2(first));
	OK(cuCtxSynchronize());
}

TEST(a_stream_that_waits_for_the_host_gets_few_gates)
{
	const unsigned long launches = 1000;
	unsigned long calls;

	begin();
	add_rival();
	OK(cuStreamWaitValue32_v2(first, word, 1, 0));
	calls = standin_calls();
	for (unsigned long i = 0; i < launches; i++)
		OK(one_launch(first));
	EXPECT_GT(4 * launches, standin_calls() - calls);
	*word = 1;
	OK(cuCtxSynchronize());
}

TEST(a_stream_for_each_task_with_one_event_between)
{
	uint32_t want = 0;
	void *event;

	begin();
	add_rival();
	event = event_on(first);
	for (int i = 0; i < 100; i++) {
		void *stream = stream_new(i & 1);

		OK(cuStreamWaitEvent(stream, event, 0));
		OK(launch(stream, i, 100000));
		want = fold(want, i);
		OK(cuEventRecord(event, stream));
		OK(cuStreamDestroy_v2(stream));
	}
	OK(cuCtxSynchronize());
	EXPECT_EQ(want, cells[0]);
	EXPECT_TRUE(raw_eventually(nr_queues() == 2));
}

TEST(a_context_for_each_task)
{
	begin();
	add_rival();
	for (int i = 0; i < 10; i++) {
		void *own, *stream;

		OK(cuCtxCreate_v2(&own, 0, 0));
		stream = stream_new(0);
		for (int j = 0; j < 30; j++)
			OK(launch(j % 5 ? stream : NULL, 1, 300000));
		OK(cuCtxDestroy_v2(own));
	}
	EXPECT_TRUE(raw_eventually(nr_queues() == 2));
}

VACCEL_TEST_MAIN("")
