/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A stream, as the files of the engine share it. Each of them calls only those
 * that come before it here:
 *
 *	cost, window, helpers, pause, process, table, names, loans, batch,
 *	watch, gates, mark, reprieve, waits, cut, timing, vote, launch, advance,
 *	submit, depend, sync, collective, open
 *
 * A function that takes a stream needs its lock, unless it is in engine.h or
 * says otherwise. The stream's lock is the outermost. Inside it come the locks
 * of the loans, the helper threads, the pauses, the table of streams and the
 * transport.
 */
#ifndef XS_STREAM_H
#define XS_STREAM_H

#include "cut.h"
#include "lib/base/lock.h"
#include "pause.h"
#include "process.h"

/**
 * enum xs_wait - why a stream's oldest work cannot run; the highest applies
 * @XS_WAIT_NONE: the work can run, or depends only on work that this device is
 *	running
 * @XS_WAIT_ELSEWHERE: the work depends on a stream that has no grant, or is on
 *	another device. Such a wait ends with no help from the program.
 * @XS_WAIT_HOST: the work is blocked: its chain of dependencies ends at
 *	something that the host or another process must signal
 */
enum xs_wait {
	XS_WAIT_NONE,
	XS_WAIT_ELSEWHERE,
	XS_WAIT_HOST,
};

/**
 * struct xs_gates - the numbers of a stream's marks and standing gates
 * @issued: the last number that has been given out
 * @open: the gates up to this number are open
 * @pinned: the gates up to this number cannot be shut again, since a batch with
 *	no gate has been launched behind them
 * @numbering: whether a thread is putting @issued into the stream
 */
struct xs_gates {
	u64 issued;
	u64 open;
	u64 pinned;
	bool numbering;
};

/**
 * struct xs_timing - when a stream's oldest batch began, as far as is known
 * @earliest: the oldest batch had not begun before this time
 * @latest: the oldest batch had certainly begun by this time
 * @seen_busy: when the oldest batch was last seen unfinished
 * @poll_at: when to poll the stream next, or U64_MAX
 * @checked_at: when &xs_backend.broken was last due
 * @holders_seq: &xsched_grant_slot.holders_seq at the time @latest
 * @holders: how many queues held the device at the time @latest
 * @shared: whether the device's holders at the time @latest belonged to several
 *	processes
 * @proven: commands that have finished since the stream was last idle, or last
 *	overran an estimate by more than its budget
 * @prompt: whether the runtime's callbacks come in time: the last event to end
 *	was reported by a callback, not found by a poll
 */
struct xs_timing {
	u64 earliest;
	u64 latest;
	u64 seen_busy;
	u64 poll_at;
	u64 checked_at;
	u32 holders_seq;
	u32 holders;
	bool shared;
	u32 proven;
	bool prompt;
};

/**
 * struct xs_report - what the scheduler has been told of a stream
 * @busy_periods: how many times a doorbell has taken the stream from idle to
 *	busy; the doorbell's count of submitted work
 * @idle_at: when the stream last finished all its batches
 * @streak: how many times in a row new work has come just after @idle_at
 * @busy: whether the last doorbell said that the stream has work
 * @expects_work: whether the stream asks for the device ahead of a command; at
 *	most until its next poll
 * @owes_drain: whether the scheduler may think that work is on the device
 * @progressed: whether a batch has finished since the last report
 */
struct xs_report {
	u64 busy_periods;
	u64 idle_at;
	u32 streak;
	bool busy;
	bool expects_work;
	bool owes_drain;
	bool progressed;
};

/**
 * struct xs_waiting - where the search for a batch that can run resumes
 * @batch: this batch of an unordered stream, and every older one, waits for a
 *	dependency; or NULL to search from the start
 * @dependency: the dependency that @batch waits for
 */
struct xs_waiting {
	const struct xs_batch *batch;
	const struct xs_watch *dependency;
};

/**
 * struct xs_borrower - a stream's inherited priority; under the loans' lock
 * @inherited: the priority that the scheduler was last told
 * @next: the new value of @inherited, while loans.c works it out
 * @reprieved: whether @inherited is at least the lowest priority that runs
 */
struct xs_borrower {
	s32 inherited;
	s32 next;
	bool reprieved;
};

