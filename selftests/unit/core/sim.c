// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The simulated host: its objects, and its own books, kept from events alone.
 */
#include <stdio.h>
#include <stdlib.h>

#include "sim.h"

struct sim sim;

#define queue_of(q) container_of(q, struct sim_queue, core)

static void describe(const struct sim_queue *q)
{
	const struct xs_rank *rank = q->core.process->rank;

	printf("# %s %p: state %d, priority %d, done %llu of %llu, inflight %u",
	       q->core.rq->policy->name, q->core.rq, q->state,
	       q->core.effective, q->completed, q->submitted,
	       q->progress.inflight);
	if (rank)
		printf(", gang %p, phase %d, stop %d, behind %u, goes on %d, occupies %d",
		       rank->gang, rank->gang->phase, rank->gang->stop.state,
		       rank->nr_behind, rank->goes_on,
		       !xs_list_empty(&rank->occupant_link));
	putchar('\n');
}

void sim_fail(const char *file, int line, const char *what)
{
	struct sim_queue *q;

	sim_for_each(q)
		describe(q);
	printf("# %s:%d: not so at %llu ns: %s\n# %s\n", file, line, sim.now,
	       what, sim.context);
	fflush(stdout);
	abort();
}

void *sim_zalloc(size_t size)
{
	void *object = calloc(1, size);

	if (!object)
		abort();
	return object;
}

static void wake(struct xs_queue *q)
{
	queue_of(q)->awake = true;
}

static void note_new_holder(const struct xs_queue *core)
{
	struct sim_queue *q;

	sim_for_each(q) {
		if (q->core.rq == core->rq && xs_state_holds(q->state))
			q->joined = true;
	}
}

static void event(struct xs_rq *rq, struct xs_queue *core,
		  enum xsched_event what, enum xsched_state state)
{
	struct sim_device *dev = container_of(rq, struct sim_device, rq);
	bool changes;

	dev->count[XS_COUNT_QUEUES] += what == XSCHED_EVENT_CREATED;
	dev->count[XS_COUNT_QUEUES] -= what == XSCHED_EVENT_DESTROYED;
	dev->count[XS_COUNT_GRANTS] += what == XSCHED_EVENT_GRANTED;
	dev->count[XS_COUNT_PREEMPTIONS] += what == XSCHED_EVENT_PREEMPTED;
	dev->count[XS_COUNT_STALLS] += what == XSCHED_EVENT_STALLED &&
				       sim.sched.reason != XSCHED_REASON_CLOSE;
	if (!core)
		return;

	xs_queue_count_wait(core, what, state, queue_of(core)->waits);
	changes = state != queue_of(core)->state;
	if (what == XSCHED_EVENT_CREATED || what >= XSCHED_EVENT_THROTTLED)
		sim_assert(!changes);
	else
		sim_assert(changes || (what == XSCHED_EVENT_READY &&
				       state == XSCHED_STATE_GRANTED));
	if (queue_of(core)->state == XSCHED_STATE_STALLED &&
	    state == XSCHED_STATE_WAITING && rq->policy->weighted)
		queue_of(core)->unwatched |= core->progress->inflight;
	if (xs_state_holds(state) && !xs_state_holds(queue_of(core)->state))
		note_new_holder(core);
	queue_of(core)->state = state;
}

static s32 cpu_priority(struct xs_queue *q)
{
	return queue_of(q)->cpu_priority;
}

void sim_unlock(void)
{
	sim.deadline = xs_sched_end(&sim.sched);
	sim.steps++;
	sim_check();
}

static bool is_in_grace(const struct sim_queue *q)
{
	return !xs_queue_has_work(&q->core);
}

