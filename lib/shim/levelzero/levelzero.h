/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_LEVELZERO_H
#define XS_LEVELZERO_H

#include <level_zero/ze_api.h>

#include "lib/shim/polled/polled.h"
#include "lib/shim/common/words.h"

/* For XS_WORDS(): a parameter list that has structures in it. */
#define XS_WORDSARGUMENTS(m)                                                \
	XS_WORDS2(m), m(ze_group_count_t, a3), m(ze_group_count_t, a4),     \
		m(void *, a5), m(void *, a6), m(void *, a7), m(void *, a8), \
		m(void *, a9)

#define XS_CALLS "lib/shim/levelzero/calls.h"
#define XS_UNSUPPORTED ZE_RESULT_ERROR_UNSUPPORTED_FEATURE
#include "lib/shim/interpose/functions.h"

/**
 * struct xs_ze_stream - the &xs_stream_desc.priv of a queue or immediate list
 * @polled: the common start, whose stream is the queue or the list
 * @device: its device
 * @ordinal: its group of engines
 * @immediate: whether it is a list
 * @synchronous: whether a submission returns only when it has ended
 * @submitting: keeps marks out of the program's calls, which a list needs
 */
struct xs_ze_stream {
	struct xs_polled polled;
	void *device;
	u32 ordinal;
	bool immediate;
	bool synchronous;
	pthread_mutex_t submitting; /* held only around the real call */
};

/**
 * struct xs_ze_events - the events of one call
 * @signal: the event or the fence that it signals, or NULL
 * @nr_waits: the length of @waits
 * @waits: the events that it waits for
 * @reset: the event that it resets, or NULL
 * @blocks: whether it also waits for something else, which the host or another
 *	process ends
 */
struct xs_ze_events {
	void *signal;
	u32 nr_waits;
	void **waits;
	void *reset;
	bool blocks;
};

/**
 * struct xs_ze_call - a wrapped call in progress
 * @polled: must come first, since its @after handlers cast it back
 * @leave: ends a submission that the engine knows of, or is NULL
 * @events: the events of a submission
 * @lists: the regular lists that it runs
 * @nr_lists: the length of @lists
 * @made: a stream that is being created
 */
struct xs_ze_call {
	struct xs_polled_call polled;
	void (*leave)(struct xs_polled_call *c, int err);
	struct xs_ze_events events;
	void **lists;
	u32 nr_lists;
	struct xs_ze_stream made;
};

/* backend.c */
extern const struct xs_polled_runtime xs_ze_runtime;

/* capture.c */
bool xs_ze_is_captured(struct xs_ze_call *c, void *list);
void xs_ze_begin_capture(struct xs_ze_call *c, void *list);
void xs_ze_end_capture(struct xs_ze_call *c, void *list);
void xs_ze_capture_forget(void *handle);
void xs_ze_destroy_event(struct xs_ze_call *c, void *event);

/* command.c */
void xs_ze_append(struct xs_ze_call *c, void *list, u64 shape,
		  struct xs_ze_events events);
void xs_ze_append_wait(struct xs_ze_call *c, void *list,
		       struct xs_ze_events events);
void xs_ze_append_reset(struct xs_ze_call *c, void *list, void *event);
void xs_ze_execute(struct xs_ze_call *c, void *stream, u32 count, void **lists,
		   struct xs_ze_events events);

/* extension.c */
void xs_ze_extension(struct xs_ze_call *c, char *name, void **function);
bool xs_ze_has_unseen_appends(void);
void xs_ze_alias_add(void *list);
void xs_ze_alias_drop(void *list);
void *xs_ze_loaders_handle(void *list);

/* list.c */
enum xs_ze_use {
	XS_ZE_WAITS,
	XS_ZE_SIGNALS,
	XS_ZE_RESETS
};

/* What a regular list does with events, in order, and whether it blocks. */
struct xs_ze_list {
	bool blocks;
	size_t count, room;
	struct xs_ze_step {
		void *event;
		enum xs_ze_use use;
	} * steps;
};

struct xs_ze_list *xs_ze_list(void *handle);
void xs_ze_list_add(struct xs_ze_list *list, void *event, enum xs_ze_use use);
void xs_ze_list_forget(void *handle);
void xs_ze_create_list(struct xs_ze_call *c, void **made);
void xs_ze_reset_list(struct xs_ze_call *c, void *handle);

/* stream.c */
void xs_ze_device_key(void *device, char *key);
struct xs_stream *xs_ze_open(struct xs_ze_stream *st);
bool xs_ze_recall(struct xs_ze_stream *st);
void xs_ze_create_stream(struct xs_ze_call *c, void *context, void *device,
			 const ze_command_queue_desc_t *desc, void **made,
			 bool immediate);
void xs_ze_sync_list(struct xs_ze_call *c, void *list);
void xs_ze_destroy(struct xs_ze_call *c, void *handle);

#define xs_ze_sync_queue(c, queue) xs_polled_sync_stream(&(c)->polled, queue)
#define xs_ze_sync_event(c, event) xs_polled_sync_event(&(c)->polled, event)
#define xs_ze_forget(c, event) xs_polled_forget_event(&(c)->polled, event)
#define xs_ze_destroy_context(c, ctx) \
	xs_polled_destroy_context(&(c)->polled, ctx)
/* For calls that must have an immediate list to themselves, and may be long. */
#define xs_ze_seal(c, list) xs_polled_seal(&(c)->polled, list)

#endif /* XS_LEVELZERO_H */