/**
 * struct xs_place - a stream's place in a list; under the table's lock
 * @link: in the list of all streams or of active ones, or in none
 * @order: rises along the list, so that a visit can find its place again
 */
struct xs_place {
	struct xs_list link;
	u64 order;
};

/**
 * DOC: A stream's states
 *
 * A stream has no enum of its own, since its state follows from its batches:
 *
 * =========  ==============================================================
 * resting    It has no work, and no helper thread visits it (!@active).
 * idle       It has no work, and stays active for a few more ticks.
 * lingering  It has no work, and has yet to say so (&xs_report.busy).
 * busy       It has batches, and has asked the scheduler for the device.
 * dormant    All its work waits for dependencies (@dormant).
 * paused     It is busy, and its launched work is stopped (@voter).
 * stuck      It is busy, but its oldest batch seems to spin (@stuck).
 * =========  ==============================================================
 *
 * In any of these it may be @closed. It is freed once it is closed and resting,
 * and no caller has a reference.
 */

/**
 * struct xs_stream - a runtime's command queue, and its queue in the scheduler
 * @desc: the runtime's side; constant
 * @link: the scheduler's side; constant
 * @device: a hash of the key of its device; constant
 * @one_shot: whether it uses one-shot gates; constant
 * @refs: atomic; the table has one until the stream is closed, and the active
 *	list has one while @active
 * @self_suspends: atomic: whether the program may suspend it at any time, which
 *	is a reason to restrain it
 * @barred: atomic: whether the program has given it XSCHED_PRIORITY_NEVER
 * @abandoned: atomic: whether its context is being destroyed, so that none of
 *	its work is kept back any more
 * @shown_wait: atomic: the &xs_stream.wait that other streams get by depending
 *	on this one
 * @nr_finishing: atomic: threads between xs_finish_begin() and xs_finish_end()
 * @in_all: in the list of all streams
 * @in_active: in the list of active streams
 * @hash_next: the next stream in its hash chain; under the table's lock
 * @opens: the program's references to the handle; under the table's lock
 * @borrower: its part in priority inheritance
 * @lock: protects every member below it, and the stream's batches and watches
 * @changed: signalled when a call leaves, a batch changes its fill state, a use
 *	of the handle ends, or the deferred calls are done
 * @launched: signalled when a batch is launched; held threads sleep on it
 * @batches: unfinished batches, oldest first
 * @open: the last batch, until it is closed
 * @pending: the first batch that is not launched
 * @deferred: batches that need a call to the runtime
 * @finished: batches whose times have yet to be learned
 * @spent: finished batches whose gates have yet to be released
 * @watches: started watches on the stream's own commands and marks
 * @dependencies: watches on what its commands wait for, oldest first
 * @new_dependencies: dependencies for which the runtime has yet to be asked to
 *	call back
 * @ended: watches whose events have yet to be released
 * @window: its flow control
 * @cutter: how its long commands are cut
 * @gates: its standing gates
 * @timing: what is known of its oldest batch
 * @voter: whether it wants its launched work paused, and whether that is
 * @report: what the scheduler knows
 * @waiting: saves walking a long chain of waiting batches again for each new
 *	command
 * @wait: why its oldest work cannot run
 * @submitted: batches ever begun
 * @completed: batches that have finished
 * @collective_seq: &xs_batch.seq of the last batch with a launched collective
 * @held_seq: &xs_batch.seq of the last batch that a thread has been held for
 * @backlog_seq: @submitted when the process last got a reprieve
 * @nr_commands: how many commands the runtime has accepted
 * @ticket: &xs_process.syncs when the stream last got a command or a
 *	dependency; only a wait with a later ticket covers all its work
 * @nr_inflight: batches that are launched and have not finished
 * @nr_calls: calls that are between xs_enter() and xs_leave()
 * @nr_users: threads that are between xs_handle_take() and xs_handle_drop()
 * @active: whether the helper threads visit it
 * @dormant: whether all its work waits for dependencies, so that it does not
 *	ask for the device
 * @stuck: whether its oldest batch is presumed to spin until later work is
 *	submitted, so that the window no longer keeps that work back
 * @halted: whether it is suspended, and has work that is kept back
 * @expects_sync: whether its only batch goes without a mark for now, because
 *	the program will probably wait for it, which shows its end for free
 * @serving: whether a thread is making the stream's deferred calls
 * @poll_due: a deferred call: ask the runtime what has finished
 * @seal_due: a deferred call: close the open batch, if it is the oldest
 * @closed: whether the handle may no longer be used
 */
