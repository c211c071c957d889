/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the engine offers to shims and to the APIs. All come from one build, so
 * this is not a stable interface.
 */
#ifndef XS_ENGINE_H
#define XS_ENGINE_H

#include "lib/base/os.h"
#include "lib/config/settings.h"

/**
 * DOC: The engine
 *
 * A stream is the engine's record of one command queue of a runtime. A shim
 * wraps each call that submits work as xs_enter(), the real call, xs_leave().
 * The engine groups the commands into batches, and launches a batch when the
 * stream has a grant and room in its window (see window.h). Until then the
 * batch is kept back in one of three ways:
 *
 * hold
 *   xs_enter() keeps the calling thread asleep. This works with any runtime.
 * one-shot gate
 *   The batch waits inside the runtime for an event that the engine signals.
 * standing gate
 *   The batch waits for a word of memory. Such a gate can be shut again, so
 *   every batch gets one, and all stand open while the stream has its grant.
 *
 * The engine learns that a batch has finished from the event of its last
 * command, or from a mark that it puts behind it. It polls those, unless the
 * runtime calls back in time. A shim also reports the program's own waits for
 * the device, and what a stream's work waits for.
 *
 * Backend functions are called from any thread, with no lock of the engine
 * held. Those that take a handle are never called after xs_stream_close().
 */

struct xs_batch;
struct xs_stream;
struct xs_watch;

/**
 * struct xs_gate_words - memory that a stream with standing gates shares
 * @reached: written by the device: the number of the last mark or gate that the
 *	stream has come to
 * @open: written by the engine: the gates up to this number are open
 *
 * Both start at 0, and wrap.
 */
struct xs_gate_words {
	u32 reached;
	u32 open;
};

/**
 * struct xs_backend - what the engine needs from a runtime
 * @mark: returns an event that ends once everything submitted to an ordered
 *	queue so far has finished, or NULL on failure
 * @finished: whether an event has ended, in success or in failure
 * @release: drops a reference to an event
 * @notify: optional: arranges for xs_watch_done() to be called when the event
 *	ends; returns false if it cannot
 * @flush: optional: makes the runtime start the commands submitted so far
 * @gate_create: optional: makes a one-shot gate, or returns NULL
 * @gate_open: signals a one-shot gate, so that the commands behind it can run
 * @gate_release: frees a one-shot gate, once its batch has finished
 * @number: replaces @mark for a stream with &xs_stream_desc.words. Enqueues a
 *	write of @number to &xs_gate_words.reached and, with @gate, a wait until
 *	&xs_gate_words.open is at least @number. Returns false on failure.
 * @broken: needed with @number: whether the device has aborted the queue's
 *	work, so that no more numbers will be written
 * @pause: optional: stops the work of all streams that have this
 *	&xs_stream_desc.pause_id, even in mid-command. If it cannot, it leaves
 *	them running and returns false. It must not wait for any of their work.
 * @resume: needed with @pause: lets that work go on, and returns once it does
 */
struct xs_backend {
	void *(*mark)(void *handle, void *priv);
	bool (*finished)(void *event);
	void (*release)(void *event);
	bool (*notify)(void *event, struct xs_watch *watch);
	void (*flush)(void *handle, void *priv);
	void *(*gate_create)(void *priv);
	void (*gate_open)(void *gate);
	void (*gate_release)(void *gate);
	bool (*number)(void *priv, u32 number, bool gate);
	bool (*broken)(void *priv);
	bool (*pause)(u64 id);
	void (*resume)(u64 id);
};

/* The preemption level that &xs_backend.pause gives. */
#define XS_PAUSE_LEVEL 3

