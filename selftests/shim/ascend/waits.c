// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Notifications and waits on values are dependencies. The fixture's idle rival
 * restrains the streams, so a wait that the shim missed would hold the thread.
 */
#include "table.h"
#include "fixture.h"

/* More than fit in a restrained window. */
#define BACKLOG 40

static void *notify;

/* The stream is blocked: it takes any backlog, and does not hold the device. */
static void expect_blocked(struct __test_metadata *_metadata)
{
	uint32_t before = peek();

	for (int i = 0; i < BACKLOG; i++)
		OK(launch(stream, MS));
	EXPECT_TRUE(raw_eventually(all_idle()));
	EXPECT_EQ(before, peek());
}

/* A wait for a stream that is running keeps both queues busy. */
static void expect_wait_for_other_stream(struct __test_metadata *_metadata)
{
	OK(launch(other, HOUR));
	OK(aclrtRecordNotify(notify, other));
	OK(aclrtWaitAndResetNotify(notify, stream, 0));
	OK(launch(stream, US));
	raw_sleep(20 * MS);
	EXPECT_EQ(2, count_in_state(getpid(), XSCHED_STATE_GRANTED));
}

/* As another process would. */
static int record_unseen(void *on)
{
	typeof(aclrtRecordNotify) *record = row_of("aclrtRecordNotify")->real;

	return record(notify, on);
}

TEST_F(npu, a_wait_for_a_value_blocks_the_stream)
{
	uint64_t *value;

	OK(aclrtMalloc((void **)&value, sizeof(*value), 0));
	OK(aclrtValueWait(value, 1, 0, stream));
	expect_blocked(_metadata);
	OK(aclrtValueWrite(value, 1, 0, other));
	OK(aclrtSynchronizeStream(stream));
	EXPECT_EQ(BACKLOG, peek());
	held(_metadata, launch_on, stream, 1);
}

TEST_F(npu, a_wait_after_its_record_depends_on_that_stream)
{
	OK(aclrtCreateNotify(&notify, 0));
	expect_wait_for_other_stream(_metadata);
}

TEST_F(npu, each_wait_before_its_record_blocks_the_stream)
{
	OK(aclrtCreateNotify(&notify, 0));
	for (int round = 1; round <= 2; round++) {
		int waits = round == 1 ? 2 : 1;

		for (int i = 0; i < waits; i++)
			OK(aclrtWaitAndResetNotify(notify, stream, 0));
		expect_blocked(_metadata);
		/* Neither of two records is left for the next round. */
		for (int i = 0; i < waits; i++)
			OK(aclrtRecordNotify(notify, other));
		OK(aclrtSynchronizeStream(stream));
		EXPECT_EQ(round * BACKLOG, peek());
	}
}

TEST_F(npu, an_unseen_record_does_not_spoil_later_ones)
{
	OK(aclrtCreateNotify(&notify, 0));
	OK(aclrtWaitAndResetNotify(notify, stream, 0));
	expect_blocked(_metadata);
	OK(record_unseen(other));
	OK(aclrtSynchronizeStream(stream));
	ASSERT_TRUE(raw_eventually(all_idle()));
	expect_wait_for_other_stream(_metadata);
}

TEST_F(npu, a_record_that_is_reset_serves_no_wait)
{
	OK(aclrtCreateNotify(&notify, 0));
	OK(aclrtRecordNotify(notify, other));
	OK(aclrtSynchronizeStream(other));
	OK(aclrtNotifyBatchReset(&notify, 1));
	OK(aclrtWaitAndResetNotify(notify, stream, 0));
	expect_blocked(_metadata);
}

ASCEND_TEST_MAIN