struct xs_stream {
	struct xs_stream_desc desc;
	struct xs_link link;
	u64 device;
	bool one_shot;
	u32 refs;
	bool self_suspends;
	bool barred;
	bool abandoned;
	enum xs_wait shown_wait;
	u32 nr_finishing;
	struct xs_place in_all;
	struct xs_place in_active;
	struct xs_stream *hash_next;
	u32 opens;
	struct xs_borrower borrower;

	struct xs_mutex lock;
	struct xs_cond changed;
	struct xs_cond launched;
	struct xs_list batches;
	struct xs_batch *open;
	struct xs_batch *pending;
	struct xs_list deferred;
	struct xs_list finished;
	struct xs_list spent;
	struct xs_list watches;
	struct xs_list dependencies;
	struct xs_list new_dependencies;
	struct xs_list ended;
	struct xs_window window;
	struct xs_cutter cutter;
	struct xs_gates gates;
	struct xs_timing timing;
	struct xs_voter voter;
	struct xs_report report;
	struct xs_waiting waiting;
	enum xs_wait wait;
	u64 submitted;
	u64 completed;
	u64 collective_seq;
	u64 held_seq;
	u64 backlog_seq;
	u64 nr_commands;
	u64 ticket;
	u32 nr_inflight;
	u32 nr_calls;
	u32 nr_users;
	bool active;
	bool dormant;
	bool stuck;
	bool halted;
	bool expects_sync;
	bool serving;
	bool poll_due;
	bool seal_due;
	bool closed;
};

static inline struct xs_batch *xs_head(const struct xs_stream *s)
{
	return xs_list_first(&s->batches, struct xs_batch, link);
}

static inline bool xs_has_work(const struct xs_stream *s)
{
	return !xs_list_empty(&s->batches) || !xs_list_empty(&s->dependencies);
}

/* Whether a thread is waiting for its batch to be launched. */
static inline bool xs_holds_thread(const struct xs_stream *s)
{
	return s->pending && s->pending->seq <= s->held_seq;
}

static inline bool xs_calls_back(const struct xs_stream *s)
{
	return s->desc.backend->notify && !s->desc.no_callbacks;
}

/*
 * Whether gates stop everything behind them in the stream. If so, a slow call
 * can put its command behind a gate that was meant for a later batch.
 */
static inline bool xs_has_gates_in_line(const struct xs_stream *s)
{
	return s->desc.words || (s->one_shot && !s->desc.unordered);
}

/* Whether the stream runs freely: after an error, or as its context goes. */
static inline bool xs_is_unscheduled(const struct xs_stream *s)
{
	return xs_failed() || READ_ONCE(s->abandoned);
}

static inline u32 xs_grant_flags(const struct xs_stream *s)
{
	if (xs_is_unscheduled(s))
		return XSCHED_GRANT_RUN;
	/*
	 * Pairs with the release in xs_slot_publish(), for the rest of the
	 * slot.
	 */
	return smp_load_acquire(&s->link.grant->flags);
}

static inline bool xs_has_grant(const struct xs_stream *s)
{
	return xs_grant_flags(s) & XSCHED_GRANT_RUN;
}

/*
 * Sleeps on &xs_stream.changed, unlocked. Returns false if @until has passed.
 */
static inline bool xs_stream_wait(struct xs_stream *s, u64 until)
{
	return xs_cond_wait(&s->changed, &s->lock, until);
}

/* table.c. Only the last two need the stream's lock. */
void xs_table_add(struct xs_stream *s);
struct xs_stream *xs_table_remove(const struct xs_backend *backend,
				  void *handle);
void xs_stream_activate(struct xs_stream *s);
void xs_stream_deactivate(struct xs_stream *s);

/* loans.c. None needs a stream's lock. */
bool xs_loan_add(struct xs_stream *waiter, struct xs_stream *source);
void xs_loan_drop(struct xs_stream *waiter, struct xs_stream *source);
void xs_loans_update(void);
void xs_loans_reprieve(struct xs_stream *s, bool reprieved);

/* reprieve.c */
void xs_reprieve_follow(struct xs_stream *s);
void xs_reprieve_recheck(void);

#endif /* XS_STREAM_H */
