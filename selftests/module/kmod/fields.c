// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The fields of each ioctl: keys, hints, counts and what comes back.
 */
#include <sys/prctl.h>

#include "snapshot.h"

/* From the header's text, so as not to share a mistake with the module. */
static const struct {
	__s64 min, max, initial;
} ranges[XSCHED_NR_HINTS] = {
	[XSCHED_HINT_PRIORITY] = { -256, 255, 0 },
	[XSCHED_HINT_INHERITED] = { -256, 255, -256 },
	[XSCHED_HINT_SHARE] = { 0, 100, 100 },
	[XSCHED_HINT_TIMESLICE] = { 100, 1000000, 5000 },
	[XSCHED_HINT_DEADLINE] = { 0, 3600000000LL, 0 },
	[XSCHED_HINT_LAXITY] = { -1, 3600000000LL, -1 },
	[XSCHED_HINT_KDEADLINE] = { 1, 65536, 1 },
	[XSCHED_HINT_LEVEL] = { 1, 3, 1 },
	[XSCHED_HINT_THRESHOLD] = { 0, 65536, 0 },
	[XSCHED_HINT_BATCH_SIZE] = { 0, 65536, 0 },
	[XSCHED_HINT_CAP] = { 1, 100, 100 },
	[XSCHED_HINT_LAX_PRIORITY] = { -256, 255, 0 },
	[XSCHED_HINT_SUSPENDED] = { 0, 1, 0 },
};

/* Every way of giving hints refuses these, and applies no part of them. */
static void bad_hints(struct __test_metadata *_metadata,
		      FIXTURE_DATA(xsched) * self, int error,
		      struct xsched_hints hints)
{
	struct xsched_create create = { .size = sizeof(create),
					.key = OTHER_KEY };
	struct xsched_set set = { .size = sizeof(set), .id = self->low.id };

	if (!(hints.mask & XSCHED_HINT_BIT(PRIORITY))) {
		hints.mask |= XSCHED_HINT_BIT(PRIORITY);
		hints.value[PRIORITY] = -5;
	}
	create.hints = hints;
	set.hints = hints;
	REFUSED(error, XSCHED_IOC_CREATE, &create);
	REFUSED(error, XSCHED_IOC_SET, &set);
	set.flags = XSCHED_SET_PID;
	set.id = getpid();
	REFUSED(error, XSCHED_IOC_SET, &set);
}

TEST_F(xsched, reset)
{
	struct xsched_set set = { .size = sizeof(set),
				  .flags = XSCHED_SET_RESET,
				  .id = self->low.id };

	for (int i = 0; i < XSCHED_NR_HINTS; i++)
		ASSERT_EQ(0, SET(&self->low, i, ranges[i].max));
	for (int i = 0; i < XSCHED_NR_HINTS; i++) {
		struct xsched_info info;

		set.hints.mask = XSCHED_HINT_BIT(i);
		ASSERT_EQ(0, raw_ioctl(&self->client, XSCHED_IOC_SET, &set));
		info = INFO(&self->low);
		for (int j = 0; j < XSCHED_NR_HINTS; j++)
			EXPECT_EQ(j <= i ? ranges[j].initial : ranges[j].max,
				  info.hints.value[j]);
	}
}

TEST_F(xsched, bad_resets)
{
	struct xsched_set set = { .size = sizeof(set),
				  .flags = XSCHED_SET_RESET,
				  .id = self->high.id,
				  .hints = raw_hint(PRIORITY, 1) };

	REFUSED(EINVAL, XSCHED_IOC_SET, &set);
	set.hints = raw_hint(PRIORITY, 0);
	set.hints.mask |= XSCHED_HINT_BIT(XSCHED_NR_HINTS);
	REFUSED(EOPNOTSUPP, XSCHED_IOC_SET, &set);
	set.hints = raw_hint(PRIORITY, 0);
	set.flags |= XSCHED_SET_PID;
	set.id = getpid();
	REFUSED(EINVAL, XSCHED_IOC_SET, &set);
}

TEST_F(xsched, query)
{
	const struct xsched_query *abi = &self->client.abi;

	EXPECT_EQ(XSCHED_ABI_VERSION, abi->abi_version);
	EXPECT_EQ(XSCHED_HINT_BIT(XSCHED_NR_HINTS) - 1, abi->known_hints);
	EXPECT_LE(sizeof(struct xsched_grant_slot), abi->grant_stride);
	EXPECT_LE(sizeof(struct xsched_progress_slot), abi->progress_stride);
	EXPECT_LT(self->high.slot, abi->nr_slots);
	EXPECT_NE(self->low.slot, self->high.slot);
}

TEST_F(xsched, info)
{
	struct xsched_info info = INFO(&self->high);
	char comm[XSCHED_COMM_SIZE];

	ASSERT_EQ(0, prctl(PR_GET_NAME, comm));
	EXPECT_NE(0, info.id);
	EXPECT_EQ(self->high.id, info.id);
	EXPECT_EQ(raw_device(KEY), (int)info.device);
	EXPECT_EQ(getpid(), info.pid);
	EXPECT_EQ(0, info.uid);
	EXPECT_EQ(XSCHED_STATE_IDLE, info.state);
	EXPECT_EQ(10, info.effective_priority);
	EXPECT_EQ(0, info.device_ns + info.wait_ns + info.preemptions);
	EXPECT_STREQ(KEY, info.key);
	EXPECT_STREQ(comm, info.comm);
	EXPECT_EQ(self->client.abi.known_hints, info.hints.mask);
}

