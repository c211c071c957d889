// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Gangs as the module names them: who is in one, and what its ranks may ask.
 * How they are scheduled is tested on the core.
 */
#include "tools/testbed/raw/gang.h"
#include "peer.h"
#include "snapshot.h"

#define NAME 0x123456789abcULL
#define CHANNEL 7

/* A process of a gang, with one busy queue. It launches no collective. */
static struct peer spawn_rank(struct __test_metadata *_metadata, uid_t uid,
			      const char *key, __u64 name)
{
	struct raw_client c;
	struct raw_queue q;
	struct peer peer;
	int fds[2];

	/* It shows no progress, so the watchdog must not come for it. */
	calm_device(_metadata, key);
	ASSERT_EQ(0, pipe(fds));
	peer.pid = fork_as(_metadata, USER(uid));
	if (!peer.pid) {
		ASSERT_EQ(0, raw_open(&c));
		ASSERT_EQ(0, raw_join(&c, name));
		ASSERT_EQ(0, raw_create(&c, &q, key, 0));
		ASSERT_EQ(0, TELL(&q, OPEN, CHANNEL));
		SUBMIT(&q);
		ASSERT_LT(0, write(fds[1], &q.id, sizeof(q.id)));
		for (;;)
			pause();
	}
	close(fds[1]);
	ASSERT_LT(0, read(fds[0], &peer.id, sizeof(peer.id)));
	close(fds[0]);
	return peer;
}

#define RANK(...) spawn_rank(_metadata, __VA_ARGS__)

TEST_F(xsched, unknown_operations)
{
	struct xsched_collective arg = { .size = sizeof(arg),
					 .id = self->low.id };

	arg.op = XSCHED_COLLECTIVE_UNDO + 1;
	REFUSED(EINVAL, XSCHED_IOC_COLLECTIVE, &arg);
	arg.op = ~0U;
	REFUSED(EINVAL, XSCHED_IOC_COLLECTIVE, &arg);
}

TEST_F(xsched, a_launch_needs_the_grant_of_the_gang)
{
	struct xsched_collective arg = { .size = sizeof(arg),
					 .id = self->low.id,
					 .op = XSCHED_COLLECTIVE_LAUNCH };

	EXPECT_EQ(0, TELL(&self->low, LAUNCH, 0));
	ASSERT_EQ(0, raw_join(&self->client, NAME));
	REFUSED(EAGAIN, XSCHED_IOC_COLLECTIVE, &arg);
	SUBMIT(&self->low);
	EXPECT_EQ(0, TELL(&self->low, LAUNCH, 0));
}

TEST_F(xsched, channels_run_out)
{
	struct xsched_collective arg = { .size = sizeof(arg),
					 .id = self->low.id };

	ASSERT_EQ(0, raw_join(&self->client, NAME));
	for (int i = 1; i <= XSCHED_CHANNELS_MAX; i++)
		ASSERT_EQ(0, TELL(&self->high, OPEN, i));
	REFUSED(ENOSPC, XSCHED_IOC_COLLECTIVE, &arg);
	EXPECT_EQ(0, TELL(&self->low, OPEN, 1));
	EXPECT_EQ(0, TELL(&self->low, CLOSE, 1));
	EXPECT_EQ(0, TELL(&self->low, OPEN, 0));
}

TEST_F(xsched, a_gang_has_room_for_so_many_queues)
{
	struct xsched_create create = { .size = sizeof(create), .key = KEY };
	struct raw_client c;
	struct raw_queue q;

	ASSERT_EQ(0, raw_join(&self->client, NAME));
	for (int i = 2; i < XSCHED_GANG_QUEUES_MAX; i++)
		ASSERT_EQ(0, raw_create(&self->client, &q, KEY, 0));
	EXPECT_EQ(-ENOSPC,
		  raw_ioctl(&self->client, XSCHED_IOC_CREATE, &create));
	if (acting_as(_metadata, USER(0), &c)) {
		ASSERT_EQ(0, raw_create(&c, &q, KEY, 0));
		EXPECT_EQ(-ENOSPC, raw_join(&c, NAME));
		_exit(0);
	}
}

TEST_F(xsched, a_gang_has_room_for_so_many_ranks)
{
	struct raw_client c;
	struct raw_queue q;
	char key[16];

	ASSERT_EQ(0, raw_join(&self->client, NAME));
	for (int i = 1; i <= XSCHED_GANG_RANKS_MAX; i++) {
		snprintf(key, sizeof(key), "rank:%d", i);
		EXPECT_EQ(i < XSCHED_GANG_RANKS_MAX ? 0 : -ENOSPC,
			  raw_create(&self->client, &q, key, 0));
	}
	EXPECT_EQ(0, raw_create(&self->client, &q, KEY, 0));
	if (acting_as(_metadata, USER(0), &c)) {
		ASSERT_EQ(0, raw_join(&c, NAME + 1));
		ASSERT_EQ(0, raw_create(&c, &q, KEY, 0));
		EXPECT_EQ(-ENOSPC, raw_join(&c, NAME));
		ASSERT_EQ(0, raw_destroy(&q));
		EXPECT_EQ(0, raw_join(&c, NAME));
		_exit(0);
	}
}

