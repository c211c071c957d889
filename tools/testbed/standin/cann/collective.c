// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* libhccl.so: collectives. */
#include <errno.h>

#include "comm.h"

static const enum vaccel_type types[] = {
	VACCEL_I8,  VACCEL_I16, VACCEL_I32, VACCEL_F16, VACCEL_F32, VACCEL_I64,
	VACCEL_U64, VACCEL_U8,	VACCEL_U16, VACCEL_U32, VACCEL_F64, VACCEL_BF16,
};

struct call {
	struct comm *comm;
	struct vaccel_collective c;
};

/* HCCL numbers the reductions as libvaccel does. */
#define CALL(what, from, to, n, ...)                           \
	((struct vaccel_collective){ .pattern = VACCEL_##what, \
				     .send = (from),           \
				     .recv = (void *)(to),     \
				     .count = (n),             \
				     __VA_ARGS__ })

static int issue(struct vaccel_stream *stream, const void *arg)
{
	struct call call = *(const struct call *)arg;

	/* A graph may outlive its communicator. */
	if (!cann_is(call.comm, CANN_COMM))
		return -EINVAL;
	call.c.tag =
		__atomic_add_fetch(&call.comm->issued, 1, __ATOMIC_RELAXED);
	return vaccel_collective(call.comm->peers, stream, &call.c);
}

static bool usable(const void *buffer)
{
	return !buffer || vaccel_kind(buffer, 1) == VACCEL_DEVICE;
}

static int run(struct vaccel_collective c, int type, void *comm, void *stream)
{
	struct call call = { comm, c };
	struct cann_task task = { issue, &call, sizeof(call) };
	struct cann_stream *s;
	int err;

	if (!cann_is(comm, CANN_COMM) || !stream ||
	    (c.count && !c.send && !c.recv))
		return HCCL_E_PTR;
	if (type < 0 || type > HCCL_DATA_TYPE_BFP16 || !usable(c.send) ||
	    !usable(c.recv))
		return HCCL_E_PARA;
	if (cann_soc_is("Ascend310P") &&
	    (c.pattern == VACCEL_BROADCAST || c.pattern == VACCEL_REDUCE))
		return HCCL_E_NOT_SUPPORT;
	if (cann_stream(stream, &s) ||
	    s->context->physical != call.comm->device)
		return HCCL_E_RUNTIME;
	call.c.type = types[type];
	call.c.ns = 20000 + c.count * vaccel_type_size(call.c.type);
	call.c.timeout_ns = call.comm->timeout_ns;
	if (call.comm->two_rings && !s->graph &&
	    rings_run(&call.comm->ring, stream))
		return HCCL_E_RUNTIME;
	err = cann_issue(stream, &task);
	if (err == ACL_ERROR_RT_PARAM_INVALID)
		return HCCL_E_PARA;
	return err ? HCCL_E_RUNTIME : 0;
}

/* 0 if it is no communicator, which run() will then refuse. */
static uint32_t ranks_of(void *comm)
{
	uint32_t ranks = 0;

	HcclGetRankSize(comm, &ranks);
	return ranks;
}

static void fill(struct vaccel_span *spans, void *comm, const uint64_t *counts,
		 const uint64_t *offsets)
{
	for (uint32_t i = 0; i < ranks_of(comm); i++)
		spans[i] = (struct vaccel_span){ offsets[i], counts[i] };
}

int HcclAllReduce(void *send, void *recv, uint64_t count, int type, int op,
		  void *comm, void *stream)
{
	return run(CALL(ALLREDUCE, send, recv, count, .reduction = op), type,
		   comm, stream);
}

int HcclBroadcast(void *buffer, uint64_t count, int type, uint32_t root,
		  void *comm, void *stream)
{
	return run(CALL(BROADCAST, buffer, buffer, count, .root = root), type,
		   comm, stream);
}

int HcclAllGather(void *send, void *recv, uint64_t count, int type, void *comm,
		  void *stream)
{
	return run(CALL(ALLGATHER, send, recv, count), type, comm, stream);
}

int HcclReduceScatter(void *send, void *recv, uint64_t count, int type, int op,
		      void *comm, void *stream)
{
	return run(CALL(REDUCE_SCATTER, send, recv, count, .reduction = op),
		   type, comm, stream);
}

int HcclReduce(void *send, void *recv, uint64_t count, int type, int op,
	       uint32_t root, void *comm, void *stream)
{
	return run(CALL(REDUCE, send, recv, count, .reduction = op,
			.root = root),
		   type, comm, stream);
}

int HcclScatter(void *send, void *recv, uint64_t count, int type, uint32_t root,
		void *comm, void *stream)
{
	return run(CALL(SCATTER, send, recv, count, .root = root), type, comm,
		   stream);
}

