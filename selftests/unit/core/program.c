// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Scripted jobs, and devices that are first come first served or time-sliced.
 */
#include <stdlib.h>
#include <string.h>

#include "program.h"

/* As the library, for a collective that is refused in spite of a grant. */
#define RETRY_NS MS
/* As the library, for a queue that is not restrained. */
#define AHEAD_NS (400 * MS)
/* As the library, for a thread that is held behind work that stands still. */
#define STUCK_NS (10 * SEC)
/* As the library, for what may go behind work that stands still. */
#define STILL_RATIO 8

struct sim_device *program_devices[PROGRAM_DEVICES];
static struct xs_list programs = XS_LIST_INIT(programs);
static struct sim_announcement *announcement;
static bool slices;
static u64 tickets;

#define for_each_rank(p, r)                  \
	xs_list_for_each(p, &programs, link) \
		for (r = p->ranks; r < p->ranks + p->size; r++)

void program_machine(const char *policy, bool timesliced)
{
	slices = timesliced;
	for (int i = 0; i < PROGRAM_DEVICES; i++)
		program_devices[i] = sim_device(policy);
	announcement =
		sim_announce(0, 0, XSCHED_PRIORITY_MAX, XSCHED_PRIORITY_MAX);
}

void program_forget_announcement(void)
{
	if (announcement)
		sim_announcement_end(announcement);
	announcement = NULL;
}

void program_machine_free(void)
{
	struct program *p;

	program_forget_announcement();
	for (int i = 0; i < PROGRAM_DEVICES; i++)
		sim_device_free(program_devices[i]);
	while ((p = xs_list_first(&programs, struct program, link))) {
		xs_list_del(&p->link);
		free(p);
	}
}

struct program *program_new_as(int owner, const char *where, s32 priority)
{
	struct program *p = sim_zalloc(sizeof(*p));

	p->size = strlen(where);
	p->began = sim.now;
	for (u32 i = 0; i < p->size; i++) {
		struct program_rank *r = &p->ranks[i];

		r->program = p;
		r->device = where[i] - '0';
		r->launch_ns = 5 * US;
		r->q = sim_queue_in(sim_process(program_devices[r->device],
						NULL),
				    owner);
		sim_hint(r->q, PRIORITY, priority);
		r->q->core.timesliced = slices;
		/* The clients of sim.h leave it to us. */
		r->q->stopped = true;
	}
	xs_list_add_tail(&p->link, &programs);
	return p;
}

struct program *program_new(const char *where, s32 priority)
{
	return program_new_as(0, where, priority);
}

void program_free(struct program *p)
{
	for (u32 i = 0; i < p->size; i++)
		sim_remove(p->ranks[i].q);
	xs_list_del(&p->link);
	free(p);
}

void program_add(struct program *p, enum step_kind kind, u32 members, u64 ns)
{
	sim_assert(p->nr_steps < PROGRAM_STEPS);
	p->steps[p->nr_steps++] = (struct step){
		.kind = kind,
		.members = members & (RANK(p->size) - 1),
		.ns = ns,
	};
}

static u32 bit_of(const struct program_rank *r)
{
	return RANK(r - r->program->ranks);
}

/* The rank's next step, or NULL. */
static struct step *next_step(struct program_rank *r)
{
	struct program *p = r->program;

	while (r->next < p->nr_steps &&
	       !(p->steps[r->next].members & bit_of(r)))
		r->next++;
	return r->next < p->nr_steps ? &p->steps[r->next] : NULL;
}

bool program_has_ended(const struct program *p)
{
	for (const struct program_rank *r = p->ranks; r < p->ranks + p->size;
	     r++) {
		if (r->next < p->nr_steps || r->nr_seen < r->nr_launched ||
		    r->free_at > sim.now)
			return false;
	}
	return true;
}

static void join(struct program_rank *r)
{
	struct program *p = r->program;

	sim_join(r->q, p->gang);
	p->gang = sim_gang_of(r->q);
	for (u32 members = 1; members < RANK(p->size); members++) {
		if (members & bit_of(r))
			sim_tell(r->q, XSCHED_COLLECTIVE_OPEN, members);
	}
}

static void ring_if_asked(struct sim_queue *q)
{
	if (q->submitted == q->completed ||
	    (q->grant.flags & XSCHED_GRANT_STALLED) ||
	    (!q->progress.inflight && !(q->grant.flags & XSCHED_GRANT_RUN)))
		sim_ring(q);
}

static bool batch_has_room(const struct program_rank *r,
			   const struct step *step)
{
	const struct xsched_grant_slot *grant = &r->q->grant;
	u64 still = sim.now - r->still_since;

	if (r->batch_count && still >= STUCK_NS)
		return true;
	if ((grant->flags & XSCHED_GRANT_STALLED) &&
	    r->batch_ns + step->ns <= still / STILL_RATIO)
		return true;
	if (grant->batch_size && r->batch_count >= grant->batch_size)
		return false;
	return r->batch_ns < (grant->depth ? grant->batch_us * US : AHEAD_NS);
}

static bool is_allowed(struct program_rank *r, const struct step *step)
{
	u32 channel = step->kind == STEP_GRAPH ? RANK(r->program->size) - 1 :
						 step->members;

	return !r->q->core.process->rank ||
	       (step->kind != STEP_COLLECTIVE && step->kind != STEP_GRAPH) ||
	       !sim_tell(r->q, XSCHED_COLLECTIVE_LAUNCH, channel);
}

