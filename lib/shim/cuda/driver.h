/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
#ifndef XS_CUDA_DRIVER_H
#define XS_CUDA_DRIVER_H

#include "lib/shim/polled/comm.h"
#include "lib/shim/common/words.h"
#include "types.h"

#define XS_CALLS "lib/shim/cuda/calls.h"
#define XS_UNSUPPORTED XS_CUDA_ERROR_NOT_SUPPORTED
#include "lib/shim/interpose/functions.h"

/**
 * struct xs_cu_stream - the &xs_stream_desc.priv of a stream
 * @polled: the common start, whose stream is never NULL
 * @gates: its context's standing gates, or NULL if it has none
 * @slot: the index of its words in @gates
 */
struct xs_cu_stream {
	struct xs_polled polled;
	struct xs_cu_gates *gates;
	unsigned int slot;
};

/* symbols.c: for each of xs_shim.symbols, its first CUDA version, or 0. */
extern const unsigned short xs_cu_since[];
extern const bool xs_cu_is_corex;

static inline bool xs_cu_is_per_thread(const char *name)
{
	return __builtin_strstr(name, "_pt");
}

/* lookup.c */
XS_EXPORT int cuGetProcAddress(const char *name, void **function, int version,
			       u64 flags);
XS_EXPORT int cuGetProcAddress_v2(const char *name, void **function,
				  int version, u64 flags, int *status);

/* charge.c */
bool xs_cu_in_charge(void);

/* A call that is the other shim's business counts as nested. */
static inline void xs_cu_begin(struct xs_polled_call *c, void *function,
			       bool per_thread)
{
	xs_polled_begin(c, function,
			per_thread ? XS_CU_STREAM_PER_THREAD :
				     XS_CU_STREAM_LEGACY);
	c->nested = c->nested || !xs_cu_in_charge();
}

/* backend.c */
extern const struct xs_polled_runtime xs_cu_runtime;

/* comm.c */
XS_EXPORT int ncclCommInitRank(void **made, int size, struct xs_nccl_id id,
			       int rank);
XS_EXPORT int ncclCommInitRankConfig(void **made, int size,
				     struct xs_nccl_id id, int rank,
				     void *config);
extern const struct xs_polled_comms xs_cu_comms;
void xs_cu_comm_from_id(struct xs_polled_call *c, void **made,
			const struct xs_nccl_id *id, u32 rank, u32 size);
void xs_cu_split_comm(struct xs_polled_call *c, void **made, void *parent,
		      int color);
void xs_cu_shrink_comm(struct xs_polled_call *c, void **made, void *parent,
		       const int *excluded, int count);

/*
 * The ranks that stay and those that join share no argument from which to make
 * an id, so the new communicator stays unknown in all of them.
 */
static inline void xs_cu_grow_comm(struct xs_polled_call *c)
{
}

/* command.c */
void xs_cu_launch(struct xs_polled_call *c, const struct xs_cu_config *config,
		  void *function);
void xs_cu_launch_many(struct xs_polled_call *c,
		       const struct xs_cu_params *list, void *count);

/* context.c */
void xs_cu_init(struct xs_polled_call *c);
void xs_cu_sync_context(struct xs_polled_call *c, void *context);
void xs_cu_retain_device(struct xs_polled_call *c, void **context,
			 void *device);
void *xs_cu_context_of_green(void *green);
void xs_cu_reset_current(struct xs_polled_call *c);
void xs_cu_destroy_green(struct xs_polled_call *c, void *green);

/* gate.c */
struct xs_gate_words *xs_cu_gate_words(struct xs_polled *h);
bool xs_cu_gate_number(struct xs_polled *h, u32 number, bool gate);
bool xs_cu_gate_broken(struct xs_polled *h);
void xs_cu_gate_close(struct xs_polled *h);
void xs_cu_gates_drop(struct xs_polled_scope *scope);
void xs_cu_gates_forget(void);

/* graph.c */
bool xs_cu_is_capturing(void *stream);
bool xs_cu_captured(void *stream);
void xs_cu_begin_capture(struct xs_polled_call *c, void *stream);
void xs_cu_capture_channel(void *stream, u64 channel);
void xs_cu_end_capture(struct xs_polled_call *c, void *stream, void **made);
void xs_cu_derive_graph(struct xs_polled_call *c, void **made, void *graph);
void xs_cu_destroy_graph(struct xs_polled_call *c, void *graph);
void xs_cu_graph(struct xs_polled_call *c, void *stream, void *graph);

/* key.c */
void xs_cu_device_key(int device, char *key);

/* pause.c */
void xs_cu_pause_prepare(void);
u64 xs_cu_pause_id(const struct xs_polled *h);
bool xs_cu_pause(u64 id);

/* stream.c */
void *xs_cu_name(void *stream);
void *xs_cu_context_of(void *stream);
struct xs_stream *xs_cu_open(void *stream, void *name);

#define xs_cu_begin_group xs_polled_begin_group
#define xs_cu_blocking xs_polled_blocking
#define xs_cu_collective xs_polled_collective
#define xs_cu_command xs_polled_command
#define xs_cu_comms_of_process xs_polled_comms_of_process
#define xs_cu_destroy_comm xs_polled_destroy_comm
#define xs_cu_destroy_context xs_polled_destroy_context
#define xs_cu_destroy_stream xs_polled_destroy_stream
#define xs_cu_end_group xs_polled_end_group
#define xs_cu_forget_event xs_polled_forget_event
#define xs_cu_one_sided xs_polled_one_sided
#define xs_cu_record xs_polled_record
#define xs_cu_release_device(c, device) \
	xs_polled_release_device(c, xs_u32(device))
#define xs_cu_reset_device(c, device) xs_polled_reset_device(c, xs_u32(device))
#define xs_cu_sync_event xs_polled_sync_event
#define xs_cu_sync_stream xs_polled_sync_stream
#define xs_cu_transfer xs_polled_transfer
#define xs_cu_wait xs_polled_wait
#define xs_cu_wait_for_host xs_polled_wait_for_host

#endif /* XS_CUDA_DRIVER_H */