static void book_holder(struct sim_queue *q, u64 ns)
{
	struct sim_queue *other, *first = NULL;
	bool overlaps = false;
	int holders = 0;

	sim_for_each(other) {
		if (other->core.rq != q->core.rq ||
		    !xs_state_holds(other->state))
			continue;
		if (!holders++)
			first = other;
		overlaps |= other->state != q->state && !is_in_grace(other) &&
			    !is_in_grace(q);
	}
	if (overlaps && q->state == XSCHED_STATE_GRANTED)
		q->delayed_ns += ns;
	else if (overlaps)
		q->delaying_ns += ns;
	if (first == q)
		sim_device_of(q)->busy_ns += ns;
	q->held_ns += (double)ns / holders;
	for (struct xs_group *g = q->core.process; g; g = g->up)
		sim_group_of(g)->held_ns += (double)ns / holders;
}

/* Moves the clock and fires the host's timer, with no client doing anything. */
void sim_advance(u64 to)
{
	struct sim_queue *q;

	sim_for_each(q) {
		if (q->state == XSCHED_STATE_WAITING)
			q->wait_ns += to - sim.now;
		else if (xs_state_holds(q->state))
			book_holder(q, to - sim.now);
	}
	sim.now = to;
	if (to >= sim.deadline)
		sim_call((void)0);
}

struct sim_device *sim_device(const char *policy)
{
	static const struct xs_host_ops ops = { .wake = wake,
						.event = event,
						.park = sim_park,
						.cpu_priority = cpu_priority };
	struct sim_device *dev = sim_zalloc(sizeof(*dev));

	if (!sim.sched.ops) {
		xs_sched_init(&sim.sched, &ops);
		xs_list_init(&sim.queues);
		xs_list_init(&sim.announcements);
		sim.now = 1000 * SEC;
		sim.deadline = XS_NEVER;
	}
	xs_list_init(&dev->line);
	xs_rq_init(&dev->rq, &sim.sched, xs_policy_find(policy));
	return dev;
}

void sim_device_free(struct sim_device *dev)
{
	struct xs_list *queues = &dev->rq.queues;

	for (struct xs_list *at = queues->next, *next; at != queues;
	     at = next) {
		next = at->next;
		sim_remove(container_of(at, struct sim_queue, core.rq_link));
	}
	free(dev);
}

void sim_policy(struct sim_device *dev, const char *policy)
{
	sim_call(xs_rq_set_policy(&dev->rq, xs_policy_find(policy)));
}

void sim_knob(struct sim_device *dev, enum xs_knob knob, u32 value)
{
	sim_call(sim_assert(!xs_rq_set_knob(&dev->rq, knob, value)));
}

static struct sim_group *add_group(struct sim_device *dev, struct sim_group *up,
				   bool of_groups)
{
	struct sim_group *group = sim_zalloc(sizeof(*group));

	group->core.rq = &dev->rq;
	group->core.id = ++sim.processes;
	group->core.vclock = of_groups ? &group->vclock : NULL;
	if (up) {
		group->core.up = &up->core;
		up->members++;
	}
	sim_call(xs_group_add(&group->core));
	return group;
}

struct sim_group *sim_cgroup(struct sim_device *dev, struct sim_group *up,
			     u32 weight)
{
	struct sim_group *group = add_group(dev, up, true);

	sim_call(xs_group_set(&group->core, weight, 100));
	return group;
}

struct sim_group *sim_process(struct sim_device *dev, struct sim_group *up)
{
	return add_group(dev, up, false);
}

void sim_group_put(struct sim_group *group)
{
	while (group && !--group->members) {
		struct xs_group *up = group->core.up;

		if (group->core.rank)
			sim_rank_remove(group->core.rank);
		sim_call(xs_group_remove(&group->core));
		free(group);
		group = up ? sim_group_of(up) : NULL;
	}
}

void sim_move(struct sim_group *process, struct sim_group *up)
{
	struct xs_group *old = process->core.up;

	if (up)
		up->members++;
	sim_call(xs_group_move(&process->core, up ? &up->core : NULL));
	if (old)
		sim_group_put(sim_group_of(old));
}

