/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_ASCEND_H
#define XS_ASCEND_H

#include <pthread.h>

#include "lib/shim/args.h"
#include "lib/shim/interpose.h"
#include "lib/shim/notes.h"

/* As much of CANN as the shim needs, so that it builds with no SDK. */
#define ACL_ERROR_API_NOT_SUPPORT 200001
#define ACL_ERROR_RT_NO_EVENT_RESOURCE 207007
#define ACL_ERROR_RT_PARAM_INVALID 107000
#define ACL_ERROR_RT_STREAM_CONTEXT 107003
#define ACL_ERROR_RT_CAPTURE_INVALIDATED 507903
#define HCCL_E_NOT_SUPPORT 5

#define ACL_EVENT_CAPTURE_STREAM_PROGRESS 0x2U
#define ACL_EVENT_COMPLETE 1
#define ACL_STREAM_COMPLETE 0

/* Part of a model, scheduled by the AI CPU, or for the device's own use. */
#define ACL_STREAM_UNWAITABLE (0x4 | 0x10 | 0x20)
#define RT_STREAM_UNWAITABLE (0x1 | 0x8 | 0x800)

#define HCCL_ROOT_INFO_BYTES 4108

struct hccl_transfer {
	int direction;
	void *buffer;
	u64 count;
	int type;
	u32 peer;
};

enum xs_acl_function {
#define WRAP(name, ...) XS_##name,
#define USED WRAP
#include "calls.h"
	XS_ACL_NR_FUNCTIONS
};

/**
 * struct xs_acl_stream - the engine's context for a stream
 * @handle: the runtime's name for it, which is NULL for some default streams
 * @context: the runtime's context
 * @device: the user id of its device
 * @lock: covers the rest
 * @gone: whether @handle may no longer be used
 * @spare: marks whose events can be used again
 * @nr_spare: how many
 * @eventless: the newest mark, if no event could be had for it
 */
struct xs_acl_stream {
	void *handle;
	void *context;
	int device;
	pthread_mutex_t lock; /* never held while the engine is called */
	bool gone;
	struct xs_acl_mark *spare;
	unsigned int nr_spare;
	struct xs_acl_mark *eventless;
};

/* In a call, the channels of its collectives. See xs_enter_collective(). */
struct xs_acl_channels {
	u64 *ids;
	size_t count;
};

/**
 * struct xs_acl_call - a wrapped call in progress
 * @function: stands for its name
 * @nested: whether the runtime itself is making it, as part of another
 * @again: set by @after, to have the real call made once more
 * @after: if set, is called with the real call's result
 * @stream: if set, a reference that is dropped after that
 * @work: the engine's view of it
 * @channels: for @after
 * @pointer: likewise
 * @number: likewise
 * @made: likewise: where the real call puts a new handle
 */
struct xs_acl_call {
	void *function;
	bool nested;
	bool again;
	void (*after)(struct xs_acl_call *c, int err);
	struct xs_stream *stream;
	struct xs_call work;
	struct xs_acl_channels channels;
	void *pointer;
	u64 number;
	void **made;
};

/* How many wrapped calls this thread is inside. */
extern __thread unsigned int xs_acl_depth;

static inline void xs_acl_begin(struct xs_acl_call *c, void *function)
{
	c->function = function;
	c->nested = xs_acl_depth++;
	c->again = false;
	c->after = NULL;
	c->stream = NULL;
}

/* Returns false if the real call is to be made again. */
static inline bool xs_acl_end(struct xs_acl_call *c, int err)
{
	if (c->after)
		c->after(c, err);
	if (c->again) {
		c->again = false;
		c->after = NULL;
		return false;
	}
	if (c->stream)
		xs_stream_put(c->stream);
	xs_acl_depth--;
	return true;
}

/* The upper half of a 32-bit argument's word is undefined. */
static inline u32 xs_u32(const void *word)
{
	return (uintptr_t)word;
}

static inline struct xs_acl_stream *xs_acl_of(struct xs_stream *s)
{
	return xs_stream_desc(s)->context;
}

/* symbols.c */
void *xs_acl_optional(enum xs_acl_function function);

