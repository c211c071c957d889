// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * An announcement that comes to nothing ends after a minute.
 */
#include "fixture.h"

#define DEPTH __atomic_load_n(&self->high.grant->depth, __ATOMIC_RELAXED)

TEST_F_TIMEOUT(xsched, announcement_expires, 200)
{
	__u64 began = raw_now();

	SUBMIT(&self->high);
	ASSERT_EQ(0, raw_announce(&self->client, 11));
	raw_sleep(55000 * RAW_MS);
	EXPECT_TRUE(raw_eventually(!DEPTH));
	/* Jiffies may lag the clock a little. */
	EXPECT_LE(59000 * RAW_MS, raw_now() - began);
}

TEST_HARNESS_MAIN
