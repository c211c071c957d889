/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_PAUSE_H
#define XS_PAUSE_H

#include "engine.h"

/**
 * DOC: Pausing launched work
 *
 * Some runtimes let a process stop its own work in mid-command, which gives
 * preemption level 3 with no help from a kernel driver. One call stops a whole
 * set of streams, such as those of a CUDA context, so its streams vote. The set
 * is paused while some stream votes for that and none votes to run. A paused
 * stream tells the scheduler that it has drained.
 *
 * Everything that level 1 does goes on as well. So short commands drain without
 * the cost of a pause, and nothing else changes if the runtime refuses one.
 *
 * The runtime's calls are usually quick, but may take a fifth of a second. Each
 * set therefore has a thread of its own to make them.
 */

/*
 *	RUNNING ----------> PAUSING ---------> REFUSED, for good
 *	   ^                   |
 *	   |                   v
 *	RESUMING <--------- PAUSED
 *
 * Work may or may not be running during PAUSING and RESUMING.
 */
enum xs_pause_state {
	XS_PAUSE_RUNNING,
	XS_PAUSE_PAUSING,
	XS_PAUSE_PAUSED,
	XS_PAUSE_RESUMING,
	XS_PAUSE_REFUSED,
};

enum xs_vote {
	XS_VOTE_NONE,
	XS_VOTE_PAUSE,
	XS_VOTE_RUN,
	XS_NR_VOTES
};

/**
 * struct xs_paused_time - for how long a set's work has stood still
 * @least: the time between the end of a pause call and the start of a resume
 * @most: @least, plus the time in those calls
 */
struct xs_paused_time {
	u64 least;
	u64 most;
};

/**
 * struct xs_voter - a stream's part in pausing
 * @set: the set that it is paused with, or NULL if it cannot be; constant
 * @vote: its vote
 * @state: the set's state when the stream last voted. A paused set that is
 *	about to be resumed counts as resuming.
 * @counted: the set's paused time, as far as the stream's timing allows for it
 * @draining_since: since when it has had work in flight and no grant, or 0
 */
struct xs_voter {
	struct xs_pause_set *set;
	enum xs_vote vote;
	enum xs_pause_state state;
	struct xs_paused_time counted;
	u64 draining_since;
};

/* Is called on a set's thread, with no lock held, after each of its calls. */
typedef void xs_pause_changed_fn(struct xs_pause_set *set);

void xs_pause_join(struct xs_voter *voter, const struct xs_stream_desc *desc,
		   xs_pause_changed_fn *changed);
void xs_pause_leave(struct xs_voter *voter);
void xs_pause_vote(struct xs_voter *voter, enum xs_vote vote);
struct xs_paused_time xs_pause_elapsed(struct xs_voter *voter);

#endif /* XS_PAUSE_H */
