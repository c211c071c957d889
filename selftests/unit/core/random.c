// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Random sequences of everything that a host can do, with the invariants
 * checked at each step. SEED=N is the first seed, and SEEDS=N how many to try.
 */
#include <sanitizer/common_interface_defs.h>

#include "every.h"

#define DEVICES 3
#define CGROUPS 4
#define QUEUES 12
#define ANNOUNCEMENTS 3
#define STEPS 600
#define PATIENCE_S 3600
#define SEED_PATIENCE_S 60

static struct sim_device *devices[DEVICES];
static struct sim_group *cgroups[DEVICES][CGROUPS + 1];
static struct sim_queue *queues[QUEUES];
static struct sim_announcement *announcements[ANNOUNCEMENTS];
static u64 state;
static bool with_gangs;

static int device_of(const struct sim_queue *q)
{
	int dev = 0;

	while (sim_device_of(q) != devices[dev])
		dev++;
	return dev;
}

static struct sim_group *any_cgroup(int dev)
{
	return cgroups[dev][draw(&state, CGROUPS + 1)];
}

static void copy_hints(struct sim_queue *to, const struct sim_queue *from)
{
	struct xsched_hints hints = {};

	for (int i = 0; i < XSCHED_NR_HINTS; i++)
		xs_hints_put(&hints, i, from->core.hint[i]);
	to->awake = true;
	sim_call(xs_queue_set_hints(&to->core, &hints, 0));
}

/* In the process of @q, or with NULL in a new one on @dev. */
static struct sim_queue *new_queue(struct sim_queue *q, int dev)
{
	struct sim_queue *sibling = q;
	struct sim_group *process;
	int owner;

	process = q ? sim_group_of(q->core.process) :
		      sim_process(devices[dev], any_cgroup(dev));
	owner = q ? q->owner : (int)draw(&state, SIM_OWNERS);
	q = draw(&state, 5) ? sim_stream_in(process, owner) :
			      sim_queue_in(process, owner);
	if (sibling && draw(&state, 4))
		copy_hints(q, sibling);
	q->silent = !draw(&state, 4);
	q->command_ns = ONE_OF(20, 100, 500, 3000, 12000) * US;
	return q;
}

static void add_job(void)
{
	u32 first = draw(&state, DEVICES), size = 0, most = ONE_OF(2, DEVICES);
	struct sim_queue *ranks[DEVICES];

	for (int i = 0; i < QUEUES && size < most; i++) {
		if (queues[i])
			continue;
		queues[i] = new_queue(NULL, (first + size) % DEVICES);
		ranks[size++] = queues[i];
	}
	sim_job(ranks, size);
}

static void add_queue(struct sim_queue **slot)
{
	struct sim_queue *sibling = queues[draw(&state, QUEUES)];
	int dev = with_gangs ? draw(&state, DEVICES) : !draw(&state, 4);

	if (with_gangs && draw(&state, 2))
		add_job();
	else
		*slot = new_queue(draw(&state, 2) ? sibling : NULL, dev);
}

static s64 any_value(enum xsched_hint hint)
{
	switch (hint) {
	case XSCHED_HINT_PRIORITY:
	case XSCHED_HINT_INHERITED:
	case XSCHED_HINT_LAX_PRIORITY:
		return ONE_OF(-256, -255, -1, 0, 0, 1, 2, 255);
	case XSCHED_HINT_SHARE:
		return ONE_OF(0, 1, 25, 75, 100);
	case XSCHED_HINT_LEVEL:
		return ONE_OF(1, 2, 3);
	case XSCHED_HINT_CAP:
		return ONE_OF(1, 30, 99, 100, 100, 100);
	case XSCHED_HINT_DEADLINE:
	case XSCHED_HINT_LAXITY:
		return ONE_OF(0, 300, 5000, XSCHED_TIME_MAX_US);
	case XSCHED_HINT_KDEADLINE:
		return ONE_OF(1, 2, 3, XSCHED_COUNT_MAX);
	default:
		return draw(&state, 3) ? xs_hint_ranges[hint].min :
					 xs_hint_ranges[hint].max;
	}
}

