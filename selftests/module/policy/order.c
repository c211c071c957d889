// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The policies that decide who goes first, judged by the order of grants.
 */
#include <sys/resource.h>

#include "tenant.h"

#define LOW (&self->low)
#define HIGH (&self->high)
#define SECOND 1000000LL

#define IS(who, state) \
	ASSERT_EQ(XSCHED_STATE_##state, raw_state(&self->client, (who)->id))
#define BECOMES(who, state)                                   \
	ASSERT_TRUE(raw_await_state(&self->client, (who)->id, \
				    XSCHED_STATE_##state))
#define BEATS(winner, loser)               \
	do {                               \
		ASSERT_TRUE(RUNS(winner)); \
		ASSERT_FALSE(RUNS(loser)); \
	} while (0)

TEST_F(xsched, hpf_follows_hints_on_running_queues)
{
	SUBMIT(LOW);
	SUBMIT(HIGH);
	BEATS(HIGH, LOW);
	SET_QUEUE(LOW, PRIORITY, 11);
	BEATS(LOW, HIGH);
	ASSERT_EQ(0, raw_set(&self->client, XSCHED_SET_PID, getpid(), PRIORITY,
			     3));
	ASSERT_TRUE(RUNS(LOW) && RUNS(HIGH));
}

TEST_F(xsched, hhpf_spans_the_devices_that_have_it)
{
	struct raw_queue other;

	ASSERT_EQ(0, raw_create(&self->client, &other, OTHER_KEY, 5));
	ASSERT_EQ(0, raw_attr_set(OTHER_KEY, "grace_us", 0));
	ASSERT_EQ(0, raw_attr_set(OTHER_KEY, "stall_ms", 600000));
	SUBMIT(&other);
	SUBMIT(LOW);
	USE_POLICY("hhpf");
	ASSERT_TRUE(RUNS(LOW) && RUNS(&other));

	ASSERT_EQ(0, raw_attr_write(OTHER_KEY, "policy", "hhpf"));
	BEATS(&other, LOW);
	SUBMIT(HIGH);
	BEATS(HIGH, &other);
	COMPLETE(HIGH);
	BEATS(&other, LOW);

	USE_POLICY("hpf");
	ASSERT_TRUE(RUNS(LOW) && RUNS(&other));
}

TEST_F(xsched, chpf_follows_renice_and_not_the_hint)
{
	struct sched_param realtime = { .sched_priority = 1 };
	struct peer a = SPAWN(USER(0), 100), b = SPAWN(USER(ALICE), 0);

	USE_POLICY("chpf");
	IS(&a, GRANTED);
	IS(&b, GRANTED);

	ASSERT_EQ(0, setpriority(PRIO_PROCESS, a.pid, 5));
	BECOMES(&a, WAITING);
	IS(&b, GRANTED);

	ASSERT_EQ(0, setpriority(PRIO_PROCESS, a.pid, -20));
	BECOMES(&b, WAITING);
	IS(&a, GRANTED);

	ASSERT_EQ(0, sched_setscheduler(b.pid, SCHED_FIFO, &realtime));
	BECOMES(&a, WAITING);
	IS(&b, GRANTED);
}

TEST_F(xsched, kedf_runs_the_k_earliest)
{
	struct raw_queue none;

	USE_POLICY("kedf");
	ASSERT_EQ(0, raw_create(&self->client, &none, KEY, 20));
	SET_QUEUE(HIGH, DEADLINE, 2000 * SECOND);
	SET_QUEUE(LOW, DEADLINE, 1000 * SECOND);
	SUBMIT(&none);
	SUBMIT(HIGH);
	BEATS(HIGH, &none);
	SUBMIT(LOW);
	BEATS(LOW, HIGH);

	SET_QUEUE(LOW, KDEADLINE, 2);
	BEATS(HIGH, &none);
	BEATS(LOW, &none);
	COMPLETE(LOW);
	ASSERT_TRUE(RUNS(HIGH) && RUNS(&none));

	/* After a reset, the value that was set before holds again. */
	SET_QUEUE(HIGH, KDEADLINE, 1);
	BEATS(HIGH, &none);
	ASSERT_EQ(0, raw_set(&self->client, XSCHED_SET_RESET, (HIGH)->id,
			     XSCHED_HINT_KDEADLINE, 0));
	ASSERT_TRUE(RUNS(HIGH) && RUNS(&none));
}

static void let_all_run(struct raw_queue *q)
{
	if (raw_set(q->client, 0, q->id, XSCHED_HINT_KDEADLINE, 65536))
		abort();
}

TEST_F(xsched, kedf_takes_no_k_from_another_user_or_a_dead_program)
{
	struct peer setter;

	USE_POLICY("kedf");
	SET_QUEUE(LOW, DEADLINE, 1000 * SECOND);
	SUBMIT(LOW);
	SUBMIT(HIGH);
	setter = spawn_then(_metadata, USER(ALICE), 0, let_all_run);
	ASSERT_TRUE(raw_eventually(INFO(&setter)
					   .hints.value[XSCHED_HINT_KDEADLINE] >
				   1));
	BEATS(LOW, HIGH);

	ASSERT_EQ(0, SET(&setter, XSCHED_HINT_KDEADLINE, 2));
	ASSERT_TRUE(RUNS(LOW) && RUNS(HIGH));
	stop(_metadata, &setter);
	BEATS(LOW, HIGH);
}

TEST_F(xsched, kedf_counts_from_becoming_ready)
{
	USE_POLICY("kedf");
	SET_QUEUE(LOW, DEADLINE, 10 * SECOND + 10000);
	SET_QUEUE(HIGH, DEADLINE, 10 * SECOND);
	SUBMIT(LOW);
	raw_sleep(20 * RAW_MS);
	SUBMIT(HIGH);
	BEATS(LOW, HIGH);

	COMPLETE(LOW);
	SUBMIT(LOW);
	BEATS(HIGH, LOW);
}

TEST_F(xsched, lax_turns_critical_when_the_laxity_is_used_up)
{
	__u64 ready;

	USE_POLICY("lax");
	SET_QUEUE(HIGH, LAX_PRIORITY, -1);
	SET_QUEUE(HIGH, LAXITY, SECOND / 5);
	SUBMIT(LOW);
	ready = raw_now();
	SUBMIT(HIGH);
	await_flags(_metadata, HIGH, RUN);
	ASSERT_LE(200 * RAW_MS, raw_now() - ready);
	BECOMES(LOW, WAITING);

	/* New work has new laxity. */
	COMPLETE(HIGH);
	SET_QUEUE(HIGH, LAXITY, 1000 * SECOND);
	SUBMIT(HIGH);
	BEATS(LOW, HIGH);
	SET_QUEUE(HIGH, LAXITY, -1);
	BEATS(HIGH, LOW);
}

TEST_F(xsched, lax_priority_has_a_ceiling_too)
{
	struct raw_client c;
	struct raw_queue q;

	USE_POLICY("lax");
	SUBMIT(HIGH);
	if (acting_as(_metadata, USER(ALICE), &c)) {
		ASSERT_EQ(0, raw_create(&c, &q, KEY, 0));
		ASSERT_EQ(0, raw_set(&c, 0, q.id, XSCHED_HINT_LAXITY,
				     1000 * SECOND));
		ASSERT_EQ(0,
			  raw_set(&c, 0, q.id, XSCHED_HINT_LAX_PRIORITY, 255));
		ASSERT_EQ(0, raw_submit(&q) & RUN);
		_exit(0);
	}
}

TEST_F(xsched, awf_runs_the_focused_process)
{
	struct peer a = SPAWN(USER(0), 0), b = SPAWN(USER(0), 9);

	USE_POLICY("awf");
	IS(&a, GRANTED);
	ASSERT_EQ(0, focus_on(&self->client, a.pid));
	IS(&a, GRANTED);
	IS(&b, WAITING);
	ASSERT_EQ(0, focus_on(&self->client, b.pid));
	IS(&a, WAITING);
	IS(&b, GRANTED);
	ASSERT_EQ(0, focus_on(&self->client, 0));
	IS(&a, GRANTED);
	IS(&b, GRANTED);

	/* Only while it has work, and also on queues that it makes later. */
	ASSERT_EQ(0, focus_on(&self->client, getpid()));
	IS(&a, GRANTED);
	ASSERT_EQ(0, raw_create(&self->client, LOW, KEY, 0));
	SUBMIT(LOW);
	IS(&a, WAITING);
}

TEST_F(xsched, awf_has_a_focus_for_each_user)
{
	struct peer alice = SPAWN(USER(ALICE), 0), bob = SPAWN(USER(BOB), 0);

	USE_POLICY("awf");
	SUBMIT(LOW);
	ASSERT_EQ(0, focus_on(&self->client, alice.pid));
	ASSERT_EQ(0, focus_on(&self->client, bob.pid));
	ASSERT_EQ(0, focus_on(&self->client, 0));
	IS(&alice, GRANTED);
	IS(&bob, GRANTED);
	IS(LOW, WAITING);
	stop(_metadata, &alice);
	stop(_metadata, &bob);
	BECOMES(LOW, GRANTED);
}

/* A pause of the guest can count as restraint, so a single success will do. */
static bool preempts_at_once(struct raw_queue *light)
{
	int flags;

	raw_sleep(100 * RAW_MS);
	flags = raw_submit(light);
	raw_complete(light);
	return flags >= 0 && (flags & RUN);
}

TEST_F(xsched, mlfq_favours_light_users_and_forgives)
{
	USE_POLICY("mlfq");
	SUBMIT(HIGH);
	ASSERT_TRUE(raw_eventually(preempts_at_once(LOW)));

	/* Two greedy ones take turns. */
	SUBMIT(LOW);
	await_flags(_metadata, LOW, RUN);
	await_flags(_metadata, HIGH, RUN);
	await_flags(_metadata, LOW, RUN);

	COMPLETE(HIGH);
	raw_sleep(400 * RAW_MS);
	ASSERT_TRUE(raw_eventually(preempts_at_once(HIGH)));
}

TEST_F(xsched, suspension_holds_under_every_policy)
{
	for (size_t i = 0; i < ARRAY_SIZE(policies); i++) {
		USE_POLICY(policies[i]);
		SUBMIT(HIGH);
		SET_QUEUE(HIGH, SUSPENDED, 1);
		ASSERT_FALSE(RUNS(HIGH));
		SUBMIT(LOW);
		BEATS(LOW, HIGH);
		COMPLETE(LOW);
		IS(HIGH, WAITING);
		SET_QUEUE(HIGH, SUSPENDED, 0);
		ASSERT_TRUE(RUNS(HIGH));
		COMPLETE(HIGH);
	}
}

TEST_HARNESS_MAIN