/**
 * struct xs_stream_desc - a runtime's command queue
 * @backend: the runtime
 * @handle: the runtime's name for the queue
 * @lane: 0, unless the runtime queue has a stream on each of several devices.
 *	Each then has its own number, and @handle is the program's plus @lane.
 * @priv: the shim's own data, which is passed to the backend
 * @key: the device's key, such as "pci:0000:3b:00.0"
 * @words: if the queue can have standing gates, their memory; otherwise NULL
 * @pause_id: if &xs_backend.pause is known to stop the queue, its argument;
 *	otherwise 0
 * @unordered: whether its commands may overtake each other, so that each needs
 *	an event
 * @callers_only: whether a mark may be made only by the submitting thread,
 *	straight after its command
 * @timesliced: whether its device switches between processes in mid-command
 * @no_gates: whether the backend's one-shot gates are unsafe on this queue, so
 *	that its threads are held unless XSCHED_METHOD insists on gates
 * @no_callbacks: whether &xs_backend.notify and &xs_backend.flush are not to be
 *	used for this queue, so that its events are polled and it has no gates
 * @no_reentry: whether the runtime must not be called from its own callbacks,
 *	so that xs_watch_done() leaves such calls to a helper thread
 * @bind: optional: gives the driver's file and cookie for the queue, with which
 *	it can have preemption levels 2 and 3; returns 0 if it does
 * @free_priv: optional: called when the engine is done with @priv, also
 *	if the queue is not scheduled
 */
struct xs_stream_desc {
	const struct xs_backend *backend;
	void *handle;
	u32 lane;
	void *priv;
	const char *key;
	struct xs_gate_words *words;
	u64 pause_id;
	bool unordered;
	bool callers_only;
	bool timesliced;
	bool no_gates;
	bool no_callbacks;
	bool no_reentry;
	int (*bind)(void *handle, int *fd, uint64_t *cookie);
	void (*free_priv)(void *priv);
};

/**
 * struct xs_call - one call that submits a command
 * @signature: in: equal for commands that probably take equally long
 * @units: in: how much work the command is, in any unit that suits @signature;
 *	0 counts as 1, except in a piece
 * @total: in: if the command is a piece, the @units of the whole; otherwise 0.
 *	A piece that stands for several commands may have more @units than this.
 * @blocking: in: whether the call may wait for its command
 * @no_gate: in: whether the command cannot wait for a gate, and must be held
 * @wants_event: out: whether the command's event would save a mark
 * @gate: out: if not NULL, a one-shot gate that the command must wait for
 * @batch: private to the engine: the batch that the command has joined
 * @place: private to the engine: the command's run in &xs_batch.mix
 * @nr_before: private to the engine: &xs_stream.nr_commands when the real call
 *	began
 */
struct xs_call {
	u64 signature;
	u64 units;
	u64 total;
	bool blocking;
	bool no_gate;
	bool wants_event;
	void *gate;
	struct xs_batch *batch;
	u32 place;
	u32 nr_before;
};

/**
 * enum xs_waiters - which of a stream's commands a dependency keeps waiting
 * @XS_NEXT_COMMAND: the one that is about to be submitted, and in an ordered
 *	stream therefore all later ones
 * @XS_LATER_COMMANDS: all that are submitted from now on
 * @XS_LAST_COMMAND: the one that has just been submitted, and all later ones
 */
enum xs_waiters {
	XS_NEXT_COMMAND,
	XS_LATER_COMMANDS,
	XS_LAST_COMMAND,
};

/**
 * struct xs_comm - a communicator of a library for collectives
 * @id: equal in all its ranks, and different in every other communicator of
 *	this user
 * @rank: the rank of this process
 * @size: how many ranks it has, or 0 if that is not known
 */
struct xs_comm {
	u64 id;
	u32 rank;
	u32 size;
};

/**
 * struct xs_progress - how far a stream has come
 * @submitted: batches ever begun
 * @launched: batches that have been launched, finished or not
 * @completed: batches that have finished
 * @commands: how many commands the runtime has accepted
 */
struct xs_progress {
	u64 submitted;
	u64 launched;
	u64 completed;
	u64 commands;
};

typedef void xs_visit_fn(struct xs_stream *s, void *data);

/* For signatures: sizes within a factor of two count as one. */
static inline u64 xs_magnitude(u64 size)
{
	return size ? 64 - __builtin_clzll(size) : 0;
}

/* process.c */
XS_EXPORT bool xs_library_path(const char *variable, char *path, size_t size);
XS_EXPORT void xs_announce(void);
XS_EXPORT void xs_end_if_strict(void);
XS_EXPORT bool xs_connect(void);
XS_EXPORT bool xs_gates_wanted(void);
bool xs_connect_named(void);
int xs_choose_scheduler(enum xs_scheduler scheduler, const char *policy);

/* pause.c */
XS_EXPORT bool xs_pauses_wanted(void);

/* table.c */
XS_EXPORT void xs_stream_retain(const struct xs_backend *backend, void *handle);
XS_EXPORT struct xs_stream *xs_stream_find(const struct xs_backend *backend,
					   void *handle);
