// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Who may get ahead of whom, and who may see and change a queue.
 */
#include "peer.h"

#define GRANTED(peer) (STATE(peer) == XSCHED_STATE_GRANTED)
#define EFFECTIVE(peer) INFO(peer).effective_priority
#define ASKED(peer) INFO(peer).hints.value[PRIORITY]

#define SET_PID(c, pid, value) raw_set(c, XSCHED_SET_PID, pid, PRIORITY, value)

TEST_F(xsched, who_runs)
{
	const struct identity alice = USER(ALICE), bob = USER(BOB);
	const struct {
		struct identity a, b;
		int a_asks, b_asks;
		bool a_runs, b_runs;
	} cases[] = {
		{ alice, alice, 1, 0, true, false },
		{ alice, alice, 200, 255, false, true },
		{ alice, bob, 255, 0, true, true },
		{ alice, bob, -1, 0, false, true },
		{ alice, USER(0), 255, 0, true, true },
		{ alice, USER(0), 255, 1, false, true },
		{ alice, NICE_USER(BOB), 255, 1, false, true },
		{ bob, USER(ALICE, .namespaces = CLONE_NEWUSER), 0, 9, true,
		  true },
		{ alice, USER(ALICE, .namespaces = CLONE_NEWUSER), 0, 9, false,
		  true },
		{ alice, USER(ALICE, .namespaces = CLONE_NEWPID), 0, 9, true,
		  true },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct peer a = SPAWN(cases[i].a, cases[i].a_asks);
		struct peer b = SPAWN(cases[i].b, cases[i].b_asks);

		EXPECT_TRUE(cases[i].a_runs == GRANTED(&a) &&
			    cases[i].b_runs == GRANTED(&b))
		{
			TH_LOG("case %zu: states %d, %d", i, STATE(&a),
			       STATE(&b));
		}
		stop(_metadata, &a);
		stop(_metadata, &b);
	}
}

TEST_F(xsched, own_order_harms_nobody_else)
{
	struct peer background = SPAWN(USER(ALICE), 0);
	struct peer other = SPAWN(USER(BOB), 0);
	struct peer urgent = SPAWN(USER(ALICE), 1);

	EXPECT_TRUE(GRANTED(&urgent));
	EXPECT_FALSE(GRANTED(&background));
	EXPECT_TRUE(GRANTED(&other));
	EXPECT_EQ(0, INFO(&other).preemptions);
	stop(_metadata, &urgent);
	EXPECT_TRUE(GRANTED(&background));
}

TEST_F(xsched, ceiling_applies_at_once)
{
	struct peer alice = SPAWN(USER(ALICE), 9);

	SUBMIT(&self->low);
	EXPECT_EQ(0, EFFECTIVE(&alice));
	EXPECT_EQ(9, ASKED(&alice));

	ASSERT_EQ(0, raw_param_set("user_priority_max", 5));
	EXPECT_EQ(5, EFFECTIVE(&alice));
	EXPECT_FALSE(RUNS(&self->low));

	ASSERT_EQ(0, raw_param_set("user_priority_max", -1));
	EXPECT_EQ(-1, EFFECTIVE(&alice));
	EXPECT_FALSE(GRANTED(&alice));
	EXPECT_EQ(10, EFFECTIVE(&self->high));
}

TEST_F(xsched, ceiling_follows_whoever_set_the_hint)
{
	struct raw_queue *q = &self->low;

	ASSERT_EQ(0, SET(q, PRIORITY, 5));
	assume(_metadata, USER(ALICE));
	ASSERT_EQ(0, SET(q, XSCHED_HINT_SHARE, 50));
	EXPECT_EQ(5, EFFECTIVE(q));
	ASSERT_EQ(0, SET(q, XSCHED_HINT_INHERITED, 200));
	EXPECT_EQ(5, EFFECTIVE(q));
	ASSERT_EQ(0, SET(q, PRIORITY, 200));
	EXPECT_EQ(0, EFFECTIVE(q));
}

