/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_WATCH_H
#define XS_WATCH_H

#include "stream.h"

/**
 * struct xs_watch - waits for an event to end, or for a number to be reached
 * @link: in a list of its batch or its stream
 * @stream: the stream, which stays active until the watch has ended
 * @event: a reference to the runtime's event; NULL if the watch is on @number
 * @number: with no @event, the watch ends when &xs_gate_words.reached comes to
 *	this number
 * @batch: the batch that ends with the watch, or NULL for a dependency
 * @source: for a dependency, a reference to the stream that will signal it;
 *	NULL if the host or another process will
 * @seq: for a dependency, &xs_batch.seq of the first batch that waits for it
 * @only: for a dependency, whether batch @seq alone waits for it; matters only
 *	in an unordered stream
 * @in_doubt: for a dependency, whether it raced with the commands of batch
 *	@seq, which therefore may not be waiting for it after all
 * @unstarted: for a dependency, in &xs_stream.new_dependencies
 * @generation: &xs_process.generation when the watch was made
 * @refs: atomic: one for the engine, and one for a callback that is to come
 * @claimed: atomic: whether a poll or a callback has seen it end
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
