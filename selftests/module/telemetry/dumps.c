// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Dumps of devices and queues: what they hold, and who sees what.
 */
#include "link.h"
#include "selftests/module/kmod/peer.h"

#define Q(r, attr) ((r)->num[XSCHED_A_QUEUE_##attr])
#define QUEUE(id) link_find(&nl, XSCHED_A_QUEUE_ID, id)
#define DUMP(what) \
	ASSERT_EQ(0, link_ask(&nl, XSCHED_CMD_##what##_GET, NLM_F_DUMP))
#define TENANT USER(ALICE, .namespaces = CLONE_NEWPID | CLONE_NEWUSER)

static struct link nl;

TEST_F(xsched, devices_are_as_in_sysfs)
{
	static const char *const files[] = {
		[XSCHED_A_DEVICE_TIMESLICE_US] = "timeslice_us",
		"preempt_us",
		"grace_us",
		"stall_ms",
		"floor_percent",
		"queues",
		"busy_us",
		"doorbells",
		"grants",
		"preemptions",
		"stalls",
	};
	__u64 before = raw_now();
	const struct record *r;

	ASSERT_EQ(0, raw_pin(OTHER_KEY));
	SUBMIT(&self->low);
	SUBMIT(&self->high);
	COMPLETE(&self->high);
	COMPLETE(&self->low);
	ASSERT_EQ(0, raw_attr_set(KEY, "grace_us", 77));
	ASSERT_EQ(0, raw_attr_set(KEY, "floor_percent", 9));

	ASSERT_EQ(0, link_open(&nl));
	DUMP(DEVICE);
	ASSERT_EQ(2, nl.count);
	r = link_find(&nl, XSCHED_A_DEVICE_INDEX, raw_device(KEY));
	ASSERT_NE(NULL, r);
	EXPECT_STREQ(KEY, r->data[XSCHED_A_DEVICE_KEY]);
	EXPECT_STREQ("hpf", r->data[XSCHED_A_DEVICE_POLICY]);
	EXPECT_LE(before, r->num[XSCHED_A_DEVICE_TIME_NS]);
	EXPECT_GE(raw_now(), r->num[XSCHED_A_DEVICE_TIME_NS]);
	for (size_t i = XSCHED_A_DEVICE_TIMESLICE_US; i < ARRAY_SIZE(files);
	     i++) {
		EXPECT_NE(NULL, r->data[i]);
		EXPECT_EQ(raw_attr_get(KEY, files[i]), r->num[i]);
	}
}

TEST_F(xsched, queues_are_as_in_the_ioctl)
{
	struct xsched_info info;
	const struct record *r;

	ASSERT_EQ(0, SET(&self->low, PRIORITY, -3));
	SUBMIT(&self->low);
	SUBMIT(&self->high);
	COMPLETE(&self->low);
	info = INFO(&self->low);

	ASSERT_EQ(0, link_open(&nl));
	DUMP(QUEUE);
	ASSERT_EQ(2, nl.count);
	EXPECT_EQ(XSCHED_STATE_GRANTED, Q(&nl.records[1], STATE));
	r = &nl.records[0];
	EXPECT_EQ(info.id, Q(r, ID));
	EXPECT_EQ(info.device, Q(r, DEVICE));
	EXPECT_EQ(info.pid, Q(r, PID));
	EXPECT_EQ(-3, (__s32)Q(r, EFFECTIVE_PRIORITY));
	EXPECT_EQ(info.device_ns, Q(r, DEVICE_NS));
	EXPECT_EQ(info.wait_ns, Q(r, WAIT_NS));
	EXPECT_EQ(1, Q(r, PREEMPTIONS));
	EXPECT_STREQ(KEY, r->data[XSCHED_A_QUEUE_KEY]);
	EXPECT_STREQ(info.comm, r->data[XSCHED_A_QUEUE_COMM]);
	ASSERT_EQ(XSCHED_NR_HINTS * sizeof(__s64),
		  r->len[XSCHED_A_QUEUE_HINTS]);
	EXPECT_EQ(0, memcmp(info.hints.value, r->data[XSCHED_A_QUEUE_HINTS],
			    r->len[XSCHED_A_QUEUE_HINTS]));
}

TEST_F(xsched, snapshot_says_where_in_the_stream_it_is)
{
	struct link events;

	ASSERT_EQ(0, link_open(&nl));
	ASSERT_EQ(0, link_listen(&events, 0));
	SUBMIT(&self->low);
	ASSERT_EQ(0, link_ask(&nl, XSCHED_CMD_STREAM_GET, 0));
	ASSERT_EQ(0, link_drain(&events));
	ASSERT_EQ(2, events.count);
	DUMP(QUEUE);
	EXPECT_EQ(events.records[1].num[XSCHED_A_EVENT_SEQ],
		  Q(nl.records, SEQ));
	EXPECT_EQ(Q(nl.records, TIME_NS) -
			  events.records[1].num[XSCHED_A_EVENT_TIME_NS],
		  Q(nl.records, DEVICE_NS));
}

static int bucket_of(__u64 ns)
{
	int i = XSCHED_WAIT_BUCKETS - 1;

	while (XSCHED_WAIT_BUCKET_US(i) * 1000 > ns)
		i--;
	return i;
}

TEST_F(xsched, histogram_counts_each_wait_in_its_bucket)
{
	__u64 expected[XSCHED_WAIT_BUCKETS] = {}, waited = 0;
	__u64 got[XSCHED_WAIT_BUCKETS] = {};
	const int attr = XSCHED_A_QUEUE_WAIT_HISTOGRAM;

	ASSERT_EQ(0, link_open(&nl));
	DUMP(QUEUE);
	EXPECT_EQ(0, nl.records[0].len[attr]);

	SUBMIT(&self->low);
	expected[0]++;
	for (__u64 ns = 1000; ns < 50 * RAW_MS; ns += ns / 3) {
		SUBMIT(&self->high);
		raw_sleep(ns);
		COMPLETE(&self->high);
		expected[bucket_of(INFO(&self->low).wait_ns - waited)]++;
		waited = INFO(&self->low).wait_ns;
	}

	DUMP(QUEUE);
	ASSERT_GE(sizeof(got), nl.records[0].len[attr]);
	memcpy(got, nl.records[0].data[attr], nl.records[0].len[attr]);
	for (int i = 0; i < XSCHED_WAIT_BUCKETS; i++)
		EXPECT_EQ(expected[i], got[i]);
	EXPECT_EQ(sizeof(__u64), nl.records[1].len[attr]);
}

TEST_F(xsched, users_see_their_own)
{
	struct peer alice = SPAWN(USER(ALICE), 0), bob = SPAWN(USER(BOB), 0);
	struct raw_client c;

	if (acting_as(_metadata, USER(ALICE), &c)) {
		ASSERT_EQ(0, link_open(&nl));
		DUMP(QUEUE);
		ASSERT_EQ(1, nl.count);
		ASSERT_EQ(alice.pid, Q(nl.records, PID));
		ASSERT_EQ(ALICE, Q(nl.records, UID));
		DUMP(DEVICE);
		ASSERT_EQ(1, nl.count);
		_exit(0);
	}
	if (acting_as(_metadata, NICE_USER(ALICE), &c)) {
		ASSERT_EQ(0, link_open(&nl));
		DUMP(QUEUE);
		ASSERT_EQ(4, nl.count);
		_exit(0);
	}
	stop(_metadata, &alice);
	stop(_metadata, &bob);
}

TEST_F(xsched, container_sees_its_own_by_its_own_numbers)
{
	struct peer outside = SPAWN(USER(ALICE), 0);
	struct raw_client c;
	struct raw_queue q;

	if (acting_as(_metadata, TENANT, &c)) {
		ASSERT_EQ(0, unshare(CLONE_NEWNET));
		ASSERT_EQ(0, raw_create(&c, &q, KEY, 0));
		ASSERT_EQ(0, link_open(&nl));
		DUMP(QUEUE);
		ASSERT_EQ(1, nl.count);
		ASSERT_EQ(q.id, Q(nl.records, ID));
		ASSERT_EQ(1, Q(nl.records, PID));
		ASSERT_EQ(0, Q(nl.records, UID));
		_exit(0);
	}
	stop(_metadata, &outside);
}

/* Root reads what a user asked for, and then asks on that user's socket. */
TEST_F(xsched, socket_lends_no_privilege)
{
	const int many = 200;
	struct raw_client c;
	struct raw_queue q;

	ASSERT_EQ(0, seteuid(ALICE));
	ASSERT_EQ(0, raw_open(&c));
	for (int i = 0; i < many; i++)
		ASSERT_EQ(0, raw_create(&c, &q, KEY, 0));
	ASSERT_EQ(0, link_open(&nl));
	ASSERT_EQ(0, seteuid(0));

	for (int as_root = 0; as_root < 2; as_root++) {
		struct peer bob = SPAWN(USER(BOB), 0);

		ASSERT_EQ(0, seteuid(as_root ? 0 : ALICE));
		ASSERT_EQ(0, link_send(&nl, XSCHED_CMD_QUEUE_GET, NLM_F_DUMP, 0,
				       NULL, 0));
		ASSERT_EQ(0, seteuid(0));
		ASSERT_EQ(0, link_finish(&nl));
		EXPECT_EQ(many + 2, nl.count);
		EXPECT_EQ(NULL, QUEUE(bob.id));
		stop(_metadata, &bob);
	}
}

TEST_F(xsched, many_queues_and_devices)
{
	const int many = 10000, devices = 100;
	struct raw_queue q;
	__u32 index;
	char key[32];

	for (int i = 0; i < many; i++) {
		snprintf(key, sizeof(key), "many:%d", i % devices);
		ASSERT_EQ(0, raw_create(&self->client, &q, key, 0));
	}
	ASSERT_EQ(0, link_open(&nl));
	DUMP(DEVICE);
	EXPECT_EQ(devices + 1, nl.count);

	/* A dump that is left unread holds nothing up. */
	ASSERT_EQ(0,
		  link_send(&nl, XSCHED_CMD_QUEUE_GET, NLM_F_DUMP, 0, NULL, 0));
	ASSERT_EQ(0, raw_destroy(&q));
	ASSERT_EQ(0, link_finish(&nl));
	ASSERT_EQ(many + 1, nl.count);
	for (size_t i = 1; i < nl.count; i++)
		ASSERT_LT(Q(&nl.records[i - 1], ID), Q(&nl.records[i], ID));

	index = raw_device("many:7");
	ASSERT_EQ(0, link_send(&nl, XSCHED_CMD_QUEUE_GET, NLM_F_DUMP,
			       XSCHED_A_QUEUE_DEVICE, &index, sizeof(index)));
	ASSERT_EQ(0, link_finish(&nl));
	EXPECT_EQ(many / devices, nl.count);

	/* Nor does one that is abandoned. */
	ASSERT_EQ(0,
		  link_send(&nl, XSCHED_CMD_QUEUE_GET, NLM_F_DUMP, 0, NULL, 0));
	link_close(&nl);
}

TEST(malformed_requests)
{
	static const struct {
		int cmd, flags, attr, len, err;
	} cases[] = {
		{ 0, 0, 0, 0, EOPNOTSUPP },
		{ XSCHED_CMD_MAX + 1, NLM_F_DUMP, 0, 0, EOPNOTSUPP },
		{ XSCHED_CMD_EVENT, 0, 0, 0, EOPNOTSUPP },
		{ XSCHED_CMD_DEVICE_GET, 0, 0, 0, EOPNOTSUPP },
		{ XSCHED_CMD_QUEUE_GET, 0, 0, 0, EOPNOTSUPP },
		{ XSCHED_CMD_STREAM_GET, NLM_F_DUMP, 0, 0, EOPNOTSUPP },
		{ XSCHED_CMD_STREAM_GET, 0, 1, 0, EINVAL },
		{ XSCHED_CMD_STREAM_GET, 0, XSCHED_A_STREAM_SEQ, 8, EINVAL },
		{ XSCHED_CMD_DEVICE_GET, NLM_F_DUMP, 1, 0, EINVAL },
		{ XSCHED_CMD_DEVICE_GET, NLM_F_DUMP, 2, 4, EINVAL },
		{ XSCHED_CMD_QUEUE_GET, NLM_F_DUMP, XSCHED_A_QUEUE_ID, 4,
		  EINVAL },
		{ XSCHED_CMD_QUEUE_GET, NLM_F_DUMP, 999, 4, EINVAL },
		{ XSCHED_CMD_QUEUE_GET, NLM_F_DUMP, XSCHED_A_QUEUE_DEVICE, 2,
		  EINVAL },
		{ XSCHED_CMD_QUEUE_GET, NLM_F_DUMP, XSCHED_A_QUEUE_DEVICE, 8,
		  EINVAL },
		{ XSCHED_CMD_QUEUE_GET, NLM_F_DUMP, XSCHED_A_QUEUE_DEVICE, 4,
		  ERANGE },
	};
	const __u32 value[2] = { 1024 };

	ASSERT_EQ(0, link_open(&nl));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		ASSERT_EQ(0, link_send(&nl, cases[i].cmd, cases[i].flags,
				       cases[i].attr, value, cases[i].len));
		EXPECT_EQ(-cases[i].err, link_finish(&nl))
		TH_LOG("case %zu", i);
	}
}

TEST_HARNESS_MAIN
