// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Under fair, nothing that one tenant can tell the scheduler costs another its
 * share. The rogue's queues run no commands: each test moves them by hand.
 */
#include "fixture.h"

#define TICK MS
/* Just too short for the watchdog. */
#define OVERRUN (350 * MS)
#define CHANNEL 1

static struct sim_device *dev, *aside;
/* The rogue's cgroup on each device. */
static struct sim_group *home, *home_aside;

static struct sim_group *kept_cgroup(struct sim_device *on, u32 weight)
{
	struct sim_group *cgroup = sim_cgroup(on, NULL, weight);

	cgroup->members++;
	return cgroup;
}

static void machine(void)
{
	dev = sim_device("fair");
	aside = sim_device("fair");
	home = kept_cgroup(dev, 100);
	home_aside = kept_cgroup(aside, 100);
}

static struct sim_queue *idle_tenant(u32 weight)
{
	struct sim_group *cgroup = sim_cgroup(dev, NULL, weight);
	struct sim_queue *q = sim_queue_in(sim_process(dev, cgroup), 0);

	q->command_ns = TICK;
	return q;
}

static struct sim_queue *tenant(u32 weight)
{
	return greedy(idle_tenant(weight));
}

static struct sim_queue *ganged(struct sim_queue *q)
{
	sim_join(q, NULL);
	return q;
}

static struct sim_queue *rogue_beside(struct xs_group *process)
{
	struct sim_queue *q = sim_stream_in(sim_group_of(process), 1);

	q->stopped = true;
	q->unwatched = true;
	sim_call(xs_queue_set_ceiling(&q->core, 0));
	return q;
}

static struct sim_queue *rogue_in(struct sim_group *cgroup)
{
	struct sim_device *on =
		container_of(cgroup->core.rq, struct sim_device, rq);

	return rogue_beside(&sim_process(on, cgroup)->core);
}

/* Shows progress, and claims work on the device. */
static void cling(struct sim_queue *q)
{
	q->progress.progress++;
	q->progress.inflight = 1;
	if (q->state == XSCHED_STATE_STALLED)
		sim_ring(q);
}

static void let_go(struct sim_queue *q)
{
	q->progress.inflight = 0;
	sim_ring(q);
}

static bool has_overrun(const struct sim_queue *q)
{
	return q->state == XSCHED_STATE_DRAINING &&
	       sim.now - q->core.since >= OVERRUN;
}

#define for_ticks(ns) \
	for (u64 end_ = sim.now + (ns); sim.now < end_; sim_run(TICK))

