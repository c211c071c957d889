// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Every operation at once, from several threads. Besides the checks here, the
 * guest fails the run on any kernel warning.
 */
#include <pthread.h>

#include "fixture.h"

#define DURATION (2000 * RAW_MS)
#define MIN_ROUNDS 20

struct racer {
	int (*round)(struct racer *r);
	struct raw_client *client;
	pthread_t thread;
	unsigned int seed;
	int err;
};

static int pick(struct racer *r, int n)
{
	return rand_r(&r->seed) % n;
}

/* The error in @ret, unless it means that another thread won a race. */
static int unless_gone(long long ret)
{
	return ret >= 0 || ret == -ENOENT || ret == -ENODEV ? 0 : ret;
}

static int use_a_queue(struct racer *r, struct raw_client *c,
		       struct raw_queue *q)
{
	int ret = raw_create(c, q, pick(r, 2) ? KEY : OTHER_KEY, pick(r, 3));

	for (int i = pick(r, 8); ret >= 0 && i; i--) {
		raw_launch(q);
		ret = pick(r, 2) ? raw_submit(q) : raw_complete(q);
	}
	return ret < 0 ? ret : 0;
}

static int queues(struct racer *r)
{
	struct raw_queue q;

	return use_a_queue(r, r->client, &q) ?: raw_destroy(&q);
}

static int clients(struct racer *r)
{
	struct raw_client c;
	struct raw_queue q;
	int err = raw_open(&c) ?: use_a_queue(r, &c, &q);

	raw_close(&c);
	return err;
}

/* Works on queues that other threads are creating and destroying. */
static int meddler(struct racer *r)
{
	struct xsched_info infos[8];
	int n = raw_queues_of(r->client, getpid(), infos, ARRAY_SIZE(infos));
	int err = n < 0 ? n : 0;

	for (int i = 0; !err && i < n && i < (int)ARRAY_SIZE(infos); i++) {
		struct raw_queue q = { .client = r->client, .id = infos[i].id };

		err = unless_gone(raw_ring(&q)) ?:
			      unless_gone(raw_set(r->client, 0, q.id, PRIORITY,
						  pick(r, 3)));
	}
	return err   ?:
		       raw_set(r->client, XSCHED_SET_PID, getpid(),
			       XSCHED_HINT_SHARE, pick(r, 100));
}

static int administrator(struct racer *r)
{
	const char *key = pick(r, 2) ? KEY : OTHER_KEY;

	switch (pick(r, 7)) {
	case 0:
		return raw_pin(OTHER_KEY);
	case 1:
		return unless_gone(raw_attr_set(key, "grace_us", pick(r, 300)));
	case 2:
		return unless_gone(raw_attr_write(key, "policy", "hpf"));
	case 3:
		return unless_gone(raw_attr_get(key, "busy_us"));
	case 4:
		return raw_param_set("user_priority_max", pick(r, 3));
	default:
		return unless_gone(raw_unpin(OTHER_KEY));
	}
}

static void *race(void *arg)
{
	__u64 end = raw_now() + DURATION;
	struct racer *r = arg;

	for (int i = 0; !r->err && (i < MIN_ROUNDS || raw_now() < end); i++)
		r->err = r->round(r);
	return NULL;
}

static void run(struct __test_metadata *_metadata, struct raw_client *c,
		struct racer *racers, int n)
{
	for (int i = 0; i < n; i++) {
		racers[i].client = c;
		racers[i].seed = i;
		ASSERT_EQ(0, pthread_create(&racers[i].thread, NULL, race,
					    &racers[i]));
	}
	for (int i = 0; i < n; i++) {
		ASSERT_EQ(0, pthread_join(racers[i].thread, NULL));
		EXPECT_EQ(0, racers[i].err)
		{
			TH_LOG("racer %d", i);
		}
	}
}

TEST_F(xsched, everything_at_once)
{
	struct racer racers[] = {
		{ .round = queues },	    { .round = queues },
		{ .round = clients },	    { .round = meddler },
		{ .round = administrator }, { .round = administrator },
	};

	ASSERT_EQ(0, raw_attr_set(KEY, "stall_ms", 10));
	run(_metadata, &self->client, racers, ARRAY_SIZE(racers));

	/* Nothing is left over, and the device still schedules. */
	EXPECT_EQ(2, raw_attr_get(KEY, "queues"));
	ASSERT_EQ(0, raw_attr_set(KEY, "stall_ms", 600000));
	ASSERT_EQ(0, SET(&self->low, PRIORITY, 0));
	ASSERT_EQ(0, SET(&self->high, PRIORITY, 10));
	SUBMIT(&self->low);
	EXPECT_EQ(RUN, raw_submit(&self->high) & RUN);
	EXPECT_FALSE(RUNS(&self->low));
	COMPLETE(&self->high);
	await_flags(_metadata, &self->low, RUN);
}

/* One unit of work by the protocol's rules. A lost wake-up times out. */
static int worker(struct racer *r)
{
	struct raw_client c;
	struct raw_queue q;
	__u64 seq = 0;
	int ret = raw_open(&c) ?: raw_create(&c, &q, KEY, pick(r, 4));

	for (int i = 0; ret >= 0 && i < 10; i++) {
		ret = raw_submit(&q);
		while (ret >= 0 && !raw_launch(&q))
			ret = raw_wait(&c, &seq, raw_now() + RAW_PATIENCE_NS);
		if (ret >= 0)
			ret = raw_complete(&q);
	}
	raw_close(&c);
	return ret < 0 ? ret : 0;
}

TEST_F(xsched, no_wake_up_is_lost)
{
	struct racer racers[] = { [0 ... 3] = { .round = worker } };

	ASSERT_EQ(0, raw_attr_set(KEY, "grace_us", 50));
	run(_metadata, NULL, racers, ARRAY_SIZE(racers));
}

TEST_HARNESS_MAIN
