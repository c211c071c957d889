/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * For runtimes with streams whose events have to be polled. Such a shim is a
 * table of wrappers, whose handlers are mostly those below, and a
 * &struct xs_polled_runtime.
 */
#ifndef XS_POLLED_H
#define XS_POLLED_H

#include <pthread.h>

#include "lib/shim/interpose/args.h"
#include "lib/shim/interpose/interpose.h"
#include "lib/shim/common/notes.h"

/**
 * enum xs_polled_order - how a stream is ordered with others of its context
 * @XS_ORDER_NONE: only as the program says
 * @XS_ORDER_NULL: it is the null stream, whose commands wait for all earlier
 *	ones of the blocking streams
 * @XS_ORDER_BLOCKING: its commands wait for all earlier ones of the null
 *	stream
 */
enum xs_polled_order {
	XS_ORDER_NONE,
	XS_ORDER_NULL,
	XS_ORDER_BLOCKING,
};

/**
 * struct xs_polled - the common start of a shim's &xs_stream_desc.priv
 * @stream: the runtime's handle for the stream
 * @context: the runtime's context, whose destruction ends the stream
 * @device: the runtime's number for its device, if it has numbers
 * @copies: the libraries that it belongs to, for xs_runtime_switch()
 * @thread: for a per-thread stream, xs_polled_self() of its thread
 * @order: how it is implicitly ordered with other streams
 * @ordered_at: atomic: how often the other side of the implicit order had been
 *	used when this stream last waited for it
 * @lock: protects the members below it
 * @gone: whether the stream has been closed
 * @nr_spare: how many released marks are kept for reuse
 * @oldest: the first of the spare marks, and the next to be reused
 * @newest: the last of the spare marks
 * @eventless: the last mark, if no event could be had for it
 */
struct xs_polled {
	void *stream;
	void *context;
	int device;
	u64 copies;
	const void *thread;
	enum xs_polled_order order;
	u64 ordered_at;
	pthread_mutex_t lock; /* never held while the engine is called */
	bool gone;
	unsigned int nr_spare;
	struct xs_polled_mark *oldest, *newest;
	struct xs_polled_mark *eventless;
};

/*
 * Some contexts: @context; or if that is NULL, all on @device; or with -1, all.
 */
struct xs_polled_scope {
	void *context;
	int device;
};

/**
 * enum xs_borrow_for - what the shim borrows a context for
 * @XS_FOR_STREAMS: calls that add to a stream or wait for it, as a program's do
 * @XS_FOR_EVENTS: any call, even one that could spoil another thread's capture
 */
enum xs_borrow_for {
	XS_FOR_STREAMS,
	XS_FOR_EVENTS,
};

/**
 * struct xs_borrowed - what a thread had before the shim borrowed a context
 * @switched: whether another context was current
 * @context: its context, if the runtime has no stack of them
 * @device: its device, if the runtime has devices in place of contexts
 * @relaxed: whether the thread's capture mode was changed
 * @mode: the capture mode that it had
 * @error: its last error, if the runtime keeps one for each thread
 * @copies: the libraries that it was using, for xs_runtime_switch()
 */
struct xs_borrowed {
	bool switched;
	void *context;
	int device;
	bool relaxed;
	int mode;
	int error;
	u64 copies;
};

/**
 * struct xs_polled_runtime - a runtime; members from @idle on are optional
 * @backend: XS_POLLED_BACKEND, or XS_POLLED_CALLS and further members
 * @create: returns a new event, or NULL
 * @record: makes an event end once everything now in the stream has finished
 * @ended: whether an event has ended, in success or in failure
 * @destroy: frees an event, which need not have ended
 * @idle: whether the stream has no work; used in place of an event if none can
 *	be had, and called under &xs_polled.lock
 * @borrow: makes a stream's &xs_polled.context the thread's current context, or
 *	returns false. It notes what it changes in @saved, which starts zeroed.
 *	@create, @record, @ended, @destroy, @idle, @number, @broken and @sync
 *	are called only with the context borrowed.
 * @give_back: with @borrow: undoes it
 * @sync: for XS_POLLED_HAL: waits for a stream, and returns false on an error
 * @words: the memory for a new stream's standing gates, or NULL if it has none
 * @number: with @words: as &xs_backend.number
 * @broken: with @words: as &xs_backend.broken
 * @closed: with @words: the engine is done with the stream; must not wait
 * @name: the handle under which the engine knows a stream, or NULL; needed
 *	where one value means different default streams
 * @captured: whether commands on a stream are now being captured into a graph,
 *	and so do not run
 * @open: xs_polled_open() for a stream that is getting its first work
 * @torn_down: some contexts are about to go, and their streams have been closed
 * @forked: called in a forked child, which has none of its parent's streams
 * @comms: its library for collectives; see comm.h
 * @not_ready: the error that a query or a timed wait gives when work is still
 *	running
 * @events_max: how many events the shim may have in all
 * @spares_max: how many events a stream may keep for later marks
 * @rerecords: whether an event may be recorded again before it has ended
 * @query_reads_stream: whether querying an event looks at the stream that it
 *	was recorded on. That fails the stream's capture, and reads freed memory
 *	once the stream is destroyed.
 *
 * Any thread may call the functions of events.
 */
