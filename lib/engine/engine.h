/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What libxsched offers to shims. Both come from one build, so this is not a
 * stable interface.
 */
#ifndef XS_ENGINE_H
#define XS_ENGINE_H

#include "kmod/core/base/env.h"

/**
 * DOC: The engine
 *
 * A stream is a runtime's command queue. A shim wraps each call that submits
 * work as xs_enter(), the real call, xs_leave(). The engine groups the commands
 * into batches of about &xsched_grant_slot.batch_us, by their measured time,
 * and launches a batch when the stream has a grant and room in its window.
 * Until then a batch waits behind a gate inside the runtime, or, where there
 * are no gates, xs_enter() holds the calling thread.
 *
 * It learns that a batch has finished from an event: that of its last command,
 * or a mark that it puts behind it. A runtime that cannot call back is polled,
 * and its shim reports the program's own waits with xs_sync_begin() and
 * xs_sync_end().
 *
 * Backend functions are called from any thread, with no lock of the engine
 * held. Those that take a handle are never called after xs_stream_close().
 */

#define XS_EXPORT __attribute__((visibility("default")))

struct xs_batch;
struct xs_stream;
struct xs_watch;

/**
 * struct xs_backend - what the engine needs from a runtime
 * @mark: returns an event that ends when all that an ordered queue has been
 *	given so far has, or NULL
 * @finished: whether an event has ended, well or badly. A runtime may never
 *	notify of a failure, so the engine also asks when it has waited long.
 * @release: drops a reference to an event
 * @notify: optional: has xs_watch_done() called when the event ends, or returns
 *	false
 * @flush: optional: makes the runtime start on what the queue has been given
 * @gate_create: optional: makes something that commands can wait for, or
 *	returns NULL. Without a gate, the thread is held.
 * @gate_open: ends that wait
 * @gate_release: frees a gate, once its batch has finished
 */
struct xs_backend {
	void *(*mark)(void *handle, void *context);
	bool (*finished)(void *event);
	void (*release)(void *event);
	bool (*notify)(void *event, struct xs_watch *watch);
	void (*flush)(void *handle, void *context);
	void *(*gate_create)(void *context);
	void (*gate_open)(void *gate);
	void (*gate_release)(void *gate);
};

/**
 * struct xs_stream_desc - a runtime's command queue
 * @backend: the runtime
 * @handle: its name for the queue
 * @context: for the backend
 * @key: the device
 * @unordered: whether its commands may overtake each other, so that each needs
 *	an event
 * @callers_only: whether only a thread that has just submitted may mark it
 * @prefer_holds: whether gates are used only with XSCHED_METHOD=gate
 * @bind: optional: gives the driver's file and cookie for the queue, with which
 *	it can have preemption levels 2 and 3; returns 0 if it does
 * @free_context: optional: called when the engine is done with @context, also
 *	if the queue is not scheduled
 */
struct xs_stream_desc {
	const struct xs_backend *backend;
	void *handle;
	void *context;
	const char *key;
	bool unordered;
	bool callers_only;
	bool prefer_holds;
	int (*bind)(void *handle, int *fd, uint64_t *cookie);
	void (*free_context)(void *context);
};

/**
 * struct xs_call - one call that submits a command
 * @signature: in: equal for commands that probably take equally long
 * @blocking: in: whether the call may wait for its command
 * @no_gate: in: whether the command cannot wait for a gate, and must be held
 * @wants_event: out: whether the command's event would save a mark
 * @gate: out: if not NULL, the command must wait for this
 * @batch: private to the engine
 * @cost: private to the engine
 * @kind: private to the engine
 */
struct xs_call {
	u64 signature;
	bool blocking;
	bool no_gate;
	bool wants_event;
	void *gate;
	struct xs_batch *batch;
	u32 cost;
	u8 kind;
};

/**
 * struct xs_comm - a communicator of a library for collectives
 * @id: the same in all its ranks, and in no other communicator of this user
 * @rank: that of this process
 * @size: how many ranks it has
 */
struct xs_comm {
	u64 id;
	u32 rank;
	u32 size;
};

/* Fibonacci hashing: the top @bits bits depend on every bit of @value. */
static inline u64 xs_hash(u64 value, unsigned int bits)
{
	return value * 0x9e3779b97f4a7c15ULL >> (64 - bits);
}

/* Continues @hash, which starts at 0, over some bytes. */
static inline u64 xs_hash_bytes(u64 hash, const void *data, size_t size)
{
	for (const u8 *byte = data; size; size--, byte++)
		hash = xs_hash((hash ^ hash >> 32) + *byte + 1, 64);
	return hash;
}

static inline u64 xs_hash_string(const char *text)
{
	return xs_hash_bytes(0, text, strlen(text));
}

/* For signatures: sizes within a factor of two count as one. */
static inline u64 xs_magnitude(u64 size)
{
	return size ? 64 - __builtin_clzll(size) : 0;
}

/* process.c */
XS_EXPORT void xs_warn(const char *format, ...)
	__attribute__((format(printf, 1, 2)));
XS_EXPORT bool xs_library_path(const char *variable, char *path, size_t size);
XS_EXPORT bool xs_connect(void);

/* helpers.c */
XS_EXPORT int xs_thread_start(void *(*run)(void *), void *data);

/* stream.c */
XS_EXPORT void xs_stream_open(const struct xs_stream_desc *desc);
XS_EXPORT void xs_stream_retain(const struct xs_backend *backend, void *handle);
XS_EXPORT void xs_stream_close(const struct xs_backend *backend, void *handle);
XS_EXPORT struct xs_stream *xs_stream_find(const struct xs_backend *backend,
					   void *handle);
XS_EXPORT struct xs_stream *xs_stream_get(const struct xs_backend *backend,
					  void *handle);
XS_EXPORT void xs_stream_put(struct xs_stream *s);
XS_EXPORT const struct xs_stream_desc *xs_stream_desc(struct xs_stream *s);
XS_EXPORT void xs_streams_visit(const struct xs_backend *backend,
				void (*visit)(struct xs_stream *s, void *data),
				void *data);

/* submit.c */
XS_EXPORT bool xs_enter(struct xs_stream *s, struct xs_call *call);
XS_EXPORT void xs_leave(struct xs_stream *s, struct xs_call *call,
			bool accepted, void *event);

/* gang.c */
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
XS_EXPORT void xs_stream_let_go(struct xs_stream *s);
XS_EXPORT void xs_stream_abandon(struct xs_stream *s);

/* watch.c */
XS_EXPORT void xs_depend(struct xs_stream *s, const struct xs_call *call,
			 void *event, struct xs_stream *source);
XS_EXPORT void xs_depend_on_stream(struct xs_stream *s,
				   struct xs_stream *source);
XS_EXPORT void xs_watch_done(struct xs_watch *watch);

#endif /* XS_ENGINE_H */