static struct xs_owner *owner_get(struct sim_owner **owner)
{
	if (!*owner)
		*owner = sim_zalloc(sizeof(**owner));
	(*owner)->members++;
	return &(*owner)->core;
}

static void owner_put(struct sim_owner **owner)
{
	if (--(*owner)->members)
		return;
	free(*owner);
	*owner = NULL;
}

static struct sim_queue *add_queue(struct sim_group *process, int owner,
				   bool together)
{
	struct sim_queue *q = sim_zalloc(sizeof(*q));

	q->owner = owner;
	q->command_ns = 100 * US;
	q->done_at = XS_NEVER;
	xs_list_init(&q->line_link);
	q->core.rq = process->core.rq;
	q->core.owner = owner_get(&sim_device_of(q)->owners[owner]);
	q->core.machine_owner = owner_get(&sim.owners[owner]);
	q->core.process = &process->core;
	q->core.grant = &q->grant;
	q->core.progress = &q->progress;
	q->core.ceiling = XSCHED_PRIORITY_MAX;
	q->core.together = together;
	process->members++;
	xs_list_add_tail(&q->link, &sim.queues);
	sim_call(xs_queue_add(&q->core));
	return q;
}

struct sim_queue *sim_queue_in(struct sim_group *process, int owner)
{
	return add_queue(process, owner, false);
}

struct sim_queue *sim_stream_in(struct sim_group *process, int owner)
{
	return add_queue(process, owner, true);
}

struct sim_queue *sim_queue(struct sim_device *dev, s32 priority)
{
	struct sim_queue *q = sim_queue_in(sim_process(dev, NULL), 0);

	sim_hint(q, PRIORITY, priority);
	return q;
}

void sim_remove(struct sim_queue *q)
{
	struct sim_group *process = sim_group_of(q->core.process);

	sim_job_leave(q);
	sim_dequeue(q);
	xs_list_del(&q->link);
	sim_call(xs_queue_remove(&q->core));
	sim_assert(q->state == XSCHED_STATE_IDLE && !q->parked);
	owner_put(&sim_device_of(q)->owners[q->owner]);
	owner_put(&sim.owners[q->owner]);
	free(q);
	sim_group_put(process);
}

void sim_hint_as(struct sim_queue *q, enum xsched_hint hint, s64 value,
		 bool trusted)
{
	struct xsched_hints hints = {};

	xs_hints_put(&hints, hint, value);
	sim_assert(!xs_hints_check(&hints));
	/* The module wakes a client whose hints are set. */
	q->awake = true;
	sim_call(xs_queue_set_hints(&q->core, &hints, trusted ? U64_MAX : 0));
}

void sim_reset_hints(struct sim_queue *q, u64 mask)
{
	struct xsched_hints none = {};

	q->awake = true;
	sim_call(xs_queue_reset_hints(&q->core, mask, &none, 0));
}

void sim_hint_process(struct sim_group *process, enum xsched_hint hint,
		      s64 value)
{
	struct xs_queue *q;

	sim_call(xs_bundle_freeze(&process->core, true));
	xs_list_for_each(q, &process->core.queues, process_link)
		sim_hint_as(queue_of(q), hint, value, false);
	sim_call(xs_bundle_freeze(&process->core, false));
}

struct sim_announcement *sim_announce(u64 process_id, int owner, s32 priority,
				      s32 ceiling)
{
	struct sim_announcement *a = sim_zalloc(sizeof(*a));

	a->owner = owner;
	a->priority = priority;
	a->ceiling = ceiling;
	a->core.machine_owner = owner_get(&sim.owners[owner]);
	a->core.process_id = process_id;
	xs_list_add_tail(&a->link, &sim.announcements);
	sim_call(xs_announcement_set(&sim.sched, &a->core, priority, ceiling));
	return a;
}

void sim_announcement_end(struct sim_announcement *a)
{
	xs_list_del(&a->link);
	sim_call(xs_announcement_end(&sim.sched, &a->core));
	owner_put(&sim.owners[a->owner]);
	free(a);
}