struct xs_polled_runtime {
	struct xs_backend backend;
	void *(*create)(struct xs_polled *h);
	bool (*record)(struct xs_polled *h, void *event);
	bool (*ended)(struct xs_polled *h, void *event);
	void (*destroy)(struct xs_polled *h, void *event);

	bool (*idle)(struct xs_polled *h);
	bool (*borrow)(void *context, enum xs_borrow_for use,
		       struct xs_borrowed *saved);
	void (*give_back)(struct xs_borrowed *saved);
	bool (*sync)(void *stream);
	struct xs_gate_words *(*words)(struct xs_polled *h);
	bool (*number)(struct xs_polled *h, u32 number, bool gate);
	bool (*broken)(struct xs_polled *h);
	void (*closed)(struct xs_polled *h);
	void *(*name)(void *stream);
	bool (*captured)(void *stream);
	struct xs_stream *(*open)(void *stream, void *name);
	void (*torn_down)(struct xs_polled_scope *scope);
	void (*forked)(void);
	const struct xs_polled_comms *comms;
	int not_ready;
	unsigned int events_max;
	unsigned int spares_max;
	bool rerecords;
	bool query_reads_stream;
};

#define XS_POLLED_CALLS                                           \
	.mark = xs_polled_mark, .finished = xs_polled_finished,   \
	.release = xs_polled_release, .number = xs_polled_number, \
	.broken = xs_polled_broken
#define XS_POLLED_BACKEND       \
	{                       \
		XS_POLLED_CALLS \
	}

/**
 * struct xs_polled_call - a wrapped call in progress
 * @function: the function's address, which identifies it in signatures
 * @null_stream: the stream that this function means by NULL
 * @nested: whether it is part of another call, and so is not scheduled
 * @delegates: whether other threads may submit work as part of it
 * @after: if set, is called with the real call's result
 * @stream: if set, a reference to the call's stream, which is dropped when the
 *	call ends
 * @work: the call, for xs_enter() and xs_leave()
 * @pointer: a pointer that the handler passes to @after
 * @number: a number that the handler passes to @after, such as a ticket
 * @made: for @after: where the real call stores a new handle
 */
struct xs_polled_call {
	void *function;
	void *null_stream;
	bool nested;
	bool delegates;
	void (*after)(struct xs_polled_call *c, int err);
	struct xs_stream *stream;
	struct xs_call work;
	void *pointer;
	u64 number;
	void **made;
};

/* How many calls to the runtime this thread is inside. */
extern __thread unsigned int xs_polled_depth;

static inline const void *xs_polled_self(void)
{
	return &xs_polled_depth;
}

static inline void xs_polled_begin(struct xs_polled_call *c, void *function,
				   void *null_stream)
{
	c->function = function;
	c->null_stream = null_stream;
	c->nested = xs_polled_depth++;
	c->delegates = false;
	c->after = NULL;
	c->stream = NULL;
}

/* delegate.c */
void xs_polled_delegate(struct xs_polled_call *c);
void xs_polled_delegated(void);
bool xs_polled_is_delegate(void);
void xs_polled_delegates_forget(void);

static inline int xs_polled_end(struct xs_polled_call *c, int err)
{
	if (c->delegates)
		xs_polled_delegated();
	if (c->after)
		c->after(c, err);
	if (c->stream)
		xs_stream_put(c->stream);
	xs_polled_depth--;
	return err;
}

/* A name for the stream that means the same to every function. */
static inline void *xs_polled_named(const struct xs_polled_call *c,
				    void *stream)
{
	return stream ?: c->null_stream;
}

static inline struct xs_polled *xs_polled_of(struct xs_stream *s)
{
	return xs_stream_desc(s)->priv;
}

