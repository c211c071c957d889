// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Timing batches, and choosing when to poll them. The end of a batch is known
 * only to lie between two polls, so its time is a range. The range may also
 * include another queue's work; the grant slot's count of holders shows when.
 */
#include "launch.h"

/*
 * The time between polls of a batch that is not awaited, and the most
 * otherwise.
 */
#define INTERVAL_NS NSEC_PER_MSEC
/*
 * For an awaited batch, the time between polls is the longest of: a minimum, a
 * fraction of its estimate, and a fraction of how long it is overdue.
 */
#define INTERVAL_MIN_NS (15 * NSEC_PER_USEC)
#define COST_PART 32
#define OVERDUE_PART 4
/* Between polls that only check that the runtime's callbacks still come. */
#define BACKSTOP_NS (10 * NSEC_PER_MSEC)
/*
 * How long a device that time-slices by itself may stay with another process.
 */
#define TURN_NS (2500 * NSEC_PER_USEC)
/* An idle stream has this many more ticks, to spare its next work a wake-up. */
#define IDLE_TICKS 3

static void note_holders(struct xs_stream *s)
{
	s->timing.holders_seq = READ_ONCE(s->link.grant->holders_seq);
	s->timing.holders = READ_ONCE(s->link.grant->holders);
	s->timing.shared = READ_ONCE(s->link.grant->shared);
}

/* To be called when a batch is launched with no other in flight. */
void xs_timing_start(struct xs_stream *s, u64 now)
{
	s->timing.earliest = now;
	s->timing.latest = now;
	note_holders(s);
}

/* Whether no other queue has held the device since the oldest batch began. */
static bool was_alone(const struct xs_stream *s)
{
	const struct xsched_grant_slot *slot = s->link.grant;

	return s->timing.holders <= 1 && READ_ONCE(slot->holders) <= 1 &&
	       s->timing.holders_seq == READ_ONCE(slot->holders_seq);
}

/*
 * Whether the device worked on this stream alone, with no gap, between two
 * polls. Such samples follow each other, so time that one misses is counted in
 * the next, and they are right on average. No later sample corrects any other
 * kind, which is therefore taken at its upper bound.
 */
static bool ran_throughout(const struct xs_stream *s,
			   const struct xs_batch *last)
{
	return s->nr_inflight && !s->desc.unordered && was_alone(s) &&
	       last->closed_at <= s->timing.latest && !xs_head_dependency(s);
}

/* How late a batch may be for no other reason than other processes' turns. */
static u64 allowance(const struct xs_stream *s)
{
	const struct xsched_grant_slot *slot = s->link.grant;
	u32 holders = max(s->timing.holders, READ_ONCE(slot->holders));

	if (!s->timing.shared && !READ_ONCE(slot->shared))
		return 0;
	return TURN_NS * (max(holders, 2U) - 1);
}

/*
 * The least time that the oldest batch itself took. On a shared device only an
 * overrun that is far beyond a fair part counts. Otherwise equals would inflate
 * each other's estimates, until one of them had nearly the whole device.
 */
static u64 own_time(const struct xs_stream *s, const struct xs_batch *b)
{
	const struct xs_timing *t = &s->timing;
	u64 began = max(t->latest, b->closed_at) + allowance(s);
	u64 least = t->seen_busy - min(began, t->seen_busy);
	u32 holders = max(t->holders, READ_ONCE(s->link.grant->holders));

	return was_alone(s) ? least : least / (2ULL * max(holders, 2U));
}

static enum xs_company company_of(const struct xs_stream *s)
{
	if (was_alone(s))
		return XS_ALONE;
	return allowance(s) ? XS_WITH_OTHERS : XS_WITH_SIBLINGS;
}

static void learn_from(struct xs_stream *s, struct xs_batch *b,
		       const struct xs_sample *sample)
{
	xs_cut_report(s, b, sample);
	xs_cut_learn(s, b, sample, company_of(s));
	if (!b->piece)
		xs_cost_learn(&b->mix, sample);
}

/* Learns from the finished batches up to @last, whose time is @sample. */
static void learn_up_to(struct xs_stream *s, const struct xs_batch *last,
			struct xs_sample sample)
{
	struct xs_batch *b;
	bool more;

