// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Standing gates. Before each batch the stream writes a number to one word of
 * memory, and then waits until another word is as high:
 *
 *	... batch | reached = 7; wait for open >= 7 | batch | reached = 8; ...
 *
 * So "reached" tells which batches have finished, and "open" which may start.
 * Everything here is a load or a store. It must never call the runtime, whose
 * lock may be held by a call that waits for the very work behind these gates.
 */
#include "gates.h"

#define STANDSTILL_NS (20 * NSEC_PER_MSEC)

/*
 * Whether a new batch gets a standing gate. Unless XSCHED_METHOD insists, it
 * gets none in these cases:
 *
 * - The process's streams are not granted together. They may share a hardware
 *   channel, where one stream's shut gate would stop the others.
 * - The driver can stop launched work, which makes gates needless.
 *
 * A process in a gang has given gates up altogether: once the scheduler has
 * counted a collective, it must run, and so must all that it waits for.
 */
bool xs_gates_stand(const struct xs_stream *s)
{
	const struct xsched_grant_slot *slot = s->link.grant;

	if (!s->desc.words || xs_gates_are_given_up())
		return false;
	return xs_process.settings.method == XS_METHOD_GATE ||
	       (!READ_ONCE(slot->apart) && READ_ONCE(slot->level) == 1);
}

/*
 * When a process's streams stop being granted together, the gates already in
 * them remain. A sibling's shut gate could then stop this stream although it
 * has the grant, through a shared channel or a call that holds the driver's
 * lock. So if this stream stands still for too long, the process gives gates
 * up.
 */
void xs_gates_check_siblings(const struct xs_stream *s, u64 now)
{
	if (s->desc.words && s->nr_inflight && !s->dormant && xs_has_grant(s) &&
	    READ_ONCE(s->link.grant->apart) &&
	    xs_process.settings.method != XS_METHOD_GATE &&
	    now > s->timing.latest + xs_head(s)->size.ns + STANDSTILL_NS)
		WRITE_ONCE(xs_process.gates_given_up, true);
}

/* The last number that the device has written, widened from 32 bits. */
static u64 reached(const struct xs_stream *s)
{
	/*
	 * Pairs with the device's write, which comes after the batch's results.
	 */
	u32 word = smp_load_acquire(&s->desc.words->reached);

	return s->gates.issued - (u32)(s->gates.issued - word);
}

static void end_up_to(struct xs_stream *s, struct xs_list *list, u64 number)
{
	struct xs_watch *watch;

	while ((watch = xs_first_watch(list)) && watch->number <= number &&
	       xs_watch_claim(watch))
		xs_watch_end(s, watch);
}

/* Ends the watches whose numbers the device has come to. */
void xs_gates_read(struct xs_stream *s, u64 now)
{
	u64 number = reached(s);

	end_up_to(s, &s->dependencies, number);
	end_up_to(s, &s->watches, number);
	if (xs_list_empty(&s->finished) &&
	    (xs_head_dependency(s) || !xs_list_empty(&s->watches)))
		s->timing.seen_busy = now;
}

static void set_open(struct xs_stream *s, u64 number)
{
	__atomic_store_n(&s->desc.words->open, (u32)number, __ATOMIC_SEQ_CST);
}

/* To be called when a batch is launched, with a standing gate or without. */
void xs_gates_open(struct xs_stream *s, const struct xs_batch *b)
{
	if (!b->gate_number) {
		s->gates.pinned = s->gates.open;
		return;
	}
	s->gates.open = b->gate_number;
	set_open(s, s->gates.open);
}

/**
 * xs_gates_shut() - recall the batches that the device has not come to
 * @s: the stream
 * @spare_oldest: whether its oldest batch stays launched in any case
 *
 * The device may be on either side of the last gate that it has reached, so
 * that one stays open. Its batch is what a rival waits for.
 */
void xs_gates_shut(struct xs_stream *s, bool spare_oldest)
{
	const struct xs_batch *head = xs_head(s);
	u64 keep = s->gates.pinned, seen, open;
	struct xs_batch *b;

	if (spare_oldest && head)
		keep = max(keep, head->gate_number);
	/*
	 * If the device moved on meanwhile, it may be past a gate: try again.
	 */
	do {
		seen = reached(s);
		open = max(keep, seen);
		open = min(open, s->gates.open);
		set_open(s, open);
		/* The store must be visible before the device is looked at. */
		smp_mb();
	} while (reached(s) != seen);
	s->gates.open = open;

	for (;;) {
		struct xs_list *next = s->pending ? &s->pending->link :
						    &s->batches;

		b = xs_list_item(&s->batches, next->prev, typeof(*b), link);
		if (!b || b->gate_number <= open)
			break;
		xs_batch_set_run(s, b, XS_RUN_PENDING);
	}
}