/* A reference to the stream that the engine knows by @name, or NULL. */
static inline struct xs_stream *xs_polled_get(void *name)
{
	return xs_stream_get(&xs_shim.polled->backend, name);
}

static inline void
xs_polled_visit(void (*visit)(struct xs_stream *s, void *data), void *data)
{
	xs_streams_visit(&xs_shim.polled->backend, visit, data);
}

static inline bool xs_polled_in_scope(const struct xs_polled_scope *scope,
				      const void *context, int device)
{
	if (scope->context)
		return scope->context == context;
	return scope->device < 0 || scope->device == device;
}

/*
 * The shim makes calls of its own on any thread, including the program's, and
 * must leave that thread as it was. If this returns true, the thread can use
 * the streams and events of @context until xs_polled_give_back().
 */
static inline bool xs_polled_borrow(void *context, enum xs_borrow_for use,
				    struct xs_borrowed *saved)
{
	*saved = (struct xs_borrowed){};
	return !xs_shim.polled->borrow ||
	       xs_shim.polled->borrow(context, use, saved);
}

static inline void xs_polled_give_back(struct xs_borrowed *saved)
{
	if (xs_shim.polled->give_back)
		xs_shim.polled->give_back(saved);
}

/* mark.c */
void *xs_polled_mark(void *handle, void *priv);
bool xs_polled_finished(void *mark);
void xs_polled_release(void *mark);
bool xs_polled_number(void *priv, u32 number, bool gate);
bool xs_polled_broken(void *priv);
void xs_polled_drop_spares(struct xs_stream *s, void *unused);
void xs_polled_marks_stop(void);
void xs_polled_marks_forget(void);

/* device.c */
void xs_polled_retained(u32 device, void *context);
void xs_polled_release_device(struct xs_polled_call *c, u32 device);
void xs_polled_reset_device(struct xs_polled_call *c, u32 device);
void xs_polled_drop_device(struct xs_polled_call *c, u32 device);

/* order.c */
void xs_polled_keep_order(struct xs_stream *s);
void xs_polled_seal_null_streams(void);

/* stream.c */
void *xs_polled_thread_name(const void *context);
struct xs_stream *xs_polled_open(struct xs_stream_desc *desc, size_t size);
void *xs_polled_name(void *stream);
struct xs_stream *xs_polled_lane(void *stream, u32 lane);
struct xs_stream *xs_polled_stream(void *stream);
struct xs_stream *xs_polled_stream_if_open(void *stream);
void xs_polled_ignore(void *name);
bool xs_polled_is_ignored(void *name);
bool xs_polled_unignore(void *name);
void xs_polled_close(struct xs_stream *s);
void xs_polled_tear_down(struct xs_stream *s);
void xs_polled_seal(struct xs_polled_call *c, void *stream);
void xs_polled_capture(struct xs_polled_call *c, void *stream);
void xs_polled_destroy_stream(struct xs_polled_call *c, void *stream);
void xs_polled_destroy_context(struct xs_polled_call *c, void *context);
void xs_polled_tear_down_device(int device);
void xs_polled_destroy_all(struct xs_polled_call *c);

/* call.c */
bool xs_polled_take(struct xs_polled_call *c, void *stream);
bool xs_polled_submit(struct xs_polled_call *c, u64 shape, bool blocking);
void xs_polled_command(struct xs_polled_call *c, void *stream, u64 shape);
void xs_polled_blocking(struct xs_polled_call *c, void *stream, u64 shape);
void xs_polled_graph(struct xs_polled_call *c, void *stream, void *graph,
		     bool blocking, u64 channel);

/* sync.c */
void xs_polled_synced(struct xs_polled_call *c, int err);
void xs_polled_sync_stream(struct xs_polled_call *c, void *stream);
void xs_polled_sync_context(struct xs_polled_call *c, void *context);
void xs_polled_sync_event(struct xs_polled_call *c, void *event);
void xs_polled_note_event(struct xs_stream *s, void *event, u64 ticket);
void xs_polled_record(struct xs_polled_call *c, void *stream, void *event);
bool xs_polled_forget_event(struct xs_polled_call *c, void *event);
struct xs_stream *xs_polled_source(void *event);
void xs_polled_wait(struct xs_polled_call *c, void *stream, void *event);
void xs_polled_wait_for_host(struct xs_polled_call *c, void *stream);

#endif /* XS_POLLED_H */
