/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_BATCH_H
#define XS_BATCH_H

#include "cost.h"
#include "kmod/core/base/list.h"
#include "window.h"

/*
 * A batch fills and runs at the same time, so it has two states. This is how it
 * fills:
 *
 *	         a gate is           it needs
 *	        put before it         a mark
 *	GATING <-------------> OPEN ----------> MARKING
 *	                        |                  |
 *	                        +----> CLOSED <----+
 *	                                 |  its calls have returned, and a
 *	                                 v  runtime that calls back was asked to
 *	                              WATCHED
 *
 * Only an open batch takes commands, and only a watched one can finish.
 */
enum xs_fill {
	XS_FILL_GATING,
	XS_FILL_OPEN,
	XS_FILL_MARKING,
	XS_FILL_CLOSED,
	XS_FILL_WATCHED,
};

/*
 * This is how it runs:
 *
 *	     launched, behind            that gate
 *	     a one-shot gate              is open
 *	PENDING ----------> OPENING ---------------+
 *	  ^ |                                      v
 *	  | +---------- launched otherwise ---> RUNNING ---> DONE
 *	  +--------- its standing gate is shut ----+
 *
 * "Running" means only that nothing of ours keeps it back.
 */
enum xs_run {
	XS_RUN_PENDING,
	XS_RUN_OPENING,
	XS_RUN_RUNNING,
	XS_RUN_DONE,
};

/**
 * struct xs_batch - commands of one stream that are launched together
 * @link: in &xs_stream.batches, then &xs_stream.finished, then &xs_stream.spent
 * @deferred_link: in &xs_stream.deferred while the batch needs a call to the
 *	runtime
 * @events: watches on its commands and mark, for which the runtime has yet to
 *	be asked to call back
 * @seq: its number in the stream, from 1
 * @fill: how far it is filled
 * @run: how far it has run
 * @size: its commands, counting those whose calls have not returned
 * @limit: how large it may grow
 * @gate: the one-shot gate that its commands wait for, or NULL
 * @gate_number: the number of the standing gate before it, or 0
 * @launched_at: when it was last launched
 * @closed_at: when it was closed; the runtime may not have had all its commands
 *	before then
 * @nr_calls: calls that are between xs_enter() and xs_leave() in this batch; a
 *	mark that is being made counts as one
 * @nr_blocking: how many of @nr_calls may not return until their command has
 *	finished
 * @nr_watches: started watches that have not ended
 * @behind_gate: whether a command that joins it is kept back by a gate that is
 *	in the stream already
 * @has_units: whether any of its commands has more than one unit
 * @piece: whether its only command is a piece of a longer one
 * @unmarked: whether its last command has no event, and no mark behind it
 * @seen_ending: whether any of its watches has ended
 * @mix: the kinds of its commands; placed last, since most of it is never
 *	touched
 */
struct xs_batch {
	struct xs_list link;
	struct xs_list deferred_link;
	struct xs_list events;
	u64 seq;
	enum xs_fill fill;
	enum xs_run run;
	struct xs_amount size;
	struct xs_amount limit;
	void *gate;
	u64 gate_number;
	u64 launched_at;
	u64 closed_at;
	u32 nr_calls;
	u32 nr_blocking;
	u32 nr_watches;
	bool behind_gate;
	bool has_units;
	bool piece;
	bool unmarked;
	bool seen_ending;
	struct xs_mix mix;
};

struct xs_stream;

struct xs_batch *xs_batch_new(struct xs_stream *s);
void xs_batch_set_fill(struct xs_stream *s, struct xs_batch *b,
		       enum xs_fill to);
void xs_batch_set_run(struct xs_stream *s, struct xs_batch *b, enum xs_run to);
void xs_batch_estimate(const struct xs_stream *s, struct xs_batch *b);
bool xs_batch_can_be_watched(const struct xs_stream *s,
			     const struct xs_batch *b);
void xs_batch_settle(struct xs_stream *s, struct xs_batch *b);
void xs_batch_retire(struct xs_stream *s, struct xs_batch *b);
void xs_batch_free(struct xs_batch *b);

#endif /* XS_BATCH_H */
