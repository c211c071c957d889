/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the files of the engine share with each other.
 *
 * A stream's lock is the outermost. Inside it come the locks of the loans, the
 * helper threads, the table of streams and the transport.
 */
#ifndef XS_INTERNAL_H
#define XS_INTERNAL_H

#include <pthread.h>

#include "engine.h"
#include "kmod/core/hints.h"
#include "kmod/core/list.h"
#include "settings.h"
#include "transport.h"

#define XS_BATCH_COMMANDS_MAX 256

/* How often a stream that waits for the runtime is looked at. */
#define XS_TICK_NS (10 * NSEC_PER_MSEC)

/**
 * struct xs_command - a command that the runtime has accepted
 * @event: ends with it
 * @kind: its place in the table of costs
 */
struct xs_command {
	void *event;
	u8 kind;
};

/**
 * struct xs_batch - commands that are launched together; its stream's lock
 * @link: in &xs_stream.batches, and then in &xs_stream.spent
 * @chore: in &xs_stream.chores while @gate_due or @watch_due
 * @seq: its number in the stream, from 1
 * @gate: what its commands wait for until it is launched, or NULL
 * @commands: those that the runtime has accepted
 * @nr_commands: how many it has
 * @capacity: how many @commands has room for
 * @nr_calls: calls that have entered it and not left
 * @nr_blocking: how many of them may wait for their command
 * @nr_watches: unfinished watches on its commands
 * @cost_ns: the estimated time of its commands and calls
 * @started: when it could first have run
 * @launched: whether it may run
 * @in_window: whether it counts against what the stream may have in flight
 * @gate_used: whether an accepted command waits for @gate
 * @gate_due: whether @gate has yet to be opened, now that it is launched
 * @watch_due: whether it has all its commands, and nothing watches them yet
 * @suspect: whether its time may have gone on waiting for the program
 * @overtaken: whether a later batch may be ahead of it in the runtime
 */
struct xs_batch {
	struct xs_list link;
	struct xs_list chore;
	u64 seq;
	void *gate;
	struct xs_command *commands;
	u32 nr_commands;
	u32 capacity;
	u32 nr_calls;
	u32 nr_blocking;
	u32 nr_watches;
	u64 cost_ns;
	u64 started;
	bool launched;
	bool in_window;
	bool gate_used;
	bool gate_due;
	bool watch_due;
	bool suspect;
	bool overtaken;
};

/**
 * struct xs_watch - waits for an event to end
 * @link: in one of its stream's lists of watches
 * @stream: the stream, of which it holds a reference until it has ended
 * @event: the event
 * @batch: the batch of the event, or NULL if the stream depends on the event
 * @source: for a dependency, the stream of the event, or NULL
 * @seq: for a dependency, the first batch that may wait for it
 * @generation: that of the process which made it
 * @refs: atomic: the engine's, and the runtime's until it has notified
 * @claimed: atomic: whether anyone has seen the event end
 */
struct xs_watch {
	struct xs_list link;
	struct xs_stream *stream;
	void *event;
	struct xs_batch *batch;
	struct xs_stream *source;
	u64 seq;
	u32 generation;
	u32 refs;
	bool claimed;
};

/**
 * struct xs_window - the launched work that limits what may be launched next
 * @batches: how many batches
 * @commands: their commands and calls
 * @ns: their estimated time
 * @stretch: multiplies the limits while that work waits for the program
 * @moved: when work last finished, or was launched with none ahead
 */
struct xs_window {
	u32 batches;
	u32 commands;
	u64 ns;
	u32 stretch;
	u64 moved;
};

/**
 * struct xs_borrower - a stream's part in priority inheritance; the loans' lock
 * @nr_loans: how many streams wait for it; may be read without the lock
 * @inherited: the priority that the scheduler was last told
 * @next: the priority being worked out
 * @visit: the last search that came by
 */
struct xs_borrower {
	u32 nr_loans;
	s32 inherited;
	s32 next;
	u64 visit;
};

/**
 * struct xs_stream - a runtime's command queue, and its queue in the scheduler
 * @desc: the runtime's side; constant
 * @link: the scheduler's side; constant
 * @device: a hash of the key of its device; constant
 * @gates: whether it uses gates; constant
 * @refs: atomic
 * @all: in the list of streams; the table's lock
 * @hash_next: in a chain of open streams; the table's lock
 * @opens: the program's references to the handle; the table's lock
 * @borrower: see there
 * @lock: covers the rest
 * @changed: signals a launch, the end of a call, or the end of a flush
 * @batches: the unfinished ones, oldest first
 * @open: the last of them, if it takes more commands
 * @pending: the first that is not launched
 * @chores: batches that need a call to the runtime
 * @spent: finished batches, whose events have yet to be released
 * @watches: those on its own commands
 * @needs: those on events that it depends on, oldest first
 * @new_needs: those that the runtime has yet to hear of
 * @ended: watches that have yet to be released
 * @window: see there
 * @submitted: how many batches it has had
 * @completed: how many have finished
 * @inflight: how many are launched and have not
 * @nr_held: threads that wait for their batch to be launched
 * @nr_queued: threads that wait for calls to leave the open batch
 * @busy: whether the last doorbell said that it has work
 * @owes_drain: whether the scheduler may think that work is on the device
 * @progressed: whether a batch has finished since the last report
 * @serving: whether a thread is doing its chores
 * @poll_due: whether that thread should ask after the watched events
 * @flushing: whether that thread is using the handle
 * @closed: whether the handle may no longer be used
 */
