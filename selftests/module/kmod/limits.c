// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Limits for each user, each client and the machine.
 */
#include "peer.h"

#define MAX_DEVICES 1024

TEST_F(xsched, clients_per_user)
{
	struct raw_client first, second;

	ASSERT_EQ(0, raw_param_set("user_max_clients", 2));
	SPAWN(USER(ALICE), 0);
	if (acting_as(_metadata, USER(ALICE), &first)) {
		EXPECT_EQ(-EDQUOT, raw_open(&second));
		raw_close(&first);
		EXPECT_EQ(0, raw_open(&second));
		_exit(0);
	}
}

TEST_F(xsched, queues_per_user)
{
	struct raw_queue first, second;
	struct raw_client c;

	ASSERT_EQ(0, raw_param_set("user_max_queues", 2));
	SPAWN(USER(ALICE), 0);
	SPAWN(USER(BOB), 0);
	/* The second round shows that exiting gives the queues back. */
	for (int i = 0; i < 2; i++) {
		if (!acting_as(_metadata, USER(ALICE), &c))
			continue;
		ASSERT_EQ(0, raw_create(&c, &first, KEY, 0));
		EXPECT_EQ(-EDQUOT, raw_create(&c, &second, OTHER_KEY, 0));
		EXPECT_EQ(-ENOENT, raw_device(OTHER_KEY));
		ASSERT_EQ(0, raw_destroy(&first));
		EXPECT_EQ(0, raw_create(&c, &second, KEY, 0));
		_exit(0);
	}
}

TEST_F(xsched, devices_per_user)
{
	struct raw_queue first, q;
	struct raw_client c;

	ASSERT_EQ(0, raw_param_set("user_max_devices", 1));
	if (acting_as(_metadata, USER(ALICE), &c)) {
		ASSERT_EQ(0, raw_create(&c, &first, OTHER_KEY, 0));
		EXPECT_EQ(-EDQUOT, raw_create(&c, &q, "test:2", 0));
		ASSERT_EQ(0, raw_create(&c, &q, OTHER_KEY, 0));
		ASSERT_EQ(0, raw_destroy(&q));
		ASSERT_EQ(0, raw_destroy(&first));
		EXPECT_TRUE(raw_eventually(!raw_create(&c, &q, "test:2", 0)));
		_exit(0);
	}
}

TEST_F(xsched, only_a_real_capability_is_exempt)
{
	struct identity exempt = USER(ALICE, .caps = 1U << CAP_SYS_RESOURCE);
	struct identity boxed = USER(ALICE, .namespaces = CLONE_NEWUSER);
	struct raw_client c, other;
	struct raw_queue q;

	ASSERT_EQ(0, raw_param_set("user_max_clients", 1));
	ASSERT_EQ(0, raw_param_set("user_max_queues", 0));
	ASSERT_EQ(0, raw_param_set("user_max_devices", 0));
	if (acting_as(_metadata, boxed, &c)) {
		EXPECT_EQ(-EDQUOT, raw_open(&other));
		EXPECT_EQ(-EDQUOT, raw_create(&c, &q, KEY, 0));
		_exit(0);
	}
	if (acting_as(_metadata, exempt, &c)) {
		EXPECT_EQ(0, raw_open(&other));
		EXPECT_EQ(0, raw_create(&c, &q, OTHER_KEY, 0));
		_exit(0);
	}
}

TEST_F(xsched, slots_per_client)
{
	struct raw_client *c = &self->client;
	struct raw_queue q;

	for (__u32 i = 2; i < c->abi.nr_slots; i++) {
		ASSERT_EQ(0, raw_create(c, &q, KEY, 0));
		ASSERT_GT(c->abi.nr_slots, q.slot);
	}
	SUBMIT(&q);
	EXPECT_TRUE(raw_launch(&q));
	EXPECT_EQ(-ENOSPC, raw_create(c, &q, KEY, 0));
	ASSERT_EQ(0, raw_destroy(&self->low));
	EXPECT_EQ(0, raw_create(c, &q, KEY, 0));
}

TEST_F(xsched, devices_per_machine)
{
	struct raw_client c;
	struct raw_queue q;
	int err = 0, made;
	char key[32];

	for (made = 0; !err && made <= MAX_DEVICES; made += !err) {
		if (!(made % self->client.abi.nr_slots))
			ASSERT_EQ(0, raw_open(&c));
		snprintf(key, sizeof(key), "test:many:%d", made);
		err = raw_create(&c, &q, key, 0);
	}
	EXPECT_EQ(-ENOSPC, err);
	EXPECT_EQ(MAX_DEVICES - 1, made);
	EXPECT_EQ(-ENOSPC, raw_pin(OTHER_KEY));
	EXPECT_EQ(0, raw_create(&self->client, &q, KEY, 0));
}

TEST_HARNESS_MAIN
