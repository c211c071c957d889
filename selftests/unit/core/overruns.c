// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Shares and caps hold for tenants whose commands are long, and for those who
 * make a new queue or a new process for each task.
 */
#include "fixture.h"

#define TICK (500 * US)

enum habit {
	ONE_STREAM,
	NEW_STREAMS,
	NEW_PROCESSES,
	NR_HABITS
};

/* A program that runs one command, waits for it, pauses, and starts again. */
struct tenant {
	struct sim_group *cgroup;
	enum habit habit;
	u64 command_ns, pause_ns;
	u32 cap;

	struct sim_group *process;
	struct xs_cap_debt debt;
	struct sim_queue *q;
	u64 next_at, ran_ns;
	bool busy;
};

static struct sim_device *dev;

static struct sim_group *kept(struct sim_group *group)
{
	group->members++;
	return group;
}

static void open_queue(struct tenant *t)
{
	if (!t->process) {
		t->process = kept(sim_process(dev, t->cgroup));
		t->process->core.cap_debt = t->debt;
	}
	t->q = sim_stream_in(t->process, 0);
	t->q->command_ns = t->command_ns;
	sim_hint(t->q, CAP, t->cap ?: 100);
}

static void close_queue(struct tenant *t)
{
	sim_remove(t->q);
	t->q = NULL;
	if (t->habit == NEW_STREAMS)
		return;
	sim_call(t->debt = xs_cap_debt_of(&t->process->core));
	sim_group_put(t->process);
	t->process = NULL;
}

static void act(struct tenant *t)
{
	if (t->busy && t->q->completed == t->q->submitted) {
		t->busy = false;
		t->ran_ns += t->command_ns;
		t->next_at = sim.now + t->pause_ns;
		if (t->habit != ONE_STREAM)
			close_queue(t);
	}
	if (t->busy || sim.now < t->next_at)
		return;
	if (!t->q)
		open_queue(t);
	sim_submit(t->q, 1);
	t->busy = true;
}

static void play(struct tenant *tenants, int count, u64 ns)
{
	for (u64 end = sim.now + ns; sim.now < end; sim_run(TICK)) {
		for (int i = 0; i < count; i++)
			act(&tenants[i]);
	}
	for (int i = 0; i < count; i++) {
		if (tenants[i].q)
			sim_remove(tenants[i].q);
		sim_group_put(tenants[i].process);
		sim_group_put(tenants[i].cgroup);
	}
	sim_device_free(dev);
}

static void expect_near(struct __test_metadata *_metadata, const char *what,
			double want, double slack, u64 ns, u64 total)
{
	double got = 100.0 * ns / total;

	TH_LOG("%s: %.1f%% for %.1f%%", what, got, want);
	EXPECT_TRUE(got >= want - slack && got <= want + slack);
}

static const char *const habits[NR_HABITS] = { "one stream", "new streams",
					       "new processes" };

static void expect_capped(struct __test_metadata *_metadata, u64 command_ns,
			  u64 total_ns)
{
	for (enum habit habit = 0; habit < NR_HABITS; habit++) {
		struct tenant t = { .habit = habit, .cap = 20 };

		dev = sim_device("hpf");
		t.command_ns = command_ns;
		play(&t, 1, total_ns);
		expect_near(_metadata, habits[habit], 20, 3, t.ran_ns,
			    total_ns);
	}
}

TEST(shares_hold_for_tasks_that_end_with_their_turn)
{
	static const char *const policies[] = { "up", "pup" };

	for (size_t i = 0; i < ARRAY_SIZE(policies); i++) {
		struct sim_queue *big, *small;

		dev = sim_device(policies[i]);
		big = sim_queue(dev, 0);
		small = greedy(sim_queue(dev, 0));
		sim_hint(big, SHARE, 75);
		sim_hint(small, SHARE, 25);
		big->command_ns = 5100 * US;
		small->command_ns = 500 * US;
		for (u64 end = sim.now + 2 * SEC; sim.now < end;) {
			sim_submit(big, 1);
			while (big->completed != big->submitted)
				sim_run(100 * US);
			/* Only a busy host is slow to come back. */
			if (small->state == XSCHED_STATE_GRANTED)
				sim_run(3 * MS);
		}
		EXPECT_PERCENT(25, small->ran_ns, small->ran_ns + big->ran_ns);
		sim_device_free(dev);
	}
}

TEST(a_suspended_queue_earns_no_credit)
{
	struct sim_queue *q;

	dev = sim_device("up");
	greedy(sim_queue(dev, 0));
	q = greedy(sim_queue(dev, 0));
	sim_hint(q, SUSPENDED, 1);
	sim_run(100 * MS);
	sim_cancel(q);
	sim_hint(q, SUSPENDED, 0);
	greedy(q);
	EXPECT_EQ(0, q->core.node.credit);
	sim_device_free(dev);
}

TEST(a_cap_holds_for_commands_of_1_ms)
{
	expect_capped(_metadata, MS, 2 * SEC);
}

TEST(a_cap_holds_for_commands_of_50_ms)
{
	expect_capped(_metadata, 50 * MS, 10 * SEC);
}

TEST(a_cap_holds_for_commands_of_2_s)
{
	expect_capped(_metadata, 2 * SEC, 60 * SEC);
}