TEST_F(xsched, who_sees_and_sets)
{
	const struct identity alice = USER(ALICE);
	const struct identity boxed = USER(ALICE, .namespaces = CLONE_NEWPID);
	const struct {
		struct identity caller, owner;
		int info, set, set_pid, effective;
	} cases[] = {
		{ alice, alice, 0, 0, 0, 0 },
		{ alice, USER(BOB), -ENOENT, -ENOENT, -EPERM, -1 },
		{ alice, USER(0), -ENOENT, -ENOENT, -EPERM, -1 },
		{ alice, NICE_USER(ALICE), 0, -EPERM, -EPERM, -1 },
		{ alice, boxed, 0, -EPERM, -EPERM, -1 },
		{ NICE_USER(BOB), alice, 0, 0, 0, 7 },
		{ USER(0), boxed, 0, 0, 0, 7 },
		{ USER(BOB, .namespaces = CLONE_NEWUSER), alice, -ENOENT,
		  -ENOENT, -EPERM, -1 },
		{ USER(0, .namespaces = CLONE_NEWPID), alice, -ENOENT, -ENOENT,
		  -ESRCH, -1 },
	};
	struct xsched_info info;
	struct raw_client c;

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct peer peer = SPAWN(cases[i].owner, -1);

		if (acting_as(_metadata, cases[i].caller, &c)) {
			int seen = raw_info(&c, peer.id, &info);
			int set = raw_set(&c, 0, peer.id, PRIORITY, 7);
			int set_pid = SET_PID(&c, peer.pid, 7);

			EXPECT_TRUE(seen == cases[i].info &&
				    set == cases[i].set &&
				    set_pid == cases[i].set_pid)
			{
				TH_LOG("case %zu: %d, %d, %d", i, seen, set,
				       set_pid);
			}
			EXPECT_EQ(!seen, raw_queues_of(&c, peer.pid, NULL, 0));
			_exit(0);
		}
		EXPECT_EQ(cases[i].effective, EFFECTIVE(&peer));
		stop(_metadata, &peer);
	}
}

TEST_F(xsched, ids_are_the_callers)
{
	struct identity boxed =
		USER(ALICE, .namespaces = CLONE_NEWUSER | CLONE_NEWPID);
	struct peer peer = SPAWN(boxed, 0);
	struct xsched_info info;
	struct raw_client c;
	struct raw_queue q;

	EXPECT_EQ(peer.pid, INFO(&peer).pid);
	EXPECT_EQ(ALICE, INFO(&peer).uid);
	if (acting_as(_metadata, boxed, &c)) {
		ASSERT_EQ(0, raw_create(&c, &q, KEY, 0));
		EXPECT_EQ(0, SET_PID(&c, 1, -3));
		ASSERT_EQ(1, raw_queues_of(&c, 0, &info, 1));
		EXPECT_EQ(1, info.pid);
		EXPECT_EQ(0, info.uid);
		EXPECT_EQ(-3, info.effective_priority);
		_exit(0);
	}
}

TEST_F(xsched, set_by_pid_reaches_every_client_and_later_queues)
{
	struct peer bystander = SPAWN(USER(0), 0);
	struct raw_queue earlier, later;
	struct raw_client c;

	ASSERT_EQ(0, raw_open(&c));
	ASSERT_EQ(0, raw_create(&c, &earlier, OTHER_KEY, 1));
	ASSERT_EQ(0, SET_PID(&self->client, getpid(), 7));
	ASSERT_EQ(0, raw_create(&c, &later, KEY, 1));

	EXPECT_EQ(7, EFFECTIVE(&self->low));
	EXPECT_EQ(7, EFFECTIVE(&self->high));
	EXPECT_EQ(7, EFFECTIVE(&earlier));
	EXPECT_EQ(7, EFFECTIVE(&later));
	EXPECT_EQ(0, EFFECTIVE(&bystander));
}

TEST_F(xsched, later_queues_keep_the_setters_right)
{
	pid_t target = getpid();
	struct raw_client c;
	struct raw_queue q;

	if (acting_as(_metadata, USER(0), &c))
		_exit(-SET_PID(&c, target, 7));
	assume(_metadata, USER(ALICE));
	ASSERT_EQ(0, raw_create(&self->client, &q, KEY, 200));
	EXPECT_EQ(7, EFFECTIVE(&q));

	ASSERT_EQ(0, SET_PID(&self->client, target, 200));
	ASSERT_EQ(0, raw_create(&self->client, &q, KEY, 200));
	EXPECT_EQ(0, EFFECTIVE(&q));
}

TEST_HARNESS_MAIN
