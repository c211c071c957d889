/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the files of the engine share with each other.
 *
 * A stream's lock is the outermost. Inside it come the locks of the loans, the
 * helper threads, the table of streams and the transport.
 */
#ifndef XS_INTERNAL_H
#define XS_INTERNAL_H

#include "engine.h"
#include "kmod/core/hints.h"
#include "kmod/core/base/list.h"
#include "lib/base/lock.h"
#include "lib/base/pool.h"
#include "lib/config/settings.h"
#include "lib/transport/transport.h"

#define noinline __attribute__((__noinline__))

#define XS_BATCH_COMMANDS_MAX 256

/* How often a stream that waits for the runtime is looked at. */
#define XS_TICK_NS (10 * NSEC_PER_MSEC)

/**
 * struct xs_batch - commands that are launched together; its stream's lock
 * @link: in &xs_stream.batches, and then in &xs_stream.spent
 * @chore: in &xs_stream.chores while it needs a call to the runtime
 * @events: watches on its commands and mark, until they are started
 * @seq: its number in the stream, from 1
 * @gate: what its commands wait for until it is launched, or NULL
 * @cost_ns: the estimated time of its commands and calls
 * @started: when it could first have run
 * @nr_commands: how many the runtime has accepted
 * @nr_calls: calls that have entered it and not left
 * @nr_blocking: how many of them may wait for their command
 * @nr_watches: started watches that have not ended
 * @roomy_size: below this size, a command only has to be counted; not zero only
 *	while it is open, and behind its gate
 * @launched: whether it may run
 * @in_window: whether it counts against what the stream may have in flight
 * @gate_used: whether later commands are behind one that waits for @gate
 * @gate_due: whether @gate has yet to be opened, now that it is launched
 * @watch_due: whether it is closed, and @events have yet to be started
 * @unmarked: whether its last command has no event, and no mark behind it
 * @sealing: whether it is being marked
 * @suspect: whether its time may have gone on waiting for the program
 * @overtaken: whether a later batch may be ahead of it in the runtime
 * @mixed: whether its commands are of several kinds
 * @kinds: each command's place in the table of costs
 */
struct xs_batch {
	struct xs_list link;
	struct xs_list chore;
	struct xs_list events;
	u64 seq;
	void *gate;
	u64 cost_ns;
	u64 started;
	u32 nr_commands;
	u32 nr_calls;
	u32 nr_blocking;
	u32 nr_watches;
	u32 roomy_size;
	bool launched;
	bool in_window;
	bool gate_used;
	bool gate_due;
	bool watch_due;
	bool unmarked;
	bool sealing;
	bool suspect;
	bool overtaken;
	bool mixed;
	u8 kinds[];
};

/**
 * struct xs_watch - waits for an event to end
 * @link: in a list of its batch or its stream
 * @stream: the stream, which its batch or the watch itself keeps alive
 * @event: holds a reference; NULL for a dependency on all that @source had
 * @batch: the batch of the event, or NULL if the stream depends on the event
 * @source: for a dependency, the stream of the event, or NULL
 * @seq: for a dependency, the first batch that may wait for it
 * @source_seq: with no @event, the last batch of @source that is waited for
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
	u64 source_seq;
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
 * @moved: when work was last seen to have finished
 * @moved_after: a time before that work finished
 * @seen_busy: when a poll last found the oldest batch unfinished
 * @early: how many batches running had finished by their first poll
 * @shared: whether the grant has been lost since work last finished
 */
struct xs_window {
	u32 batches;
	u32 commands;
	u64 ns;
	u32 stretch;
	u64 moved;
	u64 moved_after;
	u64 seen_busy;
	u32 early;
	bool shared;
};

/**
 * struct xs_linger - see linger.c
 * @streak: when the present run of short tasks and pauses began
 * @resumed: when the stream last got work while it had none
 * @until: the tick up to which it may linger, or 0
 * @waited: whether the program has waited for it since @resumed
 * @unwatched: whether its first batch since then counts on another such wait
 * @resting: whether that wait has come, and left the batch open and empty
 */
struct xs_linger {
	u64 streak;
	u64 resumed;
	u64 until;
	bool waited;
	bool unwatched;
	bool resting;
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
 * @changed: signals a launch, or the end of a call, of a use or of the chores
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
 * @linger: see there
 * @submitted: how many batches it has had
 * @completed: how many have finished; may be read without the lock
 * @finished_commands: the commands of those
 * @ticket: the last xs_sync_begin() before its last call left
 * @inflight: how many are launched and have not
 * @nr_held: threads that wait for their batch to be launched
 * @nr_queued: threads that wait for anything else that @changed signals
 * @nr_users: threads that are using the handle for the engine
 * @nr_finishing: atomic: threads of the program that wait for all its work
 * @busy: whether the last doorbell said that it has work
 * @owes_drain: whether the scheduler may think that work is on the device
 * @progressed: whether a batch has finished since the last report
 * @serving: whether a thread is doing its chores
 * @poll_due: whether that thread should ask after the watched events
 * @abandoned: atomic: whether all its work is to be let go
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

	struct xs_mutex lock;
	struct xs_cond changed;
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
	struct xs_linger linger;
	u64 submitted;
	u64 completed;
	u64 finished_commands;
	u64 ticket;
	u32 inflight;
	u32 nr_held;
	u32 nr_queued;
	u32 nr_users;
	u32 nr_finishing;
	bool busy;
	bool owes_drain;
	bool progressed;
	bool serving;
	bool poll_due;
	bool abandoned;
	bool closed;
};

