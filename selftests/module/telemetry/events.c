// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Each event, each reason, and what their messages carry.
 */
#include "listener.h"

TEST_F(xsched, life_of_a_queue)
{
	__u64 before = raw_now();
	struct raw_queue q;
	struct record r;

	start(_metadata, 0);
	ASSERT_EQ(0, prctl(PR_SET_NAME, "a \"name\"\n"));
	ASSERT_EQ(0, raw_create(&self->client, &q, KEY, 0));
	SUBMIT(&q);
	ASSERT_TRUE(raw_launch(&q));
	SUBMIT(&self->high);
	raw_land(&q);
	ASSERT_LE(0, raw_ring(&q));
	COMPLETE(&self->high);
	ASSERT_EQ(0, raw_destroy(&q));

	r = AWAIT(&q, CREATED, OPEN, IDLE);
	EXPECT_STREQ("a \"name\"\n", TEXT(&r, COMM));
	EXPECT_STREQ(KEY, TEXT(&r, KEY));
	EXPECT_EQ(getpid(), E(&r, PID));
	EXPECT_EQ(raw_device(KEY), E(&r, DEVICE));
	EXPECT_LE(before, E(&r, TIME_NS));
	EXPECT_GE(raw_now(), E(&r, TIME_NS));
	AWAIT(&q, READY, SUBMIT, WAITING);
	AWAIT(&q, GRANTED, SUBMIT, GRANTED);
	r = AWAIT(&q, PREEMPTED, SUBMIT, DRAINING);
	EXPECT_EQ(self->high.id, E(&r, BY_QUEUE));
	AWAIT(&self->high, GRANTED, SUBMIT, GRANTED);
	AWAIT(&q, DRAINED, COMPLETE, WAITING);
	AWAIT(&self->high, IDLE, COMPLETE, IDLE);
	AWAIT(&q, GRANTED, COMPLETE, GRANTED);
	AWAIT(&q, IDLE, CLOSE, IDLE);
	r = AWAIT(&q, DESTROYED, CLOSE, IDLE);
	EXPECT_LT(0, E(&r, DEVICE_NS));
	EXPECT_LT(0, E(&r, WAIT_NS));
	EXPECT_EQ(11, events.count);
}

TEST_F(xsched, names_another_namespaces_process_as_the_host_does)
{
	struct peer peer;
	struct record r;

	start(_metadata, 0);
	ASSERT_EQ(0, SET(&self->low, PRIORITY, -1));
	SUBMIT(&self->low);
	peer = SPAWN(USER(ALICE, .namespaces = CLONE_NEWPID | CLONE_NEWUSER),
		     0);
	r = AWAIT(&peer, CREATED, OPEN, IDLE);
	EXPECT_EQ(peer.pid, E(&r, PID));
	EXPECT_EQ(ALICE, E(&r, UID));
	r = AWAIT(&self->low, PREEMPTED, SUBMIT, WAITING);
	EXPECT_EQ(peer.id, E(&r, BY_QUEUE));
	EXPECT_EQ(peer.pid, E(&r, BY_PID));
	stop(_metadata, &peer);
	AWAIT(&self->low, GRANTED, CLOSE, GRANTED);
}

TEST_F(xsched, hint_grace_and_floor)
{
	struct record r;

	start(_metadata, ROOMY);
	SUBMIT(&self->low);
	ASSERT_EQ(0, SET(&self->low, XSCHED_HINT_SUSPENDED, 1));
	r = AWAIT(&self->low, PREEMPTED, HINT, WAITING);
	EXPECT_EQ(NULL, r.data[XSCHED_A_EVENT_BY_QUEUE]);
	ASSERT_EQ(0, SET(&self->low, XSCHED_HINT_SUSPENDED, 0));

	ASSERT_EQ(0, raw_attr_set(KEY, "grace_us", 1000));
	SUBMIT(&self->high);
	COMPLETE(&self->high);
	AWAIT(&self->high, IDLE, GRACE, IDLE);

	ASSERT_EQ(0, raw_attr_set(KEY, "floor_percent", 50));
	SUBMIT(&self->high);
	r = AWAIT(&self->high, PREEMPTED, FLOOR, WAITING);
	EXPECT_EQ(self->low.id, E(&r, BY_QUEUE));
}

TEST_F(xsched, watchdog_and_cap)
{
	start(_metadata, ROOMY);
	ASSERT_EQ(0, raw_attr_set(KEY, "stall_ms", 10));
	SUBMIT(&self->high);
	ASSERT_TRUE(raw_launch(&self->high));
	SUBMIT(&self->low);
	AWAIT(&self->high, STALLED, WATCHDOG, STALLED);
	COMPLETE(&self->high);

	ASSERT_EQ(0, SET(&self->low, XSCHED_HINT_CAP, 10));
	AWAIT(&self->low, THROTTLED, CAP, GRANTED);
	AWAIT(&self->low, PREEMPTED, CAP, WAITING);
	AWAIT(&self->low, GRANTED, CAP, GRANTED);
}

TEST_F(xsched, policy_timeslice_and_rank)
{
	const struct raw_queue none = {};
	struct record r;

	start(_metadata, ROOMY);
	ASSERT_EQ(0, raw_attr_write(KEY, "policy", "up"));
	r = AWAIT(&none, POLICY, POLICY, IDLE);
	EXPECT_STREQ("up", TEXT(&r, POLICY));
	EXPECT_STREQ(KEY, TEXT(&r, KEY));
	EXPECT_EQ(NULL, r.data[XSCHED_A_EVENT_QUEUE]);

	SUBMIT(&self->low);
	SUBMIT(&self->high);
	r = AWAIT(&self->low, PREEMPTED, TIMESLICE, WAITING);
	EXPECT_EQ(self->high.id, E(&r, BY_QUEUE));
	COMPLETE(&self->high);

	ASSERT_EQ(0, raw_attr_write(KEY, "policy", "lax"));
	ASSERT_EQ(0, SET(&self->high, XSCHED_HINT_LAX_PRIORITY, -1));
	ASSERT_EQ(0, SET(&self->high, XSCHED_HINT_LAXITY, 20000));
	SUBMIT(&self->high);
	AWAIT(&self->high, GRANTED, RANK, GRANTED);
}

TEST_HARNESS_MAIN