	xs_list_for_each(b, &s->finished, link) {
		xs_sample_add(&sample, &b->mix);
		if (b == last)
			break;
	}
	do {
		b = xs_list_first(&s->finished, struct xs_batch, link);
		more = b != last;
		/* With a call left in it, its mark came before that command. */
		if (!s->stuck && !b->nr_calls)
			learn_from(s, b, &sample);
		s->timing.proven += b->size.commands;
		xs_batch_retire(s, b);
	} while (more);
}

/* Takes the times of the batches that have just finished, and retires them. */
void xs_timing_learn(struct xs_stream *s, u64 now)
{
	struct xs_batch *first =
		xs_list_first(&s->finished, typeof(*first), link);
	struct xs_batch *last =
		container_of(s->finished.prev, typeof(*last), link);
	struct xs_timing *t = &s->timing;
	struct xs_sample sample = { .least = own_time(s, first) };
	struct xs_sample expected = {};
	u64 seen_busy = min(max(t->seen_busy, t->latest), now), overrun;

	/* Its commands need not have waited for those that finished before. */
	if (s->desc.unordered)
		t->earliest = min(t->earliest, first->launched_at);
	sample.unbiased = ran_throughout(s, last);
	sample.likely = now - (sample.unbiased ? t->latest : t->earliest);

	/* Batches that are found finished together share their time. */
	xs_sample_add(&expected, &first->mix);
	overrun = sample.least - min(expected.estimate, sample.least);
	if ((overrun || !was_alone(s)) && first != last) {
		sample.unbiased = false;
		learn_up_to(s, first, sample);
		sample.likely = now - seen_busy;
	}
	if (first != last)
		sample.least = 0;
	learn_up_to(s, last, sample);

	/* A batch that ran far over may be the first of many. */
	if (!xs_head(s) || overrun > s->window.budget.ns)
		t->proven = 0;
	s->stuck = false;
	xs_timing_start(s, now);
	t->earliest = seen_busy;
}

/* The next poll of an awaited batch, timed for when it should end. */
static u64 next_close_poll(const struct xs_stream *s, u64 now)
{
	u64 began = min(s->timing.latest, now), cost, due, first, interval;
	struct xs_sample expected = {};

	if (!xs_head_dependency(s))
		xs_sample_add(&expected, &xs_head(s)->mix);
	cost = expected.estimate;
	due = began + cost + (xs_may_run(s) ? allowance(s) : 0);
	interval = (now - min(due, now)) / OVERDUE_PART;

	if (s->nr_inflight > 1 && xs_may_run(s)) {
		/*
		 * The next batch keeps the device busy, so one poll at the
		 * estimated end will do. On a shared device the estimate may
		 * include others' time, so start earlier.
		 */
		first = began + (s->window.shared ? cost / 4 : cost);
		interval = max(interval, cost / OVERDUE_PART);
	} else {
		/* Begin early, or an estimate could never come down. */
		first = min(s->timing.earliest, now);
		/* No wait of the program shows that a piece was far shorter. */
		if (xs_head(s)->piece && now < first + cost / 8)
			first += cost / 8;
		else
			first += cost * 7 / 8;
		interval = max(interval, cost / COST_PART);
	}
	interval = max_t(u64, interval, INTERVAL_MIN_NS);
	return min(max(now + interval, first), now + INTERVAL_NS);
}

/* On a grid, so that any number of streams share one wake-up. */
static u64 next_multiple(u64 now, u64 interval)
{
	return now - now % interval + interval;
}

/* When the stream should next be polled, or U64_MAX if it need not be. */
u64 xs_timing_next_poll(const struct xs_stream *s, u64 now)
{
	const struct xs_watch *dependency = xs_head_dependency(s);
	/* Nothing calls back when another stream's wait changes. */
	bool told = s->timing.prompt && !s->expects_sync &&
		    !(dependency && dependency->source);
	u64 interval = told ? BACKSTOP_NS : INTERVAL_NS;

	if (!s->nr_inflight && !dependency) {
		if (s->pending)
			return U64_MAX;
		if (s->report.busy && xs_lingers(s))
			return now + XS_LINGER_NS;
		if (!s->report.busy &&
		    now - s->report.idle_at >= IDLE_TICKS * interval)
			return U64_MAX;
	} else if (!s->timing.prompt && s->nr_inflight &&
		   (s->dormant || xs_is_awaited(s))) {
		return next_close_poll(s, now);
	}
	return next_multiple(now + interval / 2, interval);
}