/* A debt that is still to be repaid at the end takes up the slack. */
#define EXPECT_SHARE(percent, q, ns)                                          \
	do {                                                                  \
		double got_ = 100.0 * (q)->ran_ns / (ns);                     \
		EXPECT_TRUE(got_ >= 0.9 * (percent))                          \
		TH_LOG("%s got %.1f%% of %.1f%%", #q, got_, 1.0 * (percent)); \
	} while (0)

TEST(claiming_work_for_ever)
{
	struct sim_queue *first, *second, *rogue;

	machine();
	first = tenant(200);
	second = tenant(100);
	rogue = greedy(rogue_in(home));
	for_ticks(10 * SEC)
		cling(rogue);
	EXPECT_SHARE(50, first, 10 * SEC);
	EXPECT_SHARE(25, second, 10 * SEC);
}

TEST(answering_for_a_drain_that_never_ends)
{
	struct sim_queue *victim, *rogue;

	machine();
	sim_knob(dev, XS_KNOB_STALL_MS, 20);
	victim = tenant(300);
	rogue = greedy(rogue_in(home));
	for_ticks(16 * SEC) {
		rogue->progress.answers++;
		cling(rogue);
	}
	EXPECT_SHARE(75, victim, 16 * SEC);
}

TEST(ringing_in_a_loop)
{
	struct sim_queue *victim, *rogue;

	machine();
	victim = tenant(300);
	rogue = rogue_in(home);
	sim_hint(rogue, PRIORITY, XSCHED_PRIORITY_MAX);
	for (int i = 0; i < 10000; i++) {
		sim_submit(rogue, 1);
		sim_run(30 * US);
		sim_cancel(rogue);
		sim_run(20 * US);
	}
	EXPECT_SHARE(75, victim, 500 * MS);
}

TEST(passing_the_turn_between_queues_that_drain)
{
	struct sim_queue *victim, *pair[2];
	int on = 0;

	machine();
	pair[0] = greedy(rogue_in(home));
	pair[1] = greedy(rogue_beside(pair[0]->core.process));
	sim_hint(pair[1], SUSPENDED, 1);
	victim = tenant(100);
	for_ticks(2 * SEC) {
		if (pair[on]->state != XSCHED_STATE_GRANTED)
			continue;
		/* The slice ends while neither has a grant. */
		cling(pair[on]);
		sim_hint(pair[!on], PRIORITY, 0);
		sim_hint(pair[on], PRIORITY, 1);
		sim_hint(pair[!on], SUSPENDED, 0);
		sim_hint(pair[!on], PRIORITY, 2);
		sim_run(6 * MS);
		let_go(pair[on]);
		on = !on;
	}
	EXPECT_SHARE(50, victim, 2 * SEC);
}

TEST(draining_at_a_lower_priority)
{
	for (int suspends = 0; suspends < 2; suspends++) {
		struct sim_queue *first, *second, *rogue, *lowly;

		machine();
		first = tenant(100);
		second = tenant(100);
		rogue = greedy(rogue_in(home));
		lowly = rogue_in(home);
		sim_hint(lowly, PRIORITY, -1);
		greedy(lowly);
		for_ticks(5 * SEC) {
			cling(rogue);
			if (has_overrun(rogue)) {
				let_go(rogue);
				sim_hint(rogue, SUSPENDED, 0);
				sim_hint(rogue, PRIORITY, 0);
			} else if (rogue->state == XSCHED_STATE_DRAINING) {
				sim_hint(rogue, SUSPENDED, suspends);
				sim_hint(rogue, PRIORITY, -1);
			}
		}
		EXPECT_SHARE(33, first, 5 * SEC);
		EXPECT_SHARE(33, second, 5 * SEC);
		sim_device_free(dev);
	}
}

TEST(leaving_after_each_overrun)
{
	struct sim_queue *victim, *rogue;

	machine();
	victim = tenant(100);
	rogue = greedy(rogue_in(home));
	for_ticks(5 * SEC) {
		cling(rogue);
		if (!has_overrun(rogue))
			continue;
		sim_remove(rogue);
		/* That is what makes the host keep the group. */
		ASSERT_TRUE(xs_group_owes(&home->core));
		rogue = greedy(rogue_in(home));
	}
	EXPECT_SHARE(50, victim, 5 * SEC);
	sim_remove(rogue);
	sim_run(SEC);
	EXPECT_FALSE(xs_group_owes(&home->core));
}

TEST(short_turns_are_not_for_crowds)
{
	struct sim_queue *q;

	machine();
	for (int i = 0; i < 2; i++) {
		q = rogue_in(home);
		for (int n = 0; n < 30; n++)
			rogue_beside(q->core.process);
	}
	sim_for_each(q)
		sim_hint(greedy(q), TIMESLICE, 100);
	sim_run(20 * MS);
	/* The timer must not spend all its time changing grants. */
	EXPECT_LT(dev->count[XS_COUNT_GRANTS], 20 * MS / (5 * US));
}

TEST(gathering_a_gang_that_never_runs)
{
	struct sim_queue *victim, *here, *there, *decoy;

	machine();
	victim = tenant(900);
	decoy = greedy(rogue_in(home_aside));
	here = ganged(rogue_in(home));
	there = rogue_in(home_aside);
	sim_hint(there, PRIORITY, -1);
	sim_join(there, sim_gang_of(here));
	greedy(there);
	greedy(here);
	for_ticks(2 * SEC) {
		cling(decoy);
		if (sim_gang_of(here)->phase != XS_GANG_LURK)
			continue;
		let_go(decoy);
		sim_hint(decoy, SUSPENDED, 1);
		sim_hint(decoy, SUSPENDED, 0);
	}
	EXPECT_SHARE(90, victim, 2 * SEC);
}

/* Gives @q a peer that claims to be in a collective for ever. */
static struct sim_queue *stuck_peer(struct sim_queue *q)
{
	struct sim_queue *peer = rogue_in(home_aside);

	sim_join(peer, sim_gang_of(ganged(q)));
	sim_tell(q, XSCHED_COLLECTIVE_OPEN, CHANNEL);
	sim_tell(peer, XSCHED_COLLECTIVE_OPEN, CHANNEL);
	cling(greedy(peer));
	sim_tell(peer, XSCHED_COLLECTIVE_LAUNCH, CHANNEL);
	return peer;
}

TEST(running_on_for_a_peer_that_never_drains)
{
	for (int gang = 0; gang < 2; gang++) {
		struct sim_queue *victim, *rogue, *peer;

		machine();
		victim = idle_tenant(300);
		greedy(gang ? ganged(victim) : victim);
		rogue = rogue_in(home);
		peer = stuck_peer(rogue);
		greedy(rogue);
		sim_hint(peer, SUSPENDED, 1);
		for_ticks(3 * SEC) {
			cling(peer);
			rogue->progress.progress++;
		}
		EXPECT_SHARE(75, victim, 3 * SEC);
		sim_device_free(dev);
		sim_device_free(aside);
	}
}

TEST(borrowing_a_grant_to_drain_again)
{
	struct sim_queue *first, *second, *rogue, *peer;

	machine();
	first = tenant(100);
	second = tenant(100);
	rogue = rogue_in(home);
	peer = stuck_peer(rogue);
	sim_hint(peer, SUSPENDED, 1);
	sim_hint(rogue, SUSPENDED, 1);
	greedy(rogue);
	for_ticks(5 * SEC) {
		cling(peer);
		cling(rogue);
		if (has_overrun(rogue))
			let_go(rogue);
	}
	EXPECT_SHARE(33, first, 5 * SEC);
	EXPECT_SHARE(33, second, 5 * SEC);
}

/* A gang that claims to have a command on the device, and to be alive. */
static struct sim_queue *squatter(void)
{
	struct sim_queue *q = greedy(ganged(rogue_in(home)));

	q->progress.inflight = q->state == XSCHED_STATE_GRANTED;
	return q;
}

static void squat(struct sim_queue *q, u64 ns)
{
	for_ticks(ns) {
		q->progress.inflight |= q->state == XSCHED_STATE_GRANTED;
		q->progress.answers++;
	}
}

TEST(never_stopping_to_keep_a_gang_out)
{
	struct sim_queue *victim, *rogue;
	u64 began;

	machine();
	sim_knob(dev, XS_KNOB_STALL_MS, 10);
	rogue = squatter();
	victim = greedy(ganged(idle_tenant(100)));
	/* An honest rank may be late, so it has 4000 times stall_ms. */
	squat(rogue, 40 * SEC);
	EXPECT_STATE(victim, WAITING);
	squat(rogue, 40 * MS);
	EXPECT_STATE(victim, GRANTED);

	/* From the second time on, the victim makes up for the one before. */
	for (int i = 0; i < 2; i++) {
		sim_remove(rogue);
		rogue = squatter();
		victim->ran_ns = 0;
		began = sim.now;
		while (rogue->state != XSCHED_STATE_STALLED ||
		       victim->state != XSCHED_STATE_GRANTED)
			squat(rogue, TICK);
	}
	EXPECT_SHARE(50, victim, sim.now - began);
}

TEST(a_tenant_may_keep_its_own_gangs_out)
{
	struct sim_queue *rogue, *next;

	machine();
	sim_knob(dev, XS_KNOB_STALL_MS, 10);
	rogue = squatter();
	next = greedy(ganged(rogue_in(home)));
	squat(rogue, 2 * SEC);
	EXPECT_STATE(next, WAITING);
}

TEST(pausing_to_keep_a_gang_with_long_commands_out)
{
	struct sim_queue *victim, *rogue;

	machine();
	victim = ganged(idle_tenant(300));
	victim->command_ns = 200 * MS;
	greedy(victim);
	rogue = ganged(rogue_in(home));
	for_ticks(10 * SEC) {
		if (rogue->state == XSCHED_STATE_GRANTED)
			sim_cancel(rogue);
		else if (rogue->state == XSCHED_STATE_IDLE &&
			 sim.now - rogue->core.since >= 10 * MS)
			sim_submit(rogue, 1);
	}
	EXPECT_SHARE(75, victim, 10 * SEC);
}

TEST(making_many_gangs)
{
	struct sim_queue *victim;

	machine();
	for (int i = 0; i < 6; i++)
		greedy(ganged(rogue_in(sim_cgroup(dev, home, 10000))));
	victim = greedy(ganged(idle_tenant(300)));
	sim_run(2 * SEC);
	EXPECT_SHARE(75, victim, 2 * SEC);
}

TEST(claiming_a_device_with_an_idle_rank)
{
	struct sim_queue *victim;

	machine();
	for (int i = 0; i < 3; i++) {
		struct sim_queue *busy = greedy(ganged(rogue_in(home_aside)));

		sim_join(rogue_in(home), sim_gang_of(busy));
	}
	victim = greedy(ganged(idle_tenant(300)));
	sim_run(2 * SEC);
	EXPECT_SHARE(75, victim, 2 * SEC);
}

TEST(running_inside_and_outside_a_gang)
{
	struct sim_queue *victim, *bystander;

	machine();
	greedy(ganged(rogue_in(home)));
	greedy(rogue_in(home));
	victim = greedy(ganged(idle_tenant(100)));
	bystander = tenant(100);
	sim_run(2 * SEC);
	EXPECT_SHARE(33, victim, 2 * SEC);
	EXPECT_SHARE(33, bystander, 2 * SEC);
}

#define ROGUES 5
#define MOVES_MAX 36

static struct sim_queue *rogues[ROGUES];

/* One of all that the ioctls and the control page let a user do. */
static void make_move(u64 state)
{
	struct sim_queue **slot = &rogues[draw(&state, ROGUES)], *q = *slot;
	struct sim_queue *other = rogues[draw(&state, ROGUES)];
	struct xs_rank *rank = other ? other->core.process->rank : NULL;

	if (!q) {
		q = other && !draw(&state, 3) ?
			    rogue_beside(other->core.process) :
			    rogue_in(draw(&state, 3) ? home : home_aside);
		*slot = greedy(q);
		return;
	}
	switch (draw(&state, 10)) {
	case 0:
		sim_remove(q);
		*slot = NULL;
		break;
	case 1:
		sim_hint(q, PRIORITY, 1 - (s32)draw(&state, 4));
		break;
	case 2:
		sim_hint(q, SUSPENDED, !q->core.hint[XSCHED_HINT_SUSPENDED]);
		break;
	case 3:
		q->progress.inflight = 0;
		sim_cancel(q);
		break;
	case 4:
		greedy(q);
		break;
	case 5:
		let_go(q);
		break;
	case 6:
		if (sim_device_of(q) == dev)
			sim_move(sim_group_of(q->core.process),
				 sim_cgroup(dev, home, 100));
		break;
	default:
		if (!q->core.process->rank)
			sim_join(q, rank ? rank->gang : NULL);
		sim_tell(q, XSCHED_COLLECTIVE_OPEN, CHANNEL);
		sim_tell(q, draw(&state, XSCHED_COLLECTIVE_UNDO + 1), CHANNEL);
	}
}

static void rest(void)
{
	for (int n = 0; n < ROGUES; n++) {
		if (rogues[n])
			let_go(rogues[n]);
	}
	sim_run(10 * TICK);
}

/* Whatever gains something will gain it again, so each rogue repeats itself. */
static void play(struct __test_metadata *_metadata, u64 seed)
{
	struct sim_queue *first, *second;
	u64 state = seed, began, took, rested = 0;
	u32 moves = 4 + draw(&state, MOVES_MAX);

	machine();
	sim_knob(dev, XS_KNOB_STALL_MS, 20);
	/* The watchdog's grid makes the time of day matter. */
	sim_advance((sim.now / SEC + 1) * SEC);
	began = sim.now;
	first = idle_tenant(200);
	second = idle_tenant(100);
	greedy(seed % 2 ? ganged(first) : first);
	greedy(second);
	for (u32 i = 0; sim.now < began + 4 * SEC; i++) {
		state = seed << 32 | i % moves << 8;
		make_move(draw(&state, U32_MAX));
		/* A gang can be kept out for longer than this game lasts. */
		if (seed % 2 && sim.now >= rested + 400 * MS) {
			rest();
			rested = sim.now;
		}
		for (int n = 0; n < ROGUES; n++) {
			if (rogues[n])
				cling(rogues[n]);
		}
		sim_run(draw(&state, 2) * draw(&state, 6000) * US + US);
	}
	took = sim.now - began;
	EXPECT_TRUE(first->ran_ns > 0.44 * took && second->ran_ns > 0.22 * took)
	TH_LOG("SEED=%llu: %.1f%% of 50%%, %.1f%% of 25%%", seed,
	       100.0 * first->ran_ns / took, 100.0 * second->ran_ns / took);
	sim_device_free(dev);
	sim_device_free(aside);
	memset(rogues, 0, sizeof(rogues));
}

FIXTURE(rogue)
{
	u64 first, count;
};

/* SEED=N is the first seed, and SEEDS=N how many to try. */
FIXTURE_SETUP(rogue)
{
	self->first = strtoull(getenv("SEED") ?: "1", NULL, 0);
	self->count = strtoull(getenv("SEEDS") ?: "10", NULL, 0);
}

FIXTURE_TEARDOWN(rogue)
{
}

TEST_F_TIMEOUT(rogue, moving_at_random, 3600)
{
	for (u64 i = 0; i < self->count; i++)
		play(_metadata, self->first + i);
}

/* Each new gang borrows a turn, and would displace the first tenant's. */
TEST(making_new_gangs_that_cannot_stop)
{
	play(_metadata, 183);
}

TEST_HARNESS_MAIN
