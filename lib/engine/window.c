// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The limits on a stream's window and batches; window.h has the overview.
 */
#include "window.h"

#define HORIZON_NS (400 * NSEC_PER_MSEC)
#define UNTIMED_NS (HORIZON_NS / 16)
/* Within the horizon, batches serve only to show progress. */
#define COARSE_NS (8 * NSEC_PER_MSEC)
/* Work that stands still may grow to this part of the time that it has. */
#define STILL_RATIO 8
#define BATCH_COMMANDS_MAX 256U

/* The budget in commands, which grows in proportion if preempt_us is higher. */
#define BUDGET_COMMANDS 16U
#define BUDGET_COMMANDS_US 500

/* How long the highest count of holders is remembered. */
#define CROWD_NS NSEC_PER_SEC

/*
 * Among how many queues preempt_us is divided: the most holders seen lately.
 * The present count would be too low, because gated batches are sized long
 * before they run, when a program may have fed only the first of its streams.
 * Threads race for these variables, which at worst missizes a few batches.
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
 * @self_suspends: whether the program itself may suspend the stream at any time
 * @now: the time
 */
void xs_window_follow(struct xs_window *w, const struct xsched_grant_slot *slot,
		      bool self_suspends, u64 now)
{
	/*
	 * Read before the flags. The scheduler withdraws a grant before it
	 * counts the preempting queue, so a count that is read with a grant
	 * leaves that queue out.
	 */
	u32 holders = smp_load_acquire(&slot->holders);
	/*
	 * Pairs with the release in xs_slot_publish(), for the rest of the
	 * slot.
	 */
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

/**
 * xs_window_may_append() - whether a batch may go behind work that stands still
 * @w: the window
 * @batch: the batch
 * @still_ns: for how long nothing has finished
 * @collective: whether a collective is in the window, and so explains the wait
 *
 * Return: true if the batch adds little to what a rival has had to wait.
 */
bool xs_window_may_append(const struct xs_window *w, struct xs_amount batch,
			  u64 still_ns, bool collective)
{
	/* Otherwise the work may only be much longer than its estimate. */
	if (!collective && w->used.commands >= w->budget.commands)
		return false;
	return w->used.ns + batch.ns <= still_ns / STILL_RATIO;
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
	 * device that time-slices between processes, it also keeps this
	 * process's turn going, and can be timed with no wait for that turn
	 * included.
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

/* The size limit of a pending batch. A rival may exist by the time it runs. */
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

/*
 * The size limit of a batch that is already launched and still takes commands.
 */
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
