// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Choosing where to cut a submission. A long dispatch is cut into pieces of its
 * own, and short steps are packed together until they fill a piece.
 *
 * The engine keeps an estimate for each kind of step, which carries over from
 * one recording to the next. A kind that has none is timed by being a piece by
 * itself, once. After that it is packed with others. The engine knows a piece
 * by one signature, so one of the piece's steps is picked at random to stand
 * for it, with its units scaled up to the estimate of the whole piece. The
 * piece's time then corrects that step's estimate. So all estimates stay up to
 * date, although their steps never run alone again.
 */
#include <stdlib.h>

#include "plan.h"

/* Every piece needs a command buffer, and they all exist at once. */
#define MAX_PIECES 4096
/* How many untimed kinds of step one submission may time. */
#define MAX_TRIALS 256
/* With cutting forced, one in so many steps is packed with the one before. */
#define FORCED_PACKING 3

/**
 * struct step - work that is about to be planned
 * @signature: its signature for the engine
 * @units: its size for the engine
 * @ns: its estimate, or a guess if it has none
 * @timed: whether it has an estimate
 * @from: its first command, or NULL if it is a buffer that cannot be cut
 * @last: its last command, or NULL with @from
 */
struct step {
	u64 signature;
	u64 units;
	u64 ns;
	bool timed;
	const struct xvk_command *from;
	const struct xvk_command *last;
};

/**
 * struct planner - a plan in the making
 * @plan: the result
 * @r: the submission
 * @room: how many parts fit into the plan's memory
 * @failed: whether that memory could not grow
 * @forced: whether XSCHED_CUT asks for everything to be cut
 * @sizes: the sizes of the submission and of a piece
 * @nr_steps: how many steps have been planned
 * @suspended: whether a render pass is suspended at this point
 * @piece: the piece that is being filled
 * @piece.part: the index of the piece's first part
 * @piece.nr_steps: how many steps the piece has
 * @piece.nr_groups: if the piece is part of a dispatch, its size; otherwise 0
 * @piece.ns: the sum of the estimates of the piece's steps
 * @piece.sample: the step that will stand for the piece in the engine
 * @piece.full: whether the piece takes no more steps
 * @nr_trials: how many of @trials are in use
 * @trials: the untimed kinds that have been given a piece to themselves
 */
struct planner {
	struct xvk_plan *plan;
	const struct xvk_request *r;
	u32 room;
	bool failed;
	bool forced;
	struct xvk_sizes sizes;
	u64 nr_steps;
	bool suspended;
	struct {
		u32 part;
		u32 nr_steps;
		u64 nr_groups;
		u64 ns;
		struct step sample;
		bool full;
	} piece;
	u32 nr_trials;
	u64 trials[MAX_TRIALS];
};

/* Rounds to the nearest, but never to 0. */
static u64 scale(u64 value, u64 by, u64 over)
{
	return (u64)(((__uint128_t)value * by + over / 2) / (over ?: 1)) ?: 1;
}

static struct xvk_part *last_part(const struct planner *p)
{
	return &p->plan->parts[p->plan->nr_parts - 1];
}

/* Without memory, the part replaces the last, and the plan will be dropped. */
static void add_part(struct planner *p, struct xvk_part part)
{
	struct xvk_plan *plan = p->plan;

	if (plan->nr_parts == p->room && !p->failed) {
		void *parts = realloc(plan->parts, 2 * sizeof(part) * p->room);

		p->failed = !parts;
		plan->parts = parts ?: plan->parts;
		p->room *= 2;
	}
	plan->nr_parts += !p->failed;
	*last_part(p) = part;
}

static void end_piece(struct planner *p)
{
	struct xvk_part *first = &p->plan->parts[p->piece.part];
	const struct step *sample = &p->piece.sample;

	first->starts_piece = true;
	first->call.signature = sample->signature;
	first->call.total = sample->units;
	first->call.units =
		p->piece.nr_groups ?:
			scale(sample->units, p->piece.ns, sample->ns);
	p->plan->nr_pieces++;
}

/* Starts a piece at the command @at of the last part, unless one just began. */
static void cut_at(struct planner *p, const struct xvk_command *at)
{
	struct xvk_part *part = last_part(p);

	if (!p->piece.nr_steps)
		return;
	end_piece(p);
	if (at != part->from || part->dispatch) {
		part->to = part->dispatch ? part->dispatch->next : at;
		add_part(p, (struct xvk_part){ .entry = part->entry,
					       .index = part->index,
					       .buffer = part->buffer,
					       .log = part->log,
					       .from = at });
	}
	p->piece = (typeof(p->piece)){ .part = p->plan->nr_parts - 1 };
}

