// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Device time. Each bound comes from the clock around the calls, so it holds
 * on a machine of any speed.
 */
#include "fixture.h"

#define SPAN (40 * RAW_MS)

/* Half of SPAN, less a little for rounding. */
#define HALF (SPAN / 2 - 1000)

TEST_F(xsched, holder_is_charged_and_waiter_waits)
{
	__u64 start = raw_now(), wall;

	SUBMIT(&self->high);
	SUBMIT(&self->low);
	raw_sleep(SPAN);
	/* The figures are current even though nothing has happened since. */
	EXPECT_LE(SPAN, INFO(&self->high).device_ns);
	EXPECT_LE(SPAN, INFO(&self->low).wait_ns);
	EXPECT_EQ(0, INFO(&self->low).device_ns);

	COMPLETE(&self->low);
	COMPLETE(&self->high);
	wall = raw_now() - start;
	raw_sleep(SPAN);
	EXPECT_GE(wall, INFO(&self->high).device_ns);
	EXPECT_GE(wall, INFO(&self->low).wait_ns);
	EXPECT_EQ(0, INFO(&self->high).wait_ns);
	EXPECT_LE((long long)SPAN / 1000, raw_attr_get(KEY, "busy_us"));
	EXPECT_GE((long long)wall / 1000, raw_attr_get(KEY, "busy_us"));
}

/* Both queues have been on the device for SPAN, and not before @start. */
static void expect_split(struct __test_metadata *_metadata,
			 FIXTURE_DATA(xsched) * self, __u64 start)
{
	__u64 wall, low, high;

	COMPLETE(&self->low);
	COMPLETE(&self->high);
	wall = raw_now() - start;
	low = INFO(&self->low).device_ns;
	high = INFO(&self->high).device_ns;
	EXPECT_LE(HALF, low);
	EXPECT_LE(HALF, high);
	EXPECT_GE(wall, low + high);
}

TEST_F(xsched, holders_split_the_charge)
{
	__u64 start = raw_now();

	ASSERT_EQ(0, SET(&self->high, PRIORITY, 0));
	SUBMIT(&self->low);
	SUBMIT(&self->high);
	raw_sleep(SPAN);
	expect_split(_metadata, self, start);
}

TEST_F(xsched, overrun_is_charged_whatever_progress_says)
{
	__u64 start = raw_now();

	SUBMIT(&self->low);
	ASSERT_TRUE(raw_launch(&self->low));
	SUBMIT(&self->high);
	self->low.progress->progress += 1000;
	raw_sleep(SPAN);
	expect_split(_metadata, self, start);
}

TEST_F(xsched, charge_stops_once_drained)
{
	__u64 charged;

	SUBMIT(&self->low);
	ASSERT_TRUE(raw_launch(&self->low));
	SUBMIT(&self->high);
	raw_land(&self->low);
	ASSERT_LE(0, raw_ring(&self->low));
	charged = INFO(&self->low).device_ns;
	raw_sleep(SPAN);
	EXPECT_EQ(charged, INFO(&self->low).device_ns);
	EXPECT_LE(SPAN, INFO(&self->high).device_ns);
}

TEST_HARNESS_MAIN
