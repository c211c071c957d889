// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Broken policies lose the device, and no queue is lost with them.
 */
#include "puppets.h"
#include "selftests/module/telemetry/link.h"

#define HOUR_NS (XSCHED_TIME_MAX_US * 1000)
/* More than two ticks at any HZ, and than the most that one call counts for. */
#define LONG_CALL_NS (25 * RAW_MS)
/* So many of those in a row end a policy. */
#define LONG_CALLS_MAX 9

/* Under kedf only one runs, which tells it from hpf and from the probe. */
#define BEGIN(policy)                                   \
	do {                                            \
		USE("kedf");                            \
		START(policy);                          \
		ASSERT_STREQ("", ATTR(KEY, "ejected")); \
	} while (0)

static void check_ejection(struct __test_metadata *_metadata,
			   FIXTURE_DATA(xsched) * self, const char *why,
			   __u32 id)
{
	struct raw_queue *first, *second;
	char expected[ATTR_SIZE];

	ASSERT_TRUE(raw_eventually(!strcmp(ATTR(KEY, "policy"), "kedf")));
	snprintf(expected, sizeof(expected), "%s %u", why, id);
	EXPECT_STREQ(expected, ATTR(KEY, "ejected"));

	/* With no deadline they would take turns. */
	ASSERT_EQ(0, SET(&self->low, XSCHED_HINT_DEADLINE, XSCHED_TIME_MAX_US));
	ASSERT_EQ(0,
		  SET(&self->high, XSCHED_HINT_DEADLINE, XSCHED_TIME_MAX_US));
	first = RUNS(&self->low) ? &self->low : &self->high;
	second = first == &self->low ? &self->high : &self->low;
	ASSERT_TRUE(RUNS(first) && !RUNS(second));
	COMPLETE(first);
	ASSERT_TRUE(RUNS(second));
	COMPLETE(second);
}

#define EJECTED(why, q) check_ejection(_metadata, self, why, (q)->id)