TEST_F(xsched, info_walks_in_order)
{
	struct xsched_info infos[3],
		last = { .size = sizeof(last), .flags = XSCHED_INFO_NEXT };

	ASSERT_EQ(2, raw_queues_of(&self->client, getpid(), infos, 3));
	EXPECT_LT(infos[0].id, infos[1].id);
	last.id = ~0U;
	REFUSED(ENOENT, XSCHED_IOC_INFO, &last);
}

TEST_F(xsched, good_keys)
{
	static const char *const keys[] = {
		"x",
		"pci:0000:3b:00.0/MIG-1_a",
		"012345678901234567890123456789012345678901234567890123456789012",
	};
	struct xsched_info info;
	struct raw_queue q;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		ASSERT_EQ(0, raw_create(&self->client, &q, keys[i], 0));
		info = INFO(&q);
		EXPECT_STREQ(keys[i], info.key);
		EXPECT_EQ((int)info.device, raw_device(keys[i]));
	}
}

TEST_F(xsched, bad_keys)
{
	static const char keys[][XSCHED_KEY_SIZE] = {
		"", "a b", "a\n", "a*", "a,b", "\xc3\xa9", "a\0b", "\0a",
	};
	struct xsched_create arg = { .size = sizeof(arg) };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		memcpy(arg.key, keys[i], sizeof(arg.key));
		REFUSED(EINVAL, XSCHED_IOC_CREATE, &arg);
	}
	memset(arg.key, 'a', sizeof(arg.key));
	REFUSED(EINVAL, XSCHED_IOC_CREATE, &arg);
}

TEST_F(xsched, hint_defaults_and_bounds)
{
	struct raw_queue q;

	ASSERT_EQ(0, raw_create_hinted(&self->client, &q, KEY, NULL));
	for (int i = 0; i < XSCHED_NR_HINTS; i++) {
		EXPECT_EQ(ranges[i].initial, INFO(&q).hints.value[i]);
		EXPECT_EQ(0, SET(&q, i, ranges[i].min));
		EXPECT_EQ(ranges[i].min, INFO(&q).hints.value[i]);
		EXPECT_EQ(0, SET(&q, i, ranges[i].max));
		EXPECT_EQ(ranges[i].max, INFO(&q).hints.value[i]);
	}
}

TEST_F(xsched, hints_out_of_range)
{
	for (int i = 0; i < XSCHED_NR_HINTS; i++) {
		/* The last would be valid if it were cut to 32 bits. */
		const __s64 values[] = {
			ranges[i].min - 1,
			ranges[i].max + 1,
			ranges[i].max + (1LL << 32),
		};

		for (size_t j = 0; j < ARRAY_SIZE(values); j++)
			bad_hints(_metadata, self, ERANGE,
				  raw_hint(i, values[j]));
	}
}

TEST_F(xsched, unknown_hints)
{
	const int bits[] = { XSCHED_NR_HINTS, XSCHED_MAX_HINTS, 63 };
	struct xsched_hints hints = {};

	for (size_t i = 0; i < ARRAY_SIZE(bits); i++) {
		hints.mask = XSCHED_HINT_BIT(bits[i]);
		bad_hints(_metadata, self, EOPNOTSUPP, hints);
	}
}

TEST_F(xsched, values_of_hints_not_given)
{
	const int hints[] = { XSCHED_HINT_SHARE, XSCHED_MAX_HINTS - 1 };

	for (size_t i = 0; i < ARRAY_SIZE(hints); i++) {
		struct xsched_hints stray = {};

		stray.value[hints[i]] = 1;
		bad_hints(_metadata, self, EINVAL, stray);
	}
}

TEST_F(xsched, more_completed_than_submitted)
{
	struct xsched_doorbell arg = { .size = sizeof(arg),
				       .id = self->low.id };

	SUBMIT(&self->low);
	arg.submitted = 1;
	arg.completed = 2;
	REFUSED(EINVAL, XSCHED_IOC_DOORBELL, &arg);
}

TEST_F(xsched, stale_counts_are_ignored)
{
	struct raw_queue *q = &self->low, busy, idle;

	/* Counts are 64 bits wide for every caller. */
	q->submitted = 0xfffffffe;
	SUBMIT(q);
	busy = *q;
	COMPLETE(q);
	idle = *q;
	EXPECT_LE(0, raw_ring(&busy));
	EXPECT_EQ(XSCHED_STATE_IDLE, STATE(q));

	SUBMIT(q);
	EXPECT_EQ(RUN, raw_ring(&idle) & RUN);
	EXPECT_EQ(XSCHED_STATE_GRANTED, STATE(q));
}

TEST_F(xsched, unknown_processes)
{
	/* The parent exists, but does not have the device open. */
	const __u32 pids[] = { getppid(), 0, 0x7fffffff, ~0U };
	struct xsched_set arg = { .size = sizeof(arg),
				  .flags = XSCHED_SET_PID };

	arg.hints = raw_hint(PRIORITY, -5);
	for (size_t i = 0; i < ARRAY_SIZE(pids); i++) {
		arg.id = pids[i];
		REFUSED(ESRCH, XSCHED_IOC_SET, &arg);
	}
}

TEST_HARNESS_MAIN
