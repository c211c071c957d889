// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Choosing the pieces of a long command; cut.h has the overview.
 */
#include "stream.h"

/* A piece's work takes at least this many times its overhead. */
#define OVERHEAD_PARTS 12
/* The overhead until it has been measured, and the most that is believed. */
#define OVERHEAD_GUESS_NS (100 * NSEC_PER_USEC)
#define OVERHEAD_MAX_NS NSEC_PER_MSEC
/* How many pieces lie between two probes. */
#define PROBE_INTERVAL 32
/* Pieces double in length for each backlog of this many batches. */
#define BACKLOG_STEP 2048
#define DOUBLINGS_MAX 16ULL
/* An estimate may be taken from a size that is this many doublings away. */
#define NEIGHBOURS 8
/* For how long a command counts as recent. */
#define RECENT_NS (10 * NSEC_PER_SEC)

static u64 overhead_of(const struct xs_stream *s)
{
	return s->cutter.overhead_ns ?: OVERHEAD_GUESS_NS;
}

static u64 piece_length(const struct xs_stream *s)
{
	u64 ns = max(s->window.budget.ns, OVERHEAD_PARTS * overhead_of(s));
	u64 backlog = s->submitted - s->completed;

	ns <<= min(backlog / BACKLOG_STEP, DOUBLINGS_MAX);
	/* Less than a turn, so that holders who all cut shrink together. */
	return max(ns, s->cutter.turn_ns * 3 / 4);
}

static bool has_reason(const struct xs_stream *s)
{
	/* The window misses a rival that came since the last grant. */
	return !xs_is_unscheduled(s) && s->report.busy_periods &&
	       (s->window.restrained || (s->report.busy && !xs_has_grant(s)));
}

/* To be called when the window or the grant may have changed. */
void xs_cut_follow(struct xs_stream *s)
{
	bool cuts = xs_cut_is_forced() || (!xs_cut_is_off() && has_reason(s));
	bool unsure = !cuts && !s->report.busy && !xs_cut_is_off();

	WRITE_ONCE(s->cutter.piece_ns, cuts ? piece_length(s) : 0);
	WRITE_ONCE(s->cutter.unsure_ns, unsure ? piece_length(s) : 0);
}

/* A pause of the host can only lengthen a probe, so this rises slowly. */
static void learn_overhead(struct xs_cutter *c, u64 ns)
{
	u64 old = c->overhead_ns;

	if (old && ns > old)
		ns = old + min_t(u64, ns - old, old + OVERHEAD_GUESS_NS) / 4;
	else if (old)
		ns = (old + ns) / 2;
	c->overhead_ns = clamp_t(u64, ns, 1, OVERHEAD_MAX_NS);
}

static u64 beyond(u64 ns, u64 part)
{
	return ns - min(ns, part);
}

static void learn_turn(struct xs_stream *s, const struct xs_batch *b,
		       const struct xs_sample *sample)
{
	u32 holders = max(s->timing.holders, 2U);
	struct xs_cutter *c = &s->cutter;
	u64 ns = beyond(sample->likely, sample->estimate + overhead_of(s));

	/*
	 * The estimate of a whole command may have others' turns in it. Assume
	 * that they are long, but let that fade until pieces can show them.
	 */
	if (b->piece)
		c->turn_ns = (c->turn_ns + ns / (holders - 1)) / 2;
	else
		c->turn_ns = max(c->turn_ns - c->turn_ns / 16,
				 sample->likely / (2ULL * holders));
}

/*
 * A probe and the larger piece before it differ only in their work. What they
 * have in common is the overhead, and any wait for other processes' turns. The
 * estimate could not tell those apart: if it is too low, every piece seems to
 * be all overhead, and it may have been taken beside another process too.
 */
