/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What libxsched offers to shims. Both come from one build, so this is not a
 * stable interface.
 */
#ifndef XS_ENGINE_H
#define XS_ENGINE_H

#include "kmod/core/env.h"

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
 * No backend function is called with a lock of the engine held.
 */

#define XS_EXPORT __attribute__((visibility("default")))

struct xs_batch;
struct xs_stream;
struct xs_watch;

/**
 * struct xs_backend - what the engine needs from a runtime
 * @gate_create: makes an event that commands can wait for, or returns NULL.
 *	Without this function, threads are held instead.
 * @gate_open: completes such an event
 * @release: drops a reference to an event or gate
 * @notify: has xs_watch_done() called when the event ends, or returns false
 * @finished: whether the event has ended, well or badly. A runtime may never
 *	notify of a failure, so the engine asks when it has waited long.
 * @flush: makes the runtime start on what the queue has been given
 */
struct xs_backend {
	void *(*gate_create)(void *context);
	void (*gate_open)(void *gate);
	void (*release)(void *event);
	bool (*notify)(void *event, struct xs_watch *watch);
	bool (*finished)(void *event);
	void (*flush)(void *handle);
};

/**
 * struct xs_stream_desc - a runtime's command queue
 * @backend: the runtime
 * @handle: its name for the queue
 * @context: passed to &xs_backend.gate_create
 * @key: the device
 * @unordered: whether its commands may overtake each other
 */
struct xs_stream_desc {
	const struct xs_backend *backend;
	void *handle;
	void *context;
	const char *key;
	bool unordered;
};

/**
 * struct xs_call - one call that submits a command
 * @signature: in: equal for commands that probably take equally long
 * @blocking: in: whether the call may wait for its command
 * @gate: out: if not NULL, the command must wait for this
 * @batch: private to the engine
 * @cost: private to the engine
 * @kind: private to the engine
 */
struct xs_call {
	u64 signature;
	bool blocking;
	void *gate;
	struct xs_batch *batch;
	u32 cost;
	u8 kind;
};

/* Fibonacci hashing: the top @bits bits depend on every bit of @value. */
static inline u64 xs_hash(u64 value, unsigned int bits)
{
	return value * 0x9e3779b97f4a7c15ULL >> (64 - bits);
}

XS_EXPORT void xs_warn(const char *format, ...)
	__attribute__((format(printf, 1, 2)));
XS_EXPORT bool xs_library_path(const char *variable, char *path, size_t size);

XS_EXPORT void xs_stream_open(const struct xs_stream_desc *desc);
XS_EXPORT void xs_stream_retain(const struct xs_backend *backend, void *handle);
XS_EXPORT void xs_stream_close(const struct xs_backend *backend, void *handle);
XS_EXPORT struct xs_stream *xs_stream_get(const struct xs_backend *backend,
					  void *handle);
XS_EXPORT void xs_stream_put(struct xs_stream *s);

XS_EXPORT bool xs_enter(struct xs_stream *s, struct xs_call *call);
XS_EXPORT void xs_leave(struct xs_stream *s, struct xs_call *call, void *event);
XS_EXPORT void xs_depend(struct xs_stream *s, const struct xs_call *call,
			 void *event, struct xs_stream *source);
XS_EXPORT void xs_watch_done(struct xs_watch *watch);

#endif /* XS_ENGINE_H */