TEST_F(xsched, nonsense)
{
	static const struct puppet answers[] = {
		{ .level = XSCHED_BPF_LEVEL_MAX + 1 },
		{ .level = XSCHED_BPF_LEVEL_MIN - 1 },
		{ .level = 1LL << 32 },
		/* The tree would take this for both above 0 and below it. */
		{ .order = XSCHED_BPF_ORDER_MAX + 1 },
		{ .slice_ns = HOUR_NS + 1 },
		{ .timer_ns = ~0ULL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(answers); i++) {
		BEGIN("bpf:ties");
		*B = answers[i];
		SUBMIT(&self->low);
		SUBMIT(&self->high);
		EJECTED("bpf:ties nonsense", &self->high);
		EXPECT_EQ(1, B->ranks);
	}
}

TEST_F(xsched, starvation)
{
	BEGIN("bpf:impatient");
	B->order = 1;
	SUBMIT(&self->low);
	SUBMIT(&self->high);
	EJECTED("bpf:impatient starvation", &self->high);
	EXPECT_LE(IMPATIENT_MS * RAW_MS, INFO(&self->high).wait_ns);
}

TEST_F(xsched, a_wait_that_is_not_its_doing_is_no_starvation)
{
	struct raw_queue suspended;

	BEGIN("bpf:impatient");
	ASSERT_EQ(0, raw_create(&self->client, &suspended, KEY,
				XSCHED_PRIORITY_NEVER));
	SUBMIT(&suspended);
	/* The policy would have both run, but B's ceiling is 0. */
	A->level = 5;
	B->level = 5;
	ASSERT_EQ(0, SET(&self->low, PRIORITY, 5));
	SUBMIT(&self->low);
	SUBMIT(&self->high);
	raw_sleep(3 * IMPATIENT_MS * RAW_MS);
	ASSERT_STREQ("bpf:impatient", ATTR(KEY, "policy"));
	ASSERT_FALSE(RUNS(&self->high));

	B->level = 0;
	RING(&self->high);
	EJECTED("bpf:impatient starvation", &self->high);
}

TEST_F(xsched, nor_is_a_wait_behind_one_who_waits_for_a_drain)
{
	struct raw_queue third;

	BEGIN("bpf:impatient_one");
	ASSERT_EQ(0, raw_create(&self->client, &third, KEY, 0));
	A->order = 2;
	puppets[0].order = 1;
	SUBMIT(&self->low);
	ASSERT_TRUE(raw_launch(&self->low));
	SUBMIT(&self->high);
	SUBMIT(&third);
	raw_sleep(3 * IMPATIENT_MS * RAW_MS);
	ASSERT_EQ(XSCHED_STATE_DRAINING, STATE(&self->low));
	ASSERT_STREQ("", ATTR(KEY, "ejected"));

	COMPLETE(&self->low);
	EXPECT_TRUE(raw_eventually(strstr(ATTR(KEY, "ejected"), "starvation")));
}

/* Without a pause, in which every tick might fall. */
static bool rings(struct raw_queue *q, int times)
{
	while (times && raw_ring(q) >= 0)
		times--;
	return !times;
}

/*
 * Less than a tick, if HZ is 250 or 100. With the quick call to charged(), a
 * doorbell's calls take 1 ms on average, so 128 doorbells are too many.
 */
TEST_F(xsched, slowness_in_small_steps)
{
	BEGIN("bpf:ties");
	SUBMIT(&self->low);
	SUBMIT(&self->high);
	B->dawdle_ns = 2 * RAW_MS;
	ASSERT_TRUE(rings(&self->high, 500));
	EJECTED("bpf:ties slowness", &self->high);
}

TEST_F(xsched, slowness)
{
	BEGIN("bpf:ties");
	SUBMIT(&self->low);
	SUBMIT(&self->high);
	B->dawdle_ns = LONG_CALL_NS;
	ASSERT_TRUE(rings(&self->high, 500));
	EJECTED("bpf:ties slowness", &self->high);
}

/* Every call counts, though an idle machine has no ticks to fall in them. */
TEST_F(xsched, slowness_in_a_timer)
{
	__u64 quick_ranks;

	BEGIN("bpf:ties");
	B->timer_ns = 100 * RAW_MS;
	SUBMIT(&self->low);
	SUBMIT(&self->high);
	B->dawdle_ns = LONG_CALL_NS;
	quick_ranks = B->ranks;
	raw_sleep(15 * B->timer_ns);
	EJECTED("bpf:ties slowness", &self->high);
	/* One more may have begun as a quick one. */
	EXPECT_GE(LONG_CALLS_MAX + 1, B->ranks - quick_ranks);
}

/* As if a hypervisor held them up. */
TEST_F(xsched, long_calls_among_quick_ones_are_no_slowness)
{
	BEGIN("bpf:ties");
	SUBMIT(&self->low);
	SUBMIT(&self->high);
	for (int i = 0; i < LONG_CALLS_MAX + 3; i++) {
		B->dawdle_ns = i ? LONG_CALL_NS : 200 * RAW_MS;
		RING(&self->high);
		B->dawdle_ns = 0;
		ASSERT_TRUE(rings(&self->high, 100));
	}
	EXPECT_STREQ("", ATTR(KEY, "ejected"));
	EXPECT_STREQ("bpf:ties", ATTR(KEY, "policy"));
}

TEST_F(xsched, netlink_says_why_and_other_devices_keep_the_policy)
{
	struct link events, control;
	const struct record *r;

	BEGIN("bpf:ties");
	ASSERT_EQ(0, raw_pin(OTHER_KEY));
	ASSERT_EQ(0, raw_attr_write(OTHER_KEY, "policy", "bpf:ties"));
	ASSERT_EQ(0, link_open(&control));
	ASSERT_EQ(0, link_listen(&events, 0));
	A->level = 1000;
	SUBMIT(&self->low);

	ASSERT_EQ(0, link_ask(&control, XSCHED_CMD_STREAM_GET, 0));
	link_drain(&events);
	r = link_find(&events, XSCHED_A_EVENT_TYPE, XSCHED_EVENT_POLICY);
	ASSERT_NE(NULL, r);
	EXPECT_EQ(XSCHED_REASON_EJECT, r->num[XSCHED_A_EVENT_REASON]);
	EXPECT_EQ(XSCHED_FAULT_NONSENSE, r->num[XSCHED_A_EVENT_FAULT]);
	EXPECT_STREQ("kedf", r->data[XSCHED_A_EVENT_POLICY]);

	ASSERT_EQ(0, link_ask(&control, XSCHED_CMD_DEVICE_GET, NLM_F_DUMP));
	r = link_find(&control, XSCHED_A_DEVICE_FAULT, XSCHED_FAULT_NONSENSE);
	ASSERT_NE(NULL, r);
	EXPECT_STREQ(KEY, r->data[XSCHED_A_DEVICE_KEY]);
	EXPECT_STREQ("bpf:ties", r->data[XSCHED_A_DEVICE_EJECTED]);
	EXPECT_STREQ("bpf:ties", ATTR(OTHER_KEY, "policy"));
}

/* The device goes while its guard's timer is armed. */
TEST_F(xsched, a_new_device_gets_the_default_and_may_go_at_once)
{
	struct raw_queue a, b;

	START("hpf");
	C->order = 1;
	ASSERT_EQ(0, raw_file_write(RAW_PARAMS "/default_policy",
				    "bpf:impatient"));
	EXPECT_EQ(0, raw_create(&self->client, &a, OTHER_KEY, 0));
	ASSERT_EQ(0, raw_file_write(RAW_PARAMS "/default_policy", "hpf"));
	EXPECT_STREQ("bpf:impatient", ATTR(OTHER_KEY, "policy"));
	ASSERT_EQ(0, raw_create(&self->client, &b, OTHER_KEY, 0));
	PLAY(b.id, C);
	SUBMIT(&a);
	SUBMIT(&b);
	ASSERT_EQ(0, raw_destroy(&a) ?: raw_destroy(&b));
	EXPECT_EQ(-ENOENT, raw_device(OTHER_KEY));
	raw_sleep(IMPATIENT_MS * RAW_MS);
	EXPECT_EQ(RUN, raw_submit(&self->low) & RUN);
}

TEST_HARNESS_MAIN