static void learn_from_probe(struct xs_cutter *c, const struct xs_mix_run *run,
			     u64 ns, enum xs_company company)
{
	bool paired = company == c->last.company && c->last.scale &&
		      (!run->scale || (run->kind == c->last.kind &&
				       c->last.scale < XS_SCALE_ONE &&
				       run->scale <= c->last.scale / 2));
	u64 saved = beyond(c->last.ns, ns), by = c->last.scale - run->scale;

	if (company == XS_ALONE && !run->scale)
		learn_overhead(c, ns);
	else if (company == XS_ALONE && paired)
		learn_overhead(c, beyond(ns, saved * run->scale / by));
	else if (company == XS_WITH_OTHERS && paired)
		xs_cost_steer(c->last.kind,
			      (__uint128_t)saved * XS_SCALE_ONE / by);
	c->last.kind = run->kind;
	c->last.scale = run->scale;
	c->last.ns = ns;
	c->last.company = company;
}

/**
 * xs_cut_learn() - take what a finished batch shows about cutting
 * @s: its stream
 * @b: the batch, which need not be a piece
 * @sample: a measurement that covers it, and perhaps others
 * @company: who else held the device meanwhile
 */
void xs_cut_learn(struct xs_stream *s, const struct xs_batch *b,
		  const struct xs_sample *sample, enum xs_company company)
{
	const struct xs_mix_run *run = &b->mix.runs[0];
	u64 least = sample->least, likely = sample->likely;

	if (b->piece && s->cutter.until_probe)
		s->cutter.until_probe--;
	if (company != XS_WITH_OTHERS)
		s->cutter.turn_ns = 0;
	else if (xs_has_grant(s))
		learn_turn(s, b, sample);
	/* Batches that were found finished together cannot be told apart. */
	if (!b->piece || !run->count || sample->estimate != run->ns ||
	    sample->nr_untimed != !run->ns)
		return;

	/* A preempted piece has waited for more than a turn. */
	if (company == XS_ALONE || xs_has_grant(s))
		learn_from_probe(&s->cutter, run, likely, company);
	else
		s->cutter.last.scale = 0;
	/* Waits for others would mean more pieces, and so more waits. */
	if (company == XS_WITH_OTHERS)
		least = 0;
	if (run->scale)
		xs_cost_learn_piece(run, beyond(least, overhead_of(s)),
				    beyond(likely, overhead_of(s)));
}

/* A shim's own reason says more than these, so it stays. */
static void explain_whole(struct xs_stream *s, const struct xs_batch *b)
{
	if (xs_cut_is_off())
		xs_ran_whole(s, XSCHED_WHOLE_OFF);
	else if (READ_ONCE(s->link.progress->whole) <= XSCHED_WHOLE_UNTIMED)
		xs_ran_whole(s, b->has_units ? XSCHED_WHOLE_UNTIMED :
					       XSCHED_WHOLE_RUNTIME);
}

/* Tells telemetry how long the commands of a finished batch took. */
void xs_cut_report(struct xs_stream *s, const struct xs_batch *b,
		   const struct xs_sample *sample)
{
	struct xsched_progress_slot *slot = s->link.progress;
	u64 ns = sample->least / (b->size.commands ?: 1);
	u64 now = s->timing.seen_busy;

	if (!b->piece && ns >= 2 * piece_length(s) && has_reason(s))
		explain_whole(s, b);
	if (ns / NSEC_PER_USEC > READ_ONCE(slot->longest_us) ||
	    now > s->cutter.longest_at + RECENT_NS) {
		WRITE_ONCE(slot->longest_us,
			   min_t(u64, ns / NSEC_PER_USEC, U32_MAX));
		s->cutter.longest_at = now;
	}
}

/* Only once the process has connected. */
bool xs_cut_is_off(void)
{
	return xs_process.settings.cut == XS_CUT_OFF;
}

/* Whether XSCHED_CUT asks for all to be cut, whatever its length. */
bool xs_cut_is_forced(void)
{
	return xs_process.settings.cut == XS_CUT_FORCE;
}

