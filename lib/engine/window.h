/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_WINDOW_H
#define XS_WINDOW_H

#include "lib/base/base.h"
#include "uapi/xsched.h"

/**
 * DOC: Flow control
 *
 * The window is a stream's launched work that has not finished. Launched work
 * cannot be taken back, so the window is how long a more urgent program would
 * wait. All the limits on it are in window.c.
 *
 * A stream is restrained while the scheduler has a reason: a rival, a share or
 * a cap. Its window is then limited to its budget: its part of preempt_us, and
 * at most 16 commands in case their estimates are wrong. Otherwise the limit is
 * the horizon, 400 ms, which only keeps a backlog short enough to end while an
 * urgent program starts up. An empty window always has room for one batch, and
 * for two while another process holds the device as well.
 *
 * Batches behind standing gates can be recalled, so any number of them may be
 * launched. A rival then waits for one batch. Such a batch is limited to the
 * budget if the stream is restrained, or if the batch lies beyond the horizon.
 *
 * A command that has never been timed is a batch by itself. It counts as a
 * whole budget, or as a sixteenth of the horizon if that is more.
 */

/**
 * struct xs_amount - an amount of work
 * @ns: its estimated time
 * @commands: how many commands it has
 */
struct xs_amount {
	u64 ns;
	u32 commands;
};

/**
 * struct xs_window - a stream's window, and its limits
 * @used: the work in the window, except for a batch that still takes commands
 * @batches: how many batches @used counts
 * @budget: the most work that a rival should wait for
 * @untimed_ns: what a command with no estimate counts for
 * @threshold: the program's limit on commands in the window
 * @batch_size: the program's limit on commands in a batch
 * @restrained: whether the stream was restrained when it last had a grant
 * @shared: whether another process holds the device too
 */
struct xs_window {
	struct xs_amount used;
	u32 batches;
	struct xs_amount budget;
	u64 untimed_ns;
	u32 threshold;
	u32 batch_size;
	bool restrained;
	bool shared;
};

void xs_window_follow(struct xs_window *w, const struct xsched_grant_slot *slot,
		      bool self_suspends, u64 now);
bool xs_window_may_append(const struct xs_window *w, struct xs_amount batch,
			  u64 still_ns, bool collective);
bool xs_window_has_room(const struct xs_window *w, struct xs_amount batch,
			bool recallable);
struct xs_amount xs_window_pending_size(const struct xs_window *w, bool held);
struct xs_amount xs_window_launched_size(const struct xs_window *w, bool held,
					 bool recallable);

#endif /* XS_WINDOW_H */