/* Calls the runtime's own function. The arguments must have the right types. */
#define CALL(name, ...)                                                 \
	({                                                              \
		int (*real_)(XS_PARAMS(__VA_ARGS__)) =                  \
			xs_acl_optional(XS_##name);                     \
		real_ ? real_(__VA_ARGS__) : ACL_ERROR_API_NOT_SUPPORT; \
	})

/* backend.c */
extern const struct xs_backend xs_acl_backend;
void xs_acl_drop_spares(struct xs_stream *s, void *unused);
void xs_acl_backend_stop(void);
void xs_acl_backend_forget(void);
void xs_acl_create_event(struct xs_acl_call *c);

/* capture.c */
bool xs_acl_any_capture(void);
bool xs_acl_captured(void *stream, void **graph);
void xs_acl_begin_capture(struct xs_acl_call *c, void *stream);
void xs_acl_end_capture(struct xs_acl_call *c, void *stream);

/* collective.c */
void xs_acl_collective(struct xs_acl_call *c, void *stream, void *comm,
		       u64 shape);
void xs_acl_transfer(struct xs_acl_call *c, void *stream, void *comm, u64 shape,
		     u32 peer);
void xs_acl_transfers(struct xs_acl_call *c, void *stream, void *comm,
		      const struct hccl_transfer *items, u32 count);
void xs_acl_begin_group(struct xs_acl_call *c);
void xs_acl_end_group(struct xs_acl_call *c);
void xs_acl_graph(struct xs_acl_call *c, void *stream, void *graph,
		  bool blocking);
void xs_acl_destroy_graph(struct xs_acl_call *c, void *graph);

/* comm.c */
const struct xs_comm *xs_acl_comm(void *handle, void *stream);
bool xs_acl_any_comm(void);
void xs_acl_comm_from_root(struct xs_acl_call *c, void **made, u32 rank,
			   u32 size, void *root);
void xs_acl_comm_from_table(struct xs_acl_call *c, void **made, u32 rank,
			    char *path);
void xs_acl_comm_from_comm(struct xs_acl_call *c, void **made, u32 rank,
			   u32 size, void **parent, const u32 *ranks, u64 id);
void xs_acl_comms_of_process(struct xs_acl_call *c, void **made, u32 count);
void xs_acl_destroy_comm(struct xs_acl_call *c, void *handle);

/* command.c */
void xs_acl_submit(struct xs_acl_call *c, void *stream, u64 shape,
		   bool blocking, struct xs_acl_channels channels);
void xs_acl_command(struct xs_acl_call *c, void *stream, u64 shape);
void xs_acl_blocking(struct xs_acl_call *c, void *stream, u64 shape);

/* job.c */
u64 xs_acl_table_id(const char *path);
u64 xs_acl_process_id(void);
u64 xs_acl_job_channel(void);
void xs_acl_job_join(void *handle);
void xs_acl_job_leave(struct xs_stream *s);

/* key.c */
void xs_acl_device_key(int device, char *key, size_t size);

/* operator.c */
void *xs_acl_adopt(void *handle, const char *name, void *found);

/* stream.c */
void *xs_acl_resolve(void *stream);
struct xs_stream *xs_acl_stream(void *stream);
struct xs_stream *xs_acl_stream_if_open(void *stream);
void xs_acl_let_go(void *stream);
void xs_acl_create_stream(struct xs_acl_call *c, void **made, bool unwaitable);
void xs_acl_destroy_stream(struct xs_acl_call *c, void *stream);
void xs_acl_destroy_context(struct xs_acl_call *c, void *context);
void xs_acl_reset_device(struct xs_acl_call *c, int device);
void xs_acl_finalize(struct xs_acl_call *c);

/* sync.c */
void xs_acl_sync_stream(struct xs_acl_call *c, void *stream, int *status);
void xs_acl_sync_device(struct xs_acl_call *c);
void xs_acl_sync_event(struct xs_acl_call *c, void *event, int *status);
void xs_acl_record(struct xs_acl_call *c, void *stream, void *event);
void xs_acl_forget_event(struct xs_acl_call *c, void *event);
void xs_acl_wait(struct xs_acl_call *c, void *stream, void *event);

#endif /* XS_ASCEND_H */
