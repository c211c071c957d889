// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * What a BPF policy is told, what its answers do, and what they cannot do.
 */
#include <sys/stat.h>

#include "puppets.h"

#define NR_CROWD 100
#define CGROUP "/sys/fs/cgroup/xsched-bpf"

TEST_F(xsched, it_sees_the_queue)
{
	__u64 before = raw_now();
	struct peer peer;

	START("bpf:ties");
	peer = SPAWN(USER(ALICE), -7);
	PLAY(peer.id, C);
	ASSERT_EQ(0, raw_set(&self->client, 0, peer.id, XSCHED_HINT_DEADLINE,
			     1234));
	EXPECT_EQ(peer.id, C->seen.id);
	EXPECT_EQ(raw_device(KEY), C->seen.device);
	EXPECT_EQ(peer.pid, C->seen.pid);
	EXPECT_EQ(ALICE, C->seen.uid);
	EXPECT_EQ(XSCHED_STATE_GRANTED, C->seen.state);
	EXPECT_EQ(-7, C->seen.priority);
	EXPECT_EQ(-7, C->seen.effective_priority);
	EXPECT_EQ(-7, C->seen.level);
	EXPECT_EQ(1234, C->seen.hint[XSCHED_HINT_DEADLINE]);
	EXPECT_LE(before, C->seen.ready_ns);
	EXPECT_LT(C->seen.ready_ns, C->seen.now_ns);
	EXPECT_GE(raw_now(), C->seen.now_ns);
	EXPECT_EQ(C->seen.now_ns - C->seen.ready_ns, C->seen.device_ns);
}

TEST_F(xsched, data_lasts_through_a_change_of_cgroup_but_not_of_policy)
{
	struct stat root, st;
	__u64 ranks;

	START("bpf:ties");
	SUBMIT(&self->low);
	ASSERT_EQ(0, stat("/sys/fs/cgroup", &root));
	EXPECT_EQ(root.st_ino, A->seen.cgroup_id);

	ASSERT_EQ(0, mkdir(CGROUP, 0755));
	EXPECT_EQ(0, stat(CGROUP, &st));
	EXPECT_EQ(0, raw_file_write(CGROUP "/cgroup.procs", "0"));
	EXPECT_TRUE(raw_eventually(raw_ring(&self->low) >= 0 &&
				   A->seen.cgroup_id == st.st_ino));
	EXPECT_EQ(0, raw_file_write("/sys/fs/cgroup/cgroup.procs", "0"));
	EXPECT_EQ(0, rmdir(CGROUP));
	RING(&self->low);
	ranks = A->ranks;
	EXPECT_EQ(ranks - 1, A->seen.data[0]);
	EXPECT_EQ(1, A->readies);

	USE("bpf:one");
	EXPECT_EQ(ranks + 1, A->ranks);
	EXPECT_EQ(0, A->seen.data[0]);
	EXPECT_EQ(0, A->seen.data[LAST_WORD]);
	EXPECT_EQ(2, A->readies);
}

TEST_F(xsched, it_is_told_of_work_hints_and_every_nanosecond)
{
	START("bpf:ties");
	EXPECT_EQ(1, A->hints);
	EXPECT_EQ(0, A->ranks);
	SUBMIT(&self->low);
	SUBMIT(&self->low);
	EXPECT_EQ(1, A->readies);
	ASSERT_EQ(0, SET(&self->low, XSCHED_HINT_SHARE, 5));
	EXPECT_EQ(2, A->hints);

	B->level = 0;
	A->level = -1;
	RING(&self->low);
	SUBMIT(&self->high);
	ASSERT_FALSE(RUNS(&self->low));
	EXPECT_LT(0, A->charged_ns);
	EXPECT_EQ(INFO(&self->low).device_ns, A->charged_ns);

	EXPECT_EQ(0, B->idles);
	COMPLETE(&self->high);
	EXPECT_EQ(1, B->idles);
	EXPECT_EQ(INFO(&self->high).device_ns, B->charged_ns);
	ASSERT_EQ(0, raw_destroy(&self->low));
	EXPECT_EQ(1, A->idles);
}

