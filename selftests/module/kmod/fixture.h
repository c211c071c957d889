/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What every test of the module starts with: root's client, and two idle queues
 * on a device where no timer interferes.
 */
#ifndef SELFTESTS_KMOD_FIXTURE_H
#define SELFTESTS_KMOD_FIXTURE_H

#include <kselftest_harness.h>

#include "tools/testbed/raw/client.h"

#define KEY "test:0"
#define OTHER_KEY "test:1"

#define RUN ((int)XSCHED_GRANT_RUN)
#define PRIORITY XSCHED_HINT_PRIORITY

#define STATE(q) raw_state(&self->client, (q)->id)
#define RUNS(q) (raw_flags(q) & RUN)
#define SUBMIT(q) ASSERT_LE(0, raw_submit(q))
#define COMPLETE(q) ASSERT_LE(0, raw_complete(q))
#define SET(q, hint, value) raw_set(&self->client, 0, (q)->id, hint, value)
#define INFO(q) describe(_metadata, &self->client, (q)->id)

static const char *const saved_params[] = {
	"user_priority_max", "user_max_clients", "user_max_queues",
	"user_max_devices",  "user_max_gangs",
};

FIXTURE(xsched)
{
	long long saved[ARRAY_SIZE(saved_params)];
	struct raw_client client;
	struct raw_queue low; /* priority 0 */
	struct raw_queue high; /* priority 10 */
};

/* Pins the device, with no grace and a watchdog that outlasts any test. */
static inline void calm_device(struct __test_metadata *_metadata,
			       const char *key)
{
	ASSERT_EQ(0, raw_pin(key));
	ASSERT_EQ(0, raw_attr_set(key, "grace_us", 0));
	ASSERT_EQ(0, raw_attr_set(key, "stall_ms", 600000));
}

FIXTURE_SETUP(xsched)
{
	for (size_t i = 0; i < ARRAY_SIZE(saved_params); i++)
		ASSERT_EQ(0, raw_param_get(saved_params[i], &self->saved[i]));

	ASSERT_EQ(0, raw_open(&self->client));
	ASSERT_EQ(0, raw_create(&self->client, &self->low, KEY, 0));
	ASSERT_EQ(0, raw_create(&self->client, &self->high, KEY, 10));
	calm_device(_metadata, KEY);
}

/* In the parent, which is still root however the test ended. */
FIXTURE_TEARDOWN_PARENT(xsched)
{
	for (size_t i = 0; i < ARRAY_SIZE(saved_params); i++)
		EXPECT_EQ(0, raw_param_set(saved_params[i], self->saved[i]));

	raw_unpin(KEY);
	raw_unpin(OTHER_KEY);
	EXPECT_TRUE(raw_eventually(raw_device(KEY) == -ENOENT));
	EXPECT_TRUE(raw_eventually(raw_device(OTHER_KEY) == -ENOENT));
}

static inline struct xsched_info describe(struct __test_metadata *_metadata,
					  const struct raw_client *c, __u32 id)
{
	struct xsched_info info;

	ASSERT_EQ(0, raw_info(c, id, &info));
	return info;
}

/* The client's sequence number: a wait for any other returns at once. */
static inline __u64 sequence(struct __test_metadata *_metadata,
			     const struct raw_client *c)
{
	__u64 seq = ~0ULL;

	ASSERT_EQ(0, raw_wait(c, &seq, 0));
	return seq;
}

/* Sleep in the wait ioctl, so a missing wake-up fails the test. */
static inline void await_flags(struct __test_metadata *_metadata,
			       const struct raw_queue *q, int flags)
{
	__u64 seq = sequence(_metadata, q->client);
	int err = 0;

	/* An assertion would not leave a loop that has no braces. */
	while (!err && (raw_flags(q) & flags) != flags)
		err = raw_wait(q->client, &seq, raw_now() + RAW_PATIENCE_NS);
	ASSERT_EQ(0, err);
}

#endif /* SELFTESTS_KMOD_FIXTURE_H */