XS_EXPORT struct xs_stream *xs_stream_get(const struct xs_backend *backend,
					  void *handle);
XS_EXPORT void xs_stream_ref(struct xs_stream *s);
XS_EXPORT void xs_stream_put(struct xs_stream *s);
XS_EXPORT const struct xs_stream_desc *xs_stream_desc(struct xs_stream *s);
XS_EXPORT void xs_streams_visit(const struct xs_backend *backend,
				xs_visit_fn *visit, void *data);
XS_EXPORT void xs_streams_visit_active(const struct xs_backend *backend,
				       xs_visit_fn *visit, void *data);

/* names.c */
XS_EXPORT bool xs_is_named(void *handle);
XS_EXPORT bool xs_wanted(void *handle);

/* open.c */
XS_EXPORT void xs_stream_open(const struct xs_stream_desc *desc);
XS_EXPORT void xs_stream_close(const struct xs_backend *backend, void *handle);
XS_EXPORT void xs_lanes_close(void *handle);

/* cut.c */
XS_EXPORT bool xs_cut_is_off(void);
XS_EXPORT bool xs_cut_is_forced(void);
XS_EXPORT u64 xs_piece_ns(struct xs_stream *s);
XS_EXPORT u64 xs_command_ns(struct xs_stream *s, u64 signature, u64 units);
XS_EXPORT u64 xs_piece_units(struct xs_stream *s, u64 signature, u64 total,
			     u64 left, u64 least);
XS_EXPORT bool xs_wants_probe(struct xs_stream *s);
XS_EXPORT void xs_ran_whole(struct xs_stream *s, enum xsched_whole reason);

/* advance.c */
XS_EXPORT void xs_watch_done(struct xs_watch *watch);

/* waits.c */
XS_EXPORT bool xs_stream_keeps_back(struct xs_stream *s);

/* submit.c */
XS_EXPORT bool xs_may_cut(struct xs_stream *s, const struct xs_call *call);
XS_EXPORT bool xs_enter(struct xs_stream *s, struct xs_call *call);
XS_EXPORT void xs_leave(struct xs_stream *s, struct xs_call *call,
			bool accepted, void *event);

/* depend.c */
XS_EXPORT void xs_depend(struct xs_stream *s, enum xs_waiters waiters,
			 void *event, struct xs_stream *source);
XS_EXPORT void xs_depend_on_mark(struct xs_stream *s, enum xs_waiters waiters,
				 struct xs_stream *source);
XS_EXPORT u64 xs_wait_begin(struct xs_stream *s);
XS_EXPORT void xs_wait_end(struct xs_stream *s, u64 ticket,
			   struct xs_stream *source);
XS_EXPORT bool xs_stream_has_dependencies(struct xs_stream *s);

/* collective.c */
XS_EXPORT void xs_comm_open(struct xs_stream *s, const struct xs_comm *comm);
XS_EXPORT void xs_comm_close(struct xs_stream *s, const struct xs_comm *comm);
XS_EXPORT u64 xs_comm_pair(const struct xs_comm *comm, u32 peer);
XS_EXPORT bool xs_enter_collective(struct xs_stream *s, struct xs_call *call,
				   const u64 *channels, size_t count);
XS_EXPORT void xs_leave_collective(struct xs_stream *s, struct xs_call *call,
				   const u64 *channels, size_t count,
				   bool accepted);

/* sync.c */
XS_EXPORT u64 xs_sync_begin(void);
XS_EXPORT void xs_sync_end(struct xs_stream *s, u64 ticket);
XS_EXPORT u64 xs_finish_begin(struct xs_stream *s);
XS_EXPORT void xs_finish_end(struct xs_stream *s, u64 ticket, bool succeeded);
XS_EXPORT void xs_stream_check(struct xs_stream *s);
XS_EXPORT bool xs_stream_has_work(struct xs_stream *s);
XS_EXPORT void xs_stream_seal(struct xs_stream *s);
XS_EXPORT void xs_stream_forget(struct xs_stream *s);
XS_EXPORT void xs_stream_abandon(struct xs_stream *s);
struct xs_progress xs_stream_progress(struct xs_stream *s);
void xs_stream_await(struct xs_stream *s, u64 completed);

#endif /* XS_ENGINE_H */
