// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Queues made with XSCHED_CREATE_TOGETHER.
 */
#include "peer.h"

#define STREAMS 3

static struct raw_queue streams[STREAMS];

/* Leaves the device to this process's streams, under a policy of turns. */
static void make_streams(struct __test_metadata *_metadata,
			 FIXTURE_DATA(xsched) * self)
{
	ASSERT_EQ(0, raw_destroy(&self->low));
	ASSERT_EQ(0, raw_destroy(&self->high));
	ASSERT_EQ(0, raw_attr_write(KEY, "policy", "up"));
	self->client.create_flags = XSCHED_CREATE_TOGETHER;
	for (int i = 0; i < STREAMS; i++)
		ASSERT_EQ(0, raw_create(&self->client, &streams[i], KEY, 0));
}

TEST_F(xsched, queues_without_the_flag_are_apart)
{
	ASSERT_EQ(0, SET(&self->high, PRIORITY, 0));
	EXPECT_NE(0, self->low.grant->apart);
	EXPECT_NE(0, self->high.grant->apart);
}

TEST_F(xsched, streams_run_together_and_unrestrained)
{
	make_streams(_metadata, self);
	for (int i = 0; i < STREAMS; i++)
		EXPECT_EQ(RUN, raw_submit(&streams[i]) & RUN);
	raw_sleep(20 * RAW_MS);
	for (int i = 0; i < STREAMS; i++) {
		EXPECT_EQ(0, streams[i].grant->apart);
		EXPECT_EQ(0, streams[i].grant->depth);
		EXPECT_EQ(STREAMS, streams[i].grant->holders);
	}
	EXPECT_EQ(0, raw_attr_get(KEY, "preemptions"));
}

TEST_F(xsched, streams_are_preempted_together)
{
	struct peer urgent;

	make_streams(_metadata, self);
	ASSERT_EQ(0, raw_attr_write(KEY, "policy", "fair"));
	SUBMIT(&streams[0]);
	SUBMIT(&streams[1]);
	urgent = SPAWN(USER(0), 1);
	EXPECT_FALSE(RUNS(&streams[0]) || RUNS(&streams[1]));
	stop(_metadata, &urgent);
	await_flags(_metadata, &streams[0], RUN);
	await_flags(_metadata, &streams[1], RUN);
}

TEST_F(xsched, a_hint_of_its_own_sets_a_stream_apart)
{
	make_streams(_metadata, self);
	ASSERT_EQ(0, SET(&streams[0], XSCHED_HINT_INHERITED, 3));
	EXPECT_EQ(0, streams[2].grant->apart);
	ASSERT_EQ(0, SET(&streams[0], XSCHED_HINT_SHARE, 50));
	EXPECT_NE(0, streams[2].grant->apart);
	ASSERT_EQ(0, raw_destroy(&streams[0]));
	EXPECT_EQ(0, streams[2].grant->apart);
}

TEST_F(xsched, a_hint_for_the_process_costs_no_grant)
{
	struct raw_queue late;

	make_streams(_metadata, self);
	for (int i = 0; i < STREAMS; i++)
		SUBMIT(&streams[i]);
	ASSERT_EQ(0, raw_set(&self->client, XSCHED_SET_PID, getpid(), PRIORITY,
			     7));
	ASSERT_EQ(0, raw_create(&self->client, &late, KEY, 0));
	EXPECT_EQ(0, late.grant->apart);
	EXPECT_EQ(7, streams[STREAMS - 1].grant->priority);
	EXPECT_EQ(0, raw_attr_get(KEY, "preemptions"));
}

TEST_HARNESS_MAIN
