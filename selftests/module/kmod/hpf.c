// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Highest priority first, and the draining of a queue that loses its grant.
 */
#include "peer.h"

#define UNRIVALLED ((int)XSCHED_GRANT_UNRIVALLED)

TEST_F(xsched, doorbell_grants_a_free_device)
{
	EXPECT_FALSE(RUNS(&self->low));
	EXPECT_EQ(RUN, raw_submit(&self->low));
	EXPECT_EQ(RUN, raw_flags(&self->low));
	EXPECT_EQ(XSCHED_STATE_GRANTED, STATE(&self->low));
	COMPLETE(&self->low);
	EXPECT_EQ(XSCHED_STATE_IDLE, STATE(&self->low));
}

TEST_F(xsched, higher_preempts_and_lower_resumes)
{
	SUBMIT(&self->low);
	EXPECT_EQ(RUN, raw_submit(&self->high) & RUN);
	EXPECT_FALSE(raw_launch(&self->low));
	EXPECT_EQ(XSCHED_STATE_WAITING, STATE(&self->low));
	EXPECT_EQ(1, INFO(&self->low).preemptions);

	COMPLETE(&self->high);
	EXPECT_TRUE(raw_launch(&self->low));
	EXPECT_FALSE(RUNS(&self->high));
	EXPECT_EQ(0, INFO(&self->high).preemptions);
}

TEST_F(xsched, lower_waits_until_all_work_is_done)
{
	SUBMIT(&self->high);
	SUBMIT(&self->high);
	EXPECT_EQ(0, raw_submit(&self->low) & RUN);
	self->high.completed = 1;
	EXPECT_EQ(RUN, raw_ring(&self->high) & RUN);
	EXPECT_FALSE(RUNS(&self->low));
	COMPLETE(&self->high);
	EXPECT_TRUE(RUNS(&self->low));
}

TEST_F(xsched, levels_run_in_order_and_equals_together)
{
	const int priorities[] = { 3, -255, 255, 3, 0, -1, 255, 7, 0 };
	struct raw_queue q[ARRAY_SIZE(priorities)];
	const int levels[] = { 255, 7, 3, 0, -1, -255 };

	for (size_t i = 0; i < ARRAY_SIZE(q); i++) {
		ASSERT_EQ(0,
			  raw_create(&self->client, &q[i], KEY, priorities[i]));
		SUBMIT(&q[i]);
	}
	for (size_t l = 0; l < ARRAY_SIZE(levels); l++) {
		for (size_t i = 0; i < ARRAY_SIZE(q); i++)
			EXPECT_EQ(priorities[i] == levels[l], RUNS(&q[i]));
		for (size_t i = 0; i < ARRAY_SIZE(q); i++) {
			if (priorities[i] == levels[l])
				COMPLETE(&q[i]);
		}
	}
}

TEST_F(xsched, devices_are_independent)
{
	struct raw_queue q;

	ASSERT_EQ(0, raw_create(&self->client, &q, OTHER_KEY, -5));
	SUBMIT(&self->high);
	EXPECT_EQ(RUN, raw_submit(&q) & RUN);
}

TEST_F(xsched, lowest_priority_never_runs)
{
	SUBMIT(&self->low);
	ASSERT_EQ(0, SET(&self->low, PRIORITY, XSCHED_PRIORITY_NEVER));
	EXPECT_EQ(0, raw_submit(&self->low) & RUN);
	EXPECT_EQ(XSCHED_STATE_WAITING, STATE(&self->low));
	ASSERT_EQ(0, SET(&self->low, PRIORITY, XSCHED_PRIORITY_NEVER + 1));
	EXPECT_TRUE(RUNS(&self->low));
}