struct xs_stream {
	struct xs_stream_desc desc;
	struct xs_link link;
	u64 device;
	bool gates;
	u32 refs;
	struct xs_list all;
	struct xs_stream *hash_next;
	u32 opens;
	struct xs_borrower borrower;

	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct xs_list batches;
	struct xs_batch *open;
	struct xs_batch *pending;
	struct xs_list chores;
	struct xs_list spent;
	struct xs_list watches;
	struct xs_list needs;
	struct xs_list new_needs;
	struct xs_list ended;
	struct xs_window window;
	u64 submitted;
	u64 completed;
	u32 inflight;
	u32 nr_held;
	u32 nr_queued;
	bool busy;
	bool owes_drain;
	bool progressed;
	bool serving;
	bool poll_due;
	bool flushing;
	bool closed;
};

/**
 * struct xs_process - the engine's state in one process
 * @settings: from the environment; constant once connected
 * @transport: the way to the scheduler; likewise
 * @generation: how many forks lie between this process and the first
 * @failed: atomic: whether scheduling has been given up
 */
struct xs_process {
	struct xs_settings settings;
	const struct xs_transport *transport;
	u32 generation;
	bool failed;
};

/* process.c */
extern struct xs_process xs_process;
bool xs_connect(void);
void xs_fail(const char *what, int err);

static inline bool xs_failed(void)
{
	return READ_ONCE(xs_process.failed);
}

/* clock.c */
u64 xs_clock_ns(void);
void xs_cond_init(pthread_cond_t *cond);
bool xs_cond_wait(pthread_cond_t *cond, pthread_mutex_t *lock, u64 until);

/* stream.c */
void xs_stream_ref(struct xs_stream *s);
bool xs_streams_each(bool (*visit)(struct xs_stream *s));
void xs_streams_forget(void);

/* batch.c */
struct xs_batch *xs_batch_new(struct xs_stream *s);
bool xs_batch_reserve(struct xs_batch *b);
void xs_batch_close(struct xs_stream *s);
void xs_batch_settle(struct xs_stream *s, struct xs_batch *b);
void xs_batch_free(struct xs_stream *s, struct xs_batch *b);

/* window.c */
u64 xs_batch_ns(const struct xs_stream *s);
bool xs_window_takes_command(const struct xs_stream *s, u32 cost);
bool xs_window_takes_batch(const struct xs_stream *s, const struct xs_batch *b);
void xs_window_add(struct xs_stream *s, struct xs_batch *b);
void xs_window_remove(struct xs_stream *s, struct xs_batch *b);
void xs_window_tick(struct xs_stream *s);

/* launch.c */
bool xs_may_run(const struct xs_stream *s);
void xs_launch(struct xs_stream *s);

/* chores.c */
void xs_advance(struct xs_stream *s);
bool xs_stream_poke(struct xs_stream *s);
bool xs_stream_tick(struct xs_stream *s);

/* watch.c */
void xs_watch_command(struct xs_stream *s, struct xs_batch *b, void *event);
void xs_watch_start(struct xs_stream *s, struct xs_watch *watch);
void xs_watch_poll(struct xs_stream *s, struct xs_list *watches);
void xs_watch_release(struct xs_stream *s, struct xs_watch *watch);
bool xs_head_is_blocked(const struct xs_stream *s);

/* cost.c */
u8 xs_cost_kind(const struct xs_stream *s, u64 signature);
u32 xs_cost_of(u8 kind);
void xs_cost_learn(const struct xs_batch *b, u64 measured_ns);

/* inherit.c */
bool xs_loan_add(struct xs_stream *waiter, struct xs_stream *source);
void xs_loan_drop(struct xs_stream *waiter, struct xs_stream *source);
bool xs_loan_covers(const struct xs_stream *s);
void xs_loans_update(void);
void xs_loans_forget(void);

/* helpers.c */
int xs_thread_start(void *(*run)(void *));
void xs_helpers_need(bool ticks);
void xs_helpers_tick(void);
void xs_helpers_forget(void);

#endif /* XS_INTERNAL_H */