static void change_hint(struct sim_queue *q)
{
	enum xsched_hint hint = draw(&state, XSCHED_NR_HINTS);
	s64 value = any_value(hint);

	if (!draw(&state, 8))
		sim_reset_hints(q, draw(&state, XS_KNOWN_HINTS + 1));
	else if (hint != XSCHED_HINT_INHERITED && draw(&state, 3))
		sim_hint_process(sim_group_of(q->core.process), hint, value);
	else
		sim_hint_as(q, hint, value, !draw(&state, 4));
}

static void imitate_siblings(struct sim_queue *q)
{
	struct sim_queue *other;

	sim_for_each(other) {
		if (other != q && other->core.process == q->core.process)
			copy_hints(other, q);
	}
}

static void announce(struct sim_queue *q)
{
	struct sim_announcement **slot;
	s32 priority = any_value(XSCHED_HINT_PRIORITY);
	s32 ceiling = ONE_OF(0, 255);
	u64 id = q->core.process->id;
	struct sim_announcement *a;

	/* A process has one at most. */
	xs_list_for_each(a, &sim.announcements, link) {
		if (a->core.process_id == id)
			id = ++sim.processes;
	}
	slot = &announcements[draw(&state, ANNOUNCEMENTS)];
	if (*slot)
		sim_announcement_end(*slot);
	*slot = draw(&state, 3) ? NULL :
				  sim_announce(id, q->owner, priority, ceiling);
}

static void change_knob(struct sim_queue *q)
{
	u32 values[XS_NR_KNOBS];
	enum xs_knob knob = draw(&state, XS_NR_KNOBS);

	values[XS_KNOB_TIMESLICE_US] = ONE_OF(100, 1000, 5000, 1000000);
	values[XS_KNOB_PREEMPT_US] = ONE_OF(10, 500);
	values[XS_KNOB_GRACE_US] = ONE_OF(0, 200, 100000);
	values[XS_KNOB_STALL_MS] = ONE_OF(10, 40, 500);
	values[XS_KNOB_FLOOR_PERCENT] = ONE_OF(0, 0, 10, 50);
	sim_knob(sim_device_of(q), knob, values[knob]);
}

static void change_cgroup(struct sim_queue *q)
{
	struct sim_group *cgroup = any_cgroup(device_of(q));
	u32 weight = ONE_OF(1, 100, 300, XSCHED_WEIGHT_MAX);

	if (cgroup)
		sim_call(xs_group_set(&cgroup->core, weight,
				      any_value(XSCHED_HINT_CAP)));
	if (cgroup)
		sim_call(xs_group_set_flat(&cgroup->core, !draw(&state, 3)));
}

static void move(struct sim_queue *q)
{
	struct sim_group *up = any_cgroup(device_of(q));

	/* Nothing else holds this one, so it goes when the process leaves. */
	if (draw(&state, 2))
		up = sim_cgroup(sim_device_of(q), up, XSCHED_WEIGHT_DEFAULT);
	sim_move(sim_group_of(q->core.process), up);
}

static void change_process(struct sim_queue *q)
{
	s32 priority = ONE_OF(-1, 0, 0, 1, 2);

	q->cpu_priority = ONE_OF(-20, 0, 0, 119);
	sim_call(xs_queue_set_focus(&q->core, draw(&state, 2)));
	sim_call(xs_queue_set_ceiling(&q->core, ONE_OF(-255, 0, 0, 1, 255)));
	sim_call(xs_queue_set_default_priority(&q->core, priority,
					       draw(&state, 2)));
}

static void switch_policy(struct sim_queue *q)
{
	u32 count = 1;

	while (xs_policy_name(count))
		count++;
	sim_policy(sim_device_of(q), xs_policy_name(draw(&state, count)));
}