TEST_F(xsched, hints_apply_at_once)
{
	const enum xsched_hint hints[] = { PRIORITY, XSCHED_HINT_INHERITED };

	SUBMIT(&self->low);
	SUBMIT(&self->high);
	for (size_t i = 0; i < ARRAY_SIZE(hints); i++) {
		ASSERT_EQ(0, SET(&self->low, hints[i], 11));
		EXPECT_EQ(11, INFO(&self->low).effective_priority);
		EXPECT_TRUE(RUNS(&self->low));
		EXPECT_FALSE(RUNS(&self->high));

		ASSERT_EQ(0, SET(&self->low, hints[i], 0));
		EXPECT_FALSE(RUNS(&self->low));
		EXPECT_TRUE(RUNS(&self->high));
	}
}

TEST_F(xsched, work_on_the_device_drains)
{
	SUBMIT(&self->low);
	ASSERT_TRUE(raw_launch(&self->low));
	EXPECT_EQ(RUN, raw_submit(&self->high) & RUN);
	EXPECT_EQ(0, raw_submit(&self->low) & RUN);
	EXPECT_EQ(XSCHED_STATE_DRAINING, STATE(&self->low));

	raw_land(&self->low);
	EXPECT_EQ(0, raw_ring(&self->low) & RUN);
	EXPECT_EQ(XSCHED_STATE_WAITING, STATE(&self->low));
}

TEST_F(xsched, draining_queue_is_granted_again_or_goes_idle)
{
	SUBMIT(&self->low);
	ASSERT_TRUE(raw_launch(&self->low));
	SUBMIT(&self->high);
	COMPLETE(&self->high);
	EXPECT_EQ(XSCHED_STATE_GRANTED, STATE(&self->low));

	SUBMIT(&self->high);
	EXPECT_EQ(XSCHED_STATE_DRAINING, STATE(&self->low));
	COMPLETE(&self->low);
	EXPECT_EQ(XSCHED_STATE_IDLE, STATE(&self->low));
}

TEST_F(xsched, depth_follows_rivals)
{
	struct raw_queue rival;

	EXPECT_EQ(RUN | UNRIVALLED, raw_submit(&self->high));
	EXPECT_EQ(0, self->high.grant->depth);
	ASSERT_EQ(0, raw_create(&self->client, &rival, KEY, 11));
	EXPECT_EQ(RUN, raw_flags(&self->high));
	EXPECT_EQ(1, self->high.grant->depth);
	ASSERT_EQ(0, SET(&rival, PRIORITY, 10));
	EXPECT_EQ(RUN | UNRIVALLED, raw_flags(&self->high));

	ASSERT_EQ(0, raw_destroy(&self->high));
	EXPECT_EQ(RUN, raw_submit(&self->low));
	EXPECT_EQ(1, self->low.grant->depth);
	ASSERT_EQ(0, raw_destroy(&rival));
	EXPECT_EQ(RUN | UNRIVALLED, raw_flags(&self->low));
	EXPECT_EQ(0, self->low.grant->depth);
}

TEST_F(xsched, holders_are_counted)
{
	const struct xsched_grant_slot *slot = self->low.grant;
	__u32 seq;

	SUBMIT(&self->low);
	ASSERT_TRUE(raw_launch(&self->low));
	EXPECT_EQ(1, slot->holders);
	seq = slot->holders_seq;

	SUBMIT(&self->high);
	EXPECT_EQ(2, slot->holders);
	EXPECT_EQ(2, self->high.grant->holders);
	COMPLETE(&self->high);
	EXPECT_EQ(1, slot->holders);
	EXPECT_NE(seq, slot->holders_seq);
}

TEST_F(xsched, priority_above_the_ceiling_restrains_no_other_user)
{
	ASSERT_EQ(0, raw_destroy(&self->high));
	SUBMIT(&self->low);
	SPAWN(USER(ALICE), 1);
	EXPECT_EQ(0, self->low.grant->depth);
	ASSERT_EQ(0, raw_param_set("user_priority_max", 1));
	EXPECT_FALSE(RUNS(&self->low));
}

TEST_HARNESS_MAIN