int HcclAlltoAll(const void *send, uint64_t send_count, int send_type,
		 const void *recv, uint64_t recv_count, int recv_type,
		 void *comm, void *stream)
{
	struct vaccel_collective c = CALL(ALLTOALLV, send, recv, send_count);

	if (send_type != recv_type || send_count != recv_count)
		return HCCL_E_PARA;
	for (uint32_t i = 0; i < ranks_of(comm); i++) {
		c.sends[i] = (struct vaccel_span){ i * c.count, c.count };
		c.recvs[i] = c.sends[i];
	}
	return run(c, send_type, comm, stream);
}

int HcclAlltoAllV(const void *send, const void *send_counts,
		  const void *send_offsets, int send_type, const void *recv,
		  const void *recv_counts, const void *recv_offsets,
		  int recv_type, void *comm, void *stream)
{
	struct vaccel_collective c = CALL(ALLTOALLV, send, recv, 0);

	if (!send_counts || !send_offsets || !recv_counts || !recv_offsets)
		return HCCL_E_PTR;
	if (send_type != recv_type)
		return HCCL_E_PARA;
	fill(c.sends, comm, send_counts, send_offsets);
	fill(c.recvs, comm, recv_counts, recv_offsets);
	return run(c, send_type, comm, stream);
}

/* The matrix has a row for each sender, and both buffers are packed. */
int HcclAlltoAllVC(const void *send, const void *matrix, int send_type,
		   const void *recv, int recv_type, void *comm, void *stream)
{
	struct vaccel_collective c = CALL(ALLTOALLV, send, recv, 0);
	uint32_t ranks = ranks_of(comm), rank;
	const uint64_t *counts = matrix;
	uint64_t sent = 0, got = 0;

	if (!counts || HcclGetRankId(comm, &rank))
		return HCCL_E_PTR;
	if (send_type != recv_type)
		return HCCL_E_PARA;
	for (uint32_t i = 0; i < ranks; i++) {
		c.sends[i].offset = sent;
		c.sends[i].count = counts[rank * ranks + i];
		c.recvs[i].offset = got;
		c.recvs[i].count = counts[i * ranks + rank];
		sent += c.sends[i].count;
		got += c.recvs[i].count;
	}
	return run(c, send_type, comm, stream);
}

int HcclAllGatherV(void *send, uint64_t count, void *recv, const void *counts,
		   const void *offsets, int type, void *comm, void *stream)
{
	struct vaccel_collective c = CALL(ALLTOALLV, send, recv, count);

	if (!counts || !offsets)
		return HCCL_E_PTR;
	for (uint32_t i = 0; i < ranks_of(comm); i++)
		c.sends[i].count = count;
	fill(c.recvs, comm, counts, offsets);
	return run(c, type, comm, stream);
}

int HcclReduceScatterV(void *send, const void *counts, const void *offsets,
		       void *recv, uint64_t count, int type, int op, void *comm,
		       void *stream)
{
	struct vaccel_collective c =
		CALL(REDUCE_SCATTERV, send, recv, count, .reduction = op);

	if (!counts || !offsets)
		return HCCL_E_PTR;
	fill(c.sends, comm, counts, offsets);
	return run(c, type, comm, stream);
}

int HcclSend(void *buffer, uint64_t count, int type, uint32_t peer, void *comm,
	     void *stream)
{
	return run(CALL(SEND, buffer, NULL, count, .root = peer), type, comm,
		   stream);
}

int HcclRecv(void *buffer, uint64_t count, int type, uint32_t peer, void *comm,
	     void *stream)
{
	return run(CALL(RECV, NULL, buffer, count, .root = peer), type, comm,
		   stream);
}

/* By sender and then receiver on every rank, so that a ring cannot deadlock. */
int HcclBatchSendRecv(struct hccl_send_recv_item *items, uint32_t count,
		      void *comm, void *stream)
{
	uint32_t ranks = ranks_of(comm), rank;
	int err = 0;

	if (!items || HcclGetRankId(comm, &rank))
		return HCCL_E_PTR;
	for (uint32_t i = 0; i < count; i++)
		if (items[i].peer >= ranks)
			return HCCL_E_PARA;
	for (uint32_t pair = 0; pair < ranks * ranks; pair++) {
		for (uint32_t i = 0; !err && i < count; i++) {
			const struct hccl_send_recv_item *it = &items[i];
			bool sends = it->direction == HCCL_SEND;
			typeof(HcclSend) *call = sends ? HcclSend : HcclRecv;

			if (pair == (sends ? rank * ranks + it->peer :
					     it->peer * ranks + rank))
				err = call(it->buffer, it->count, it->type,
					   it->peer, comm, stream);
		}
	}
	return err;
}

int HcclBarrier(void *comm, void *stream)
{
	return run(CALL(ALLREDUCE, NULL, NULL, 0), HCCL_DATA_TYPE_INT8, comm,
		   stream);
}
