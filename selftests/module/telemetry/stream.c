// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The event stream: that it adds up, that losses show, and who gets it.
 */
#include <fcntl.h>

#include "listener.h"

#define TENANT USER(ALICE, .namespaces = CLONE_NEWUSER)
#define OPERATOR USER(ALICE, .caps = 1U << CAP_NET_ADMIN)

#define SUMMED 4

struct sums {
	bool holds[SUMMED];
	__u64 ns[SUMMED];
	__u64 busy_ns;
	__u64 shared;
	__u64 at;
};

static void advance(struct sums *sums, __u64 now)
{
	int holders = 0;

	for (int i = 0; i < SUMMED; i++)
		holders += sums->holds[i];
	for (int i = 0; i < SUMMED; i++)
		sums->ns[i] += sums->holds[i] ? (now - sums->at) / holders : 0;
	sums->busy_ns += holders ? now - sums->at : 0;
	sums->shared += holders > 1;
	sums->at = now;
}

/* Returns how many doorbells it rang, at most. */
static int work_at_random(struct __test_metadata *_metadata,
			  struct raw_queue *queues, int steps)
{
	for (int i = 0; i < steps; i++) {
		struct raw_queue *q = &queues[random() % SUMMED];
		bool done = q->submitted != q->completed && random() % 2;

		ASSERT_LE(0, done ? raw_complete(q) : raw_submit(q));
		if (q->submitted != q->completed && !q->progress->inflight)
			raw_launch(q);
	}
	for (int i = 0; i < SUMMED; i++)
		COMPLETE(&queues[i]);
	return steps + SUMMED;
}

TEST_F(xsched, device_time_adds_up)
{
	__u64 first, counts[XSCHED_EVENT_POLICY + 1] = {};
	struct raw_queue queues[SUMMED];
	struct sums sums = {};
	int rounding;

	for (int i = 0; i < SUMMED; i++)
		ASSERT_EQ(0, raw_create(&self->client, &queues[i], KEY, i / 2));
	start(_metadata, ROOMY);
	first = last_seq(_metadata) + 1;
	/* Fewer events than the ring holds. */
	rounding = work_at_random(_metadata, queues, 1000);
	ASSERT_EQ(0, link_drain(&events));
	ASSERT_LT(first, last_seq(_metadata));
	ASSERT_EQ(0, link_drain(&events));
	ASSERT_EQ(last_seq(_metadata) - first + 1, events.count);
	EXPECT_GT(events.count / 2, events.datagrams);

	for (size_t i = 0; i < events.count; i++) {
		const struct record *r = &events.records[i];

		ASSERT_EQ(first + i, E(r, SEQ));
		ASSERT_LE(sums.at, E(r, TIME_NS));
		ASSERT_GT(SUMMED, E(r, QUEUE) - queues[0].id);
		advance(&sums, E(r, TIME_NS));
		sums.holds[E(r, QUEUE) - queues[0].id] =
			E(r, STATE) == XSCHED_STATE_GRANTED ||
			E(r, STATE) == XSCHED_STATE_DRAINING;
		counts[E(r, TYPE)]++;
	}

	EXPECT_LT(100, sums.shared);
	EXPECT_EQ(sums.busy_ns / 1000, raw_attr_get(KEY, "busy_us"));
	EXPECT_EQ(counts[XSCHED_EVENT_GRANTED], raw_attr_get(KEY, "grants"));
	EXPECT_EQ(counts[XSCHED_EVENT_PREEMPTED],
		  raw_attr_get(KEY, "preemptions"));
	/* Less than a nanosecond for each doorbell. */
	for (int i = 0; i < SUMMED; i++)
		EXPECT_GE(rounding,
			  llabs((long long)(sums.ns[i] -
					    INFO(&queues[i]).device_ns)));
}

/* Three events each time. */
static void pulse(struct __test_metadata *_metadata, struct raw_queue *q,
		  int times)
{
	while (times--) {
		SUBMIT(q);
		COMPLETE(q);
	}
}

TEST_F(xsched, listener_that_does_not_read_can_count_its_losses)
{
	struct link reader;
	size_t kept;
	__u64 first;

	start(_metadata, 16384);
	ASSERT_EQ(0, link_listen(&reader, ROOMY));
	first = last_seq(_metadata);
	pulse(_metadata, &self->low, 1000);
	ASSERT_EQ(first + 3000, last_seq(_metadata));

	ASSERT_EQ(0, link_drain(&reader));
	EXPECT_EQ(3000, reader.count);
	ASSERT_EQ(0, link_drain(&events));
	EXPECT_EQ(1, events.overruns);
	kept = events.count;
	ASSERT_GT(3000, kept);
	for (size_t i = 0; i < kept; i++)
		ASSERT_EQ(first + 1 + i, E(&events.records[i], SEQ));

	pulse(_metadata, &self->low, 1);
	ASSERT_EQ(first + 3003, last_seq(_metadata));
	ASSERT_EQ(0, link_drain(&events));
	ASSERT_EQ(kept + 3, events.count);
	EXPECT_EQ(first + 3001, E(&events.records[kept], SEQ));
}

