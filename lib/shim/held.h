/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * For runtimes whose threads are held and whose events are polled: the marks,
 * the two halves of a wrapped call, and reports of the program's own waits.
 */
#ifndef XS_HELD_H
#define XS_HELD_H

#include <pthread.h>

#include "lib/shim/args.h"
#include "lib/shim/interpose.h"
#include "lib/shim/notes.h"

struct xs_held;

/**
 * struct xs_held_ops - a runtime's events; any thread may call these
 * @create: returns a new event, or NULL
 * @record: makes a new or ended event end with all that the stream has now
 * @ended: whether it has, well or badly
 * @destroy: frees an event, which need not have ended
 */
struct xs_held_ops {
	void *(*create)(struct xs_held *h);
	bool (*record)(struct xs_held *h, void *event);
	bool (*ended)(struct xs_held *h, void *event);
	void (*destroy)(struct xs_held *h, void *event);
};

/**
 * struct xs_held - the start of the engine's context for a stream
 * @ops: its runtime
 * @owner: the device or context that takes the stream with it
 * @lock: covers the rest
 * @gone: whether the stream has been closed
 * @oldest: of the marks that the engine is done with
 * @newest: likewise
 */
struct xs_held {
	const struct xs_held_ops *ops;
	void *owner;
	pthread_mutex_t lock; /* never held while the engine is called */
	bool gone;
	struct xs_held_mark *oldest, *newest;
};

/**
 * struct xs_held_call - a wrapped call in progress
 * @function: stands for its name
 * @after: if set, is called with the real call's result
 * @stream: if set, a reference that is dropped after that
 * @work: the engine's view of it
 * @pointer: for @after
 * @number: likewise
 */
struct xs_held_call {
	void *function;
	void (*after)(struct xs_held_call *c, int err);
	struct xs_stream *stream;
	struct xs_call work;
	void *pointer;
	u64 number;
};

/* Whether this thread is in the runtime, whose own calls are passed through. */
extern __thread unsigned int xs_held_depth;
extern const struct xs_backend xs_held_backend;

static inline void xs_held_end(struct xs_held_call *c, int err)
{
	if (c->after)
		c->after(c, err);
	if (c->stream)
		xs_stream_put(c->stream);
}

static inline void *xs_held_of(struct xs_stream *s)
{
	return xs_stream_desc(s)->context;
}

/* A reference, or NULL. */
static inline struct xs_stream *xs_held_get(void *handle)
{
	return xs_stream_get(&xs_held_backend, handle);
}

/* held_stream.c */
struct xs_stream *xs_held_open(struct xs_stream_desc *desc, size_t size);
void xs_held_close(struct xs_stream *s);
void xs_held_tear_down(struct xs_stream *s);
void xs_held_tear_down_all(void *owner);

/* held_call.c */
void xs_held_submit(struct xs_held_call *c, u64 shape, bool blocking);
void xs_held_sync_stream(struct xs_held_call *c, void *handle);
void xs_held_sync_all(struct xs_held_call *c, void *owner);
void xs_held_sync_event(struct xs_held_call *c, void *event);
void xs_held_note_event(struct xs_stream *s, void *event, u64 ticket);
void xs_held_forget_event(void *event);
struct xs_stream *xs_held_source(void *event);

#endif /* XS_HELD_H */
