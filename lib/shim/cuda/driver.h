/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CUDA_DRIVER_H
#define XS_CUDA_DRIVER_H

#include <pthread.h>

#include "lib/shim/args.h"
#include "lib/shim/interpose.h"
#include "lib/shim/notes.h"
#include "types.h"

enum xs_cu_function {
#define WRAP(name, ...) XS_##name,
#define OWN WRAP
#define USED WRAP
#include "calls.h"
	XS_CU_NR_FUNCTIONS
};

/**
 * struct xs_cu_stream - the engine's context for a stream
 * @handle: the driver's name for it, which is never NULL
 * @context: the driver's context
 * @device: the ordinal of its device
 * @owner: for a per-thread stream, xs_cu_self() of its thread
 * @nr_gates: atomic: how many of its gates are closed
 * @nr_gated: atomic: commands since none was
 * @lock: covers the rest
 * @gone: whether the stream has been closed
 * @spare: marks whose events can be used again
 */
struct xs_cu_stream {
	void *handle;
	void *context;
	int device;
	const void *owner;
	unsigned int nr_gates;
	unsigned int nr_gated;
	pthread_mutex_t lock; /* never held across a call */
	bool gone;
	struct xs_cu_mark *spare;
};

/**
 * struct xs_cu_call - a wrapped call in progress
 * @function: stands for its name
 * @per_thread: whether its null stream is the thread's own, not the legacy one
 * @nested: whether it is part of another call, or another shim's business
 * @after: if set, is called with the real call's result
 * @stream: if set, a reference that is dropped after that
 * @work: the engine's view of it
 * @pointer: for @after
 * @number: likewise
 * @made: likewise: where the real call puts a new handle
 */
struct xs_cu_call {
	void *function;
	bool per_thread;
	bool nested;
	void (*after)(struct xs_cu_call *c, int err);
	struct xs_stream *stream;
	struct xs_call work;
	void *pointer;
	u64 number;
	void **made;
};

/* How many wrapped calls this thread is inside. */
extern __thread unsigned int xs_cu_depth;

static inline const void *xs_cu_self(void)
{
	return &xs_cu_depth;
}

/* The upper half of a 32-bit argument's word is undefined. */
#define WORD(word) ((u32)(uintptr_t)(word))

static inline struct xs_cu_stream *xs_cu_of(struct xs_stream *s)
{
	return xs_stream_desc(s)->context;
}

/* The shape of a launch. */
static inline u64 xs_cu_kernel(const void *function, u32 x, u32 y, u32 z)
{
	return xs_hash((uintptr_t)function, 64) + xs_magnitude((u64)x * y * z);
}

/* symbols.c: for each of xs_shim.symbols, its first CUDA version, or 0. */
extern const unsigned short xs_cu_since[];
extern const bool xs_cu_is_corex;

static inline bool xs_cu_is_twin(const char *name)
{
	return __builtin_strstr(name, "_pt");
}

/* lookup.c */
XS_EXPORT int cuGetProcAddress(const char *name, void **function, int version,
			       u64 flags);
XS_EXPORT int cuGetProcAddress_v2(const char *name, void **function,
				  int version, u64 flags, int *status);
bool xs_cu_in_charge(void);
void *xs_cu_optional(enum xs_cu_function function);