TEST(lifting_a_cap_for_a_moment_forgives_nothing)
{
	struct sim_queue *q = sim_queue(sim_device("hpf"), 0);

	q->command_ns = 100 * MS;
	sim_hint(q, CAP, 20);
	greedy(q);
	sim_run(101 * MS);
	sim_cancel(q);
	sim_hint(q, CAP, 100);
	sim_hint(q, CAP, 20);
	greedy(q);
	sim_measure(350 * MS);
	EXPECT_EQ(0, q->ran_ns);
}

FIXTURE(turns)
{
	struct tenant tenants[3];
};

FIXTURE_VARIANT(turns)
{
	const char *policy;
};

FIXTURE_SETUP(turns)
{
	dev = sim_device(variant->policy);
	self->tenants[0].command_ns = 2 * SEC;
	self->tenants[1].command_ns = MS;
	self->tenants[2].command_ns = MS;
}

FIXTURE_TEARDOWN(turns)
{
}

#define POLICY(name)                     \
	FIXTURE_VARIANT_ADD(turns, name) \
	{                                \
		.policy = #name          \
	}

POLICY(fair);
POLICY(up);
POLICY(pup);
POLICY(cfs);
POLICY(mlfq);

/* Each is in a cgroup of its own. A pause in its turn is part of its share. */
static void expect_equal_shares(struct __test_metadata *_metadata,
				struct tenant *tenants, int count)
{
	for (int i = 0; i < count; i++)
		tenants[i].cgroup = kept(sim_cgroup(dev, NULL, 100));
	play(tenants, count, 60 * SEC);
	for (struct tenant *t = tenants; t < tenants + count; t++) {
		u64 pauses = t->ran_ns / t->command_ns * t->pause_ns;

		expect_near(_metadata, t == tenants ? "long" : "short",
			    100.0 / count, 5, t->ran_ns + pauses, 60 * SEC);
	}
}

TEST_F_TIMEOUT(turns, are_even_between_long_and_short_commands, 600)
{
	expect_equal_shares(_metadata, self->tenants, 2);
}

TEST_F_TIMEOUT(turns, are_even_among_three, 600)
{
	expect_equal_shares(_metadata, self->tenants, 3);
}

TEST_F_TIMEOUT(turns, are_even_if_the_short_ones_come_with_pauses, 600)
{
	self->tenants[1].pause_ns = MS;
	expect_equal_shares(_metadata, self->tenants, 2);
}

TEST_F_TIMEOUT(turns, are_even_if_each_long_one_has_a_new_stream, 600)
{
	self->tenants[0].habit = NEW_STREAMS;
	expect_equal_shares(_metadata, self->tenants, 2);
}

TEST_F_TIMEOUT(turns, are_even_if_each_long_one_has_a_new_process, 600)
{
	self->tenants[0].habit = NEW_PROCESSES;
	self->tenants[1].pause_ns = MS;
	expect_equal_shares(_metadata, self->tenants, 2);
}

/* The watchdog lets the other tenant launch after 10 s, behind the command. */
TEST_F_TIMEOUT(turns, are_even_if_the_long_ones_outlast_the_watchdog, 600)
{
	self->tenants[0].command_ns = 30 * SEC;
	self->tenants[1].command_ns = 5 * MS;
	expect_equal_shares(_metadata, self->tenants, 2);
}

/* Returns the cgroup of a process that has gone after a command of a second. */
static struct sim_group *leave_debt(void)
{
	struct sim_group *home = kept(sim_cgroup(dev, NULL, 100));
	struct sim_queue *q = sim_stream_in(sim_process(dev, home), 0);

	q->command_ns = SEC;
	sim_submit(q, 1);
	greedy_in(dev, sim_cgroup(dev, NULL, 100));
	sim_run(SEC + MS);
	sim_remove(q);
	return home;
}

static bool owes(struct sim_group *group)
{
	bool result;

	sim_call(result = xs_group_owes(&group->core));
	return result;
}

TEST_F(turns, pass_a_debt_on_only_within_its_cgroup)
{
	struct sim_group *home = leave_debt();
	struct sim_queue *heir, *stranger;

	/* That is what makes the module keep the group. */
	EXPECT_TRUE(owes(home));
	heir = greedy_in(dev, home);
	stranger = greedy_in(dev, sim_cgroup(dev, NULL, 100));
	sim_measure(500 * MS);
	EXPECT_EQ(0, heir->ran_ns);
	EXPECT_LE(200 * MS, stranger->ran_ns);
	sim_run(3 * SEC);
	EXPECT_LT(0, heir->ran_ns);
}

TEST_F(turns, forget_a_debt_once_the_others_have_had_as_long)
{
	struct sim_group *home = leave_debt();

	sim_run(900 * MS);
	EXPECT_TRUE(owes(home));
	sim_run(200 * MS);
	EXPECT_FALSE(owes(home));
}

TEST(a_debt_is_forgiven_when_nobody_else_wants_the_device)
{
	struct sim_queue *debtor, *other;

	dev = sim_device("fair");
	debtor = sim_queue_in(sim_process(dev, sim_cgroup(dev, NULL, 100)), 0);
	debtor->command_ns = SEC;
	sim_submit(debtor, 1);
	other = greedy_in(dev, sim_cgroup(dev, NULL, 100));
	sim_run(SEC + 10 * MS);
	debtor->command_ns = 100 * US;
	greedy(debtor);
	sim_measure(100 * MS);
	EXPECT_EQ(0, debtor->ran_ns);

	sim_cancel(other);
	sim_run(10 * MS);
	greedy(other);
	sim_measure(500 * MS);
	EXPECT_PERCENT(50, debtor->ran_ns, 500 * MS);
}

TEST_HARNESS_MAIN