static bool launch(struct program_rank *r, const struct step *step)
{
	struct sim_queue *q = r->q;

	if (!r->submitted)
		sim_submit(q, 1);
	r->submitted = true;
	if (!(q->grant.flags & XSCHED_GRANT_RUN) || !batch_has_room(r, step))
		return false;

	q->progress.inflight = 1;
	if (!is_allowed(r, step)) {
		q->progress.inflight = r->nr_seen < r->nr_launched;
		ring_if_asked(q);
		r->free_at = sim.now + RETRY_NS;
		return false;
	}
	if (!r->batch_count)
		r->still_since = sim.now;
	r->flight[r->nr_launched] = r->next;
	r->ticket[r->nr_launched++] = ++tickets;
	r->batch_count++;
	r->batch_ns += step->ns;
	r->submitted = false;
	r->free_at = sim.now + r->launch_ns;
	return true;
}

/* Tells whether the step is done. */
static bool take_step(struct program_rank *r, struct step *step)
{
	if (step->kind < STEP_SLEEP)
		return launch(r, step);
	if (step->kind == STEP_JOIN) {
		join(r);
		return true;
	}
	if (step->kind == STEP_THINK) {
		r->free_at = sim.now + step->ns;
		return true;
	}
	if (step->kind == STEP_POST) {
		step->arrived |= bit_of(r);
		return true;
	}
	if (step->kind == STEP_AWAIT) {
		while (step->kind != STEP_POST)
			step++;
		return step->arrived == step->members;
	}
	if (r->nr_seen < r->nr_launched)
		return false;
	if (step->kind == STEP_SLEEP) {
		r->free_at = sim.now + step->ns;
		return true;
	}
	step->arrived |= bit_of(r);
	return step->arrived == step->members;
}

/* Tells whether the host has done anything. */
static bool run_host(struct program_rank *r)
{
	u32 finished = r->nr_finished - r->nr_seen, next;
	struct sim_queue *q = r->q;
	u64 steps = sim.steps;
	struct step *step;

	if (r->stopped)
		return false;
	q->progress.answers += q->awake;
	q->awake = false;
	if (finished) {
		r->nr_seen = r->nr_finished;
		r->still_since = sim.now;
		q->completed += finished;
		q->progress.progress++;
		if (r->nr_seen == r->nr_launched) {
			q->progress.inflight = 0;
			r->batch_count = 0;
			r->batch_ns = 0;
			/* It has to notice, before it can launch again. */
			r->free_at = max(r->free_at, sim.now + r->launch_ns);
		}
		/* A thread that is held counts as work. */
		step = next_step(r);
		if (step && step->kind < STEP_SLEEP && !r->submitted) {
			q->submitted++;
			r->submitted = true;
		}
		ring_if_asked(q);
	}

	step = next_step(r);
	next = r->next;
	if (step && r->free_at <= sim.now && take_step(r, step))
		r->next++;
	return r->next != next || sim.steps != steps;
}

static bool has_command(const struct program_rank *r)
{
	return r->nr_finished < r->nr_launched;
}

/* Among how many its device is shared, or 0 if its command has to wait. */
static u32 sharers(const struct program_rank *r)
{
	const struct program_rank *other, *head = r;
	const struct program *p;
	u32 count = 0;

	if (!has_command(r))
		return 0;
	for_each_rank(p, other) {
		if (other->device != r->device || !has_command(other))
			continue;
		if (other->ticket[other->nr_finished] <
		    head->ticket[head->nr_finished])
			head = other;
		count++;
	}
	/* The streams of one process do not block each other. */
	if (!slices && head->q->core.process != r->q->core.process)
		return 0;
	return slices ? count : 1;
}

static struct step *command_of(const struct program_rank *r)
{
	return &r->program->steps[r->flight[r->nr_finished]];
}

static bool spins(const struct step *step)
{
	return (step->kind == STEP_COLLECTIVE || step->kind == STEP_SPIN) &&
	       step->arrived != step->members;
}

/* Starts what can start, and returns when something next happens. */
static u64 next_event(void)
{
	struct program_rank *r;
	u64 next = sim.deadline;
	struct program *p;

	for_each_rank(p, r) {
		if (!sharers(r))
			continue;
		command_of(r)->arrived |= bit_of(r);
		r->started_at = r->started_at ?: sim.now;
	}
	for_each_rank(p, r) {
		if (r->free_at > sim.now)
			next = min(next, r->free_at);
		if (r->submitted && r->still_since + STUCK_NS > sim.now)
			next = min(next, r->still_since + STUCK_NS);
		if (sharers(r) && !spins(command_of(r)))
			next = min(next,
				   sim.now + (command_of(r)->ns - r->ran_ns) *
						     sharers(r));
	}
	return next;
}

static void run_devices(u64 ns)
{
	struct program_rank *r;
	struct program *p;

	for_each_rank(p, r) {
		u32 count = sharers(r);

		if (!count || spins(command_of(r)))
			continue;
		r->ran_ns += ns / count;
		r->total_ns += ns / count;
	}
	for_each_rank(p, r) {
		if (!has_command(r) || r->ran_ns < command_of(r)->ns)
			continue;
		r->ran_ns = 0;
		r->nr_finished++;
	}
}

static bool have_ended(const struct program *only)
{
	const struct program *p;

	xs_list_for_each(p, &programs, link) {
		if ((!only || p == only) && !program_has_ended(p))
			return false;
	}
	return true;
}

static bool run_hosts(void)
{
	struct program_rank *r;
	struct program *p;
	bool moved = false;

	for_each_rank(p, r)
		moved |= run_host(r);
	return moved;
}

bool program_run(const struct program *until, u64 ns)
{
	u64 end = sim.now + ns;

	for (;;) {
		u64 next;

		while (run_hosts())
			;
		if (have_ended(until) || sim.now == end)
			return have_ended(until);
		next = min(next_event(), end);
		run_devices(next - sim.now);
		sim_advance(next);
	}
}
