/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A simulated world for the engine. The engine and the scheduler's core are the
 * real ones. Around them are, from the bottom up:
 *
 *	os.c		threads, of which one runs at a time, and a clock
 *	device.c	devices, which run operations and keep a record
 *	scheduler.c	a host for the core, the way to it, and rivals
 *	runtime.c	runtimes of each sort, and the engine's backend for them
 *	shim.c		a program's calls, wrapped as the real shims wrap them
 *	invariants.c	what must hold whatever the program does
 *
 * The engine cannot be reset, so a process can simulate only one program.
 */
#ifndef SELFTESTS_ENGINE_SIM_H
#define SELFTESTS_ENGINE_SIM_H

#include "hooks.h"
#include "kmod/core/gang/gang.h"
#include "kmod/core/host.h"
#include "kmod/policy/policy.h"
#include "lib/engine/stream.h"

#define US(n) (NSEC_PER_USEC * (u64)(n))
#define MS(n) (NSEC_PER_MSEC * (u64)(n))
#define SECONDS(n) (NSEC_PER_SEC * (u64)(n))

#define SIM_DEVICES 2
/* Two tenants share the engine. The third is for rivals, which have none. */
#define SIM_TENANTS 3
#define SIM_RIVAL 2

#define sim_assert(condition)    \
	((condition) ? (void)0 : \
		       sim_fail("%s:%d: %s", __FILE__, __LINE__, #condition))

enum sim_callbacks {
	SIM_POLLED,
	SIM_PROMPT,
	SIM_LATE,
	SIM_LOST
};

#define SIM_MARK_NS 500
#define SIM_PAUSE_NS US(400)
#define SIM_RESUME_NS US(300)
#define SIM_LATE_NS MS(19)
/* A wait that it cannot see may cost the engine 10 s, and the core 10 more. */
#define SIM_LAST_RESORT_NS SECONDS(21)

/**
 * struct sim_runtime - a sort of runtime
 * @callbacks: whether it tells of an event's end, and when
 * @one_shot: whether it has one-shot gates
 * @standing: whether it has standing gates
 * @unordered: whether a stream's commands may overtake each other
 * @callers_only: whether only a thread that has just submitted may mark
 * @lazy: whether a command starts only once its stream has been flushed
 * @no_reentry: whether it must not be called from its callbacks
 * @pauses: whether it can pause a tenant's work on a device, and the program
 *	asks for that
 */
struct sim_runtime {
	enum sim_callbacks callbacks;
	bool one_shot;
	bool standing;
	bool unordered;
	bool callers_only;
	bool lazy;
	bool no_reentry;
	bool pauses;
};

/**
 * struct sim_op - something that ends: a command, mark, gate or host's signal
 * @link: in &sim_stream.ops until it ends
 * @stream: where it was submitted, or NULL if the host ends it
 * @waits: what must end before it can start, or NULL
 * @ns: how long it needs the device for
 * @left: how much of that is still to come
 * @batch: the engine's batch for it, which is freed once it has finished
 * @run: where that batch has its estimate
 * @unforeseen: how much of @ns that estimate has left out, at worst
 * @writes: the number that it writes to &xs_gate_words.reached, or 0
 * @awaits: the number that &xs_gate_words.open must have come to, or 0
 * @turn: its place in the line for the device, or 0 until it is ready
 * @suspension: &sim_stream.suspension when the program called
 * @started_at: when the device first ran it, or 0
 * @ended_at: when it ended, or 0
 * @refs: the engine's references to it
 * @exempt: whether the engine does not promise to keep it from a rival
 * @unflushed: whether it waits for sim_flush()
 */
struct sim_op {
	struct xs_list link;
	struct sim_stream *stream;
	struct sim_op *waits[3];
	u64 ns;
	u64 left;
	const struct xs_batch *batch;
	const struct xs_mix_run *run;
	u64 unforeseen;
	u32 writes;
	u32 awaits;
	u64 turn;
	u32 suspension;
	u64 started_at;
	u64 ended_at;
	u32 refs;
	bool exempt;
	bool unflushed;
};

/**
 * struct sim_tally - what a stream has run since a test cleared this
 * @ns: device time
 * @unforeseen: the sum of its commands' &sim_op.unforeseen
 * @commands: how many commands had a part of @ns
 * @longest: the lengths of the two longest of those
 * @last: the last of those
 */
struct sim_tally {
	u64 ns;
	u64 unforeseen;
	u32 commands;
	u64 longest[2];
	const struct sim_op *last;
};

/**
 * struct sim_stream - a runtime's queue; its address is its handle
 * @busy_link: in &sim_device.busy while it has operations
 * @device: its device
 * @tenant: its process
 * @queue: its queue in the scheduler, or NULL
 * @ops: the unfinished ones, oldest first
 * @barrier: if it is unordered, what all its later commands wait for
 * @words: for standing gates
 * @numbered: the last number that it was given to write
 * @passed: the last standing gate that the device has gone through
 * @tally: the device's record
 * @suspension: differs for each time that it is suspended; 0 when it is not
 * @nr_events: the engine's references to events that it made for this stream
 * @nr_users: threads of the program that are using it
 * @closed: whether the engine has been told to stop using the handle
 * @freed: whether the engine has said that it is done with the context
 */
struct sim_stream {
	struct xs_list busy_link;
	struct sim_device *device;
	int tenant;
	struct sim_queue *queue;
	struct xs_list ops;
	struct sim_op *barrier;
	struct xs_gate_words words;
	u32 numbered;
	u32 passed;
	struct sim_tally tally;
	u32 suspension;
	u32 nr_events;
	u32 nr_users;
	bool closed;
	bool freed;
};

/**
 * struct sim_device - runs one command at a time, in the order they get ready
 * @busy: its streams that have operations
 * @running: the command that it is running, or NULL
 * @turn_ns: if not 0, tenants take turns of this length, even in mid-command
 * @turn_of: the tenant whose turn it is
 * @turn_ends: when that turn does, if another tenant waits
 * @faulted: whether it has given all work up
 * @paused: for each tenant, whether its work stands still
 * @rq: its run queue
 * @owner: the one user's place there
 * @processes: each tenant's place there
 * @rank: the first tenant's rank there, once the engine has joined a gang
 */
struct sim_device {
	struct xs_list busy;
	struct sim_op *running;
	u64 turn_ns;
	int turn_of;
	u64 turn_ends;
	bool faulted;
	bool paused[SIM_TENANTS];
	struct xs_rq rq;
	struct xs_owner owner;
	struct xs_group processes[SIM_TENANTS];
	struct xs_rank rank;
};

/**
 * struct sim_queue - a queue in the scheduler
 * @link: in &sim.queues
 * @core: the core's part
 * @grant: its grant slot
 * @progress: its progress slot
 * @engine: its stream in the engine, or NULL for a rival's
 * @stream: its stream in the runtime
 */
struct sim_queue {
	struct xs_list link;
	struct xs_queue core;
	struct xsched_grant_slot grant;
	struct xsched_progress_slot progress;
	struct xs_stream *engine;
	struct sim_stream *stream;
};

/**
 * struct sim_command - what a program asks for
 * @kind: its signature
 * @ns: how long it takes
 * @units: its &xs_call.units
 * @total: its &xs_call.total
 * @after: its wait list, for a runtime that calls back; or NULL
 * @spins_for: what it waits for, unknown to the shim; or NULL
 * @slow_ns: how long the call takes before the command is in the stream
 * @blocking: whether the call waits for the command
 * @no_gate: whether it cannot wait for a gate
 * @channel: if it is a collective, its channel; otherwise 0
 * @refused: whether the runtime refuses it
 */
struct sim_command {
	u64 kind;
	u64 ns;
	u64 units;
	u64 total;
	struct sim_op *after;
	struct sim_op *spins_for;
	u64 slow_ns;
	bool blocking;
	bool no_gate;
	u64 channel;
	bool refused;
};

/**
 * struct sim_counts - what the engine has cost so far
 * @doorbells: how often it has rung
 * @events: marks, numbers and events of commands that it has asked for
 * @pieces: how many pieces of commands it has chosen
 * @failures: how many of those the runtime has refused
 * @pauses: how many pauses it has asked for
 * @held_ns: how long it has kept the program's threads asleep
 */
struct sim_counts {
	u64 doorbells;
	u64 events;
	u64 pieces;
	u64 failures;
	u64 pauses;
	u64 held_ns;
};

/**
 * struct sim - the world; a test may set the first group before sim_start()
 * @seed: chooses among the threads that could run, and all other accidents
 * @unscheduled: whether the program runs without the engine
 * @hostile: whether threads stall for milliseconds, and backend calls fail
 * @patience_ns: for how long nothing may happen, with no excuse
 * @slow_mark_ns: how long the next mark takes before it is in the stream
 * @slow_pause_ns: if not 0, how long the next pause takes
 * @refuses_pauses: whether every pause fails
 * @piece_ns: what each piece of a command takes beyond its work
 * @now: the clock
 * @runtime: the one that the program uses
 * @backend: the engine's view of that
 * @devices: the devices
 * @queues: all that the scheduler has
 * @counts: what the engine has cost
 * @disconnected: whether the way to the scheduler has failed
 * @program_ended: whether the program will submit no more work
 * @nr_excuses: reasons why nothing need happen now
 * @still_ns: for how long nothing has happened, with no excuse
 */
struct sim {
	u64 seed;
	bool unscheduled;
	bool hostile;
	u64 patience_ns;
	u64 slow_mark_ns;
	u64 slow_pause_ns;
	bool refuses_pauses;
	u64 piece_ns;

	u64 now;
	struct sim_runtime runtime;
	struct xs_backend backend;
	struct sim_device devices[SIM_DEVICES];
	struct xs_list queues;
	struct sim_counts counts;
	bool disconnected;
	bool program_ended;
	u32 nr_excuses;
	u64 still_ns;
};

extern struct sim sim;

/* From 0 to @n - 1, by splitmix64, which is the same with every libc. */
static inline u64 sim_draw(u64 *state, u64 n)
{
	u64 z = *state += 0x9e3779b97f4a7c15ULL;

	z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
	z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
	return (z ^ (z >> 31)) % n;
}

/* Whether a hostile world does something that it does one time in @n. */
static inline bool sim_mishap(u64 n)
{
	return sim.hostile && !sim_draw(&sim.seed, n);
}

/* AddressSanitizer has this, but gcc 12 has no header for it. */
size_t __sanitizer_get_current_allocated_bytes(void);

/* os.c */
struct sim_thread;

void *sim_alloc(size_t size);
struct sim_thread *sim_spawn(const char *name, void *(*run)(void *),
			     void *data);
void sim_join(struct sim_thread *thread);
bool sim_block(const void *channel, u64 until);
void sim_wake(const void *channel);
void sim_sleep(u64 ns);
void sim_pause(u64 ns);
bool sim_settle(u64 ns);
const char *sim_thread_name(void);
u32 sim_locks_held(void);
void sim_dump_threads(void);

/* device.c */
struct sim_op *sim_op_new(void);
struct sim_op *sim_submit(struct sim_stream *stream, struct sim_op op);
void sim_signal(struct sim_op *op);
void sim_await(const struct sim_op *op);
void sim_await_stream(struct sim_stream *stream);
void sim_flush(struct sim_stream *stream);
void sim_discard(struct sim_stream *stream);
void sim_fault(struct sim_device *device);
struct sim_stream *sim_stream_new(int device, int tenant);
u64 sim_devices_dispatch(void);
bool sim_devices_run(u64 ns);

/* scheduler.c */
void sim_scheduler_start(const char *policy);
void sim_set_knob(enum xs_knob knob, u32 value);
void sim_set_cap(int tenant, u32 percent);
bool sim_is_throttled(void);
void sim_disconnect(void);
void sim_announce(s32 priority);
struct sim_queue *sim_rival_new(int device, s32 priority);
void sim_rival_begin(struct sim_queue *rival);
void sim_rival_run(struct sim_queue *rival, u64 ns);
void sim_rival_end(struct sim_queue *rival);
u64 sim_rival_preempt(struct sim_queue *rival, u64 quiet_ns);
void sim_queue_free(struct sim_queue *q);

/* runtime.c */
void sim_runtime_start(const struct sim_runtime *runtime);
void sim_runtime_stop(void);
void sim_runtime_call(u64 ns);
void *sim_retain(struct sim_op *op);
void sim_note_estimate(struct sim_op *op);
void sim_event_ended(void);
void sim_free_memory(void);

/* shim.c */
void sim_start(const struct sim_runtime *runtime, const char *policy);
struct sim_stream *sim_open(int device, int tenant);
void sim_close(struct sim_stream *stream);
void sim_close_all(void);
void sim_abandon(struct sim_stream *stream);
struct sim_op *sim_launch(struct sim_stream *stream,
			  struct sim_command command);
struct sim_op *sim_cut(struct sim_stream *stream, struct sim_command command,
		       u64 least);
void sim_stream_wait(struct sim_stream *stream, struct sim_op *op);
void sim_sync(struct sim_stream *stream);
void sim_set_hint(struct sim_stream *stream, enum xsched_hint hint, s64 value);

/* invariants.c */
void sim_fail(const char *format, ...)
	__attribute__((noreturn, format(printf, 1, 2)));
void sim_trace(const char *format, ...) __attribute__((format(printf, 1, 2)));
void sim_check_begin(void);
void sim_check_unlock(const struct xs_mutex *mutex);
void sim_check_start(const struct sim_op *op);
void sim_check_leap(u64 ns, bool device_ran);
void sim_check_rest(void);
void sim_check_end(void);

#endif /* SELFTESTS_ENGINE_SIM_H */
