// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The policies of tools/bpf do what they say.
 */
#include "loaded.h"

#define NR_OWNERS 3
#define NR_TWINS (3 * NR_OWNERS)
#define NR_EVENTS 3000
/* How much longer the long task is, at least. It is below srtf's patience. */
#define LEAD_NS (300 * RAW_MS)

static __attribute__((constructor)) void load_examples(void)
{
	load_policies("bpf/priority");
	load_policies("bpf/srtf");
	load_policies("bpf/latency");
}

static const uid_t owners[NR_OWNERS] = { 0, ALICE, BOB };

/* Hints count in full only if root sets them. */
static int set_as(uid_t uid, struct raw_queue *q, enum xsched_hint hint,
		  int value)
{
	int err = seteuid(uid) ?: raw_set(q->client, 0, q->id, hint, value);

	return seteuid(0) ?: err;
}

static int apply(struct raw_queue *q, uid_t uid, long kind, int value)
{
	switch (kind) {
	case 0:
		return set_as(uid, q, PRIORITY, value);
	case 1:
		return set_as(uid, q, XSCHED_HINT_INHERITED,
			      value % 2 ? XSCHED_PRIORITY_NEVER : value);
	case 2:
		return set_as(uid, q, XSCHED_HINT_SUSPENDED, !value);
	case 3:
		return raw_launch(q);
	case 4:
		raw_land(q);
		return raw_ring(q);
	case 5:
	case 6:
		return raw_submit(q);
	default:
		return raw_complete(q);
	}
}

/* Each event happens to a queue under hpf, and to its twin under BPF. */
TEST_F(xsched, priority_gives_the_same_grants_as_hpf)
{
	struct raw_queue hpf[NR_TWINS], bpf[NR_TWINS];
	unsigned short seed[3] = { 1, 2, 3 };
	struct raw_client clients[NR_OWNERS];

	ASSERT_EQ(0, raw_destroy(&self->low) ?: raw_destroy(&self->high));
	calm_device(_metadata, OTHER_KEY);
	ASSERT_EQ(0, raw_param_set("user_priority_max", 1));
	USE("bpf:priority");
	for (int i = 0; i < NR_TWINS; i++) {
		struct raw_client *c = &clients[i % NR_OWNERS];

		ASSERT_EQ(0, seteuid(owners[i % NR_OWNERS]));
		ASSERT_EQ(0, i < NR_OWNERS ? raw_open(c) : 0);
		ASSERT_EQ(0, raw_create(c, &hpf[i], OTHER_KEY, 0));
		ASSERT_EQ(0, raw_create(c, &bpf[i], KEY, 0));
		ASSERT_EQ(0, seteuid(0));
	}

	for (int event = 0; event < NR_EVENTS; event++) {
		long n = nrand48(seed) % NR_TWINS, kind = nrand48(seed) % 9;
		int value = (int)(nrand48(seed) % 6) - 2;
		uid_t uid = owners[n % NR_OWNERS];
		int answer = apply(&hpf[n], uid, kind, value);

		ASSERT_LE(0, answer);
		ASSERT_EQ(answer, apply(&bpf[n], uid, kind, value));
		for (int i = 0; i < NR_TWINS; i++) {
			ASSERT_EQ(0, memcmp(hpf[i].grant, bpf[i].grant,
					    sizeof(*hpf[i].grant)))
			TH_LOG("queue %d differs after event %d", i, event);
		}
	}

	EXPECT_STREQ("bpf:priority", ATTR(KEY, "policy"));
	EXPECT_LT(NR_EVENTS / 50, raw_attr_get(KEY, "preemptions"));
	EXPECT_EQ(raw_attr_get(OTHER_KEY, "grants"),
		  raw_attr_get(KEY, "grants"));
	EXPECT_EQ(raw_attr_get(OTHER_KEY, "preemptions"),
		  raw_attr_get(KEY, "preemptions"));
}

/* Returns the device time that the task took, however slow the guest is. */
static __u64 run_task(struct __test_metadata *_metadata, struct raw_queue *q,
		      __u64 ns)
{
	__u64 began = raw_now();

	SUBMIT(q);
	raw_sleep(ns);
	COMPLETE(q);
	return raw_now() - began;
}

/*
 * A new policy sees a task of each queue, and then has to choose. Returns the
 * length of the short one, or 0 if this machine was too slow to see the choice.
 */
static __u64 choose_after_learning(struct __test_metadata *_metadata,
				   FIXTURE_DATA(xsched) * self)
{
	struct raw_queue *slow = &self->low, *quick = &self->high;
	__u64 ns, began;
	bool is_right;

	USE("hpf");
	COMPLETE(slow);
	COMPLETE(quick);
	USE("bpf:srtf");
	ns = run_task(_metadata, quick, RAW_MS);
	run_task(_metadata, slow, 4 * ns + LEAD_NS);

	/* With no grant yet, the long task has all its length to go. */
	ASSERT_EQ(0, SET(slow, XSCHED_HINT_SUSPENDED, 1));
	began = raw_now();
	SUBMIT(slow);
	SUBMIT(quick);
	ASSERT_EQ(0, SET(slow, XSCHED_HINT_SUSPENDED, 0));
	is_right = RUNS(quick) && !RUNS(slow);
	if (raw_now() - began >= LEAD_NS)
		return 0;
	EXPECT_TRUE(is_right);
	return ns;
}

TEST_F(xsched, srtf_learns_which_tasks_are_short)
{
	struct raw_queue *slow = &self->low, *quick = &self->high;
	__u64 ns;

	ASSERT_EQ(0, SET(quick, PRIORITY, 0));
	ASSERT_TRUE(raw_eventually((ns = choose_after_learning(_metadata,
							       self))));

	/* A task that goes on and on is not short after all. */
	await_flags(_metadata, slow, RUN);
	EXPECT_LE(ns, INFO(quick).device_ns);
}

TEST_F(xsched, srtf_lets_no_priority_starve)
{
	USE("bpf:srtf");
	ASSERT_EQ(0, SET(&self->high, PRIORITY, 0));
	ASSERT_EQ(0, SET(&self->low, PRIORITY, -1));
	SUBMIT(&self->high);
	SUBMIT(&self->low);
	EXPECT_TRUE(raw_eventually(INFO(&self->low).device_ns > 0));
	EXPECT_LE(1000 * RAW_MS, INFO(&self->low).wait_ns);
}

TEST_F(xsched, latency_protects_a_target_and_shares_the_rest)
{
	struct raw_queue served, *a = &self->low, *b = &self->high;
	__u64 before;

	USE("bpf:latency");
	ASSERT_EQ(0, raw_create(&self->client, &served, KEY, 0));
	ASSERT_EQ(0, SET(&served, XSCHED_HINT_DEADLINE, 600000000));
	SUBMIT(a);
	SUBMIT(b);
	ASSERT_TRUE(raw_eventually(INFO(a).preemptions > 2 &&
				   INFO(b).preemptions > 2));
	ASSERT_EQ(RUN, raw_submit(&served) & RUN);
	EXPECT_FALSE(RUNS(a) || RUNS(b));

	/* Past its target it takes turns, and gets no more than the others. */
	ASSERT_EQ(0, SET(&served, XSCHED_HINT_DEADLINE, 1000));
	before = INFO(a).device_ns;
	EXPECT_TRUE(raw_eventually(INFO(a).device_ns - before > 100 * RAW_MS));
}

TEST_HARNESS_MAIN