static void pack(struct planner *p, const struct step *step)
{
	u64 dice = xvk_mix(xvk_mix(p->r->q->cut.turn, p->nr_steps), 0) >> 32;

	/* Each of the piece's steps ends up as the sample with equal chance. */
	if (!(dice % ++p->piece.nr_steps))
		p->piece.sample = *step;
	p->piece.ns += step->ns;
}

/* How many of the @left groups of a dispatch the next piece should have. */
static u64 next_groups(const struct planner *p, const struct step *step,
		       u64 left, u64 least)
{
	u64 groups = scale(step->units, p->sizes.piece_ns, step->ns);

	if (p->forced ||
	    (step->timed && p->sizes.piece_ns > p->sizes.whole_ns / MAX_PIECES))
		return xs_piece_units(p->r->s, step->signature, step->units,
				      left, least);
	groups = max(groups, least);
	return left < 2 * groups ? left : groups;
}

/*
 * Plans a dispatch as several pieces, or returns why it cannot. None of them
 * gets any other work, so nothing depends on how a driver leaves the base.
 */
static enum xsched_whole cut_dispatch(struct planner *p,
				      const struct step *step)
{
	const struct xvk_command *dispatch = step->last;
	struct xvk_device *dev = p->r->q->device;
	u64 least, groups, done = 0;
	enum xsched_whole whole;
	u32 count[3], base[3];
	VkPipeline twin;

	whole = xvk_pipeline_least(dev, dispatch->pipeline, &least);
	if (whole)
		return whole;
	groups = next_groups(p, step, step->units, least ?: 1);
	if (groups == step->units)
		return XSCHED_WHOLE_FEW_GROUPS;
	xvk_grid(dispatch, count, base);
	whole = xvk_pipeline_twin(dev, dispatch->pipeline, count, &twin);
	if (whole)
		return whole;

	do {
		struct xvk_part *part;

		cut_at(p, done ? dispatch : step->from);
		pack(p, step);
		part = last_part(p);
		part->dispatch = dispatch;
		part->twin = twin;
		part->first_group = done;
		part->nr_groups = groups;
		p->piece.nr_groups = groups;
		done += groups;
		if (done < step->units)
			groups = next_groups(p, step, step->units - done,
					     least ?: 1);
	} while (done < step->units);
	return XSCHED_WHOLE_NONE;
}

/* Why a step that is no direct dispatch cannot be cut. */
static enum xsched_whole why_whole(const struct xvk_command *last)
{
	if (last->role == XVK_CLOSE)
		return XSCHED_WHOLE_RENDER_PASS;
	if (last->op == XVK_DispatchIndirect)
		return XSCHED_WHOLE_INDIRECT;
	return XSCHED_WHOLE_RUNTIME;
}

/* Whether this is the submission's one chance to time an untimed kind. */
static bool takes_trial(struct planner *p, const struct step *step)
{
	u64 kind = xvk_mix(step->signature, xs_magnitude(step->units));

	if (step->timed || p->nr_trials == MAX_TRIALS)
		return false;
	for (u32 i = 0; i < p->nr_trials; i++) {
		if (p->trials[i] == kind)
			return false;
	}
	p->trials[p->nr_trials++] = kind;
	return true;
}

static bool is_long(u64 ns, u64 piece_ns)
{
	return ns >= piece_ns * 3 / 2;
}

/* @whole is the reason for a step that is a whole buffer. */
static void add_step(struct planner *p, struct step *step,
		     enum xsched_whole whole)
{
	bool alone, fits;

	step->ns = xs_command_ns(p->r->s, step->signature, step->units);
	step->timed = step->ns;
	if (!step->timed)
		step->ns = scale(p->sizes.whole_ns, step->units,
				 p->sizes.whole_units);
	p->nr_steps++;

	if (p->forced || is_long(step->ns, p->sizes.piece_ns)) {
		if (step->last)
			whole = step->last->pipeline ? cut_dispatch(p, step) :
						       why_whole(step->last);
		if (!whole) {
			p->piece.full = true;
			return;
		}
		if (p->forced || step->timed || !p->plan->whole)
			p->plan->whole = whole;
	}

