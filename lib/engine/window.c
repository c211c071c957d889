// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The limits on a stream's window and batches; window.h has the overview.
 */
#include "window.h"

#define HORIZON_NS (400 * NSEC_PER_MSEC)
#define UNTIMED_NS (HORIZON_NS / 16)
/* Within the horizon, batches serve only to show progress. */
#define COARSE_NS (8 * NSEC_PER_MSEC)
#define BATCH_COMMANDS_MAX 256U

/* A slice has this many commands, or more where preempt_us is above this. */
#define BUDGET_COMMANDS 16U
#define BUDGET_COMMANDS_US 500

/* How long it is remembered that the device had many holders. */
#define CROWD_NS NSEC_PER_SEC

/*
 * Among how many queues preempt_us is divided. Gated batches are cut long
 * before they run, when a program may have fed only the first of its streams,
 * so this is the most that there have lately been. Threads race for it, and any
 * outcome will do.
 */
static u32 crowd_of(u32 holders, u64 now)
{
	static u64 seen_at;
	static u32 crowd;

	if (holders >= READ_ONCE(crowd) ||
	    now > READ_ONCE(seen_at) + CROWD_NS) {
		WRITE_ONCE(crowd, holders);
		WRITE_ONCE(seen_at, now);
	}
	return READ_ONCE(crowd) ?: 1;
}

/**
 * xs_window_follow() - take the limits from the scheduler
 * @w: the window
 * @slot: the stream's grant slot
 * @self_suspends: whether the program itself may stop the stream at any time
 * @now: the time
 */
void xs_window_follow(struct xs_window *w, const struct xsched_grant_slot *slot,
		      bool self_suspends, u64 now)
{
	/* Pairs with the scheduler's release: a preemptor is not counted. */
	u32 holders = smp_load_acquire(&slot->holders);
	/* Pairs with the same: the rest of the slot is as new as the flags. */
	u32 flags = smp_load_acquire(&slot->flags);
	u32 us = READ_ONCE(slot->batch_us);

	if (flags & XSCHED_GRANT_RUN)
		w->restrained = READ_ONCE(slot->depth) ||
				(self_suspends && READ_ONCE(slot->level) == 1);
	else
		holders = 1;

	w->shared = holders > 1 && READ_ONCE(slot->shared);
	w->budget.ns = us * NSEC_PER_USEC;
	w->untimed_ns = max_t(u64, UNTIMED_NS, w->budget.ns);
	if (w->restrained)
		w->budget.ns /= crowd_of(holders, now);
	w->budget.commands = clamp_t(u32,
				     us * BUDGET_COMMANDS / BUDGET_COMMANDS_US,
				     BUDGET_COMMANDS, BATCH_COMMANDS_MAX);
	w->threshold = READ_ONCE(slot->threshold) ?: U32_MAX;
	w->batch_size = READ_ONCE(slot->batch_size) ?: U32_MAX;
}

static struct xs_amount limit_of(const struct xs_window *w, bool recallable)
{
	struct xs_amount limit = { HORIZON_NS, U32_MAX };

	if (recallable)
		limit.ns = U64_MAX;
	else if (w->restrained)
		limit = w->budget;
	limit.commands = min(limit.commands, w->threshold);
	return limit;
}

bool xs_window_has_room(const struct xs_window *w, struct xs_amount batch,
			bool recallable)
{
	struct xs_amount limit = limit_of(w, recallable);

	if (!w->batches)
		return true;
	if (w->used.commands + batch.commands > limit.commands)
		return false;
	/*
	 * A second batch keeps the device busy, however long the first is. On a
	 * shared device it keeps the stream's turn, and its time is the only
	 * one that has no wait for that turn in it.
	 */
	return w->used.ns + batch.ns <= limit.ns ||
	       ((!w->restrained || w->shared) && w->batches == 1);
}

static struct xs_amount within_hints(const struct xs_window *w,
				     struct xs_amount size)
{
	u32 most = min(w->threshold, w->batch_size);

	size.commands = min(size.commands, most);
	return size;
}

/* How large a batch may grow that is not launched, and may meet any rival. */
struct xs_amount xs_window_pending_size(const struct xs_window *w, bool held)
{
	struct xs_amount size = w->budget;

	/* A held thread submits one half while the device runs the other. */
	if (held) {
		size.ns /= 2;
		size.commands /= 2;
	}
	return within_hints(w, size);
}

/* How large a batch may grow that is launched while it takes commands. */
struct xs_amount xs_window_launched_size(const struct xs_window *w, bool held,
					 bool recallable)
{
	struct xs_amount limit = limit_of(w, recallable);
	struct xs_amount size = xs_window_pending_size(w, held);

	if (!w->restrained && w->used.ns < HORIZON_NS) {
		size.ns = max_t(u64, COARSE_NS, w->budget.ns);
		size.commands = BATCH_COMMANDS_MAX;
	}
	limit.ns -= min(limit.ns, w->used.ns);
	limit.commands -= min(limit.commands, w->used.commands);
	size.ns = min(size.ns, limit.ns);
	size.commands = min(size.commands, limit.commands);
	return within_hints(w, size);
}
