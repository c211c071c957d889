// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Grace: a holder that goes idle keeps the device for a moment.
 */
#include "fixture.h"

#define GRACE (100 * RAW_MS)

static void contend(struct __test_metadata *_metadata,
		    FIXTURE_DATA(xsched) * self)
{
	ASSERT_EQ(0, raw_attr_set(KEY, "grace_us", GRACE / 1000));
	SUBMIT(&self->high);
	SUBMIT(&self->low);
}

/* The holder goes idle. Returns at least the time until the waiter runs. */
static __u64 hand_over(struct __test_metadata *_metadata,
		       FIXTURE_DATA(xsched) * self)
{
	__u64 start = raw_now();

	COMPLETE(&self->high);
	await_flags(_metadata, &self->low, RUN);
	return raw_now() - start;
}

/* Leave the grace unused, and come back too late to earn it again. */
static __u64 waste(struct __test_metadata *_metadata,
		   FIXTURE_DATA(xsched) * self)
{
	__u64 kept = hand_over(_metadata, self);

	raw_sleep(GRACE);
	SUBMIT(&self->high);
	return kept;
}

/* Go idle and come back. False if this machine was too slow to be in time. */
static bool short_gap(struct __test_metadata *_metadata,
		      FIXTURE_DATA(xsched) * self)
{
	__u64 start = raw_now();

	COMPLETE(&self->high);
	SUBMIT(&self->high);
	return raw_now() - start < GRACE;
}

TEST_F(xsched, idle_holder_keeps_the_device_at_its_expense)
{
	contend(_metadata, self);
	EXPECT_LE(GRACE, hand_over(_metadata, self));
	EXPECT_EQ(XSCHED_STATE_IDLE, STATE(&self->high));
	EXPECT_FALSE(RUNS(&self->high));
	EXPECT_LE(GRACE, INFO(&self->high).device_ns);
	EXPECT_EQ(0, INFO(&self->high).preemptions);
}

TEST_F(xsched, short_gaps_let_nobody_in)
{
	__u64 before;

	contend(_metadata, self);
	ASSERT_TRUE(raw_eventually(short_gap(_metadata, self)));
	before = INFO(&self->low).preemptions;
	for (int i = 0; i < 10 && short_gap(_metadata, self); i++)
		EXPECT_EQ(before, INFO(&self->low).preemptions);
}

TEST_F(xsched, none_when_nobody_waits)
{
	ASSERT_EQ(0, raw_attr_set(KEY, "grace_us", GRACE / 1000));
	SUBMIT(&self->high);
	COMPLETE(&self->high);
	EXPECT_EQ(XSCHED_STATE_IDLE, STATE(&self->high));
	EXPECT_EQ(RUN, raw_submit(&self->low) & RUN);
}

TEST_F(xsched, more_urgent_queue_ends_it)
{
	struct raw_queue urgent;

	ASSERT_EQ(0, raw_create(&self->client, &urgent, KEY, 20));
	contend(_metadata, self);
	COMPLETE(&self->high);
	EXPECT_EQ(RUN, raw_submit(&urgent) & RUN);
	EXPECT_EQ(XSCHED_STATE_IDLE, STATE(&self->high));
}

TEST_F(xsched, destroying_the_holder_ends_it)
{
	contend(_metadata, self);
	COMPLETE(&self->high);
	ASSERT_EQ(0, raw_destroy(&self->high));
	EXPECT_TRUE(RUNS(&self->low));
}

TEST_F(xsched, shrinks_when_unused_and_returns_when_needed)
{
	contend(_metadata, self);
	EXPECT_LE(GRACE, waste(_metadata, self));
	EXPECT_LE(GRACE / 2, waste(_metadata, self));
	EXPECT_TRUE(raw_eventually(waste(_metadata, self) < GRACE / 2));

	ASSERT_TRUE(raw_eventually(short_gap(_metadata, self)));
	EXPECT_LE(GRACE, hand_over(_metadata, self));
}

TEST_HARNESS_MAIN