enum xs_gangs {
	XS_GANGS_AUTO,
	XS_GANGS_NAMED,
	XS_GANGS_OFF
};

/**
 * struct xs_process - the engine's state in one process
 * @settings: from the environment; constant once connected
 * @transport: the way to the scheduler; likewise
 * @batches: memory for them
 * @watches: likewise
 * @gangs: what XSCHED_GANG says; likewise
 * @generation: how many forks lie between this process and the first
 * @syncs: atomic: counts calls of xs_sync_begin()
 * @failed: atomic: whether scheduling has been given up
 * @disconnected: atomic: whether the transport has been too
 */
struct xs_process {
	struct xs_settings settings;
	const struct xs_transport *transport;
	struct xs_pool batches;
	struct xs_pool watches;
	enum xs_gangs gangs;
	u32 generation;
	u64 syncs;
	bool failed;
	bool disconnected;
};

/* process.c */
extern struct xs_process xs_process;
void xs_fail(const char *what, int err);
void xs_disconnect(int err);

static inline bool xs_failed(void)
{
	return READ_ONCE(xs_process.failed);
}

static inline bool xs_is_let_go(const struct xs_stream *s)
{
	return xs_failed() || READ_ONCE(s->abandoned);
}

static inline bool xs_is_polled(const struct xs_stream *s)
{
	return !s->desc.backend->notify;
}

static inline bool xs_lingers(const struct xs_stream *s)
{
	return s->linger.until && !xs_is_let_go(s) &&
	       (READ_ONCE(s->link.grant->flags) & XSCHED_GRANT_LINGER);
}

/* Whether the program's own wait will probably tell, and save an event. */
static inline bool xs_expects_wait(const struct xs_stream *s)
{
	return xs_is_polled(s) || (s->linger.unwatched && xs_lingers(s));
}

/* Whether any of its work waits for an event from elsewhere. */
static inline bool xs_has_needs(const struct xs_stream *s)
{
	return !xs_list_empty(&s->needs) || !xs_list_empty(&s->new_needs);
}

static inline struct xs_batch *xs_head(const struct xs_stream *s)
{
	return xs_list_first(&s->batches, struct xs_batch, link);
}

static inline void xs_signal(struct xs_stream *s)
{
	if (s->nr_queued)
		xs_cond_broadcast(&s->changed);
}

/* stream.c */
bool xs_stream_wait(struct xs_stream *s, u64 until);
void xs_handle_take(struct xs_stream *s);
void xs_handle_drop(struct xs_stream *s);
void xs_handle_wait(struct xs_stream *s);
void xs_stream_ref(struct xs_stream *s);
void xs_streams_forget(void);

/* batch.c */
struct xs_batch *xs_batch_new(struct xs_stream *s);
void xs_batch_close(struct xs_stream *s);
void xs_batch_seal(struct xs_stream *s);
void xs_batch_settle(struct xs_stream *s, struct xs_batch *b);
void xs_batch_free(struct xs_stream *s, struct xs_batch *b);

/* window.c */
bool xs_window_has_room(const struct xs_stream *s, u32 batches, u32 commands,
			u64 ns);
void xs_window_add(struct xs_stream *s, struct xs_batch *b);
void xs_window_remove(struct xs_stream *s, struct xs_batch *b);
void xs_window_tick(struct xs_stream *s);

static inline u64 xs_batch_ns(const struct xs_stream *s)
{
	return (u64)READ_ONCE(s->link.grant->batch_us) * NSEC_PER_USEC;
}

static inline u32 xs_batch_size(const struct xs_batch *b)
{
	return b->nr_commands + b->nr_calls;
}

/* launch.c */
bool xs_may_run(const struct xs_stream *s);
void xs_launch(struct xs_stream *s);

/* linger.c */
void xs_linger_resume(struct xs_stream *s, u64 now);
bool xs_linger_defers(const struct xs_stream *s, u32 flags);
bool xs_linger_rest(struct xs_stream *s);

/* chores.c */
void xs_advance(struct xs_stream *s);
void xs_stream_poke(struct xs_stream *s, void *unused);
void xs_stream_tick(struct xs_stream *s, void *unused);

/* poll.c */
void xs_poll(struct xs_stream *s);
bool xs_poll_is_urgent(const struct xs_stream *s);
u64 xs_next_tick(const struct xs_stream *s);

/* watch.c */
void xs_watch_keep(struct xs_stream *s, struct xs_batch *b, void *event);
void xs_watch_start(struct xs_stream *s, struct xs_watch *watch);
void xs_watch_end(struct xs_stream *s, struct xs_watch *watch);
void xs_watch_free(struct xs_stream *s, struct xs_watch *watch);
bool xs_head_is_blocked(const struct xs_stream *s);

/* cost.c */
#define XS_KIND_BITS 8
extern u32 xs_costs[1 << XS_KIND_BITS];
void xs_cost_learn(const struct xs_stream *s, const struct xs_batch *b,
		   u64 least_ns, u64 most_ns);

/* inherit.c */
bool xs_loan_add(struct xs_stream *waiter, struct xs_stream *source);
void xs_loan_drop(struct xs_stream *waiter, struct xs_stream *source);
bool xs_loan_covers(const struct xs_stream *s);
void xs_loans_update(void);
void xs_loans_forget(void);

/* gang.c */
void xs_gangs_init(void);

/* helpers.c */
void xs_helpers_need(u64 when);
void xs_helpers_tick(u64 when);
void xs_helpers_forget(void);

#endif /* XS_INTERNAL_H */
