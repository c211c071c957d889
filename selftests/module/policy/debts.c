// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * A debt outlives the queue, the process and the device that ran it up. Those
 * here last for a long time, so no two tests share a device and a debtor.
 */
#include "cgroup.h"

#define OVERRUN_NS (1000 * RAW_MS)
/* Less than it takes a device's default watchdog to end the charge. */
#define CHARGED_NS (300 * RAW_MS)
#define DEBTS_MAX 64

static const struct xsched_hints capped = HINT(CAP, 1);

/* Runs one long command on a queue of its own. */
static void overrun(struct __test_metadata *_metadata, struct raw_client *c,
		    const char *key, const struct xsched_hints *hints, __u64 ns)
{
	struct raw_queue q;

	ASSERT_EQ(0, raw_create_hinted(c, &q, key, hints));
	q.progress->inflight = 1;
	SUBMIT(&q);
	ASSERT_TRUE(raw_eventually(describe(_metadata, c, q.id).device_ns >=
				   ns));
	ASSERT_EQ(0, raw_destroy(&q));
}

/* Whether a new queue that has work is granted at once. */
static bool starts(struct __test_metadata *_metadata, struct raw_client *c,
		   const char *key, const struct xsched_hints *hints)
{
	struct raw_queue q;
	int flags;

	ASSERT_EQ(0, raw_create_hinted(c, &q, key, hints));
	flags = raw_submit(&q);
	ASSERT_LE(0, flags);
	ASSERT_EQ(0, raw_destroy(&q));
	return flags & RUN;
}

TEST_F(xsched, a_cap_debt_goes_to_the_next_capped_process_of_the_user)
{
	const char *key = "test:process";
	struct raw_client c;

	if (acting_as(_metadata, USER(ALICE), &c)) {
		overrun(_metadata, &c, key, &capped, CHARGED_NS);
		EXPECT_FALSE(starts(_metadata, &c, key, &capped));
		_exit(0);
	}
	EXPECT_EQ(-ENOENT, raw_device(key));
	if (acting_as(_metadata, USER(ALICE), &c)) {
		EXPECT_TRUE(starts(_metadata, &c, key, NULL));
		EXPECT_TRUE(starts(_metadata, &c, "test:elsewhere", &capped));
		EXPECT_FALSE(starts(_metadata, &c, key, &capped));
		_exit(0);
	}
	if (acting_as(_metadata, USER(BOB), &c)) {
		EXPECT_TRUE(starts(_metadata, &c, key, &capped));
		_exit(0);
	}
}

TEST_F(xsched, a_cgroups_debt_outlives_the_device)
{
	struct cgroup tenant = CGROUP("tenant");
	const char *key = "test:cgroup";
	struct raw_client c;

	CHANGE(tenant, CAP, .cap = 1);
	ASSERT_EQ(0, raw_file_write(tenant.procs, "0"));
	overrun(_metadata, &self->client, key, NULL, CHARGED_NS);
	EXPECT_EQ(-ENOENT, raw_device(key));
	if (acting_as(_metadata, USER(BOB), &c)) {
		EXPECT_FALSE(starts(_metadata, &c, key, NULL));
		_exit(0);
	}
	CHANGE(tenant, RESET);
	EXPECT_TRUE(starts(_metadata, &self->client, key, NULL));
}

/* The queues all start before any ends, since a merged debt would stop them. */
TEST_F_TIMEOUT(xsched, larger_debts_elsewhere_do_not_push_one_out, 120)
{
	static struct raw_queue decoys[DEBTS_MAX + 8];
	struct cgroup tenant = CGROUP("tenant");
	struct raw_client *c = &self->client;
	char key[32];

	CHANGE(tenant, CAP, .cap = 1);
	ASSERT_EQ(0, raw_file_write(tenant.procs, "0"));
	for (size_t i = 0; i < ARRAY_SIZE(decoys); i++) {
		snprintf(key, sizeof(key), "test:decoy:%zu", i);
		calm_device(_metadata, key);
		ASSERT_EQ(0, raw_create(c, &decoys[i], key, 0));
		ASSERT_EQ(0, raw_unpin(key));
		decoys[i].progress->inflight = 1;
		SUBMIT(&decoys[i]);
	}
	calm_device(_metadata, OTHER_KEY);
	overrun(_metadata, c, OTHER_KEY, NULL, OVERRUN_NS);
	for (size_t i = 0; i < ARRAY_SIZE(decoys); i++)
		ASSERT_EQ(0, raw_destroy(&decoys[i]));
	EXPECT_FALSE(starts(_metadata, c, OTHER_KEY, NULL));
}

TEST_F(xsched, a_share_debt_goes_to_the_next_process_of_the_user)
{
	const struct xsched_hints light = HINT(SHARE, 1);
	struct raw_client c;
	struct raw_queue q;

	USE_POLICY("up");
	SUBMIT(&self->low);
	if (acting_as(_metadata, USER(ALICE), &c)) {
		overrun(_metadata, &c, KEY, &light, OVERRUN_NS);
		_exit(0);
	}
	if (!acting_as(_metadata, USER(ALICE), &c))
		return;

	/* With no debt, its turn would come within a time slice. */
	ASSERT_EQ(0, raw_create_hinted(&c, &q, KEY, &light));
	SUBMIT(&q);
	raw_sleep(100 * RAW_MS);
	EXPECT_EQ(0, describe(_metadata, &c, q.id).device_ns);
	_exit(0);
}

TEST_HARNESS_MAIN