static void submit(struct sim_queue *q)
{
	u32 commands = ONE_OF(1, 1, 2, 5, 20);
	struct sim_queue *peer;

	sim_submit(q, commands);
	sim_for_each(peer) {
		if (q->job && peer->job == q->job &&
		    peer->submitted < q->submitted && draw(&state, 8))
			sim_submit(peer, q->submitted - peer->submitted);
	}
}

/* Stops within the last gap, so that the next actions meet a comeback. */
static void take_steps(struct sim_queue *q)
{
	struct sim_queue *other = queues[draw(&state, QUEUES)];
	u64 gap = ONE_OF(400, 2000, 2000) * US;

	if (q->job || !q->core.rq->policy->by_priority)
		return;
	if (other && other != q && !other->job)
		sim_submit(other, 1 + 15 * MS / other->command_ns);
	sim_hint_as(q, XSCHED_HINT_PRIORITY, ONE_OF(2, 255), true);
	for (int left = 4; left >= 0; left--) {
		sim_submit(q, 1 + 6 * MS / q->command_ns);
		for (int i = 0; i < 100 && q->completed != q->submitted; i++)
			sim_run(200 * US);
		if (q->completed != q->submitted)
			return;
		sim_run(left ? gap : gap * ONE_OF(1, 2, 3) / 4);
	}
}

static void cancel(struct sim_queue *q)
{
	if (!q->job)
		sim_cancel(q);
}

static void change_level(struct sim_queue *q)
{
	sim_hint(q, LEVEL, ONE_OF(2, 3));
	sim_offer(q, ONE_OF(1, 2, 3, 3));
}

/* Two jobs of one gang on one device would deadlock with no scheduler too. */
static bool can_merge(const struct xs_gang *a, const struct xs_gang *b)
{
	struct sim_queue *x, *y;

	sim_for_each(x)
		sim_for_each(y) {
			if (x->job && y->job && x->core.rq == y->core.rq &&
			    sim_gang_of(x) == a && sim_gang_of(y) == b)
				return false;
		}
	return a != b;
}

static void change_gang(struct sim_queue *q)
{
	struct sim_queue *other = queues[draw(&state, QUEUES)];
	struct xs_rank *rank = other ? other->core.process->rank : NULL;

	if (!with_gangs)
		return;
	if (!q->core.process->rank)
		sim_join(q, rank ? rank->gang : NULL);
	else if (rank && can_merge(rank->gang, sim_gang_of(q)))
		sim_merge(rank->gang, sim_gang_of(q));
}

static void ring_stale(struct sim_queue *q)
{
	u64 completed = draw(&state, q->core.completed + 1);

	/* Whoever rings reads the answer. */
	q->awake = true;
	sim_call(xs_queue_doorbell(&q->core, completed, completed));
}

static void stop_or_continue(struct sim_queue *q)
{
	q->stopped = !draw(&state, 3);
}

static void pass_time(struct sim_queue *q)
{
	sim_run(ONE_OF(0, 1, 50, 150, 1000, 5000, 30000) * US);
}

/* The host's timer is late, so many of the core's fall due at once. */
static void freeze(struct sim_queue *q)
{
	sim_advance(sim.now + ONE_OF(1, 20, 600) * MS);
}

static void step(bool switches)
{
	static void (*const actions[])(struct sim_queue *) = {
		switch_policy, submit,	    submit,	    submit,
		submit,	       cancel,	    ring_stale,	    change_hint,
		change_hint,   change_hint, change_knob,    change_cgroup,
		move,	       freeze,	    pass_time,	    pass_time,
		pass_time,     pass_time,   change_process, stop_or_continue,
		change_level,  change_gang, announce,	    imitate_siblings,
		take_steps,
	};
	struct sim_queue **q = &queues[draw(&state, QUEUES)];
	u32 action = draw(&state, ARRAY_SIZE(actions) + 1);

	if (!*q) {
		add_queue(q);
	} else if (action == ARRAY_SIZE(actions)) {
		sim_remove(*q);
		*q = NULL;
	} else if (action || switches) {
		actions[action](*q);
	}
}

