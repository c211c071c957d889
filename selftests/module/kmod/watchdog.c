// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The stall watchdog: a holder that shows no progress stops excluding others.
 */
#include "peer.h"

#define STALL_MS 80
#define STALL (STALL_MS * RAW_MS)
#define EARLIEST (STALL * 3 / 4)
#define STALLED ((int)XSCHED_GRANT_STALLED)

static void hold(struct __test_metadata *_metadata, FIXTURE_DATA(xsched) * self)
{
	ASSERT_EQ(0, raw_attr_set(KEY, "stall_ms", STALL_MS));
	SUBMIT(&self->high);
	ASSERT_TRUE(raw_launch(&self->high));
}

/* Afterwards the watchdog is too slow to change anything more. */
static void stall(struct __test_metadata *_metadata,
		  FIXTURE_DATA(xsched) * self)
{
	__u64 start = raw_now();

	hold(_metadata, self);
	SUBMIT(&self->low);
	await_flags(_metadata, &self->high, STALLED);
	EXPECT_LE(EARLIEST, raw_now() - start);
	ASSERT_EQ(0, raw_attr_set(KEY, "stall_ms", 600000));
}

TEST_F(xsched, stalled_holder_lets_others_run)
{
	__u64 charged;

	stall(_metadata, self);
	EXPECT_EQ(XSCHED_STATE_STALLED, STATE(&self->high));
	EXPECT_TRUE(RUNS(&self->high));
	EXPECT_TRUE(RUNS(&self->low));
	EXPECT_EQ(1, raw_attr_get(KEY, "stalls"));

	charged = INFO(&self->high).device_ns;
	raw_sleep(10 * RAW_MS);
	EXPECT_EQ(charged, INFO(&self->high).device_ns);
}

TEST_F(xsched, doorbell_must_show_progress)
{
	stall(_metadata, self);
	EXPECT_EQ(STALLED, raw_submit(&self->high) & STALLED);
	EXPECT_TRUE(RUNS(&self->low));

	self->high.progress->progress++;
	EXPECT_EQ(RUN, raw_ring(&self->high) & (RUN | STALLED));
	EXPECT_FALSE(RUNS(&self->low));
}

TEST_F(xsched, completed_count_is_progress)
{
	stall(_metadata, self);
	self->high.completed++;
	EXPECT_EQ(RUN, raw_submit(&self->high) & (RUN | STALLED));
	EXPECT_FALSE(RUNS(&self->low));
}

TEST_F(xsched, nothing_in_flight_ends_it)
{
	stall(_metadata, self);
	self->high.progress->inflight = 0;
	EXPECT_EQ(RUN, raw_ring(&self->high) & (RUN | STALLED));
	EXPECT_FALSE(RUNS(&self->low));
}

TEST_F(xsched, stalled_queue_goes_idle)
{
	stall(_metadata, self);
	EXPECT_EQ(0, raw_complete(&self->high) & (RUN | STALLED));
	EXPECT_EQ(XSCHED_STATE_IDLE, STATE(&self->high));
	EXPECT_TRUE(RUNS(&self->low));
}

TEST_F(xsched, quiet_while_nobody_waits)
{
	hold(_metadata, self);
	raw_sleep(3 * STALL);
	EXPECT_EQ(XSCHED_STATE_GRANTED, STATE(&self->high));
	EXPECT_EQ(0, raw_attr_get(KEY, "stalls"));
}

TEST_F(xsched, progress_defers_it)
{
	__u64 start = raw_now(), last = start;

	hold(_metadata, self);
	SUBMIT(&self->low);
	while (raw_now() - start < 4 * STALL) {
		__u64 now = raw_now();
		bool stalled;

		__atomic_add_fetch(&self->high.progress->progress, 1,
				   __ATOMIC_SEQ_CST);
		raw_sleep(RAW_MS);
		stalled = raw_flags(&self->high) & STALLED;

		/* If this test was kept off the CPU, a stall is right. */
		if (raw_now() - last < STALL / 2) {
			ASSERT_FALSE(stalled);
		} else {
			COMPLETE(&self->high);
			SUBMIT(&self->high);
		}
		last = now;
	}
	await_flags(_metadata, &self->low, RUN);
}

TEST_F(xsched, endless_drain_stops_being_charged)
{
	SUBMIT(&self->low);
	ASSERT_TRUE(raw_launch(&self->low));
	hold(_metadata, self);
	EXPECT_TRUE(raw_await_state(&self->client, self->low.id,
				    XSCHED_STATE_STALLED));
}

TEST_F(xsched, stopped_process)
{
	struct peer holder = SPAWN(USER(0), 20);

	ASSERT_EQ(0, kill(holder.pid, SIGSTOP));
	EXPECT_EQ(0, raw_submit(&self->low) & RUN);
	/* A shorter stall_ms applies to the wait that has already begun. */
	ASSERT_EQ(0, raw_attr_set(KEY, "stall_ms", STALL_MS));
	await_flags(_metadata, &self->low, RUN);
	EXPECT_EQ(XSCHED_STATE_STALLED, STATE(&holder));
}

/* Answers do not run out, nor is one late, however slow the machine is. */
#define LONG_STALL_MS 2000

TEST_F(xsched, holder_that_answers_keeps_the_device)
{
	ASSERT_EQ(0, raw_attr_set(KEY, "stall_ms", LONG_STALL_MS));
	SUBMIT(&self->high);
	ASSERT_TRUE(raw_launch(&self->high));
	SUBMIT(&self->low);

	/* A client that did not answer would be asked three times at most. */
	for (int i = 0; i < 6; i++) {
		__u64 seq = sequence(_metadata, &self->client);

		self->high.progress->answers++;
		ASSERT_EQ(0, raw_wait(&self->client, &seq,
				      raw_now() + RAW_PATIENCE_NS));
		ASSERT_EQ(XSCHED_STATE_GRANTED, STATE(&self->high));
	}
	EXPECT_FALSE(RUNS(&self->low));
	await_flags(_metadata, &self->high, STALLED);
}

TEST_HARNESS_MAIN