TEST_F(xsched, a_gang_never_spans_users)
{
	struct peer first = RANK(ALICE, KEY, NAME);
	struct peer second = RANK(ALICE, OTHER_KEY, NAME);
	struct peer stranger;

	SUBMIT(&self->high);
	EXPECT_EQ(XSCHED_STATE_WAITING, STATE(&first));
	EXPECT_EQ(XSCHED_STATE_WAITING, STATE(&second));
	stranger = RANK(BOB, OTHER_KEY, NAME);
	EXPECT_TRUE(raw_await_state(&self->client, stranger.id,
				    XSCHED_STATE_GRANTED));
	EXPECT_EQ(XSCHED_STATE_WAITING, STATE(&second));
}

TEST_F(xsched, a_user_has_so_many_gangs)
{
	struct raw_client c;
	struct peer first;

	ASSERT_EQ(0, raw_param_set("user_max_gangs", 1));
	first = RANK(ALICE, KEY, NAME);
	if (acting_as(_metadata, USER(ALICE), &c)) {
		EXPECT_EQ(-EDQUOT, raw_join(&c, NAME + 1));
		EXPECT_EQ(0, raw_join(&c, NAME));
		EXPECT_EQ(0, raw_join(&c, NAME + 1));
		_exit(0);
	}
	RANK(BOB, KEY, NAME);
	stop(_metadata, &first);
	RANK(ALICE, KEY, NAME + 2);
}

TEST_F(xsched, a_process_cannot_tie_two_users_together)
{
	struct raw_client other;

	ASSERT_EQ(0, raw_join(&self->client, NAME));
	ASSERT_EQ(0, seteuid(ALICE));
	ASSERT_EQ(0, raw_open(&other));
	EXPECT_EQ(-EPERM, raw_join(&other, NAME));
}

TEST_F(xsched, a_second_name_merges_two_gangs)
{
	struct peer far = RANK(0, OTHER_KEY, NAME);
	struct peer rival = SPAWN(USER(0), 20);

	ASSERT_EQ(0, raw_join(&self->client, NAME + 1));
	SUBMIT(&self->low);
	EXPECT_EQ(XSCHED_STATE_GRANTED, STATE(&far));
	ASSERT_EQ(0, raw_join(&self->client, NAME));
	EXPECT_EQ(XSCHED_STATE_WAITING, STATE(&far));
	stop(_metadata, &rival);
	EXPECT_EQ(XSCHED_STATE_GRANTED, STATE(&far));
	EXPECT_TRUE(RUNS(&self->low));
}

TEST_F(xsched, a_gang_forgets_its_oldest_name)
{
	struct peer oldest, newest;

	for (int i = 0; i <= XSCHED_GANG_NAMES_MAX; i++)
		ASSERT_EQ(0, raw_join(&self->client, NAME + i));
	SPAWN(USER(0), 20);
	SUBMIT(&self->low);
	newest = RANK(0, OTHER_KEY, NAME + 1);
	oldest = RANK(0, OTHER_KEY, NAME);
	EXPECT_EQ(XSCHED_STATE_WAITING, STATE(&newest));
	EXPECT_EQ(XSCHED_STATE_GRANTED, STATE(&oldest));
}

TEST_F(xsched, a_collective_holds_other_gangs_off_until_its_peer_dies)
{
	struct peer slow = RANK(0, OTHER_KEY, NAME), other;

	ASSERT_EQ(0, raw_join(&self->client, NAME));
	ASSERT_EQ(0, TELL(&self->low, OPEN, CHANNEL));
	SUBMIT(&self->low);
	ASSERT_TRUE(raw_launch(&self->low));
	ASSERT_EQ(0, TELL(&self->low, LAUNCH, CHANNEL));

	other = RANK(0, KEY, NAME + 1);
	ASSERT_EQ(0, SET(&other, PRIORITY, 20));
	EXPECT_EQ(XSCHED_STATE_DRAINING, STATE(&self->low));
	EXPECT_EQ(XSCHED_STATE_GRANTED, STATE(&slow));
	EXPECT_EQ(XSCHED_STATE_WAITING, STATE(&other));

	stop(_metadata, &slow);
	EXPECT_EQ(XSCHED_STATE_GRANTED, STATE(&other));
	EXPECT_EQ(0, raw_attr_get(KEY, "stalls"));
}

TEST_F(xsched, no_gang_waits_for_another_to_leave_a_time_sliced_device)
{
	struct raw_queue q;
	struct peer other;

	calm_device(_metadata, OTHER_KEY);
	self->client.create_flags = XSCHED_CREATE_TIMESLICED;
	ASSERT_EQ(0, raw_create(&self->client, &q, OTHER_KEY, 0));
	ASSERT_EQ(0, raw_join(&self->client, NAME));
	SUBMIT(&q);
	ASSERT_TRUE(raw_launch(&q));

	other = RANK(0, OTHER_KEY, NAME + 1);
	ASSERT_EQ(0, SET(&other, PRIORITY, 20));
	EXPECT_EQ(XSCHED_STATE_DRAINING, STATE(&q));
	EXPECT_EQ(XSCHED_STATE_GRANTED, STATE(&other));
}

TEST_HARNESS_MAIN
