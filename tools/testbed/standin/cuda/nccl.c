// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* NCCL. As in the real one, a group's work and splits happen when it ends. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "core.h"

#define UNHANDLED_CUDA_ERROR 1
#define SYSTEM_ERROR 2
#define INVALID_USAGE 5
#define JOIN_TIMEOUT_NS 20000000000LL
#define GROUP_MAX 8

struct comm {
	struct vaccel_comm *group;
	struct nccl_id id;
	int size;
	int rank;
	int nr_splits;
	bool connected;
	uint32_t *signals;
	uint32_t nr_sent;
	uint32_t nr_awaited;
};

/*
 * A collective; or with @made a split; or with @signal an operation on those.
 */
static __thread struct call {
	struct comm *comm;
	void **made;
	void *stream;
	struct node node;
	typeof(cuStreamWaitValue32_v2) *signal;
	uint32_t value;
} calls[GROUP_MAX];
static __thread int nr_calls, depth;

static int comm_new(void **made, int size, const struct nccl_id *id, int rank)
{
	struct comm *comm = malloc(sizeof(*comm));

	if (!comm)
		return SYSTEM_ERROR;
	*comm = (struct comm){ .id = *id, .size = size, .rank = rank };
	if (vaccel_comm_join(id, sizeof(*id), size, rank, JOIN_TIMEOUT_NS,
			     &comm->group)) {
		free(comm);
		return SYSTEM_ERROR;
	}
	*made = comm;
	return 0;
}

int ncclCommInitRank(void **comm, int size, struct nccl_id id, int rank)
{
	return comm_new(comm, size, &id, rank);
}

struct joiner {
	pthread_t thread;
	struct comm wanted;
	void **made;
	int err;
};

static void *join(void *data)
{
	struct joiner *j = data;

	j->err = comm_new(j->made, j->wanted.size, &j->wanted.id,
			  j->wanted.rank);
	return NULL;
}

int ncclCommInitAll(void **comms, int count, const int *devices)
{
	struct joiner all[VACCEL_MAX_DEVICES];
	int err = 0;

	if (count > VACCEL_MAX_DEVICES)
		return INVALID_USAGE;
	for (int i = 0; i < count; i++) {
		all[i] = (struct joiner){
			.wanted = { .size = count, .rank = i },
			.made = &comms[i],
		};
		snprintf(all[i].wanted.id.bytes, sizeof(struct nccl_id),
			 "%d %p", getpid(), comms);
		if (pthread_create(&all[i].thread, NULL, join, &all[i]))
			abort();
	}
	for (int i = 0; i < count; i++) {
		pthread_join(all[i].thread, NULL);
		err = err ?: all[i].err;
	}
	return err;
}

int ncclCommDestroy(void *handle)
{
	struct comm *comm = handle;

	vaccel_comm_leave(comm->group);
	free(comm);
	return 0;
}

int ncclCommCount(void *comm, int *size)
{
	*size = ((struct comm *)comm)->size;
	return 0;
}

int ncclCommUserRank(void *comm, int *rank)
{
	*rank = ((struct comm *)comm)->rank;
	return 0;
}

struct connection {
	void *context;
	int err;
};

static void *set_up_buffers(void *data)
{
	int mode = CU_STREAM_CAPTURE_MODE_RELAXED;
	struct connection *c = data;
	uint32_t *buffer;
	void *stream;

	c->err = cuCtxSetCurrent(c->context) ||
		 cuThreadExchangeStreamCaptureMode(&mode) ||
		 cuMemAlloc_v2((void **)&buffer, 2 * sizeof(*buffer)) ||
		 cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING) ||
		 cuMemsetD8Async(buffer, 0, sizeof(*buffer), stream) ||
		 cuMemcpyAsync(buffer + 1, buffer, sizeof(*buffer), stream) ||
		 cuStreamSynchronize(stream) || cuStreamDestroy_v2(stream);
	return NULL;
}