TEST_F(xsched, level_then_order_and_ties_run_together)
{
	START("bpf:ties");
	SUBMIT(&self->low);
	SUBMIT(&self->high);
	EXPECT_TRUE(RUNS(&self->low) && RUNS(&self->high));
	A->order = XSCHED_BPF_ORDER_MAX;
	RING(&self->low);
	EXPECT_TRUE(!RUNS(&self->low) && RUNS(&self->high));
	B->level = XSCHED_BPF_LEVEL_MIN;
	RING(&self->high);
	EXPECT_TRUE(RUNS(&self->low) && !RUNS(&self->high));
	EXPECT_STREQ("bpf:ties", ATTR(KEY, "policy"));
}

TEST_F(xsched, width)
{
	struct raw_queue third;

	START("bpf:two");
	ASSERT_EQ(0, raw_create(&self->client, &third, KEY, 0));
	SUBMIT(&self->low);
	SUBMIT(&self->high);
	SUBMIT(&third);
	EXPECT_TRUE(RUNS(&self->low) && RUNS(&self->high) && !RUNS(&third));

	COMPLETE(&third);
	USE("bpf:one");
	ASSERT_TRUE(raw_launch(&self->low));
	A->order = 1;
	RING(&self->low);
	EXPECT_EQ(XSCHED_STATE_DRAINING, STATE(&self->low));
	EXPECT_FALSE(RUNS(&self->high));
	raw_land(&self->low);
	RING(&self->low);
	EXPECT_TRUE(RUNS(&self->high));
}

TEST_F(xsched, a_slice_runs_only_while_the_queue_does)
{
	START("bpf:one");
	A->slice_ns = RAW_MS;
	B->slice_ns = RAW_MS;
	B->order = 1;
	SUBMIT(&self->low);
	SUBMIT(&self->high);
	ASSERT_TRUE(raw_eventually(LOOK(A->ranks) > 10));
	EXPECT_EQ(1, B->ranks);
	A->order = 2;
	await_flags(_metadata, &self->high, RUN);
}

TEST_F(xsched, a_timer_runs_while_it_waits)
{
	START("bpf:one");
	B->order = 1;
	B->timer_ns = RAW_MS;
	A->level = -1;
	B->level = -1;
	SUBMIT(&self->low);
	SUBMIT(&self->high);
	ASSERT_TRUE(raw_eventually(LOOK(B->ranks) > 10));
	EXPECT_FALSE(RUNS(&self->high));
	EXPECT_EQ(1, A->ranks);
	B->level = 0;
	await_flags(_metadata, &self->high, RUN);
}

/* With so many, the least delay is longer than a doorbell takes. */
TEST_F(xsched, changes_of_state_do_not_put_a_timer_off)
{
	struct raw_queue crowd[NR_CROWD];
	__u64 ranks;

	START("bpf:ties");
	puppets[0].level = -1;
	for (int i = 0; i < NR_CROWD; i++) {
		ASSERT_EQ(0, raw_create(&self->client, &crowd[i], KEY, 0));
		SUBMIT(&crowd[i]);
	}
	A->level = -1;
	A->timer_ns = RAW_MS;
	SUBMIT(&self->low);
	ranks = A->ranks;
	EXPECT_TRUE(raw_eventually(raw_submit(&self->high) >= 0 &&
				   raw_complete(&self->high) >= 0 &&
				   LOOK(A->ranks) > ranks + 2));
}

TEST_F(xsched, a_ceiling_bounds_the_level_and_what_is_seen)
{
	struct peer peer;

	START("bpf:ties");
	puppets[0].level = XSCHED_BPF_LEVEL_MAX;
	peer = SPAWN(USER(ALICE), 100);
	EXPECT_EQ(0, puppets[0].seen.priority);
	EXPECT_EQ(0, puppets[0].seen.hint[PRIORITY]);
	SUBMIT(&self->low);
	EXPECT_TRUE(RUNS(&self->low));

	A->level = 1;
	ASSERT_EQ(0, SET(&self->low, PRIORITY, 1));
	EXPECT_EQ(XSCHED_STATE_WAITING, STATE(&peer));
	ASSERT_EQ(0, raw_param_set("user_priority_max", 2));
	EXPECT_EQ(2, puppets[0].seen.priority);
	EXPECT_FALSE(RUNS(&self->low));
}

TEST_F(xsched, a_cap_takes_the_device_from_the_favourite)
{
	struct peer peer;

	START("bpf:ties");
	puppets[0].level = -1;
	peer = SPAWN(USER(ALICE), 0);
	SUBMIT(&self->low);
	ASSERT_EQ(XSCHED_STATE_WAITING, STATE(&peer));
	ASSERT_EQ(0, SET(&self->low, XSCHED_HINT_CAP, 1));
	EXPECT_TRUE(raw_await_state(&self->client, peer.id,
				    XSCHED_STATE_GRANTED));
}