/* How long a piece should take, or 0 if nothing should be cut now. */
u64 xs_piece_ns(struct xs_stream *s)
{
	return READ_ONCE(s->cutter.piece_ns);
}

/*
 * Gives an untimed size the cost per unit of the nearest size that has proved
 * long. A short one will not do, since its time may be mostly overhead.
 */
static void borrow_estimate(struct xs_stream *s, u64 signature, u64 units,
			    u64 long_ns)
{
	u64 key = signature + s->device;

	for (int i = 1; i <= NEIGHBOURS; i++) {
		u64 smaller = 0, larger = 0;

		if (units >> i)
			smaller = xs_cost_of(xs_kind(key, units >> i));
		if (units <= U64_MAX >> i)
			larger = xs_cost_of(xs_kind(key, units << i));
		if (smaller >= long_ns || larger >> i >= long_ns) {
			xs_cost_assume(xs_kind(key, units),
				       smaller >= long_ns ? smaller << i :
							    larger >> i);
			return;
		}
	}
}

/* The estimate for a whole command, or 0 if there is none. */
u64 xs_command_ns(struct xs_stream *s, u64 signature, u64 units)
{
	struct xs_mix_run run = xs_run_of(signature + s->device, units, 0);
	u64 piece_ns = xs_piece_ns(s);

	if (run.ns || !piece_ns || xs_cost_entry(run.kind))
		return run.ns;
	borrow_estimate(s, signature, units, piece_ns);
	return xs_run_estimate(&run);
}

/* From an eighth to a half of the command, with no pattern. */
static u64 uneven_piece(u64 total, u64 left)
{
	u64 spread = total / 2 - total / 8;

	return min(left, total / 8 + 1 + xs_hash(total + left, 32) % spread);
}

/*
 * Whether it is time for a probe, which the caller then makes. It may be a
 * piece with no units at all.
 */
bool xs_wants_probe(struct xs_stream *s)
{
	struct xs_cutter *c = &s->cutter;
	bool takes;

	xs_mutex_lock(&s->lock);
	takes = !c->until_probe;
	if (takes)
		c->until_probe = PROBE_INTERVAL;
	xs_mutex_unlock(&s->lock);
	return takes;
}

/**
 * xs_piece_units() - choose the size of a command's next piece
 * @s: its stream
 * @signature: its &xs_call.signature
 * @total: how many units the whole command has
 * @left: how many of them have yet to be submitted
 * @least: how many units the device holds at once. So few may be waiting for
 *	one another, and fewer would leave part of the device idle.
 *
 * Return: from 1 to @left. It is @left unless the command has proved long.
 */
u64 xs_piece_units(struct xs_stream *s, u64 signature, u64 total, u64 left,
		   u64 least)
{
	u64 piece_ns = xs_piece_ns(s), whole_ns, units, nr;

	least = least ?: 1;
	if (!piece_ns || !left)
		return left;
	if (xs_cut_is_forced())
		return total > least ? uneven_piece(total, left) : left;

	whole_ns = xs_command_ns(s, signature, total);
	if (!whole_ns || whole_ns < piece_ns * 3 / 2)
		return left;
	if (total / least < 2)
		xs_ran_whole(s, XSCHED_WHOLE_FEW_GROUPS);

	/* What is left is divided evenly, so that no last piece is a scrap. */
	units = ((__uint128_t)total * piece_ns + whole_ns / 2) / whole_ns;
	nr = min((left - 1) / (units ?: 1) + 1, left / least);
	if (nr < 2)
		return left;
	/* Near the end, when the host has least else to do. */
	if (nr == 2 && least <= left / 4 && xs_wants_probe(s))
		return least;
	return left / nr + !!(left % nr);
}

/* A command that should have been cut runs whole, and telemetry says why. */
void xs_ran_whole(struct xs_stream *s, enum xsched_whole reason)
{
	WRITE_ONCE(s->link.progress->whole, reason);
}
