/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the stand-in's libraries share, from libruntime.so. Not part of CANN. */
#ifndef STANDIN_CANN_CORE_H
#define STANDIN_CANN_CORE_H

#include <pthread.h>

#include "tools/testbed/standin/cann/acl.h"
#include "tools/testbed/vaccel/libvaccel.h"

#pragma GCC visibility push(default)

enum cann_kind {
	CANN_CONTEXT = VACCEL_FIRST_HANDLE,
	CANN_STREAM,
	CANN_EVENT,
	CANN_GRAPH,
	CANN_BUFFER,
	CANN_DATASET,
	CANN_DESC,
	CANN_ATTR,
	CANN_TENSOR,
	CANN_SCALAR,
	CANN_EXECUTOR,
	CANN_COMM,
	CANN_NOTIFY,
};

/* Something to put on a stream, now or whenever a graph runs. */
struct cann_task {
	int (*issue)(struct vaccel_stream *stream, const void *arg);
	const void *arg;
	size_t size;
};

struct cann_graph {
	struct cann_task *tasks;
	size_t nr_tasks;
	int capture;
	struct cann_stream *origin;
	bool complete;
};

struct cann_stream {
	struct cann_stream *next;
	struct cann_context *context;
	struct vaccel_stream *queue;
	uint32_t flags;
	bool synchronous;
	struct cann_graph *graph; /* gets its tasks instead of the device */
};

struct cann_context {
	int32_t user;
	uint32_t physical;
	struct cann_stream *default_stream;
	bool reported; /* whether a thread has got its fault's text */
};

struct cann_buffer {
	void *data;
	size_t size;
};

/* Covers the list of streams, events, and graphs until they are complete. */
extern pthread_mutex_t cann_lock;
extern struct cann_stream *cann_streams;

static inline bool cann_is(const void *handle, enum cann_kind kind)
{
	return vaccel_kind(handle, 1) == (int)kind;
}

static inline int cann_destroy(const void *handle, enum cann_kind kind)
{
	return vaccel_free(handle, kind) ? ACL_ERROR_INVALID_PARAM : 0;
}

static inline uint64_t cann_elements(const int64_t *dims, uint64_t nr_dims)
{
	uint64_t elements = 1;

	while (nr_dims--)
		elements *= dims[nr_dims];
	return elements;
}

bool cann_soc_is(const char *prefix);
/* Fills in the logical id of each user id, and returns how many there are. */
int cann_visible(uint32_t logical[VACCEL_MAX_DEVICES]);
/* The calling thread's, or NULL. */
struct cann_context *cann_current(void);
void cann_set_current(struct cann_context *context);

/* All these return CANN's codes. */
int cann_error(int negative_errno);
/* With STANDIN_STOP_ON_FAILURE, any fault of the current context; else 0. */
int cann_check(void);
int cann_stream_create(struct cann_context *context, uint32_t flags,
		       struct cann_stream **stream);
void cann_stream_destroy(struct cann_stream *stream);
/* Checks a handle against the current context, and resolves NULL. */
int cann_stream(void *handle, struct cann_stream **stream);
int cann_sync(struct cann_stream *stream, int32_t timeout);
/* If @graph is being captured, invalidates that and returns true. */
bool cann_break_capture(struct cann_graph *graph);
int cann_issue(void *stream, const struct cann_task *task);
struct cann_task cann_kernel_task(const struct cann_kernel *kernel);
int cann_graph_add(struct cann_graph *graph, const struct cann_task *task);
void cann_graph_destroy(struct cann_graph *graph);
int cann_check_copy(void *dst, size_t max, const void *src, size_t count,
		    int kind);

#pragma GCC visibility pop

#endif /* STANDIN_CANN_CORE_H */
