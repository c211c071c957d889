/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_WATCH_H
#define XS_WATCH_H

#include "stream.h"

/**
 * struct xs_watch - waits for an event to end, or for a number to be reached
 * @link: in a list of its batch or its stream
 * @stream: the stream, which stays active until the watch has ended
 * @event: holds a reference; NULL if the watch is on @number
 * @number: the mark of a stream with standing gates
 * @batch: the batch that ends with it, or NULL if it is a dependency
 * @source: for a dependency, a reference to the stream that is to end it; NULL
 *	if that is up to the host or another process
 * @seq: for a dependency, the first batch that waits for it
 * @only: for a dependency, whether no other batch does
 * @in_doubt: for a dependency, whether batch @seq may in fact be ahead of it
 * @unstarted: for a dependency, in &xs_stream.new_dependencies
 * @generation: that of the process which made it
 * @refs: atomic: the engine's, and the runtime's until it has called back
 * @claimed: atomic: whether anyone has seen it end
 */
struct xs_watch {
	struct xs_list link;
	struct xs_stream *stream;
	void *event;
	u64 number;
	struct xs_batch *batch;
	struct xs_stream *source;
	u64 seq;
	bool only;
	bool in_doubt;
	struct xs_list unstarted;
	u32 generation;
	u32 refs;
	bool claimed;
};

#define xs_first_watch(list) xs_list_first(list, struct xs_watch, link)

/* watch.c */
struct xs_watch *xs_watch_new(struct xs_stream *s, void *event, u64 number);
void xs_watch_put(struct xs_watch *watch);
void xs_watch_attach(struct xs_stream *s, struct xs_batch *b,
		     struct xs_watch *watch);
void xs_watch_batch(struct xs_stream *s, struct xs_batch *b);
void xs_watch_notify(struct xs_stream *s, struct xs_watch *watch);
bool xs_watch_claim(struct xs_watch *watch);
void xs_watch_end(struct xs_stream *s, struct xs_watch *watch);
void xs_watches_end_all(struct xs_stream *s);
void xs_watches_poll(struct xs_stream *s);

/* The first dependency that the oldest work of a stream may be waiting for. */
static inline struct xs_watch *xs_head_dependency(const struct xs_stream *s)
{
	struct xs_watch *first = xs_first_watch(&s->dependencies);
	const struct xs_batch *head = xs_head(s);

	if (first && head && first->seq > head->seq && !s->desc.unordered)
		return NULL;
	return first;
}

#endif /* XS_WATCH_H */