/* Unless it is told never to run, every queue must get its work done. */
static void finish_work(void)
{
	struct sim_queue *q, *peer;

	sim_for_each(q) {
		sim_for_each(peer) {
			if (q->job && peer->job == q->job &&
			    peer->submitted > q->submitted)
				sim_submit(q, peer->submitted - q->submitted);
		}
		q->stopped = false;
		if (q->core.priority == XSCHED_PRIORITY_NEVER)
			sim_hint(q, INHERITED, 0);
		if (!q->core.process->cap.percent)
			sim_hint(q, SHARE, 50);
	}
	sim_for_each(q) {
		u64 end = sim.now + 3600 * SEC;

		while (q->state != XSCHED_STATE_IDLE) {
			sim_assert(sim.now < end);
			sim_run(100 * MS);
		}
		sim_assert(q->completed == q->submitted);
	}
}

static void play(const char *policy, u64 seed)
{
	snprintf(sim.context, sizeof(sim.context), "repeat with SEED=%llu",
		 seed);
	state = seed;
	alarm(SEED_PATIENCE_S);
	/* The watchdog's grid makes the time of day matter. */
	sim_advance((sim.now / (3600 * SEC) + 1) * 3600 * SEC);
	sim.steps = 0;
	for (int d = 0; d < DEVICES; d++) {
		devices[d] = sim_device(policy);
		for (int i = 1; i <= CGROUPS; i++) {
			cgroups[d][i] = sim_cgroup(devices[d],
						   cgroups[d][draw(&state, i)],
						   XSCHED_WEIGHT_DEFAULT);
			cgroups[d][i]->members++;
		}
	}

	for (int i = 0; i < STEPS; i++)
		step(seed % 2);
	if (draw(&state, 2))
		finish_work();

	for (int i = 0; i < QUEUES; i++) {
		if (queues[i])
			sim_remove(queues[i]);
		queues[i] = NULL;
	}
	for (int i = 0; i < ANNOUNCEMENTS; i++) {
		if (announcements[i])
			sim_announcement_end(announcements[i]);
		announcements[i] = NULL;
	}
	for (int d = 0; d < DEVICES; d++) {
		for (int i = 1; i <= CGROUPS; i++)
			sim_group_put(cgroups[d][i]);
		sim_device_free(devices[d]);
	}
	sim_assert(sim.deadline == XS_NEVER && xs_list_empty(&sim.sched.gangs));
	sim_assert(!sim.sched.shared.root.running.top &&
		   !sim.sched.shared.root.waiting.top &&
		   !sim.sched.shared.root.moved &&
		   !sim.sched.shared.rivals.first);
	sim_assert(xs_list_empty(&sim.sched.domains));
}

static void print_seed(void)
{
	fprintf(stderr, "# %s\n", sim.context);
}

static void never_ends(int signal)
{
	/* The test is lost anyway, and the seed is worth the risk. */
	/* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c) */
	sim_fail(__FILE__, __LINE__, "every decision ends");
}

static void play_seeds(const char *policy)
{
	u64 first = setting("SEED", 1);
	u64 count = setting("SEEDS", getenv("SEED") ? 1 : 15);

	__sanitizer_set_death_callback(print_seed);
	signal(SIGALRM, never_ends);
	for (u64 seed = first; seed < first + count; seed++)
		play(policy, seed);
}

TEST_F_TIMEOUT(every, keeps_the_invariants, PATIENCE_S)
{
	play_seeds(variant->policy);
}

TEST_F_TIMEOUT(every, keeps_them_with_gangs, PATIENCE_S)
{
	with_gangs = true;
	play_seeds(variant->policy);
}

TEST_HARNESS_MAIN