TEST_F(xsched, the_watchdog_does_too)
{
	START("bpf:ties");
	B->level = -1;
	SUBMIT(&self->low);
	ASSERT_TRUE(raw_launch(&self->low));
	SUBMIT(&self->high);
	ASSERT_FALSE(RUNS(&self->high));
	ASSERT_EQ(0, raw_attr_set(KEY, "stall_ms", 10));
	await_flags(_metadata, &self->high, RUN);
	EXPECT_EQ(XSCHED_STATE_STALLED, STATE(&self->low));
	EXPECT_STREQ("bpf:ties", ATTR(KEY, "policy"));
}

TEST_F(xsched, a_gang_runs_whole_or_not_at_all)
{
	struct xsched_gang gang = { .size = sizeof(gang), .name = 1 };
	struct raw_queue far;
	struct peer peer;

	START("bpf:ties");
	peer = SPAWN(USER(ALICE), 0);
	A->level = -1;
	ASSERT_EQ(0, raw_ioctl(&self->client, XSCHED_IOC_GANG, &gang));
	calm_device(_metadata, OTHER_KEY);
	ASSERT_EQ(0, raw_create(&self->client, &far, OTHER_KEY, 0));
	ASSERT_EQ(0, raw_attr_write(OTHER_KEY, "policy", "bpf:ties"));
	SUBMIT(&self->low);
	SUBMIT(&far);
	EXPECT_FALSE(RUNS(&far) || RUNS(&self->low));
	stop(_metadata, &peer);
	await_flags(_metadata, &far, RUN);
	await_flags(_metadata, &self->low, RUN);
}

/* Unchosen it would lurk, and chosen gather, for as long as answers change. */
TEST_F(xsched, a_policy_that_wavers_cannot_spin_a_gang)
{
	struct xsched_gang gang = { .size = sizeof(gang), .name = 1 };

	START("bpf:ties");
	SPAWN(USER(ALICE), 0);
	A->wavers = 1;
	ASSERT_EQ(0, raw_ioctl(&self->client, XSCHED_IOC_GANG, &gang));
	SUBMIT(&self->low);
	EXPECT_LT(0, A->ranks);
	EXPECT_TRUE(raw_eventually(raw_ring(&self->low) & RUN));
}

TEST_F(xsched, queues_that_go_together_count_as_one)
{
	struct raw_queue streams[2];
	struct peer urgent;

	START("bpf:one");
	ASSERT_EQ(0, raw_destroy(&self->low));
	ASSERT_EQ(0, raw_destroy(&self->high));
	self->client.create_flags = XSCHED_CREATE_TOGETHER;
	for (int i = 0; i < 2; i++) {
		ASSERT_EQ(0, raw_create(&self->client, &streams[i], KEY, 0));
		EXPECT_EQ(RUN, raw_submit(&streams[i]) & RUN);
		EXPECT_EQ(0, streams[i].grant->depth);
	}

	C->level = 1;
	urgent = SPAWN(USER(0), 1);
	PLAY(urgent.id, C);
	EXPECT_FALSE(RUNS(&streams[0]) || RUNS(&streams[1]));
	stop(_metadata, &urgent);
	await_flags(_metadata, &streams[0], RUN);
	await_flags(_metadata, &streams[1], RUN);
}

TEST_F(xsched, queues_that_go_together_each_answer_for_all_their_time)
{
	struct raw_queue streams[2];
	__u64 first, second;

	START("bpf:one");
	ASSERT_EQ(0, raw_destroy(&self->low));
	ASSERT_EQ(0, raw_destroy(&self->high));
	self->client.create_flags = XSCHED_CREATE_TOGETHER;
	for (int i = 0; i < 2; i++)
		ASSERT_EQ(0, raw_create(&self->client, &streams[i], KEY, 0));
	SUBMIT(&streams[0]);
	SUBMIT(&streams[1]);
	ASSERT_TRUE(raw_eventually(INFO(&streams[1]).device_ns >= RAW_MS));
	COMPLETE(&streams[1]);
	second = INFO(&streams[1]).device_ns;
	EXPECT_EQ(2 * second, puppets->seen.device_ns);

	COMPLETE(&streams[0]);
	first = INFO(&streams[0]).device_ns;
	EXPECT_EQ(first + second, puppets->seen.device_ns);
}

TEST_HARNESS_MAIN