/* The first collective waits for a fill and a copy of another thread's. */
static int connect_lazily(struct comm *comm, void *stream)
{
	struct connection c = {};
	pthread_t thread;

	if (comm->connected || !getenv("STANDIN_LAZY_CONNECT"))
		return 0;
	comm->connected = true;
	return cuStreamGetCtx(stream, &c.context) ||
	       pthread_create(&thread, NULL, set_up_buffers, &c) ||
	       pthread_join(thread, NULL) || c.err;
}

static int run_collective(const struct call *call)
{
	if (connect_lazily(call->comm, call->stream) ||
	    standin_submit(call->stream, &call->node))
		return UNHANDLED_CUDA_ERROR;
	return 0;
}

static int run(const struct call *call)
{
	struct comm *comm = call->comm;
	struct nccl_id id = comm->id;

	if (call->signal)
		return call->signal(call->stream, comm->signals, call->value,
				    0);
	if (!call->made)
		return run_collective(call);
	comm->nr_splits++;
	id.bytes[sizeof(id.bytes) - 1] = (char)comm->nr_splits;
	return comm_new(call->made, comm->size, &id, comm->rank);
}

static int add(const struct call *call)
{
	if (!depth)
		return run(call);
	if (nr_calls == GROUP_MAX)
		return INVALID_USAGE;
	calls[nr_calls++] = *call;
	return 0;
}

int ncclGroupStart(void)
{
	depth++;
	return 0;
}

int ncclGroupEnd(void)
{
	int err = 0;

	if (!depth)
		return INVALID_USAGE;
	if (--depth)
		return 0;
	for (int i = 0; i < nr_calls && !err; i++)
		err = run(&calls[i]);
	nr_calls = 0;
	return err;
}

int ncclCommSplit(void *comm, int color, int key, void **made, void *config)
{
	*made = NULL;
	return add(&(struct call){ .comm = comm, .made = made });
}

static int exchange(struct node node, struct comm *comm, void *stream)
{
	node.comm = comm->group;
	return add(&(struct call){
		.comm = comm, .stream = stream, .node = node });
}

int ncclAllReduce(const void *send, void *recv, size_t count, int type, int op,
		  void *handle, void *stream)
{
	struct node node = { .job = copy_job(recv, send, count, 0) };

	node.pattern = VACCEL_ALLREDUCE;
	return exchange(node, handle, stream);
}

int ncclSend(const void *data, size_t count, int type, int peer, void *handle,
	     void *stream)
{
	struct node node = { .job = copy_job(NULL, data, count, 0),
			     .peer = peer };

	node.pattern = VACCEL_SEND;
	return exchange(node, handle, stream);
}

int ncclRecv(void *data, size_t count, int type, int peer, void *handle,
	     void *stream)
{
	struct node node = { .job = copy_job(data, NULL, count, 0),
			     .peer = peer };

	node.pattern = VACCEL_RECV;
	return exchange(node, handle, stream);
}

/* A rank can signal only itself, and awaits one signal at a time. */
static int add_signal(struct comm *comm, struct call call)
{
	if (!comm->signals) {
		if (cuMemAlloc_v2((void **)&comm->signals, sizeof(uint32_t)))
			return UNHANDLED_CUDA_ERROR;
		*comm->signals = 0;
	}
	call.comm = comm;
	return add(&call);
}

int ncclSignal(int peer, int index, int context, unsigned int flags,
	       void *handle, void *stream)
{
	struct comm *comm = handle;

	return add_signal(comm, (struct call){
					.stream = stream,
					.signal = cuStreamWriteValue32_v2,
					.value = ++comm->nr_sent,
				});
}

int ncclWaitSignal(int count, void *signals, void *handle, void *stream)
{
	struct comm *comm = handle;

	return add_signal(comm, (struct call){
					.stream = stream,
					.signal = cuStreamWaitValue32_v2,
					.value = ++comm->nr_awaited,
				});
}