	alone = !p->forced && takes_trial(p, step);
	fits = p->forced ? !(p->nr_steps % FORCED_PACKING) :
			   p->piece.ns + step->ns / 2 <= p->sizes.piece_ns;
	if ((alone || !fits || p->piece.full) && !p->suspended)
		cut_at(p, step->from);
	pack(p, step);
	p->piece.full = alone;
}

static void add_buffer(struct planner *p, struct xvk_part part)
{
	struct xvk_device *dev = p->r->q->device;
	const struct xvk_log *log = xvk_log_of(dev, part.buffer);
	struct xs_call call = {};
	struct step step = {};

	/* Nothing says whether a buffer with no log suspends a render pass. */
	if (!log || log->whole) {
		add_part(p, part);
		xvk_describe(dev, part.buffer, &call);
		step.signature = call.signature;
		step.units = call.units;
		add_step(p, &step, log ? log->whole : XSCHED_WHOLE_FAILED);
		if (!log || log->last_pass)
			p->suspended = !log ||
				       log->last_pass == XVK_PASS_SUSPENDS;
		return;
	}

	/* No work may come between a suspended render pass and its rest. */
	p->suspended &= !log->units;
	part.log = log;
	part.from = log->first;
	add_part(p, part);
	step.from = log->first;
	for (step.last = log->first; step.last; step.last = step.last->next) {
		if (!step.last->units)
			continue;
		step.signature = step.last->signature;
		step.units = step.last->units;
		add_step(p, &step, XSCHED_WHOLE_NONE);
		step.from = step.last->next;
	}
}

static u64 buffer_ns(const struct xvk_request *r, VkCommandBuffer buffer)
{
	const struct xvk_log *log = xvk_log_of(r->q->device, buffer);
	struct xs_call call = {};
	u64 ns = 0;

	if (!log || log->whole) {
		xvk_describe(r->q->device, buffer, &call);
		return xs_command_ns(r->s, call.signature, call.units);
	}
	for (const struct xvk_command *c = log->first; c; c = c->next) {
		if (c->units)
			ns += xs_command_ns(r->s, c->signature, c->units);
	}
	return ns;
}

/* The sum of the estimates of those of a submission's steps that have one. */
static u64 steps_ns(const struct xvk_request *r)
{
	VkCommandBuffer buffer;
	u64 ns = 0;

	for (u32 entry = 0; entry < r->count; entry++) {
		for (u32 i = 0; (buffer = xvk_buffer_at(r, entry, i)); i++)
			ns += buffer_ns(r, buffer);
	}
	return ns;
}

static void add_entries(struct planner *p)
{
	for (u32 entry = 0; entry < p->r->count; entry++) {
		struct xvk_part part = { .entry = entry };

		for (; (part.buffer = xvk_buffer_at(p->r, entry, part.index));
		     part.index++)
			add_buffer(p, part);
		if (!part.index)
			add_part(p, part);
	}
	end_piece(p);
}

/* Returns whether a submission is to be cut, and if so what to plan with. */
bool xvk_size_up(struct xvk_sizes *sizes, const struct xvk_request *r,
		 const struct xs_call *whole)
{
	u64 ns = xs_command_ns(r->s, whole->signature, whole->units);
	/* Read once: it becomes 0 as soon as the rival has gone. */
	u64 piece_ns = xs_piece_ns(r->s);

	if (!piece_ns || !whole->units)
		return false;
	/* A submission that is new may be made of steps that are not. */
	if (!ns || is_long(ns, piece_ns))
		ns = max(ns, steps_ns(r));
	sizes->whole_ns = ns;
	sizes->whole_units = whole->units;
	sizes->piece_ns = max(piece_ns, ns / MAX_PIECES);
	return xs_cut_is_forced() || is_long(ns, piece_ns);
}

/*
 * Fills a zeroed @plan, whose parts the caller frees in any case. Returns false
 * if memory has run out.
 */
bool xvk_plan(struct xvk_plan *plan, const struct xvk_request *r,
	      const struct xvk_sizes *sizes)
{
	struct planner p = {
		.plan = plan,
		.r = r,
		.sizes = *sizes,
		.room = 1,
		.forced = xs_cut_is_forced(),
	};

	plan->parts = malloc(sizeof(*plan->parts));
	if (!plan->parts)
		return false;
	r->q->cut.turn++;
	add_entries(&p);
	return !p.failed;
}