/* Calls the driver's own function. The arguments must have the right types. */
#define CALL(name, ...)                                                   \
	({                                                                \
		int (*real_)(XS_PARAMS(__VA_ARGS__)) =                    \
			xs_cu_optional(XS_##name);                        \
		real_ ? real_(__VA_ARGS__) : XS_CUDA_ERROR_NOT_SUPPORTED; \
	})

static inline void xs_cu_begin(struct xs_cu_call *c, void *function,
			       bool per_thread)
{
	c->function = function;
	c->per_thread = per_thread;
	c->nested = xs_cu_depth++ || !xs_cu_in_charge();
	c->after = NULL;
	c->stream = NULL;
}

static inline int xs_cu_end(struct xs_cu_call *c, int err)
{
	if (c->after)
		c->after(c, err);
	if (c->stream)
		xs_stream_put(c->stream);
	xs_cu_depth--;
	return err;
}

/* A name for the stream that means the same to every function. */
static inline void *xs_cu_named(const struct xs_cu_call *c, void *stream)
{
	if (stream)
		return stream;
	return c->per_thread ? XS_CU_STREAM_PER_THREAD : XS_CU_STREAM_LEGACY;
}

/* backend.c */
struct xs_cu_visit {
	int mode;
	bool relaxed;
	bool pushed;
};

extern const struct xs_backend xs_cu_backend;
bool xs_cu_enter(void *context, struct xs_cu_visit *visit);
void xs_cu_leave(struct xs_cu_visit *visit);
void xs_cu_drop_spares(struct xs_cu_stream *st);
void xs_cu_backend_stop(void);
void xs_cu_backend_forget(void);

/* collective.c */
void xs_cu_collective(struct xs_cu_call *c, void *stream, void *comm,
		      u64 shape);
void xs_cu_transfer(struct xs_cu_call *c, void *stream, void *comm, u64 shape,
		    u32 peer);
void xs_cu_begin_group(struct xs_cu_call *c);
void xs_cu_end_group(struct xs_cu_call *c, bool launches);
bool xs_cu_in_group(void);

/* comm.c */
XS_EXPORT int ncclCommInitRank(void **made, int size, struct xs_nccl_id id,
			       int rank);
XS_EXPORT int ncclCommInitRankConfig(void **made, int size,
				     struct xs_nccl_id id, int rank,
				     void *config);
const struct xs_comm *xs_cu_comm(void *handle, void *stream);
void xs_cu_comms_settle(int err);
void xs_cu_comm_from_id(struct xs_cu_call *c, void **made,
			const struct xs_nccl_id *id, u32 rank, u32 size);
void xs_cu_comms_of_process(struct xs_cu_call *c, void **made, u32 count);
void xs_cu_split_comm(struct xs_cu_call *c, void **made, void *parent,
		      int color);
void xs_cu_shrink_comm(struct xs_cu_call *c, void **made, void *parent,
		       const int *excluded, int count);
void xs_cu_destroy_comm(struct xs_cu_call *c, void *handle);

/* command.c */
void xs_cu_command(struct xs_cu_call *c, void *stream, u64 shape);
void xs_cu_held(struct xs_cu_call *c, void *stream, u64 shape);
void xs_cu_blocking(struct xs_cu_call *c, void *stream, u64 shape);
void xs_cu_launch(struct xs_cu_call *c, const struct xs_cu_config *config,
		  void *function);
void xs_cu_launch_many(struct xs_cu_call *c, const struct xs_cu_params *list,
		       void *count);

/* context.c: one context; or with NULL those of a device, or with -1 all. */
struct xs_cu_scope {
	void *context;
	int device;
};

static inline bool xs_cu_in_scope(const struct xs_cu_scope *scope,
				  const void *context, int device)
{
	if (scope->context)
		return scope->context == context;
	return scope->device < 0 || scope->device == device;
}

void xs_cu_destroy_context(struct xs_cu_call *c, void *context);
void xs_cu_destroy_any(struct xs_cu_call *c);
void xs_cu_retain_device(struct xs_cu_call *c, void *device);
void xs_cu_release_device(struct xs_cu_call *c, void *device);
void xs_cu_reset_device(struct xs_cu_call *c, void *device);

/* gate.c */
void *xs_cu_gate_create(void *context);
void xs_cu_gate_open(void *data);
void xs_cu_gate_release(void *data);
bool xs_cu_gate_wait(void *data);
void xs_cu_gates_drop(const struct xs_cu_scope *scope);
void xs_cu_gates_forget(void);

/* graph.c */
bool xs_cu_captured(void *stream);
void xs_cu_capture_channel(void *stream, u64 channel);
void xs_cu_end_capture(struct xs_cu_call *c, void *stream, void **made);
void xs_cu_derive_graph(struct xs_cu_call *c, void **made, void *graph);
void xs_cu_destroy_graph(struct xs_cu_call *c, void *graph);
void xs_cu_graph(struct xs_cu_call *c, void *stream, void *graph);

/* key.c */
void xs_cu_device_key(int device, char *key, size_t size);

/* stream.c */
struct xs_stream *xs_cu_stream(void *stream);
struct xs_stream *xs_cu_stream_if_open(void *stream);
void xs_cu_close(struct xs_stream *s);
void xs_cu_destroy_stream(struct xs_cu_call *c, void *stream);

/* sync.c */
void xs_cu_pause(struct xs_cu_call *c, void *stream);
void xs_cu_sync_stream(struct xs_cu_call *c, void *stream);
void xs_cu_sync_context(struct xs_cu_call *c, void *context);
void xs_cu_sync_event(struct xs_cu_call *c, void *event);
void xs_cu_record(struct xs_cu_call *c, void *stream, void *event);
void xs_cu_forget_event(struct xs_cu_call *c, void *event);
void xs_cu_wait(struct xs_cu_call *c, void *stream, void *event);

#endif /* XS_CUDA_DRIVER_H */