/* One decision makes more events than the ring holds. */
TEST_F(xsched, full_ring_keeps_the_newest)
{
	const int many = 5000;
	__u64 first, last;
	struct raw_queue q;

	for (int i = 0; i < many; i++) {
		ASSERT_EQ(0, raw_create(&self->client, &q, KEY, 0));
		SUBMIT(&q);
	}
	start(_metadata, ROOMY);
	first = last_seq(_metadata);
	SUBMIT(&self->high);

	last = last_seq(_metadata);
	ASSERT_EQ(first + many + 2, last);
	ASSERT_EQ(0, link_drain(&events));
	EXPECT_EQ(0, events.overruns);
	ASSERT_LE(RING_SIZE, events.count);
	/* A sender on another CPU may keep up; the newest always arrive. */
	TH_LOG("%llu lost", last - first - events.count);
	for (size_t i = 1; i < events.count; i++)
		ASSERT_LT(E(&events.records[i - 1], SEQ),
			  E(&events.records[i], SEQ));
	for (size_t i = 0; i < RING_SIZE; i++)
		ASSERT_EQ(last - i,
			  E(&events.records[events.count - 1 - i], SEQ));
}

TEST_F(xsched, nothing_is_recorded_without_a_listener)
{
	__u64 first;

	ASSERT_EQ(0, link_open(&control));
	first = last_seq(_metadata);
	pulse(_metadata, &self->low, 1);
	EXPECT_EQ(first, last_seq(_metadata));
	ASSERT_EQ(0, link_listen(&events, 0));
	pulse(_metadata, &self->low, 1);
	link_close(&events);
	pulse(_metadata, &self->low, 1);
	EXPECT_EQ(first + 3, last_seq(_metadata));
}

/* A kernel that cannot keep anyone out of a group must deliver nothing. */
static void hears_nothing(struct __test_metadata *_metadata,
			  struct raw_client *c)
{
	struct link denied = {};
	int err = link_listen(&denied, 0);
	struct raw_queue q;

	if (err) {
		ASSERT_EQ(-EPERM, err);
		return;
	}
	/* Batches go out in order, so the first has reached all who get it. */
	for (int i = 0; i < 2; i++) {
		ASSERT_EQ(0, raw_create(c, &q, KEY, 0));
		AWAIT(&q, CREATED, OPEN, IDLE);
	}
	ASSERT_EQ(0, link_drain(&denied));
	ASSERT_EQ(0, denied.count);
	link_close(&denied);
}

TEST_F(xsched, listening_needs_privilege)
{
	struct raw_client c;

	start(_metadata, 0);
	if (acting_as(_metadata, NICE_USER(ALICE), &c)) {
		hears_nothing(_metadata, &c);
		ASSERT_EQ(-EPERM, link_ask(&control, XSCHED_CMD_STREAM_GET, 0));
		_exit(0);
	}
	link_close(&events);
	link_close(&control);
	if (acting_as(_metadata, OPERATOR, &c)) {
		struct raw_queue q;

		start(_metadata, 0);
		ASSERT_EQ(0, raw_create(&c, &q, KEY, 0));
		AWAIT(&q, CREATED, OPEN, IDLE);
		_exit(0);
	}
}

TEST_F(xsched, root_of_a_container_hears_nothing)
{
	struct raw_client c;
	struct raw_queue q;

	start(_metadata, 0);
	if (!acting_as(_metadata, TENANT, &c))
		return;

	hears_nothing(_metadata, &c);
	ASSERT_EQ(0, unshare(CLONE_NEWNET));
	ASSERT_EQ(0, link_listen(&control, 0));
	ASSERT_EQ(0, raw_create(&c, &q, KEY, 0));
	AWAIT(&q, CREATED, OPEN, IDLE);
	ASSERT_EQ(0, link_drain(&control));
	ASSERT_EQ(0, control.count);
	ASSERT_EQ(-EPERM, link_ask(&control, XSCHED_CMD_STREAM_GET, 0));
	_exit(0);
}

TEST(unloading_sends_the_last_events)
{
	int module = open(getenv("XSCHED_KO") ?: "", O_RDONLY);

	ASSERT_LE(0, module);
	start(_metadata, 0);
	ASSERT_EQ(0, raw_pin(KEY));
	ASSERT_EQ(0, raw_attr_write(KEY, "policy", "up"));
	ASSERT_EQ(0, syscall(SYS_delete_module, "xsched", O_NONBLOCK));
	EXPECT_EQ(0, link_drain(&events));
	EXPECT_EQ(1, events.count);
	EXPECT_EQ(-ENOENT, link_open(&control));
	ASSERT_EQ(0, syscall(SYS_finit_module, module, "", 0));
}

TEST_HARNESS_MAIN
